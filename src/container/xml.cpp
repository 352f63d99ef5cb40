#include "container/xml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "text/charset.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Where the value of an attribute is, in a start tag or an XML declaration.
std::optional<ByteRange> find_value(std::string_view tag, std::string_view name) {
  for (size_t at = tag.find_first_of(k_ascii_spaces); at < tag.size();) {
    const size_t opening = tag.find_first_of("\"'", at);
    const size_t closing = opening == std::string_view::npos ? opening : tag.find(tag[opening], opening + 1);
    if (closing == std::string_view::npos) {
      break;
    }
    if (trim(tag.substr(at, opening - at), " \t\r\n=") == name) {
      return ByteRange{opening + 1, closing};
    }
    at = closing + 1;
  }
  return std::nullopt;
}

std::optional<ByteRange> find_declared_encoding(std::string_view bytes) {
  return without_bom(bytes).starts_with("<?xml") ? find_value(bytes.substr(0, bytes.find("?>")), "encoding")
                                                 : std::nullopt;
}

void collect(const XmlNode& node, std::string_view name, std::vector<const XmlNode*>& found) {
  for (const XmlNode& child : node.children) {
    if (child.name == name) {
      found.push_back(&child);
    }
    collect(child, name, found);
  }
}

}  // namespace

std::string_view XmlNode::attribute(std::string_view attribute_name) const {
  for (const auto& [key, value] : attributes) {
    if (key == attribute_name) {
      return value;
    }
  }
  return {};
}

bool XmlNode::has_attribute(std::string_view attribute_name) const {
  return std::ranges::any_of(attributes, [&](const auto& entry) { return entry.first == attribute_name; });
}

std::vector<const XmlNode*> XmlNode::find_all(std::string_view element_name) const {
  std::vector<const XmlNode*> found;
  collect(*this, element_name, found);
  return found;
}

std::string XmlNode::inner_text() const {
  std::string all = text;
  for (const XmlNode& child : children) {
    all += child.inner_text();
  }
  return all;
}

std::string xml_to_utf8(std::string bytes, std::string_view name) {
  // Converters often leave a stale declaration on a file that they have made UTF-8.
  const auto declared = find_declared_encoding(bytes);
  const std::string encoding(declared && find_invalid_utf8(bytes) ? declared->in(bytes) : "");
  std::string text = decode_text(std::move(bytes), name, encoding);
  if (const auto value = find_declared_encoding(text); value && ascii_lower(value->in(text)) != "utf-8") {
    return apply_splices(text, {{*value, "UTF-8"}});
  }
  return text;
}

std::string escape_xml(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

Splice set_attribute(std::string_view bytes, const XmlNode& element, std::string_view name, std::string_view value) {
  const size_t start = element.range.begin;
  const std::string_view tag = ByteRange{start, element.content.begin}.in(bytes);
  if (const auto old = find_value(tag, name)) {
    return {{start + old->begin, start + old->end}, std::string(value)};
  }
  const size_t end = start + tag.size() - (tag.ends_with("/>") ? 2 : 1);
  return {{end, end}, fmt::format(" {}=\"{}\"", name, value)};
}

}  // namespace tomeglot
