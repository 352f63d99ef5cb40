#pragma once

#include <span>

#include "glossary/glossary.hpp"
#include "glossary/scan.hpp"
#include "store/records.hpp"

// The summaries list the people of each chunk, and what recurs without a name. That finds what no statistics can. But a
// model also invents, so only what the text itself has more than once becomes a candidate.
namespace tomeglot {

/// Gives the scan's candidates the dictionary forms and the genders that the summaries have for them.
void correct_by_summaries(std::vector<Candidate>& candidates, std::span<const Chunk> chunks, const Language& language);

/// Those whom the summaries name and `known` lacks, the most mentioned first.
std::vector<Candidate> find_missing_names(std::span<const Chunk> chunks, const Glossary& known,
                                          const Language& language);

}  // namespace tomeglot
