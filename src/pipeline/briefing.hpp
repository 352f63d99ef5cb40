#pragma once

#include "pipeline/turn.hpp"

// What a model is told besides the paragraphs. All of it comes from the source, the summaries and earlier drafts,
// never from work that may or may not have finished, so a prompt does not depend on timing.
namespace tomeglot {

/// The entries that occur in the job's source, one a line.
std::string brief_glossary(const Turn& turn);

/// Genders, also of people whom this chunk calls only "I" or "she".
std::string brief_people(const Turn& turn);

/// The latest fold and the chapters just before this one.
std::string brief_book(const Turn& turn);

/// The latest fold that ends before `chapter`.
std::string latest_fold(const Board& board, int chapter);

/// The summary up to the start of the chunk.
std::string brief_chapter(const Turn& turn);

/// The end of the draft before the job, in its chapter.
std::string brief_previous(const Turn& turn);

}  // namespace tomeglot
