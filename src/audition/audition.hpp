#pragma once

#include "audition/contenders.hpp"
#include "audition/draft_trial.hpp"
#include "audition/reading_trial.hpp"
#include "project/source.hpp"

// An audition has two rounds. Every model drafts the same excerpts. Then every model reviews and proofreads the same
// good text, in which code has planted faults. One model is at work at a time, so that each has the whole machine.
namespace tomeglot {

struct AuditionTerms {
  std::optional<Seconds> time;   ///< for all the models' requests together
  std::optional<size_t> faults;  ///< to plant, if not as many as there is time for
  fs::path reference;            ///< a person's translation; may be empty
  uint64_t seed = 1;
};

/// What one model did.
struct Performance {
  std::string name;  ///< no other in the audition has it
  std::string place;
  std::string error;  ///< why it did not get through
  std::optional<DraftTrial> draft;
  std::vector<ReadingTrial> readings;

  /// Null if it had no such trial.
  const ReadingTrial* reading_for(Stage stage) const;
};

struct AuditionResult {
  LanguagePair languages;
  std::vector<Stage> stages;  ///< that were to be tried
  std::vector<Chunk> excerpts;
  double book_tokens = 0;  ///< of the selected chapters
  std::vector<Performance> models;
  bool has_reference = false;
  std::set<size_t> good_text_authors;  ///< among the models
  size_t planted = 0;
  std::vector<FaultKind> left_out;  ///< for want of word lists
};

/// Refuses bad input before any model is loaded. A model that fails costs only its own results, unless there are no
/// others: then its error is thrown. After Ctrl-C it returns what it has.
AuditionResult hold_audition(const Source& source, const Settings& settings, std::span<const Contender> contenders,
                             const AuditionTerms& terms, Observer& observer);

}  // namespace tomeglot
