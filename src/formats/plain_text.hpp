#pragma once

#include "formats/document.hpp"

namespace tomeglot {

/// Each line is a paragraph, unless the file is hard-wrapped: then the lines of a paragraph are joined.
/// The translation is written as UTF-8, with the source's blank lines, indents and line ends.
std::unique_ptr<Document> read_plain_text(std::string bytes, const fs::path& name, std::string_view encoding);

}  // namespace tomeglot
