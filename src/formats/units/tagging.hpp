#pragma once

#include "formats/units/passages.hpp"

namespace tomeglot {

/// Whether it goes through whole, as a single tag.
bool is_opaque(const XmlNode& node);

/// Whether it holds the space between two words, as a line break does.
bool parts_words(const XmlNode& node);

/// Whether the first node is a drop cap: a letter, or a picture of one, that the next node goes on from.
bool starts_with_initial(Nodes run);

/// Turns inline nodes into tagged text.
Passage tag_nodes(Nodes run, bool is_preformatted);

}  // namespace tomeglot
