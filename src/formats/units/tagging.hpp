#pragma once

#include "formats/units/passages.hpp"

namespace tomeglot {

/// Turns inline nodes into tagged text. `language` is the one that the text around them declares.
Passage tag_nodes(Nodes run, bool is_preformatted, std::string_view language);

}  // namespace tomeglot
