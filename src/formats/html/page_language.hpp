#pragma once

#include "formats/edition.hpp"

namespace tomeglot {

/// Makes the element and all within it declare the new language and its direction, wherever they declared the old.
/// What is rightly marked as foreign keeps its own, and so does the source in a bilingual book.
void retag(Splicer& file, const XmlNode& element, const Edition& edition);

/// Does that to a page of HTML, XHTML or SVG, adds what it lacks, and says that it is in UTF-8.
void declare_page(Splicer& file, const XmlNode& root, const Edition& edition, std::string_view language_attribute);

}  // namespace tomeglot
