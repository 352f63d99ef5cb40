#pragma once

#include "formats/import/loaded_book.hpp"
#include "manuscript/manuscript.hpp"
#include "platform/files.hpp"

// Each makes an EPUB of what cannot be translated in place. `encoding` may be empty.
namespace tomeglot {

LoadedBook import_pdf(std::string_view bytes, const fs::path& name);
LoadedBook import_kindle(std::string_view bytes, const fs::path& name);
LoadedBook import_folder(const fs::path& folder, std::string_view encoding);
LoadedBook import_archive(std::string_view bytes, const fs::path& name, std::string_view encoding);

/// For a book that is not yet known to be in any.
inline LanguagePair undetermined_languages() {
  return {{"und", "und"}, {"und", "und"}};
}

}  // namespace tomeglot
