#pragma once

#include "audition/excerpt_work.hpp"
#include "audition/proportion.hpp"

namespace tomeglot {

struct DraftedParagraph {
  std::string text;  ///< with tags; empty if the model failed on every try
  std::vector<Finding> findings;
};

struct DraftTrial {
  RequestTally tally;
  std::map<UnitId, DraftedParagraph> paragraphs;  ///< not those that it had no time for
  std::optional<double> chrf;                     ///< against a reference, on the paragraphs that every model has

  /// The paragraphs that are untranslated or have a finding.
  Proportion flawed() const;
  std::map<FindingKind, size_t> findings_by_kind() const;
};

DraftTrial try_drafting(const TrialBench& bench, std::vector<Chunk> excerpts, std::optional<Seconds> limit);

}  // namespace tomeglot
