#pragma once

#include <string_view>

#include "container/xml.hpp"

namespace tomeglot {

/// "Chapter 2", "IV", "Глава вторая", "第一話", "3화".
bool looks_like_heading(std::string_view text);

size_t count_headings(const XmlNode& root);

/// In a tree that has no headings, turns into one each paragraph that looks so. Else does as `promote_episodes`.
void promote_headings(XmlNode& root);

/// The same for a tree with at most one heading, its title, and only if several such paragraphs each head some prose.
/// A list of contents is thus left alone.
void promote_episodes(XmlNode& root);

}  // namespace tomeglot
