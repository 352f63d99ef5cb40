#pragma once

#include "formats/import/pdf/pages.hpp"

namespace tomeglot::pdf {

/// The words of one line, from left to right.
struct Row {
  std::vector<Word> words;
  int column = 0;  ///< from 1; 0 if the row has the page to itself
};

/// In reading order, by the places of the words alone: pdftotext's own order takes a line of dialogue, or a wide gap in
/// a justified line, for the start of a column. A drop cap becomes the first word of its line.
std::vector<Row> rows_of_page(std::vector<Word> words, bool runs_from_right);

}  // namespace tomeglot::pdf
