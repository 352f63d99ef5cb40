#pragma once

#include <array>
#include <span>
#include <vector>

#include "text/language.hpp"

namespace tomeglot {

/// A paragraph of plain text.
struct PlainParagraph {
  int chapter = 0;
  std::string text;
  bool skipped = false;  ///< it has nothing to translate
};

/// Words, numbers and runs of katakana. Any other character of a script without spaces is a term by itself.
std::vector<std::string_view> split_terms(std::string_view text);

/// What a sentence shows in any language. Each sign has a value from 0 to 2.
struct SentenceSigns {
  static constexpr size_t k_values = 3;

  uint8_t border = 0;  ///< it opens nothing, a paragraph or a chapter
  uint8_t speech = 0;  ///< whether it starts with a quotation mark or a dash
  uint8_t mark = 0;    ///< it has neither mark, an exclamation mark or a question mark
};

/// One of the two books, as the aligner sees it. It points into the paragraphs.
struct SentenceList {
  struct Sentence {
    size_t paragraph;
    std::string_view text;
    double length;  ///< in characters of a language such as English
    SentenceSigns signs;
    std::vector<uint32_t> words;  ///< each once
  };

  struct Word {
    std::string stem;
    std::string_view name;  ///< as it is written, if it always looks like a name
    size_t sentences = 0;
  };

  SentenceList(std::span<const PlainParagraph> paragraphs, const Language& language);

  size_t size() const { return sentences.size(); }

  /// Also at the end of the book.
  bool opens_paragraph(size_t sentence) const { return sentence == size() || sentences[sentence].signs.border > 0; }

  /// Whether the sentence before has no stop, as a heading has none. Only a paragraph mark then parts the two.
  bool follows_open_end(size_t sentence) const;

  double length_of(size_t begin, size_t end) const;

  std::string language_code;
  std::vector<Sentence> sentences;
  std::vector<Word> words;
};

/// A place between sentences in both lists. The aligner's table has a row for each such place of the one, and a column
/// for each of the other.
struct Crossing {
  size_t row = 0;
  size_t column = 0;

  auto operator<=>(const Crossing&) const = default;
};

/// The sentences between two crossings say the same.
struct SentenceMatch {
  Crossing from;
  Crossing to;
  double score = 0;
};

}  // namespace tomeglot
