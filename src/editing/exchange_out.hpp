#pragma once

#include "project/output.hpp"
#include "util/names.hpp"

namespace tomeglot {

/// What a `.docx` file is for.
enum class WordPurpose { text, table, book };
constexpr Names<WordPurpose, 3> k_word_purposes{{"text", "table", "book"}};

struct ExportOrder {
  fs::path output;
  std::optional<WordPurpose> purpose;
  bool bilingual = false;
  BilingualLayout layout = BilingualLayout::source_first;
  std::optional<std::set<int>> chapters;
  std::string translator;  ///< empty for those of the last run
  std::string author;
};

struct Exported {
  bool is_book = false;  ///< so what is not translated stands there in the source language
  bool can_be_imported = false;
  Remarks remarks;
};

/// Writes the book, or a file for another tool. The extension says which.
Exported export_project(Project& project, const Source& source, const ExportOrder& order);

}  // namespace tomeglot
