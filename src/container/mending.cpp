#include <algorithm>
#include <set>

#include "container/start_tag.hpp"
#include "container/tag_soup.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Line ends stay, so that places in messages are still near the truth.
std::string without_control_characters(std::string_view text) {
  return join(split(text, '\n'), "\n", [](std::string_view line) {
    const std::string_view indent = line.substr(0, line.find_first_not_of(" \t"));
    return std::string(indent) + collapse_spaces(line.substr(indent.size()));
  });
}

class Mender {
 public:
  Mender(std::string_view bytes, Soup soup) : m_bytes(bytes), m_soup(soup) {}

  std::string mend(XmlNode document) {
    m_mended = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    keep_doctype(document);
    XmlNode root = single_root(std::move(document));
    if (root.name == "html" && !root.has_attribute("xmlns")) {
      root.attributes.emplace_back("xmlns", "http://www.w3.org/1999/xhtml");
    }
    write(root);
    return std::move(m_mended);
  }

 private:
  void keep_doctype(const XmlNode& document) {
    for (const XmlNode& node : document.children) {
      const std::string doctype = tidy_line(node.kind == XmlNode::Kind::other ? node.range.in(m_bytes) : "");
      if (doctype.starts_with("<!DOCTYPE") && parses(doctype + "<a/>")) {
        m_mended += doctype + "\n";
        return;
      }
    }
  }

  static bool parses(const std::string& xml) {
    try {
      return parse_xml(xml, "").exists();
    } catch (const NotWellFormed&) {
      return false;
    }
  }

  /// Text that has strayed outside the root is taken in. Without any root, it is all the body of a page.
  XmlNode single_root(XmlNode document) const {
    std::vector<XmlNode>& nodes = document.children;
    std::erase_if(nodes, [](const XmlNode& node) { return !node.is_element() && is_blank(node.text); });
    const auto found = std::ranges::find_if(
        nodes, [&](const XmlNode& node) { return m_soup == Soup::html ? node.name == "html" : node.is_element(); });
    if (found == nodes.end()) {
      XmlNode page{.name = "html"};
      (document.child("body").exists() ? page : page.children.emplace_back(XmlNode{.name = "body"})).children =
          std::move(nodes);
      return page;
    }
    XmlNode root = std::move(*found);
    nodes.erase(found);
    const auto body = std::ranges::find(root.children, "body", &XmlNode::name);
    std::ranges::move(nodes, std::back_inserter((body == root.children.end() ? root : *body).children));
    return root;
  }

  void write(const XmlNode& node) {
    if (!node.is_element()) {
      m_mended += escape_xml(without_control_characters(node.text));
      return;
    }
    const std::string name = node.start_tag().empty() ? node.name : in_its_case(qualified_name(node, m_bytes));
    m_mended += "<" + name;
    write_attributes(node);
    if (node.children.empty()) {
      m_mended += "/>";
      return;
    }
    m_mended += ">";
    for (const XmlNode& child : node.children) {
      write(child);
    }
    m_mended += "</" + name + ">";
  }

  void write_attributes(const XmlNode& element) {
    const std::vector<RawAttribute> written = scan_start_tag(element.start_tag().in(m_bytes)).attributes;
    std::set<std::string> seen;
    for (size_t index = 0; index < element.attributes.size(); ++index) {
      const auto& [key, value] = element.attributes[index];
      const std::string name = index < written.size() ? in_its_case(written[index].name) : key;
      if (is_xml_name(name) && seen.insert(name).second) {
        m_mended += fmt::format(" {}=\"{}\"", name, escape_attribute(collapse_spaces(value)));
      }
    }
  }

  /// `BODY` is HTML's own name, while SVG needs its `viewBox` as it is.
  std::string in_its_case(std::string_view name) const {
    const bool is_shouted = m_soup == Soup::html && starts_with_capital(name);
    return is_shouted ? ascii_lower(name) : std::string(name);
  }

  std::string_view m_bytes;
  Soup m_soup;
  std::string m_mended;
};

}  // namespace

std::string mend_xml(std::string_view bytes, std::string_view name) {
  constexpr size_t k_reach_of_root = 4000;
  const std::string start = ascii_lower(bytes.substr(0, k_reach_of_root));
  const bool is_page = contains(start, "<html") || !contains(start, "xmlns");
  const Soup soup = is_page ? Soup::html : Soup::xml;
  return Mender(bytes, soup).mend(parse_soup(bytes, name, soup));
}

XmlNode parse_or_mend_xml(std::string& bytes, std::string_view name) {
  try {
    return parse_xml(bytes, name);
  } catch (const NotWellFormed&) {
    bytes = mend_xml(bytes, name);
    return parse_xml(bytes, name);
  }
}

}  // namespace tomeglot
