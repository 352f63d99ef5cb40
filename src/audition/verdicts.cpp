#include "audition/verdicts.hpp"

#include <algorithm>

namespace tomeglot {
namespace {

constexpr size_t k_smallest_sample = 10;
constexpr std::string_view k_too_small = "the sample is too small to tell";

void add_fault(FaultScore& score, const ReadParagraph& read, bool is_flagged) {
  score.found.add(is_flagged);
  score.caught_by_checks.add(read.paragraph.is_caught_by_checks);
  score.mended.add(read.is_mended());
  if (!read.paragraph.is_caught_by_checks) {
    score.found_beyond_checks.add(is_flagged);
  }
}

StageVerdict verdict_on_drafts(const DraftTrial& trial) {
  constexpr double k_most_flawed = 0.5;
  const Proportion flawed = trial.flawed();
  if (flawed.total >= k_smallest_sample && flawed.margin().low > k_most_flawed) {
    return {Fitness::fails, "most of its paragraphs are untranslated or have a finding"};
  }
  if (flawed.total >= k_smallest_sample && flawed.margin().high < k_most_flawed) {
    return {Fitness::suits, "most of its paragraphs pass the checks"};
  }
  return {Fitness::unsure, std::string(k_too_small)};
}

StageVerdict verdict_on_reading(const ReadingTrial& trial, const ReadingScore& score) {
  constexpr double k_good_for_each_faulty = 4;  // paragraphs, in a fair draft
  constexpr double k_most_alarms = 0.5;
  constexpr double k_gain_worth_the_time = 0.25;
  constexpr double k_least_gain = 0.1;
  if (score.faults.found.total < k_smallest_sample || score.false_alarms.total < k_smallest_sample) {
    return {Fitness::unsure, std::string(k_too_small)};
  }
  const Margin found = score.faults.found_beyond_checks.margin();
  const Margin alarms = score.false_alarms.margin();
  const Margin harmed = score.harmed.margin();
  if (std::ranges::none_of(trial.paragraphs, &ReadParagraph::is_answered)) {
    return {Fitness::fails, "none of its replies could be used"};
  }
  if (harmed.low * k_good_for_each_faulty > found.high) {
    return {Fitness::fails, "it would change more good paragraphs than it finds faulty ones"};
  }
  if (alarms.low > k_most_alarms) {
    return {Fitness::fails, "it flags most good paragraphs"};
  }
  if (score.gain().high < k_gain_worth_the_time) {
    return {Fitness::fails, "it flags a faulty paragraph hardly more often than a good one"};
  }
  if (score.gain().low > k_least_gain && alarms.value <= k_most_alarms &&
      harmed.value * k_good_for_each_faulty < found.value) {
    return {Fitness::suits, "it finds faults that the checks miss, and mostly leaves good text alone"};
  }
  return {Fitness::unsure, std::string(k_too_small)};
}

/// Higher is better.
Margin merit_of(const Performance& model, Stage stage) {
  if (stage != Stage::draft) {
    return score_reading(*model.reading_for(stage), stage).gain();
  }
  const Proportion flawed = model.draft->flawed();
  return Proportion{flawed.total - flawed.count, flawed.total}.margin();
}

}  // namespace

ReadingScore score_reading(const ReadingTrial& trial, std::optional<Stage> stage) {
  ReadingScore score;
  for (const ReadParagraph& read : trial.paragraphs) {
    const bool is_flagged =
        std::ranges::any_of(read.alarms, [&](const ModelAlarm& alarm) { return !stage || alarm.stage == stage; });
    const std::optional<FaultKind> fault = read.paragraph.fault;
    if (!fault) {
      score.false_alarms.add(is_flagged);
      // Where one request does both, a change goes to the stage whose list pointed there.
      score.harmed.add(read.is_changed() && (is_flagged || read.alarms.empty()));
    } else if (!stage || stage_for(*fault) == stage) {
      add_fault(score.faults, read, is_flagged);
      add_fault(score.by_kind[*fault], read, is_flagged);
    }
  }
  return score;
}

bool has_result(const Performance& model, Stage stage) {
  if (stage == Stage::draft) {
    return model.draft && !model.draft->paragraphs.empty();
  }
  const ReadingTrial* trial = model.reading_for(stage);
  return trial != nullptr && !trial->paragraphs.empty();
}

StageVerdict verdict_on(const Performance& model, Stage stage) {
  if (!has_result(model, stage)) {
    return {Fitness::unsure, "it has no result"};
  }
  if (stage == Stage::draft) {
    return verdict_on_drafts(*model.draft);
  }
  const ReadingTrial& trial = *model.reading_for(stage);
  return verdict_on_reading(trial, score_reading(trial, stage));
}

StageAdvice advise_on(const AuditionResult& result, Stage stage) {
  struct Ranked {
    const Performance* model;
    Fitness fitness;
    Margin merit;
  };
  std::vector<Ranked> ranking;
  for (const Performance& model : result.models) {
    if (has_result(model, stage)) {
      ranking.push_back({&model, verdict_on(model, stage).fitness, merit_of(model, stage)});
    }
  }
  if (ranking.empty()) {
    return {stage, Fitness::unsure};
  }
  std::ranges::stable_sort(ranking, {}, [](const Ranked& each) { return std::pair(each.fitness, -each.merit.value); });
  const Ranked& best = ranking.front();
  const bool is_ahead = std::ranges::all_of(std::span(ranking).subspan(1), [&](const Ranked& other) {
    return other.fitness == Fitness::fails || difference_between(best.merit, other.merit).low > 0;
  });
  return {stage, best.fitness, best.fitness == Fitness::fails ? nullptr : best.model,
          best.fitness == Fitness::suits && is_ahead};
}

}  // namespace tomeglot
