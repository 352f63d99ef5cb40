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

// Readers add attributes with what only they can know. XML forbids such names, so they are never written.
constexpr const char* k_own_look = "#look";       ///< how a span differs from the text around; empty if it does not
constexpr const char* k_is_control = "#control";  ///< it does something, as a tracked change does, and so must stay
constexpr const char* k_stands_alone = "#alone";  ///< a paragraph that cannot be joined with its neighbours

/// The name of a node of the kind `other` that a reader sees, unlike a comment.
constexpr const char* k_unparsed_mark = "#mark";

// Nodes of the kind `other` for what a person has added to a translation.
constexpr const char* k_own_break = "#break";        ///< a new paragraph starts here
constexpr const char* k_own_joint = "#joint";        ///< the paragraph runs on from the one before
constexpr const char* k_own_omission = "#omission";  ///< the paragraph is left out
constexpr const char* k_own_note = "#note";          ///< its children are the note
constexpr const char* k_is_own = "#own";             ///< an attribute of `em` and `strong`

/// 0 for anything else.
int heading_level_of(const XmlNode& node);

bool is_invisible(const XmlNode& node);
bool is_inline(const XmlNode& node);
bool is_emphasis(const XmlNode& node);
bool is_strong(const XmlNode& node);
bool is_link(const XmlNode& node);
bool is_link_target(const XmlNode& node);

/// By what the markup says.
bool is_verse(const XmlNode& element);

/// "pt" for "pt-BR". Empty if the element itself declares none.
std::string declared_language(const XmlNode& element);

/// The alt text of a picture.
std::string description_of(const XmlNode& picture);

/// A text node with the element's bytes, which keeps its id.
XmlNode text_in_place_of(const XmlNode& element, std::string text);

/// Whether a link's target has a scheme, and so lies outside the book.
bool is_external(std::string_view url);

/// By what the markup says, and by that or its looks.
bool is_declared_note_mark(const XmlNode& node);
bool is_note_mark(const XmlNode& node);

/// Where a page of the printed book began. It is a page number if it also shows that number.
bool is_page_break(const XmlNode& node);
bool is_page_number(const XmlNode& node);

constexpr std::string_view k_page_number_reason = "a page number";

/// The first "[Pg 48]", as Project Gutenberg writes them. Empty if there is none.
std::string_view find_page_number(std::string_view text);

/// Why an element's content is not for a translator, or nothing if it is.
std::string_view reason_to_skip(const XmlNode& node);

struct Ruby {
  std::string base;
  std::string reading;
};

Ruby ruby_of(const XmlNode& element);

}  // namespace tomeglot
