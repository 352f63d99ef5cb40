#include <set>

#include "glossary/formats/csv.hpp"
#include "glossary/formats/formats.hpp"
#include "text/unicode.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

// Sunny Narrator's format.
namespace tomeglot {
namespace {

/// `source = target, category, gender, notes`. Older files part the fields with `|`.
GlossaryEntry parse_dic_line(std::string_view line, std::string_view file, size_t number) {
  const size_t equals = line.find('=');
  if (equals == std::string_view::npos || is_blank(line.substr(0, equals))) {
    throw InputError("{}:{}: expected 'source = target, category, gender, notes'", file, number);
  }
  const std::string fields = tidy_term(line.substr(equals + 1));
  const char delimiter = !fields.starts_with('"') && fields.find('|') < fields.find(',') ? '|' : ',';
  const std::vector<CsvRow> rows = parse_csv(fields, delimiter, file, number);
  const CsvRow row = rows.empty() ? CsvRow{} : rows[0];
  const std::span<const std::string> notes = std::span(row.cells).subspan(std::min<size_t>(3, row.cells.size()));
  return {.source = tidy_term(line.substr(0, equals)),
          .target = row.cell(0),
          .category = parse_category(row.cell(1)).value_or(row.cell(1)),
          .gender = parse_gender(row.cell(2)),
          .note = std::string(trim(join(notes, ", "), ", "))};
}

std::string_view dic_category(std::string_view category) {
  if (category == k_character) {
    return "PERSON";
  }
  if (category == k_location) {
    return "LOC";
  }
  return category == k_organization ? "ORG" : "TERM";
}

}  // namespace

GlossaryFile parse_dic_glossary(std::string_view text, std::string_view file) {
  GlossaryFile glossary;
  size_t number = 0;
  for (const std::string_view whole : split_lines(text)) {
    ++number;
    const std::string_view line = trim(whole);
    if (is_blank(line) || line.starts_with('#')) {
      continue;
    }
    if (const std::string_view rest = text.substr(line.data() - text.data());
        glossary.entries.empty() && starts_like_json(rest)) {
      glossary = parse_json_glossary(rest, file, number);
      break;
    }
    glossary.entries.push_back(parse_dic_line(line, file, number));
  }

  // The tool copies Markdown emphasis into its terms, and lets the first of two spellings win.
  std::set<std::string> seen;
  std::vector<GlossaryEntry> distinct;
  for (GlossaryEntry& entry : glossary.entries) {
    entry.source = std::string(trim(entry.source, "* "));
    entry.target = std::string(trim(entry.target, "* "));
    if (!entry.source.empty() && seen.insert(fold_case(entry.source)).second) {
      distinct.push_back(std::move(entry));
    }
  }
  return {std::move(distinct), std::move(glossary.left_out)};
}

std::string glossary_dic(const std::vector<GlossaryEntry>& entries, std::vector<std::string>& left_out) {
  constexpr Names<Gender, 5> k_pronouns{{"", "he", "she", "it", "they"}};
  std::string text = "# Format: source = target, category, gender, notes\n\n";
  for (const GlossaryEntry& entry : entries) {
    // The format has no aliases, so one with a target of its own gets a line.
    std::vector<Alias> lines = entry.aliases;
    std::erase_if(lines, [](const Alias& alias) { return alias.target.empty(); });
    lines.insert(lines.begin(), {entry.source, entry.target});
    for (const auto& [source, target] : lines) {
      if (contains(source, "=") || source.starts_with('#')) {
        left_out.push_back(fmt::format("'{}': a term in a .dic file cannot hold '=' or start with '#'", source));
        continue;
      }
      text += fmt::format("{} = {},{},{},{}\n", source, quote_csv(target), dic_category(entry.category),
                          k_pronouns[entry.gender], quote_csv(entry.note));
    }
  }
  return text;
}

}  // namespace tomeglot
