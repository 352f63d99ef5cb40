#pragma once

#include "audition/excerpt_work.hpp"
#include "audition/planting.hpp"
#include "pipeline/stages/notes.hpp"

namespace tomeglot {

/// An item of a reply that says that something is wrong.
struct ModelAlarm : ReviewNote {
  Stage stage;  ///< the review's for a note, the proofreading's for an edit
};

/// What a model made of a trial paragraph.
struct ReadParagraph {
  TrialParagraph paragraph;
  std::vector<ModelAlarm> alarms;  ///< from the reply itself, whatever the stage then did with them
  std::string after;
  bool is_answered = false;  ///< else every try failed, and a run would have passed it over

  bool is_changed() const { return after != paragraph.shown; }
  bool is_mended() const { return paragraph.fault && is_fault_undone(paragraph.good, paragraph.shown, after); }
};

/// One kind of request: a review, a proofreading, or a review that proofreads too.
struct ReadingTrial {
  Stage stage;
  bool does_both = false;
  RequestTally tally;
  std::vector<ReadParagraph> paragraphs;  ///< not those that it had no time for

  bool covers(Stage other) const { return other == stage || (does_both && other == Stage::proofread); }
};

ReadingTrial try_reading(const TrialBench& bench, Stage stage, std::span<const TrialPassage> passages,
                         std::optional<Seconds> limit);

}  // namespace tomeglot
