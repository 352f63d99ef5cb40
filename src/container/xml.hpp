#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "container/splice.hpp"

namespace tomeglot {

/// A node of an XML document that knows its own bytes. The tree is only read: changes are made with splices.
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

  /// Empty if there is none. `name` includes its prefix.
  std::string_view attribute(std::string_view attribute_name) const;
  bool has_attribute(std::string_view attribute_name) const;

  /// The elements of that name at any depth, in document order.
  std::vector<const XmlNode*> find_all(std::string_view element_name) const;

  std::string inner_text() const;
};

/// Brings a document into UTF-8, and mends its declaration to say so. UTF-8 comes back unchanged.
std::string xml_to_utf8(std::string bytes, std::string_view name);

/// Returns the root element of a UTF-8 document. HTML's named entities are known. External ones are never loaded.
XmlNode parse_xml(std::string_view bytes, std::string_view name);

std::string escape_xml(std::string_view text);

/// Replaces or adds an attribute of an element of `bytes`. The value needs no escaping.
Splice set_attribute(std::string_view bytes, const XmlNode& element, std::string_view name, std::string_view value);

}  // namespace tomeglot
