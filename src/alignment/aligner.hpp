#pragma once

#include "alignment/sentence_list.hpp"

namespace tomeglot {

/// Some sentences of a book, and those of its translation that say the same.
struct AlignedPair {
  struct Side {
    std::string text;
    size_t first_paragraph = 0;
    size_t last_paragraph = 0;
    bool opens = true;   ///< its first paragraph
    bool closes = true;  ///< its last
  };

  Side source;
  Side translation;
  bool follows = false;  ///< nothing lies between it and the pair before
};

struct AlignedBooks {
  /// Fewer sentences fit each other by chance too easily.
  static constexpr size_t k_fewest_sentences = 10;

  std::vector<AlignedPair> pairs;  ///< as small as they can be while their borders are sure
  double source_share = 0;         ///< of its text that has a counterpart
  double translation_share = 0;
  bool is_too_short = false;

  /// Whether one is a translation of the other, or of a part of it.
  bool do_match() const;
};

/// The paragraphs and chapters need not agree, and either book may have text that the other lacks. The two languages
/// may be the same.
AlignedBooks align_books(std::span<const PlainParagraph> source, std::span<const PlainParagraph> translation,
                         const LanguagePair& languages);

/// Joins the pairs that follow each other within a paragraph of the source, until one has `enough` bytes of it.
std::vector<AlignedPair> join_by_paragraph(std::span<const AlignedPair> pairs, const LanguagePair& languages,
                                           size_t enough = SIZE_MAX);

}  // namespace tomeglot
