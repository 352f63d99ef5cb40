#pragma once

#include <optional>
#include <span>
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

/// The rows from the header on, as a spreadsheet has saved them.
struct CsvTable {
  char delimiter;
  std::vector<std::string> header;  ///< without the stamp
  std::vector<CsvRow> rows;
};

using HeaderTest = bool (*)(std::span<const std::string> cells);

struct HeaderLine {
  char delimiter;
  std::string_view text;
  size_t number;
};

/// Spreadsheets choose the delimiter by locale, and people put a title above the table.
std::optional<HeaderLine> find_header(std::string_view text, HeaderTest is_header);

/// Nothing if no line near the top is a header. A repeated header is left out, and so is the end of a chat's code
/// fence.
std::optional<CsvTable> parse_table(std::string_view text, HeaderTest is_header, std::string_view file);

/// Adds an empty column with a header such as `version 3fa9c1d2`. A spreadsheet keeps it, so a save tells which version
/// it was made from. The rows alone cannot tell a name that was deleted from one that the spreadsheet never saw.
std::string with_stamp(std::string_view csv, std::string_view fingerprint);

/// Of a file in any encoding. Empty if it has none.
std::string stamp_in(std::string_view bytes);

/// In quotes if it holds anything that some reader takes for a delimiter.
std::string quote_csv(std::string_view cell);

}  // namespace tomeglot
