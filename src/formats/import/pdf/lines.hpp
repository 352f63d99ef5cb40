#pragma once

#include "formats/import/pdf/pages.hpp"

namespace tomeglot::pdf {

/// Text in its looks. The `index` of a run is its page, by which the finished book is checked against the PDF.
using Runs = std::vector<Inline>;

void append_run(Runs& runs, std::string_view text, const Look& look, size_t page);

struct Line {
  /// One that is wider than a space.
  struct Gap {
    size_t offset;  ///< of its space in the text
    double width;
    double end;
  };

  size_t page = 0;  ///< from 1
  int column = 0;
  Box box;  ///< mirrored in a book that runs from the right, so that reading starts at `left`
  double size = 0;
  double first_word_width = 0;
  double tied_width = 0;  ///< of what may have had to stay together at its start
  std::string text;       ///< without the drop cap
  Runs runs;              ///< the same
  std::string drop_cap;
  std::vector<Gap> gaps;
  Block::Cell cell = Block::Cell::none;
};

/// Text that is not in the book, for a reason.
struct Dropped {
  enum class Reason { running_head, page_number, watermark, note_number };

  Reason reason;
  size_t page;
  std::string text;
};

struct PrintedText {
  std::vector<Line> lines;  ///< in reading order
  double size = 0;          ///< of the body's type
  double pitch = 0;         ///< from one of its lines to the next
  bool runs_from_right = false;
  std::vector<Dropped> dropped;

  bool is_large(const Line& line) const { return line.size > 1.12 * size; }
  bool is_small(const Line& line) const { return line.size < 0.94 * size; }
};

PrintedText read_lines(const std::vector<Page>& pages);

/// Page numbers too.
void drop_running_heads(PrintedText& text);

/// Returns the lines of each. Their marks in the text become links to `place_of_note`.
std::vector<std::vector<Line>> take_out_footnotes(PrintedText& text);

/// Cuts each line of a table into the lines of its cells, and puts these in order.
void split_tables(PrintedText& text);

inline std::string place_of_note(size_t index) {
  return "#note" + std::to_string(index);
}

}  // namespace tomeglot::pdf
