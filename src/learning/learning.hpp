#pragma once

#include "dispatch/observer.hpp"
#include "glossary/merge.hpp"
#include "learning/parallel_text.hpp"
#include "store/story.hpp"

namespace tomeglot {

struct LearnOrder {
  fs::path source;       ///< a book, or a translation memory
  fs::path translation;  ///< empty with a memory
  fs::path series;
  std::optional<int> volume;
  ReadingHints hints;
  bool dry_run = false;
};

struct LearnReport {
  struct Name {
    GlossaryEntry entry;
    LearnedRow outcome;
  };

  LanguagePair languages;
  int volume = 0;
  bool replaces = false;  ///< an earlier learning of the same book
  double source_share = 0;
  double translation_share = 0;
  size_t pairs = 0;
  std::vector<Name> names;
  std::vector<std::string> unsettled;
  std::vector<StoryFact> addresses;
};

/// Makes a book and its translation a volume of the series, which is made if need be. Nothing is written before all
/// is read and found to match. `observer` is asked if the series' files have a mass change.
LearnReport learn_volume(LearnOrder order, Observer& observer);

}  // namespace tomeglot
