#pragma once

#include "container/limits.hpp"
#include "formats/document.hpp"
#include "formats/import/loaded_book.hpp"

// The way in and the way out. `encoding` may be empty.
namespace tomeglot {

/// The bytes of a book that can be translated in place. A PDF, a Kindle book, and a folder or an archive of chapters
/// are made into an EPUB.
LoadedBook load_book(const fs::path& path, std::string_view encoding);

/// Of those bytes, which must outlive the document. A book with no text is an error.
std::unique_ptr<Document> read_document(std::string_view bytes, const fs::path& name, std::string_view encoding);

struct WrittenBook {
  std::string bytes;
  size_t pictures_left_out = 0;
};

/// In place, or by conversion. `can_write` must allow it.
WrittenBook write_document(const Document& document, const Edition& edition, Format format);

/// Reads what lies in a folder or below it, and follows no link out of it.
ManuscriptBuilder::FileReader reader_within(const fs::path& folder);

}  // namespace tomeglot
