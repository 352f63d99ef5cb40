#pragma once

#include <map>

#include "container/xml.hpp"

namespace tomeglot {

/// What a Word file's styles mean. Their ids are in the language of the Word that made them; their names are not.
class DocxStyles {
 public:
  explicit DocxStyles(const XmlNode& styles);

  /// The XHTML element that a paragraph with these properties is.
  std::string element_for(const XmlNode& paragraph_properties) const;

  /// Whether a run with these properties has `i` or `b`, by itself or by its style.
  bool has(const XmlNode& run_properties, std::string_view property) const;

  /// How a run with these properties differs to the eye from the paragraph's plain text. Empty if it does not.
  /// Word keeps a font of its own for East Asian text.
  std::string own_look(const XmlNode& run_properties, std::string_view paragraph_style, bool is_east_asian) const;

 private:
  /// The style, and those that it is based on.
  std::vector<const XmlNode*> lineage(const XmlNode& reference) const { return lineage(reference.attribute("*:val")); }
  std::vector<const XmlNode*> lineage(std::string_view id) const;

  std::map<std::string, XmlNode, std::less<>> m_styles;
  XmlNode m_defaults;  ///< of runs
  std::string m_default_paragraph_style;
};

/// A switch such as `<w:i/>` is on unless its value says otherwise.
bool is_switched_on(const XmlNode& property);

}  // namespace tomeglot
