#include <algorithm>
#include <optional>

#include "glossary/csv.hpp"
#include "glossary/files.hpp"
#include "text/unicode.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_absent = std::string::npos;

struct Header {
  char delimiter;
  size_t line;
  size_t width;
  size_t source;
  size_t target;
  size_t category;
  size_t gender;
  size_t aliases;
  size_t note;
};

/// Spreadsheets choose the delimiter by locale, and people put a title above the table.
std::optional<Header> find_header(const std::vector<std::string_view>& lines) {
  constexpr size_t k_lines_searched = 30;
  for (size_t index = 0; index < std::min(lines.size(), k_lines_searched); ++index) {
    for (const char delimiter : {',', ';', '\t', '|'}) {
      const std::string line = replace_all(lines[index], "\u00A0", " ");
      const std::vector<std::string_view> cells = split(line, delimiter);
      const auto column = [&](std::string_view names) {
        const auto found = std::ranges::find_if(cells, [&](std::string_view cell) {
          return is_one_of(replace_all(ascii_lower(trim(cell, "\" \t*:")), " ", "_"), names);
        });
        return found == cells.end() ? k_absent : static_cast<size_t>(found - cells.begin());
      };
      const Header header{delimiter,
                          index + 1,
                          cells.size(),
                          column("source source_term"),
                          column("target target_term translated_term translation"),
                          column("category type"),
                          column("gender sex"),
                          column("aliases alias"),
                          column("notes note comment")};
      if (header.source != k_absent && header.target != k_absent) {
        return header;
      }
    }
  }
  return std::nullopt;
}

std::vector<std::string> split_names(std::string_view cell) {
  std::vector<std::string> names;
  for (const std::string_view name : split(cell, '|')) {
    if (!is_blank(name)) {
      names.emplace_back(trim(name));
    }
  }
  return names;
}

}  // namespace

std::vector<GlossaryEntry> parse_csv_glossary(std::string_view text, std::string_view file) {
  if (is_blank(text)) {
    return {};
  }
  const std::vector<std::string_view> lines = split_lines(text);
  const auto header = find_header(lines);
  if (!header) {
    throw InputError("{}:1: no header row was found. Start the file with: {}", file, trim(k_glossary_header));
  }
  const std::string_view body =
      header->line < lines.size() ? text.substr(lines[header->line].data() - text.data()) : "";

  std::vector<GlossaryEntry> entries;
  for (const CsvRow& row : parse_csv(body, header->delimiter, file, header->line + 1)) {
    if (row.cells.size() > header->width &&
        !std::all_of(row.cells.begin() + static_cast<ptrdiff_t>(header->width), row.cells.end(), is_blank)) {
      throw InputError("{}:{}: this row has more cells than the header. Put quotes around a cell that holds '{}'", file,
                       row.line, header->delimiter);
    }
    std::vector<std::string> names = split_names(row.cell(header->source));
    if (names.empty()) {
      if (row.cell(header->target).empty()) {
        continue;
      }
      throw InputError("{}:{}: this row has a target but no source", file, row.line);
    }
    std::ranges::move(split_names(replace_all(row.cell(header->aliases), ";", "|")), std::back_inserter(names));
    entries.push_back({.source = names[0],
                       .target = row.cell(header->target),
                       .category = row.cell(header->category),
                       .gender = parse_gender(row.cell(header->gender)),
                       .aliases = {names.begin() + 1, names.end()},
                       .note = row.cell(header->note)});
  }
  return entries;
}

}  // namespace tomeglot
