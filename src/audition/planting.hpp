#pragma once

#include "audition/faults.hpp"
#include "pipeline/options.hpp"

namespace tomeglot {

/// A paragraph that reviewers are tried on. Its texts have no tags.
struct TrialParagraph {
  int chapter = 0;
  std::string source;
  std::string good;
  std::string shown;
  std::optional<FaultKind> fault;
  bool is_caught_by_checks = false;  ///< the fault, with no model
};

/// The paragraphs of one request.
using TrialPassage = std::vector<TrialParagraph>;

struct PlantingRules {
  const PipelineOptions& options;  ///< a stage that does not run gets no faults
  const LanguagePair& languages;
  const Glossary& glossary;
  size_t most_faults;
  uint64_t seed;
};

/// Plants one fault in every second paragraph of the good text, and leaves out what is not needed. If the text is too
/// short, it comes a second time with the faults in the other paragraphs.
///
/// The lot decides which paragraphs get one, and only then is a kind chosen. The other way round, the faulty paragraphs
/// would be the longer ones, and a model that flags whatever is long would seem to find them.
std::vector<TrialPassage> plant_faults(std::vector<TrialPassage> good_text, const PlantingRules& rules);

}  // namespace tomeglot
