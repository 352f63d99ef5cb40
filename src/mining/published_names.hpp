#pragma once

#include "alignment/aligner.hpp"
#include "glossary/scan.hpp"

namespace tomeglot {

struct PublishedNames {
  std::vector<GlossaryEntry> entries;
  std::vector<std::string> unsettled;  ///< the names in the pairs that have no clear rendering
};

/// The rows that the translation gives to the names which the scan has found in its source.
PublishedNames find_published_names(std::span<const Candidate> candidates, std::span<const AlignedPair> pairs,
                                    const LanguagePair& languages);

}  // namespace tomeglot
