#include "glossary/formats/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <memory>

#include "glossary/entry.hpp"
#include "text/unicode.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

struct CsvState {
  std::vector<CsvRow> rows;
  CsvRow row;
};

void take_cell(void* bytes, size_t size, void* state) {
  static_cast<CsvState*>(state)->row.cells.push_back(tidy_term({static_cast<const char*>(bytes), size}));
}

void end_row(int /*terminator*/, void* state) {
  auto& [rows, row] = *static_cast<CsvState*>(state);
  if (!std::ranges::all_of(row.cells, is_blank)) {
    rows.push_back(row);
  }
  row = {};
}

constexpr std::string_view k_stamp_start = "version ";
constexpr size_t k_stamp_digits = 8;

bool is_stamp(std::string_view cell) {
  return ascii_lower(cell).starts_with(k_stamp_start) && cell.size() == k_stamp_start.size() + k_stamp_digits &&
         cell.find_first_not_of("0123456789abcdefABCDEF", k_stamp_start.size()) == std::string_view::npos;
}

}  // namespace

std::vector<CsvRow> parse_csv(std::string_view text, char delimiter, std::string_view file, size_t first_line) {
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT_FINI);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
  csv_set_delim(&parser, delimiter);
  csv_set_space_func(&parser, [](unsigned char byte) { return byte == ' ' ? 1 : 0; });

  CsvState collector;
  size_t number = first_line;
  for (const std::string_view line : split_lines(text)) {
    collector.row.line = collector.row.line == 0 ? number : collector.row.line;
    ++number;
    const std::string whole = std::string(line) + "\n";
    csv_parse(&parser, whole.data(), whole.size(), take_cell, end_row, &collector);
    collector.row.line = is_blank(line) && collector.row.cells.empty() ? 0 : collector.row.line;
  }
  // Every line was ended, so a row can only be left open by a quote.
  if (collector.row.line != 0) {
    throw InputError("{}:{}: a quotation mark opens a cell and is never closed", file, collector.row.line);
  }
  return std::move(collector.rows);
}

std::optional<HeaderLine> find_header(std::string_view text, HeaderTest is_header) {
  constexpr size_t k_lines_searched = 30;
  const std::vector<std::string_view> lines = split_lines(text);
  for (size_t index = 0; index < std::min(lines.size(), k_lines_searched); ++index) {
    for (const char delimiter : {',', ';', '\t', '|'}) {
      const std::vector<std::string_view> cells = split(lines[index], delimiter);
      if (is_header(std::vector<std::string>(cells.begin(), cells.end()))) {
        return HeaderLine{delimiter, lines[index], index + 1};
      }
    }
  }
  return std::nullopt;
}

std::optional<CsvTable> parse_table(std::string_view text, HeaderTest is_header, std::string_view file) {
  const auto found = find_header(text, is_header);
  if (!found) {
    return std::nullopt;
  }
  std::vector<CsvRow> rows = parse_csv({found->text.begin(), text.end()}, found->delimiter, file, found->number);
  std::vector<std::string> header = rows.at(0).cells;
  std::erase_if(rows,
                [&](const CsvRow& row) { return row.cells == header || row.cells == std::vector<std::string>{"```"}; });
  while (!header.empty() && is_stamp(header.back())) {
    header.pop_back();
  }
  std::ranges::replace_if(header, is_stamp, std::string());
  return CsvTable{found->delimiter, std::move(header), std::move(rows)};
}

std::string with_stamp(std::string_view csv, std::string_view fingerprint) {
  const size_t end = csv.find('\n');
  return fmt::format("{},{}{}\n{}", csv.substr(0, end), k_stamp_start, fingerprint.substr(0, k_stamp_digits),
                     replace_all(csv.substr(end + 1), "\n", ",\n"));
}

std::string stamp_in(std::string_view bytes) {
  constexpr size_t k_bytes_searched = 4096;
  std::string top = ascii_lower(bytes.substr(0, k_bytes_searched));
  std::erase(top, '\0');  // of UTF-16
  for (size_t at = top.find(k_stamp_start); at != std::string::npos; at = top.find(k_stamp_start, at + 1)) {
    if (std::string cell = top.substr(at, k_stamp_start.size() + k_stamp_digits); is_stamp(cell)) {
      return cell;
    }
  }
  return "";
}

std::string quote_csv(std::string_view cell) {
  const bool plain = cell.find_first_of(",;|\"") == std::string_view::npos;
  return plain ? std::string(cell) : '"' + replace_all(cell, "\"", "\"\"") + '"';
}

}  // namespace tomeglot
