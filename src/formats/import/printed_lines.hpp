#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tomeglot {

/// A line on a page of a PDF, measured in points.
struct PrintedLine {
  int page = 0;
  double start = 0;  ///< where reading starts and ends; negated in a script that runs from the right
  double end = 0;
  double top = 0;
  double height = 0;
  double first_word_width = 0;
  std::string text;
};

struct PrintedText {
  std::vector<PrintedLine> lines;  ///< in reading order
  int pages = 0;
  double height = 0;  ///< of an ordinary line
  double pitch = 0;   ///< from its top to the top of the next
};

/// From what `pdftotext -tsv` writes.
PrintedText read_printed_text(std::string_view table);

/// Page numbers too.
void drop_running_heads(PrintedText& text);

struct PrintedParagraph {
  std::string text;
  bool is_heading = false;
};

std::vector<PrintedParagraph> rejoin_paragraphs(const PrintedText& text);

}  // namespace tomeglot
