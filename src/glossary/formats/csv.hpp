#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tomeglot {

struct CsvRow {
  size_t line = 0;
  std::vector<std::string> cells;  ///< each a tidy line

  /// Empty past the end of the row.
  std::string cell(size_t index) const { return index < cells.size() ? cells[index] : ""; }
};

/// Leaves out empty rows. Errors name `file`, and count lines from `first_line`.
std::vector<CsvRow> parse_csv(std::string_view text, char delimiter, std::string_view file, size_t first_line = 1);

/// In quotes if it holds anything that some reader takes for a delimiter.
std::string quote_csv(std::string_view cell);

}  // namespace tomeglot
