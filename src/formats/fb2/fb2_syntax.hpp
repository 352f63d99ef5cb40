#pragma once

#include "formats/html/xml_syntax.hpp"

namespace tomeglot {

/// FictionBook has no styles that readers honour, so the source of a bilingual book is in italics.
class Fb2Syntax : public XmlSyntax {
 public:
  XmlNode parse(std::string_view bytes, std::string_view name) const override;
  void add_notes(const XmlNode& root, const Writing& writing) const override;

 private:
  std::optional<std::string> source_block(const XmlNode& block, const Writing& writing) const override;
  std::string source_span(Nodes nodes, const Writing& writing) const override;
  std::optional<OwnMarkup> own_markup_in(const XmlNode& block, std::string_view bytes) const override;
  std::string write_note(std::string_view content, const OwnMarkup& markup, const Writing& writing) const override;
  std::string_view span_gap() const override { return " / "; }
};

/// Of an `author`, on one line.
std::string name_of_fb2_person(const XmlNode& person);

}  // namespace tomeglot
