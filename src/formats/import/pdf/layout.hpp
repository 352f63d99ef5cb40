#pragma once

#include <cmath>
#include <span>

#include "formats/import/pdf/lines.hpp"

namespace tomeglot::pdf {

/// A line, seen against its column.
struct SetLine {
  const Line* printed = nullptr;
  double indent = 0;
  double room = 0;     ///< left at its end
  double measure = 0;  ///< the length of a full line
  double step = 0;     ///< from the line above, in lines of its own type; 0 at the top of a column or under a picture
  bool is_finished = false;

  bool starts_column() const { return step == 0; }
  bool follows_gap() const { return step > 1.18; }
};

/// The lines, and the habits of whoever set them.
struct Layout {
  std::vector<SetLine> lines;
  double em = 0;
  double indent = 0;       ///< of a paragraph's first line; 0 if it has none
  bool is_spaced = false;  ///< a gap parts paragraphs
  bool is_justified = false;

  bool is_paragraph_indent(double length) const { return indent > 0 && std::abs(length - indent) < em / 3; }
  bool is_centred(const SetLine& line) const {
    return line.indent > line.measure / 8 && std::abs(line.indent - line.room) < em / 2;
  }
};

/// It points into `text`.
Layout measure_layout(const PrintedText& text, const std::vector<Page>& pages);

enum class Break { none, line, paragraph };

/// What comes before the line `index`, given that the paragraph so far starts at `first`.
Break break_before(const Layout& layout, const PrintedText& text, size_t first, size_t index);

}  // namespace tomeglot::pdf
