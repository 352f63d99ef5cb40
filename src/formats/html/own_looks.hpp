#pragma once

#include "formats/html/style_sheet.hpp"

namespace tomeglot {

/// By their paths within the book.
using StyleSheets = std::map<std::string, StyleSheet>;

/// Gives each span of the page at `path` its `k_own_look`, from the page's styles and those of `sheets` that it links.
/// If it links one that is not there, any class may have a look.
void mark_own_looks(XmlNode& root, const StyleSheets& sheets = {}, std::string_view path = {});

}  // namespace tomeglot
