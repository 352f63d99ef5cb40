#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "manuscript/manuscript.hpp"

// What Poppler sees on the pages of a PDF, in points from the top left corner. The words come from pdftotext, and only
// their looks from pdftohtml, which does not measure words and loses letters that a PDF spells in /ActualText.
namespace tomeglot::pdf {

struct Box {
  double left = 0;
  double right = 0;
  double top = 0;
  double bottom = 0;

  double width() const { return right - left; }
  double height() const { return bottom - top; }
  double middle() const { return (top + bottom) / 2; }
  Box mirrored() const { return {-right, -left, top, bottom}; }
};

struct Word {
  Box box;
  std::string text;
  bool is_drop_cap = false;
};

struct Letter {
  char32_t character;
  Look look;
};

/// A stretch of a line in one size of type.
struct Span {
  Box box;
  double size = 0;
  std::vector<Letter> letters;  ///< without the spaces
};

struct Figure {
  Box box;
  std::string file;  ///< without its folder
};

struct Page {
  Box box;
  std::vector<Word> words;
  std::vector<Span> spans;  ///< from the top down
  std::vector<Figure> figures;
  size_t unreadable = 0;  ///< signs that the PDF draws but does not spell
};

/// From what `pdftotext -tsv` writes.
std::vector<Page> read_words(std::string_view table);

/// Adds the spans and figures from what `pdftohtml -xml` writes.
void read_looks(std::string_view xml, std::vector<Page>& pages);

/// Turns each page of Chinese or Japanese that is set downwards, so that its lines run across.
void turn_vertical_pages(std::vector<Page>& pages);

/// Of Chinese and Japanese. Korean is wrapped at its spaces.
constexpr bool is_set_solid(char32_t character) {
  return (character >= 0x3000 && character < 0xA000) || (character >= 0xFF00 && character < 0xFFA0);
}

/// The value below which this share of them lies.
inline double quantile_of(std::vector<double> values, double share, double otherwise) {
  std::ranges::sort(values);
  return values.empty() ? otherwise : values[static_cast<size_t>(static_cast<double>(values.size()) * share)];
}

}  // namespace tomeglot::pdf
