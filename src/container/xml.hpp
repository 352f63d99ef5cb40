#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "container/splice.hpp"
#include "util/error.hpp"

namespace tomeglot {

/// A node of a document that knows its own bytes. Changes to the file are made with splices, never through the tree.
struct XmlNode {
  enum class Kind { element, text, other };

  Kind kind = Kind::element;
  std::string name;  ///< without its prefix
  std::vector<std::pair<std::string, std::string>> attributes;
  std::string text;   ///< with entities decoded
  ByteRange range;    ///< the whole node
  ByteRange content;  ///< between an element's tags
  size_t line = 0;
  std::vector<XmlNode> children;

  bool is_element() const { return kind == Kind::element; }
  bool is_text() const { return kind == Kind::text; }
  ByteRange start_tag() const { return {range.begin, content.begin}; }
  ByteRange end_tag() const { return {content.end, range.end}; }

  /// Empty if there is none. The name includes its prefix; `*:href` takes any.
  std::string_view attribute(std::string_view attribute_name) const;
  bool has_attribute(std::string_view attribute_name) const;

  /// The first of that name, among the children or at any depth. If there is none, an empty element.
  const XmlNode& child(std::string_view element_name) const;
  const XmlNode& find(std::string_view element_name) const;
  bool exists() const { return !name.empty(); }

  /// The elements of that name at any depth, in document order.
  std::vector<const XmlNode*> find_all(std::string_view element_name) const;

  std::string inner_text() const;

  /// A copy without the children, under another name.
  XmlNode shell(std::string_view new_name) const;
};

XmlNode text_node(std::string text, ByteRange range = {}, size_t line = 0);

class NotWellFormed : public InputError {
 public:
  using InputError::InputError;
};

/// Brings a document into UTF-8, and mends its declaration to say so. UTF-8 comes back unchanged.
/// The encoding `given` by the user, or else the one `in_meta` of an HTML page, overrules the declaration.
std::string xml_to_utf8(std::string bytes, std::string_view name, std::string_view given = {},
                        std::string_view in_meta = {});

/// Returns the root element of a UTF-8 document. HTML's named entities are known. External ones are never loaded.
XmlNode parse_xml(std::string_view bytes, std::string_view name);

std::string escape_xml(std::string_view text);
std::string escape_attribute(std::string_view text);

/// Replaces or adds an attribute.
void set_attribute(Splicer& file, const XmlNode& element, std::string_view name, std::string_view value);

/// Replaces all that is between the tags, even if the element was written as `<a/>`.
void set_text(Splicer& file, const XmlNode& element, std::string_view text);

/// As the file spells it, with its prefix.
std::string_view qualified_name(const XmlNode& element, std::string_view bytes);

/// "w:", or empty.
inline std::string prefix_of(const XmlNode& element, std::string_view bytes) {
  const std::string_view name = qualified_name(element, bytes);
  return std::string(name.substr(0, name.find(':') + 1));
}

}  // namespace tomeglot
