#pragma once

#include "pipeline/options.hpp"
#include "project/ledger_record.hpp"
#include "project/project.hpp"

namespace tomeglot {

/// Where a project stands. Every paragraph is counted once: translated, skipped, untranslated or waiting.
struct Report {
  static constexpr size_t k_excerpt = 60;  ///< characters

  struct Counts {
    size_t translated = 0;
    size_t finished = 0;      ///< of those, the ones that have been through the last stage, with none that failed
    size_t skipped = 0;       ///< for a stated reason
    size_t untranslated = 0;  ///< every try failed
    size_t waiting = 0;

    size_t to_translate() const { return translated + untranslated + waiting; }
  };

  struct Chapter {
    int number;
    std::string title;
    Counts counts;
  };

  struct Remark {
    int chapter;
    std::string place;
    std::string excerpt;  ///< of the source
    Finding finding;
  };

  /// A stage that gave up on part of the book. The next run tries that again.
  struct FailedStage {
    std::string stage;      ///< also "amend"
    std::string_view noun;  ///< what it works on: a name, a passage or a paragraph
    size_t count = 0;
    std::string cause;  ///< of the last failure; may be empty
  };

  /// The length of all that is translated.
  struct Length {
    double ratio;
    std::optional<double> expected;

    std::optional<double> deviation() const;
    std::optional<bool> is_within(double share) const;
    /// Good translations of one book differ by a tenth.
    std::optional<bool> is_usual() const { return is_within(0.15); }
  };

  std::string book;
  fs::path project;
  std::string from;
  std::string to;
  std::optional<int> volume;  ///< in a series
  bool running = false;
  Counts counts;
  std::vector<Chapter> chapters;
  std::vector<Remark> untranslated;
  std::vector<Remark> skipped;
  std::vector<Remark> findings;
  std::optional<Ledger> ledger;
  std::vector<FailedStage> failed_stages;
  std::optional<Length> length;
  std::vector<StageCost> costs;
  std::map<std::string, std::vector<std::string>> models;  ///< by role; the one that was last at work comes last
  double reported_cost = 0;                                ///< in the service's currency

  bool is_complete(const ChapterSelection& selection = {}) const;
};

/// The names on which the model has failed, and which the glossary still has with no translation.
std::vector<std::string> failed_names(Project& project);

/// `findings` is asked in place of the store, at the same moment as all else is read.
Report make_report(Project& project, const std::function<FindingsByUnit()>& findings = {});

}  // namespace tomeglot
