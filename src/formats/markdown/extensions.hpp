#pragma once

#include "container/xml.hpp"

namespace tomeglot {

/// What books use beyond the Markdown that md4c reads: front matter, footnotes, `$maths$` and `{#ids}`.
/// They are found first and painted over, byte for byte, so that md4c's offsets hold for the real text too.
struct MarkdownExtensions {
  std::string masked;
  XmlNode head;
  std::string language;
  std::vector<XmlNode> inlines;  ///< in order. A footnote's definition is masked as a list item that starts with one
};

MarkdownExtensions find_markdown_extensions(std::string_view text);

}  // namespace tomeglot
