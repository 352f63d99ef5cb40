#pragma once

#include <string_view>

#include "container/xml.hpp"

namespace tomeglot {

/// "Chapter 2", "IV", "Глава вторая", "第一話".
bool looks_like_heading(std::string_view text);

/// In a tree that has no headings, turns into one each paragraph that looks so.
void promote_headings(XmlNode& root);

}  // namespace tomeglot
