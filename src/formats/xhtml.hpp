#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "book/book.hpp"
#include "container/xml.hpp"

namespace tomeglot {

/// A run of text and inline elements between two block borders.
struct Passage {
  Unit unit;
  ByteRange range;
  int heading_level = 0;
};

/// Finds the text under `element`. Markup that only surrounds a passage, such as italics over all of it or a note
/// mark at its end, stays in the skeleton, where no model can lose it. Places start with `file`.
std::vector<Passage> find_passages(std::string_view bytes, const XmlNode& element, std::string_view file);

/// Turns tagged text back into XHTML.
std::string render_xhtml(std::string_view tagged, const std::vector<Code>& codes);

}  // namespace tomeglot
