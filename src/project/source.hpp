#pragma once

#include "formats/book_files.hpp"
#include "settings/settings.hpp"

namespace tomeglot {

/// A book as the user gave it, or as the EPUB that was made of it.
struct Source {
  fs::path path;
  std::string bytes;  ///< the document reads them in place
  std::string encoding;
  std::vector<SourceRemark> remarks;  ///< on how the EPUB was made
  std::unique_ptr<Document> document;
  std::vector<int64_t> unit_ids;  ///< in its project, for each of the book's units; 0 for one that is not stored

  const Book& book() const { return document->book(); }

  /// The stored units that are a heading, or follow a rule or an ornament such as "* * *".
  std::set<int64_t> scene_starts() const;

  std::string name_of_copy() const { return "source" + std::string(document->extension()); }
};

/// "chapters/" and "." need a name of their own, beside which the translation goes.
fs::path named_path(const fs::path& path);

Source read_source(const fs::path& path, const std::string& encoding);

/// By its text, as many files declare the language of the program that made them.
std::optional<Language> language_of_text(const Book& book);

/// The same, but it must be known, and differ from `target`.
Language detect_language(const Source& source, const Language& target);

/// Throws if the settings name none.
const Language& target_language(const Settings& settings);

/// Those that the settings name, or else that of the text.
LanguagePair languages_of(const Source& source, const Settings& settings);

/// Refuses a selection with nothing in it.
void check_chapters(const Source& source, const ChapterSelection& chapters);

}  // namespace tomeglot
