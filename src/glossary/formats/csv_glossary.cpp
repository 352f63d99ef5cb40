#include <algorithm>
#include <optional>

#include "glossary/formats/csv.hpp"
#include "glossary/formats/formats.hpp"
#include "glossary/formats/table.hpp"
#include "text/charset.hpp"
#include "text/unicode.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// A spreadsheet would compute such a cell, unless an apostrophe comes first. One that already has apostrophes counts
/// too, so that adding one and taking one away are exact opposites.
bool is_like_a_formula(std::string_view cell) {
  const size_t first = cell.find_first_not_of('\'');
  return first != std::string_view::npos && contains("=+-@", cell.substr(first, 1));
}

std::string spreadsheet_row(std::vector<std::string> cells) {
  for (std::string& cell : cells) {
    cell = tidy_line(cell);
    cell = quote_csv(cell.insert(0, is_like_a_formula(cell) ? "'" : ""));
  }
  return join(cells, ",") + "\n";
}

}  // namespace

bool has_csv_header(std::string_view text) {
  const auto header = find_header(text, is_header);
  return header && !header->text.starts_with('#');
}

GlossaryFile parse_delimited_glossary(std::string_view text, std::string_view file) {
  std::optional<CsvTable> table = parse_table(text, is_header, file);
  if (!table) {
    throw InputError("{}:1: no header row was found. Start the file with: source,target,category,gender,aliases", file);
  }
  auto& [delimiter, header, rows] = *table;
  const auto take_off_apostrophes = [](std::vector<std::string>& cells) {
    for (std::string& cell : cells) {
      cell.erase(0, cell.starts_with('\'') && is_like_a_formula(cell) ? 1 : 0);
    }
  };
  take_off_apostrophes(header);
  GlossaryFile glossary;
  for (CsvRow& row : rows) {
    take_off_apostrophes(row.cells);
    if (!std::ranges::all_of(std::span(row.cells).subspan(std::min(header.size(), row.cells.size())), is_blank)) {
      throw InputError("{}:{}: this row has more cells than the header. Put quotes around a cell that holds '{}'", file,
                       row.line, delimiter);
    }
    add_record(glossary, record_of(header, row.cells), fmt::format("{}:{}", file, row.line));
  }
  return glossary;
}

std::vector<GlossaryEntry> parse_csv_glossary(std::string_view text, std::string_view file) {
  text = without_bom(text);
  return is_blank(text) ? std::vector<GlossaryEntry>{} : parse_delimited_glossary(text, file).entries;
}

std::string glossary_csv(const std::vector<GlossaryEntry>& entries) {
  const std::vector<std::string_view> ours = split(trim(k_glossary_header), ',');
  std::vector<std::string> header(ours.begin(), ours.end());
  std::vector<std::vector<std::string>> rows;
  for (const GlossaryEntry& entry : entries) {
    std::vector<std::string>& row = rows.emplace_back(cells_of(entry));
    for (const auto& [name, cell] : further_cells_of(entry)) {
      const size_t column = std::find(header.begin() + std::ssize(ours), header.end(), name) - header.begin();
      header.resize(std::max(header.size(), column + 1), name);
      row.resize(header.size());
      row[column] += (row[column].empty() ? "" : "; ") + cell;
    }
  }
  std::string text = spreadsheet_row(header);
  for (std::vector<std::string>& row : rows) {
    row.resize(header.size());
    text += spreadsheet_row(std::move(row));
  }
  // Without the mark, Excel reads UTF-8 as the system's code page.
  return count_characters(text) == text.size() ? text : std::string(k_utf8_bom) + text;
}

}  // namespace tomeglot
