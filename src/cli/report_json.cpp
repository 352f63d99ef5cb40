#include "cli/report_json.hpp"

#include <cmath>

#include "util/json.hpp"

namespace tomeglot {
namespace {

Json counts_json(const Report::Counts& counts) {
  return {{"total", counts.to_translate() + counts.skipped},
          {"translated", counts.translated},
          {"proofread", counts.finished},
          {"untranslated", counts.untranslated},
          {"waiting", counts.waiting},
          {"skipped", counts.skipped}};
}

Json chapter_json(const Report::Chapter& chapter) {
  return {{"number", chapter.number}, {"title", chapter.title}, {"paragraphs", counts_json(chapter.counts)}};
}

Json remark_json(const Report::Remark& remark) {
  return {{"chapter", remark.chapter},
          {"place", remark.place},
          {"excerpt", remark.excerpt},
          {"kind", remark.finding.row().name},
          {"message", remark.finding.message}};
}

Json failed_stage_json(const Report::FailedStage& failure) {
  return {{"stage", failure.stage}, {"count", failure.count}, {"of", failure.noun}, {"cause", failure.cause}};
}

Json cost_json(const StageCost& cost) {
  return {{"stage", cost.stage},
          {"requests", cost.requests},
          {"retries", cost.retries},
          {"prompt_tokens", cost.prompt_tokens},
          {"cached_tokens", cost.cached_tokens},
          {"reply_tokens", cost.reply_tokens},
          {"seconds", cost.seconds}};
}

Json length_json(const Report::Length& length) {
  return {{"ratio", length.ratio},
          {"expected_ratio", or_null(length.expected)},
          {"within_5_percent", or_null(length.is_within(0.05))},
          {"usual", or_null(length.is_usual())}};
}

Json report_json(const Report& report) {
  return {{"book", report.book},
          {"project", path_text(report.project)},
          {"from", report.from},
          {"to", report.to},
          {"volume", or_null(report.volume)},
          {"complete", report.is_complete()},
          {"running", report.running},
          {"paragraphs", counts_json(report.counts)},
          {"length", report.length ? length_json(*report.length) : Json()},
          {"stages", array_of(report.costs, cost_json)},
          {"failed_stages", array_of(report.failed_stages, failed_stage_json)},
          {"models", report.models},
          {"cost", report.reported_cost > 0 ? Json(report.reported_cost) : Json()},
          {"chapters", array_of(report.chapters, chapter_json)},
          {"untranslated", array_of(report.untranslated, remark_json)},
          {"ledger", ledger_json(report.ledger)},
          {"skipped", array_of(report.skipped, remark_json)},
          {"findings", array_of(report.findings, remark_json)}};
}

}  // namespace

std::string status_json(const Report& report) {
  return to_text(report_json(report)) + "\n";
}

std::string findings_json(const Report& report) {
  return to_text({{"book", report.book},
                  {"project", path_text(report.project)},
                  {"checked", report.counts.translated},
                  {"findings", array_of(report.findings, remark_json)}}) +
         "\n";
}

std::string delivery_json(const Delivery& delivery) {
  Json json = report_json(delivery.report);
  json["output"] = path_text(delivery.output);
  json["run"] = delivery.run ? parse_json(run_report_json(*delivery.run)) : Json();
  return to_text(json) + "\n";
}

std::string error_json(const fs::path& book, const std::exception& error) {
  return to_text({{"book", path_text(book.filename())}, {"error", error.what()}}) + "\n";
}

std::string estimate_json(const fs::path& book, const LanguagePair& languages, const Estimate& estimate,
                          const Forecast& forecast, const Ledger& ledger) {
  const auto chapter_estimate = [](const Estimate::Chapter& chapter) -> Json {
    return {{"number", chapter.number},
            {"title", chapter.title},
            {"paragraphs", chapter.paragraphs},
            {"source_tokens", std::llround(chapter.source_tokens)}};
  };
  return to_text({{"book", path_text(book.filename())},
                  {"from", languages.source.tag},
                  {"to", languages.target.tag},
                  {"source_tokens", std::llround(estimate.source_tokens)},
                  {"prompt_tokens", std::llround(estimate.prompt_tokens)},
                  {"reply_tokens", std::llround(estimate.reply_tokens)},
                  {"seconds", std::llround(estimate.time.count())},
                  {"machine", forecast.machine},
                  {"tokens_per_second", std::llround(forecast.speeds.of(Role::translator).writing)},
                  {"download_bytes", forecast.download},
                  {"ledger", ledger_json(ledger)},
                  {"chapters", array_of(estimate.chapters, chapter_estimate)}}) +
         "\n";
}

}  // namespace tomeglot
