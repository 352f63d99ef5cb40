#pragma once

#include <set>

#include "alignment/aligner.hpp"
#include "book/book.hpp"
#include "platform/path.hpp"

namespace tomeglot {

/// What the user says of the files. Each may be left open.
struct ReadingHints {
  std::optional<Language> from;
  std::optional<Language> to;
  std::string encoding;
  std::optional<LanguagePair> of_series;

  /// What the user has named, or else the series' own tag for the language that was `found`.
  std::optional<Language> source(const std::optional<Language>& found) const;
  std::optional<Language> target(const std::optional<Language>& found) const;
};

/// A book, and what is known of its translation.
struct ParallelText {
  LanguagePair languages;
  Book source;  ///< the paragraphs of the pairs are its units
  AlignedBooks aligned;
  std::set<size_t> by_model;  ///< the units that a memory says no person has translated
};

/// Refuses two books that do not match.
ParallelText read_book_and_translation(const fs::path& source, const fs::path& translation, const ReadingHints& hints);

/// A translation memory in TMX, from version 1.1 on.
ParallelText read_translation_memory(const fs::path& file, const ReadingHints& hints);

}  // namespace tomeglot
