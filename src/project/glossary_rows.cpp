#include "project/glossary_rows.hpp"

#include <algorithm>

namespace tomeglot {

RowFormat glossary_row_format(const fs::path& file, const LanguagePair& languages) {
  const auto parse = [file,
                      tags = GlossaryLanguages{languages.source.tag, languages.target.tag}](const std::string& bytes) {
    const std::vector<std::string_view> columns = split(trim(k_glossary_header), ',');
    const std::vector<std::string> header(columns.begin(), columns.end());
    return transformed(parse_glossary(bytes, file, tags).entries, [&](const GlossaryEntry& entry) {
      KeyedRow row{entry.source, record_of(header, cells_of(entry))};
      std::ranges::move(further_cells_of(entry), std::back_inserter(row.cells));
      return row;
    });
  };
  return {parse, [](const KeyedRows& rows) { return glossary_csv(entries_of_rows(rows)); }};
}

std::vector<GlossaryEntry> entries_of_rows(const KeyedRows& rows) {
  GlossaryFile glossary;
  for (const KeyedRow& row : rows) {
    add_record(glossary, row.cells, row.key);
  }
  return std::move(glossary.entries);
}

}  // namespace tomeglot
