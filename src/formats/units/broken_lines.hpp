#pragma once

#include "container/xml.hpp"

namespace tomeglot {

/// A book that was made from print may have a paragraph or a line break for each printed line. This makes one element
/// of each real paragraph, whose range spans them all, and one word of a word that was hyphenated at a line's end. Only
/// the tree changes, so a paragraph that is not translated keeps its lines.
void join_broken_lines(XmlNode& root, std::string_view bytes);

}  // namespace tomeglot
