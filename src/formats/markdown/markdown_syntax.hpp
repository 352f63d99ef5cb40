#pragma once

#include "formats/html/xml_syntax.hpp"

namespace tomeglot {

/// CommonMark with tables, and the extensions in extensions.hpp. HTML within it is written as HTML.
class MarkdownSyntax : public HtmlSyntax {
 public:
  XmlNode parse(std::string_view bytes, std::string_view name) const override;
  void write(const Change& change, const Writing& writing) const override;
  void add_notes(const XmlNode& root, const Writing& writing) const override;
};

}  // namespace tomeglot
