#pragma once

#include "ledger/matching.hpp"
#include "ledger/visible_text.hpp"

namespace tomeglot::ledger {

/// Missing letters, as the text that they are.
struct Gap {
  size_t first_paragraph;
  size_t last_paragraph;
  size_t line;
  std::string excerpt;
  size_t letters;
};

/// `missing` are in order, and count the letters of all the paragraphs in one row.
std::vector<Gap> describe_gaps(const std::vector<Paragraph>& paragraphs, const std::vector<LetterRange>& missing);

}  // namespace tomeglot::ledger
