#include "formats/docx/styles.hpp"

#include <algorithm>
#include <cstdlib>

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

using RunLook = std::map<std::string, std::string>;

/// Empty if there is nothing to see. A converter spaces and shifts letters by a hair, to make a line fit.
std::string seen_value(const XmlNode& property) {
  constexpr int k_least_spacing = 15;  // twentieths of a point
  constexpr int k_least_shift = 3;     // halves of a point
  const std::string value = ascii_lower(property.attribute(property.name == "shd" ? "*:fill" : "*:val"));
  if (is_one_of(property.name, "position spacing")) {
    const int amount = parse_number<int>(value).value_or(0);
    return (property.name == "spacing" ? amount >= k_least_spacing : std::abs(amount) >= k_least_shift) ? value : "";
  }
  const bool is_usual = is_one_of(value, "auto baseline") || (property.name == "color" && value == "000000") ||
                        (property.name == "shd" && value == "ffffff");
  return is_usual || !is_switched_on(property) ? ""
                                               : "=" + value.substr(is_one_of(value, "1 on true") ? value.size() : 0);
}

void add_seen_properties(const XmlNode& properties, bool is_east_asian, RunLook& look) {
  const bool is_complex = is_switched_on(properties.child("rtl")) || is_switched_on(properties.child("cs"));
  for (const XmlNode& property : properties.children) {
    if (property.name == "rFonts") {
      const std::string script = is_east_asian ? "*:eastAsia" : "*:ascii";
      const std::string font = fmt::format("{}{}", property.attribute(script), property.attribute(script + "Theme"));
      look["font"] = font.empty() ? look["font"] : font;
    } else if (is_one_of(property.name,
                         "b bdr caps color dstrike effect em emboss highlight i imprint outline position rPrChange "
                         "shadow shd smallCaps spacing strike sz u vanish vertAlign") ||
               (is_complex && is_one_of(property.name, "bCs iCs"))) {
      look[property.name] = seen_value(property);
    }
  }
}

}  // namespace

bool is_switched_on(const XmlNode& property) {
  return property.exists() && !is_one_of(property.attribute("*:val"), "0 false none off");
}

DocxStyles::DocxStyles(const XmlNode& styles) : m_defaults(styles.find("rPrDefault").child("rPr")) {
  for (const XmlNode* style : styles.find_all("style")) {
    m_styles.emplace(style->attribute("*:styleId"), *style);
    if (style->attribute("*:type") == "paragraph" && is_one_of(style->attribute("*:default"), "1 on true")) {
      m_default_paragraph_style = style->attribute("*:styleId");
    }
  }
}

std::vector<const XmlNode*> DocxStyles::lineage(std::string_view id) const {
  constexpr size_t k_longest_lineage = 16;  // it may be a circle
  std::vector<const XmlNode*> styles;
  for (auto style = m_styles.find(id); style != m_styles.end() && styles.size() < k_longest_lineage;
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

std::string DocxStyles::own_look(const XmlNode& run_properties, std::string_view paragraph_style,
                                 bool is_east_asian) const {
  RunLook look;
  const auto add_styles = [&](const std::vector<const XmlNode*>& styles) {
    std::for_each(styles.rbegin(), styles.rend(),
                  [&](const XmlNode* style) { add_seen_properties(style->child("rPr"), is_east_asian, look); });
  };
  add_seen_properties(m_defaults, is_east_asian, look);
  add_styles(lineage(paragraph_style.empty() ? m_default_paragraph_style : paragraph_style));
  const RunLook around = look;
  add_styles(lineage(run_properties.child("rStyle")));
  add_seen_properties(run_properties, is_east_asian, look);
  std::string difference;
  for (const auto& [name, value] : look) {
    difference += value == look_up(around, name).value_or("") ? "" : fmt::format("{} {};", name, value);
  }
  return difference;
}

}  // namespace tomeglot
