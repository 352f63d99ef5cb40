#pragma once

#include "project/kept_file.hpp"
#include "text/language.hpp"

namespace tomeglot {

/// For a glossary in any format, which errors call `file`.
RowFormat glossary_row_format(const fs::path& file, const LanguagePair& languages);

std::vector<GlossaryEntry> entries_of_rows(const KeyedRows& rows);

}  // namespace tomeglot
