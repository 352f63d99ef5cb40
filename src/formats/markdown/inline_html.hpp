#pragma once

#include "container/xml.hpp"

namespace tomeglot {

/// md4c reports `<b>` and `</b>` within a paragraph one by one. This makes one element of each such pair in the tree,
/// around what lies between them.
void pair_inline_tags(XmlNode& parent, std::string_view bytes);

}  // namespace tomeglot
