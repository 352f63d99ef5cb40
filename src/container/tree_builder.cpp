#include "container/tree_builder.hpp"

#include <algorithm>

#include "container/limits.hpp"

namespace tomeglot {

TreeBuilder::TreeBuilder(std::string_view bytes, std::string_view name)
    : m_bytes(bytes), m_name(name), m_line_end(bytes.find('\n') == std::string_view::npos ? '\r' : '\n') {
  m_open.push_back({.name = "root", .range = {0, bytes.size()}, .content = {0, bytes.size()}, .line = 1});
}

XmlNode& TreeBuilder::open(std::string_view name, ByteRange start_tag) {
  const size_t line = line_at(start_tag.begin);
  if (m_open.size() > k_deepest_nesting) {
    throw InputError("{}:{}: elements are nested deeper than the limit of {}", m_name, line, k_deepest_nesting);
  }
  if (++m_elements > k_most_tags) {
    throw InputError("{}:{}: it has more tags than the limit of {}", m_name, line, k_most_tags);
  }
  return m_open.emplace_back(
      XmlNode{.name = std::string(name), .range = start_tag, .content = {start_tag.end, start_tag.end}, .line = line});
}

void TreeBuilder::close(ByteRange end_tag) {
  XmlNode element = std::move(m_open.back());
  m_open.pop_back();
  element.content.end = end_tag.begin;
  element.range.end = end_tag.end;
  element.children.shrink_to_fit();
  current().children.push_back(std::move(element));
}

void TreeBuilder::add_text(std::string_view text, ByteRange range) {
  std::vector<XmlNode>& siblings = current().children;
  if (siblings.empty() || !siblings.back().is_text()) {
    add(text_node("", range));
  }
  siblings.back().text += text;
  siblings.back().range.end = range.end;
}

void TreeBuilder::add(XmlNode node) {
  node.line = line_at(node.range.begin);
  current().children.push_back(std::move(node));
}

XmlNode TreeBuilder::finish() {
  while (!open_elements().empty()) {
    close({m_bytes.size(), m_bytes.size()});
  }
  return std::move(current());
}

size_t TreeBuilder::line_at(size_t offset) {
  if (offset > m_counted) {
    m_line += std::ranges::count(m_bytes.substr(m_counted, offset - m_counted), m_line_end);
    m_counted = offset;
  }
  return m_line;
}

}  // namespace tomeglot
