#include "formats/document.hpp"

#include <algorithm>

#include "formats/epub.hpp"
#include "formats/plain_text.hpp"
#include "text/charset.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::unique_ptr<Document> read_by_content(std::string bytes, const fs::path& name, std::string_view encoding) {
  const std::string extension = extension_of(name);
  if (bytes.starts_with("PK\x03\x04") && !is_one_of(extension, ".docx .odt")) {
    return read_epub(std::move(bytes), name);
  }
  if (extension == ".epub") {
    throw InputError("{}: this is not an EPUB, as it is not a zip archive. Was the download complete?", name.string());
  }
  // Read as plain text, these would have their markup translated.
  const std::string start = ascii_lower(trim(without_bom(bytes).substr(0, 100)));
  const bool marked_up = std::ranges::any_of(std::array{"%pdf-", "{\\rtf", "<?xml", "<!doctype html", "<html"},
                                             [&](const char* signature) { return start.starts_with(signature); });
  if (marked_up || is_one_of(extension, ".azw .azw3 .doc .docx .fb2 .htm .html .mobi .odt .pdf .rtf .xhtml")) {
    throw InputError("{}: this format is not supported. Give an EPUB or a plain-text file", name.string());
  }
  return read_plain_text(std::move(bytes), name, encoding);
}

}  // namespace

std::unique_ptr<Document> read_document(std::string bytes, const fs::path& name, std::string_view encoding) {
  auto document = read_by_content(std::move(bytes), name, encoding);
  const auto is_text = [](const Unit& unit) { return unit.skipped.empty() && unit.role != UnitRole::label; };
  if (std::ranges::none_of(document->book().units, is_text)) {
    throw InputError("{}: no text to translate was found in it", name.string());
  }
  return document;
}

}  // namespace tomeglot
