#pragma once

#include "glossary/files.hpp"

// One file for each format. Errors call the input `file`.
namespace tomeglot {

bool has_csv_header(std::string_view text);
GlossaryFile parse_delimited_glossary(std::string_view text, std::string_view file);

GlossaryFile parse_xlsx_glossary(const std::string& bytes, const std::string& file);

bool starts_like_json(std::string_view text);
GlossaryFile parse_json_glossary(std::string_view text, std::string_view file, size_t first_line);

GlossaryFile parse_tbx_glossary(std::string bytes, std::string_view file, const GlossaryLanguages& languages);
std::string glossary_tbx(const std::vector<GlossaryEntry>& entries, const GlossaryLanguages& languages);

GlossaryFile parse_dic_glossary(std::string_view text, std::string_view file);
std::string glossary_dic(const std::vector<GlossaryEntry>& entries, std::vector<std::string>& left_out);

/// The formats with no header, which are told apart by what most of their lines hold.
GlossaryFile parse_plain_glossary(std::string_view text, std::string_view file, bool named_dic);

}  // namespace tomeglot
