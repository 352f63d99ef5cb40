#include "cli/audition_report.hpp"
#include "util/json.hpp"

namespace tomeglot {
namespace {

Json proportion_json(const Proportion& proportion) {
  const Margin margin = proportion.margin();
  return {{"count", proportion.count},
          {"total", proportion.total},
          {"share", proportion.total > 0 ? Json(margin.value) : Json()},
          {"low", margin.low},
          {"high", margin.high}};
}

Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

Json requests_json(const RequestTally& tally, double book_tokens) {
  const auto book_time = tally.time_for(book_tokens);
  return {{"requests", tally.requests},
          {"refused", tally.refused},
          {"first_problem", text_or_null(tally.first_problem)},
          {"prompt_tokens", tally.usage.prompt_tokens},
          {"reply_tokens", tally.usage.reply_tokens},
          {"seconds", tally.time.count()},
          {"tokens_per_second", tally.tokens_per_second()},
          {"seconds_for_book", book_time ? Json(book_time->count()) : Json()}};
}

Json fault_score_json(const FaultScore& score) {
  return {{"found", proportion_json(score.found)},
          {"caught_by_checks", proportion_json(score.caught_by_checks)},
          {"found_beyond_checks", proportion_json(score.found_beyond_checks)},
          {"mended", proportion_json(score.mended)}};
}

Json reading_score_json(const ReadingScore& score) {
  Json json = fault_score_json(score.faults);
  json["false_alarms"] = proportion_json(score.false_alarms);
  json["harmed"] = proportion_json(score.harmed);
  json["by_kind"] = Json::object();
  for (const auto& [kind, own] : score.by_kind) {
    json["by_kind"][std::string(k_fault_kinds[kind])] = fault_score_json(own);
  }
  return json;
}

Json draft_trial_json(const DraftTrial& trial) {
  Json findings = Json::object();
  for (const auto& [kind, count] : trial.findings_by_kind()) {
    findings[std::string(row_of(kind).name)] = count;
  }
  return {{"flawed", proportion_json(trial.flawed())}, {"findings", findings}, {"chrf", or_null(trial.chrf)}};
}

Json stage_result_json(const Performance& model, Stage stage, double book_tokens) {
  const ReadingTrial* reading = model.reading_for(stage);
  if (stage == Stage::draft ? !model.draft : reading == nullptr) {
    return nullptr;
  }
  const StageVerdict verdict = verdict_on(model, stage);
  Json json{{"verdict", k_fitnesses[verdict.fitness]}, {"reason", verdict.reason}};
  json.update(reading != nullptr ? reading_score_json(score_reading(*reading, stage)) : draft_trial_json(*model.draft));
  json.update(requests_json(reading != nullptr ? reading->tally : model.draft->tally, book_tokens));
  return json;
}

Json read_paragraph_json(const ReadParagraph& read, Stage stage) {
  const TrialParagraph& paragraph = read.paragraph;
  const auto alarm_json = [](const ModelAlarm& alarm) -> Json {
    return {
        {"stage", k_stages[alarm.stage]}, {"problem", alarm.problem}, {"find", alarm.find}, {"replace", alarm.replace}};
  };
  return {{"stage", k_stages[stage]},
          {"chapter", paragraph.chapter},
          {"source", paragraph.source},
          {"good", paragraph.good},
          {"shown", paragraph.shown},
          {"fault", paragraph.fault ? Json(k_fault_kinds[*paragraph.fault]) : Json()},
          {"caught_by_checks", paragraph.is_caught_by_checks},
          {"answered", read.is_answered},
          {"flagged", !read.alarms.empty()},
          {"alarms", array_of(read.alarms, alarm_json)},
          {"after", read.after},
          {"mended", read.is_mended()}};
}

Json performance_json(const Performance& model, double book_tokens) {
  Json json{{"name", model.name}, {"place", model.place}, {"error", text_or_null(model.error)}};
  for (const Stage stage : k_auditioned_stages) {
    json[std::string(k_stages[stage])] = stage_result_json(model, stage, book_tokens);
  }
  json["together"] = nullptr;
  json["paragraphs"] = Json::array();
  for (const ReadingTrial& trial : model.readings) {
    if (trial.does_both) {
      json["together"] = reading_score_json(score_reading(trial, std::nullopt));
    }
    for (const ReadParagraph& read : trial.paragraphs) {
      json["paragraphs"].push_back(read_paragraph_json(read, trial.stage));
    }
  }
  return json;
}

}  // namespace

std::string audition_json(const AuditionResult& result, const fs::path& book, const fs::path& page) {
  Json advice = Json::object();
  for (const Stage stage : result.stages) {
    const StageAdvice own = advise_on(result, stage);
    advice[std::string(k_stages[stage])] = {{"verdict", k_fitnesses[own.fitness]},
                                            {"model", own.model != nullptr ? Json(own.model->name) : Json()},
                                            {"clear", own.is_clear}};
  }
  const Json good_text = result.planted == 0 ? Json() : Json(result.has_reference ? "reference" : "drafts");
  const Json json{{"book", path_text(book.filename())},
                  {"from", result.languages.source.tag},
                  {"to", result.languages.target.tag},
                  {"page", text_or_null(path_text(page))},
                  {"good_text", good_text},
                  {"faults", result.planted},
                  {"faults_left_out", array_of(result.left_out, [](FaultKind kind) { return k_fault_kinds[kind]; })},
                  {"advice", advice},
                  {"models", array_of(result.models, [&](const Performance& each) {
                     return performance_json(each, result.book_tokens);
                   })}};
  return to_text(json) + "\n";
}

}  // namespace tomeglot
