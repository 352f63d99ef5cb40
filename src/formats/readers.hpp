#pragma once

#include "formats/document.hpp"

// One reader for each format. Errors call the book `name`. `encoding` may be empty.
// The bytes of an archive must outlive its document.
namespace tomeglot {

std::unique_ptr<Document> read_epub(std::string_view bytes, const std::string& name);
std::unique_ptr<Document> read_docx(std::string_view bytes, const std::string& name);
std::unique_ptr<Document> read_fb2(std::string_view bytes, const std::string& name, std::string_view encoding);
std::unique_ptr<Document> read_zipped_fb2(std::string_view bytes, const std::string& name, std::string_view encoding);
std::unique_ptr<Document> read_html(std::string_view bytes, const std::string& name, std::string_view encoding);
std::unique_ptr<Document> read_markdown(std::string_view bytes, const std::string& name, std::string_view encoding);
std::unique_ptr<Document> read_plain_text(std::string_view bytes, const std::string& name, std::string_view encoding);

/// Empty unless the archive holds exactly one FictionBook.
std::string fb2_entry_of(const ZipArchive& archive);

}  // namespace tomeglot
