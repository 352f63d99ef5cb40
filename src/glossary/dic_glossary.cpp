#include <nlohmann/json.hpp>

#include <set>

#include "glossary/csv.hpp"
#include "glossary/files.hpp"
#include "text/unicode.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// `source = target, category, gender, notes`. Older files part the fields with `|`.
GlossaryEntry parse_line(std::string_view line, std::string_view file, size_t number) {
  const size_t equals = line.find('=');
  if (equals == std::string_view::npos || is_blank(line.substr(0, equals))) {
    throw InputError("{}:{}: expected 'source = target, category, gender, notes'", file, number);
  }
  const std::string_view fields = line.substr(equals + 1);
  const char delimiter = fields.find('|') < fields.find(',') ? '|' : ',';
  const std::vector<CsvRow> rows = parse_csv(fields, delimiter, file, number);
  const CsvRow row = rows.empty() ? CsvRow{} : rows[0];
  const std::span<const std::string> notes = std::span(row.cells).subspan(std::min<size_t>(3, row.cells.size()));
  return {.source = tidy_line(line.substr(0, equals)),
          .target = row.cell(0),
          .category = row.cell(1),
          .gender = parse_gender(row.cell(2)),
          .note = std::string(trim(join(notes, ", "), ", "))};
}

std::vector<GlossaryEntry> parse_json_array(std::string_view text, std::string_view file, size_t number) {
  std::vector<GlossaryEntry> entries;
  try {
    for (const auto& item : nlohmann::json::parse(text)) {
      const auto field = [&](const char* name) {
        return item.contains(name) && !item[name].is_null() ? tidy_line(item[name].get<std::string>()) : "";
      };
      entries.push_back({.source = tidy_line(item.at("source").get<std::string>()),
                         .target = field("target"),
                         .category = field("category"),
                         .gender = parse_gender(field("gender")),
                         .note = field("notes")});
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError("{}:{}: the JSON list of entries that starts here is damaged: {}", file, number, error.what());
  }
  return entries;
}

}  // namespace

std::vector<GlossaryEntry> parse_dic_glossary(std::string_view text, std::string_view file) {
  std::vector<GlossaryEntry> entries;
  size_t number = 0;
  for (const std::string_view whole : split_lines(text)) {
    ++number;
    const std::string_view line = trim(whole);
    if (is_blank(line) || line.starts_with('#')) {
      continue;
    }
    if (entries.empty() && line.starts_with('[') &&
        (line == "[" || line == "[]" || trim(line.substr(1)).starts_with('{'))) {
      entries = parse_json_array(text.substr(line.data() - text.data()), file, number);
      break;
    }
    entries.push_back(parse_line(line, file, number));
  }

  // The tool copies Markdown emphasis into its terms, and lets the first of two spellings win.
  std::set<std::string> seen;
  std::vector<GlossaryEntry> distinct;
  for (GlossaryEntry& entry : entries) {
    entry.source = std::string(trim(entry.source, "*"));
    entry.target = std::string(trim(entry.target, "*"));
    if (seen.insert(fold_case(entry.source)).second) {
      distinct.push_back(std::move(entry));
    }
  }
  return distinct;
}

}  // namespace tomeglot
