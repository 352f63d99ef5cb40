#pragma once

#include <vector>

#include "formats/epub_package.hpp"
#include "text/language.hpp"

namespace tomeglot {

/// What makes an XHTML, NCX or package file declare another language and its direction.
/// Passages that are marked as foreign to the book keep their own tags.
std::vector<Splice> declare_language(const XmlEntry& entry, const Language& language);

}  // namespace tomeglot
