#pragma once

#include <span>
#include <string>

#include "container/xml.hpp"

// Every format is parsed into a tree with XHTML's names, so one set of rules says what an element is. Beside those,
// `inset` holds text within an object, such as a text box, and `desc` a book's description.
namespace tomeglot {

using Nodes = std::span<const XmlNode>;

/// The class of a source paragraph in a bilingual book.
constexpr std::string_view k_source_class = "tomeglot-source";

/// 0 for anything else.
int heading_level_of(const XmlNode& node);

bool is_invisible(const XmlNode& node);
bool is_inline(const XmlNode& node);
bool is_emphasis(const XmlNode& node);
bool is_strong(const XmlNode& node);
bool is_link(const XmlNode& node);

/// Whether a link's target has a scheme, and so lies outside the book.
bool is_external(std::string_view url);

/// By what the markup says, and by that or its looks.
bool is_declared_note_mark(const XmlNode& node);
bool is_note_mark(const XmlNode& node);

/// Why an element's content is not for a translator, or nothing if it is.
std::string_view reason_to_skip(const XmlNode& node);

struct Ruby {
  std::string base;
  std::string reading;
};

Ruby ruby_of(const XmlNode& element);

}  // namespace tomeglot
