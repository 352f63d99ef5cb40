#include "formats/docx/styles.hpp"

#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::optional<std::string> heading_by_outline(const XmlNode& paragraph_properties) {
  constexpr int k_body_text = 9;
  const auto level = parse_number<int>(paragraph_properties.child("outlineLvl").attribute("*:val"));
  if (!level) {
    return std::nullopt;
  }
  return *level >= 0 && *level < k_body_text ? fmt::format("h{}", std::min(*level + 1, 6)) : "p";
}

}  // namespace

bool is_switched_on(const XmlNode& property) {
  return property.exists() && !is_one_of(property.attribute("*:val"), "0 false none off");
}

DocxStyles::DocxStyles(const XmlNode& styles) {
  for (const XmlNode* style : styles.find_all("style")) {
    m_styles.emplace(style->attribute("*:styleId"), *style);
  }
}

std::vector<const XmlNode*> DocxStyles::lineage(const XmlNode& reference) const {
  constexpr size_t k_longest_lineage = 16;  // it may be a circle
  std::vector<const XmlNode*> styles;
  for (auto style = m_styles.find(reference.attribute("*:val"));
       style != m_styles.end() && styles.size() < k_longest_lineage;
       style = m_styles.find(style->second.child("basedOn").attribute("*:val"))) {
    styles.push_back(&style->second);
  }
  return styles;
}

std::string DocxStyles::element_for(const XmlNode& paragraph_properties) const {
  if (auto heading = heading_by_outline(paragraph_properties)) {
    return *heading;
  }
  bool is_listed = paragraph_properties.child("numPr").exists();
  for (const XmlNode* style : lineage(paragraph_properties.child("pStyle"))) {
    const std::string name = ascii_lower(style->child("name").attribute("*:val"));
    if (name == "title" || (name.size() == 9 && name.starts_with("heading ") && is_ascii_digit(name[8]))) {
      return name == "title" ? "h1" : fmt::format("h{}", std::clamp(name[8] - '0', 1, 6));
    }
    if (auto heading = heading_by_outline(style->child("pPr"))) {
      return *heading;
    }
    if (contains(name, "quot") || name == "block text") {
      return "blockquote";
    }
    is_listed |= style->child("pPr").child("numPr").exists();
  }
  return is_listed ? "li" : "p";
}

bool DocxStyles::has(const XmlNode& run_properties, std::string_view property) const {
  if (const XmlNode& own = run_properties.child(property); own.exists()) {
    return is_switched_on(own);
  }
  for (const XmlNode* style : lineage(run_properties.child("rStyle"))) {
    if (const XmlNode& inherited = style->child("rPr").child(property); inherited.exists()) {
      return is_switched_on(inherited);
    }
  }
  return false;
}

}  // namespace tomeglot
