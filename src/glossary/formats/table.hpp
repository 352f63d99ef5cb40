#pragma once

#include <span>

#include "glossary/files.hpp"

// What CSV, XLSX and JSON have in common: cells under headers, which each tool spells in its own way.
namespace tomeglot {

/// Headers and the cells under them.
using Record = std::vector<std::pair<std::string, std::string>>;

/// `source_term` for "Source Term:".
std::string column_name_in(std::string_view header);

/// As a spreadsheet shows one: "1,204", "1 204", "1.204", "1204.0" or "1.204E+03".
std::optional<int> parse_whole_number(std::string_view cell);

bool is_label_of_total(std::string_view cell);

/// Whether the cells name a source and a target.
bool is_header(std::span<const std::string> cells);

/// Errors and remarks start with `place`.
void add_record(GlossaryFile& file, const Record& record, std::string_view place);

/// For a row of a sheet, which may be shorter or longer than the header.
Record record_of(std::span<const std::string> header, std::span<const std::string> cells);

/// The cells under `k_glossary_header`.
std::vector<std::string> cells_of(const GlossaryEntry& entry);

/// Those of the columns that a file has only if some row uses them.
Record further_cells_of(const GlossaryEntry& entry);

/// Fills in a missing gender and category from a note such as "name, female".
void interpret_note(GlossaryEntry& entry);

}  // namespace tomeglot
