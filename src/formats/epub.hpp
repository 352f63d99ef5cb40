#pragma once

#include "formats/document.hpp"

namespace tomeglot {

/// EPUB 2 and 3. A chapter starts with each file, and with each heading of level 1 to 3 that follows prose.
///
/// Titles and contents entries are labels. A label that reads like a heading or an earlier label shares its unit, so
/// that all of them get one rendering. The other labels make up the last chapter.
std::unique_ptr<Document> read_epub(std::string bytes, const fs::path& name);

}  // namespace tomeglot
