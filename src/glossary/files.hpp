#pragma once

#include <vector>

#include "glossary/entry.hpp"
#include "util/files.hpp"

namespace tomeglot {

constexpr std::string_view k_glossary_header = "source,target,category,gender,aliases\n";

/// Reads a Sunny Narrator `.dic` file or a CSV file, in any common encoding.
std::vector<GlossaryEntry> read_glossary(const fs::path& path);

std::vector<GlossaryEntry> parse_csv_glossary(std::string_view text, std::string_view file);
std::vector<GlossaryEntry> parse_dic_glossary(std::string_view text, std::string_view file);

}  // namespace tomeglot
