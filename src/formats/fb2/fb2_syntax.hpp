#pragma once

#include "formats/html/xml_syntax.hpp"

namespace tomeglot {

/// FictionBook has no styles that readers honour, so the source of a bilingual book is in italics.
class Fb2Syntax : public XmlSyntax {
 public:
  XmlNode parse(std::string_view bytes, std::string_view name) const override;

 private:
  std::optional<std::string> source_block(const XmlNode& block, const Writing& writing) const override;
  std::string source_span(Nodes nodes, const Writing& writing) const override;
};

}  // namespace tomeglot
