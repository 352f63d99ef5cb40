#pragma once

#include <span>

#include "container/xml.hpp"

namespace tomeglot {

/// Builds a tree from a parser's events, within the limits on nesting and size.
class TreeBuilder {
 public:
  /// The root is an element with no tags that spans `bytes`. Errors call them `name`.
  TreeBuilder(std::string_view bytes, std::string_view name);

  /// Outermost first, without the root.
  std::span<const XmlNode> open_elements() const { return std::span(m_open).subspan(1); }
  XmlNode& current() { return m_open.back(); }

  XmlNode& open(std::string_view name, ByteRange start_tag);
  void close(ByteRange end_tag);

  /// Joins the text before it.
  void add_text(std::string_view text, ByteRange range);
  void add(XmlNode node);

  /// Closes what is still open.
  XmlNode finish();

 private:
  size_t line_at(size_t offset);

  std::string_view m_bytes;
  std::string_view m_name;
  char m_line_end;
  std::vector<XmlNode> m_open;
  size_t m_elements = 0;
  size_t m_line = 1;
  size_t m_counted = 0;  ///< how far lines have been counted
};

}  // namespace tomeglot
