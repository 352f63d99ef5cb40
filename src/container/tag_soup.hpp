#pragma once

#include "container/tag_or_words.hpp"
#include "container/tree_builder.hpp"

// HTML, and XML that is not well-formed. Unlike a browser, this parser never moves or repeats an element, so the
// ranges of its tree tile the input and can be spliced. Gumbo was rejected for that, and because it has no limit on
// nesting, over which its time grows with the square.
namespace tomeglot {

/// Takes anything. The root is an element with no tags around all of it.
XmlNode parse_soup(std::string_view bytes, std::string_view name, Soup soup);

/// Adds a stretch of HTML to a tree. What it opens, it closes. One `judge` serves all the stretches of a file.
void add_html(TreeBuilder& tree, std::string_view bytes, ByteRange stretch, TagJudge& judge);

/// A well-formed document with the same text, and with the elements that its author most likely meant.
std::string mend_xml(std::string_view bytes, std::string_view name);

/// Mends `bytes` if they need it.
XmlNode parse_or_mend_xml(std::string& bytes, std::string_view name);

/// What `<meta charset="…">` or its older form says. Markup is ASCII, so it can be read before the encoding is known.
std::string declared_charset(std::string_view bytes, std::string_view name);

}  // namespace tomeglot
