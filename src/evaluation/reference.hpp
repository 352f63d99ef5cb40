#pragma once

#include <vector>

#include "alignment/aligner.hpp"
#include "platform/files.hpp"
#include "util/names.hpp"

namespace tomeglot {

/// Another text of the same book, cut into the pieces that answer to ours.
struct Alignment {
  enum class Level { paragraph, sentence, chapter, book };

  struct Pair {
    std::vector<size_t> paragraphs;  ///< ours
    std::string text;
  };

  Level level;
  std::vector<Pair> pairs;
};
constexpr Names<Alignment::Level, 4> k_alignment_levels{{"paragraph", "sentence", "chapter", "book"}};

/// The ways to cut a file into paragraphs, the plainest first: for text, its lines; then as `translate` reads it.
std::vector<std::vector<PlainParagraph>> readings_of(const fs::path& file);

/// By paragraph if some reading has as many as we do, else by chapter if those agree, else as a whole.
Alignment align_by_counts(const std::vector<PlainParagraph>& ours,
                          const std::vector<std::vector<PlainParagraph>>& readings);

/// Finds the sentences that answer to each of our paragraphs, and leaves out what either text lacks. It goes by the
/// counts if the sentences confirm the paragraphs, or if they do not match.
Alignment align_with(const std::vector<PlainParagraph>& ours, const std::vector<std::vector<PlainParagraph>>& readings,
                     const LanguagePair& languages);

}  // namespace tomeglot
