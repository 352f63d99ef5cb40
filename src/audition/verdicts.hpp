#pragma once

#include "audition/audition.hpp"

// What the figures of an audition come to. Nothing is said that the margins do not bear out.
namespace tomeglot {

struct FaultScore {
  Proportion found;             ///< the model pointed at the paragraph
  Proportion caught_by_checks;  ///< with no model
  Proportion found_beyond_checks;
  Proportion mended;
};

struct ReadingScore {
  FaultScore faults;
  std::map<FaultKind, FaultScore> by_kind;
  Proportion false_alarms;
  Proportion harmed;  ///< good paragraphs that it changed

  /// How much likelier it is to flag a fault that the checks miss than a good paragraph. It is 0 for a model that
  /// flags nothing, and for one that flags everything.
  Margin gain() const { return difference_between(faults.found_beyond_checks.margin(), false_alarms.margin()); }
};

/// Of one stage's faults and its list in the reply. With no stage, of all faults and both lists.
ReadingScore score_reading(const ReadingTrial& trial, std::optional<Stage> stage);

enum class Fitness { suits, unsure, fails };
constexpr Names<Fitness, 3> k_fitnesses{{"suits", "unsure", "fails"}};

struct StageVerdict {
  Fitness fitness = Fitness::unsure;
  std::string reason;
};

StageVerdict verdict_on(const Performance& model, Stage stage);

struct StageAdvice {
  Stage stage;
  Fitness fitness;  ///< of the best model. If it fails, the stage is not worth its time with any of them
  const Performance* model = nullptr;  ///< the best, unless it fails or has no result
  bool is_clear = false;               ///< it is ahead of every other by more than the margin
};

StageAdvice advise_on(const AuditionResult& result, Stage stage);

/// Whether the model has anything to show at that stage.
bool has_result(const Performance& model, Stage stage);

}  // namespace tomeglot
