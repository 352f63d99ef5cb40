#include "formats/html/own_looks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "container/codecs.hpp"
#include "manuscript/elements.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Values by property. One that is as a reader's own settings have it is left out, and "a|b" is either.
using ComputedStyle = std::map<std::string, std::string>;

constexpr double k_usual_points = 12;

/// What a browser does by itself.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> k_browser_styles{{
    {"address cite dfn em i var", "font-style: italic"},
    {"b h1 h2 h3 h4 h5 h6 strong th", "font-weight: bold"},
    {"big h1 h2 h3", "font-size: larger"},
    {"h5 h6 small sub sup", "font-size: smaller"},
    {"code kbd pre samp tt", "font-family: monospace"},
    {"a", "color: link"},
}};

bool is_inherited(std::string_view property) {
  return property.starts_with("font") || is_one_of(property, "color direction letter-spacing text-transform");
}

/// Nothing if it is no length, or is a share of an `em` that is not known.
std::optional<double> points_of(std::string_view value, std::optional<double> em) {
  const size_t digits = std::min(value.find_first_not_of("-.0123456789"), value.size());
  const auto number = parse_number<double>(value.substr(0, digits));
  const std::string_view unit = value.substr(digits);
  if (number && em && is_one_of(unit, "em %")) {
    return *number * *em / (unit == "%" ? 100 : 1);
  }
  if (number && is_one_of(unit, "px rem")) {
    return *number * k_usual_points / (unit == "px" ? 16 : 1);
  }
  return unit.empty() || unit == "pt" ? number : std::nullopt;
}

/// A size that is within a few percent of the one around it is that size.
std::string computed_size(const std::string& value, const std::string& around) {
  constexpr double k_least_seen = 0.06;
  const auto em = around.empty() ? k_usual_points : parse_number<double>(around);
  const auto points = value == "medium" ? k_usual_points : points_of(value, em);
  if (!points || !em) {
    return is_one_of(value, "1em 100%") ? around : around + " " + value;
  }
  return std::abs(*points - *em) < k_least_seen * *em ? around : fmt::format("{:.1f}", *points);
}

std::string computed_value(const std::string& property, const std::string& value, const std::string& around) {
  constexpr int k_lightest_bold = 600;
  constexpr double k_least_spacing = 0.75;  // in points; less only makes a line fit
  if (is_one_of(value, "inherit unset")) {
    return around;
  }
  if (property == "font-size") {
    return computed_size(value, around);
  }
  if (property == "font-weight") {
    return value.starts_with("bold") || parse_number<int>(value).value_or(0) >= k_lightest_bold ? "bold" : "";
  }
  if (property == "font-family") {
    return std::string(trim(std::string_view(value).substr(0, value.find(',')), "\"' "));
  }
  const auto points = points_of(value, k_usual_points);
  const bool is_usual =
      is_one_of(value, "auto baseline initial inline ltr none normal static transparent visible") ||
      (property == "color" && is_one_of(replace_all(value, " ", ""), "#000 #000000 black rgb(0,0,0) windowtext")) ||
      (property.starts_with("background") && is_one_of(value, "#fff #ffffff white")) ||
      (points && (property == "letter-spacing" ? *points < k_least_spacing : *points == 0));
  const bool hides = (property == "display" && value == "none") || (property == "opacity" && points == 0);
  return is_usual && !hides ? "" : (value == "oblique" ? "italic" : value);
}

class Cascade {
 public:
  explicit Cascade(const ComputedStyle& around) : m_around(around), m_style(around) {
    std::erase_if(m_style, [](const auto& entry) { return !is_inherited(entry.first); });
  }

  void apply(const std::vector<StyleDeclaration>& declarations, bool is_certain, bool is_important) {
    for (const StyleDeclaration& each : declarations) {
      if (each.is_important != is_important) {
        continue;
      }
      if (each.property != "font") {
        set(each.property, each.value, is_certain);
      } else if (each.value != "inherit") {
        set("font-style", contains(each.value, "italic") ? "italic" : "normal", is_certain);
        set("font-weight", contains(each.value, "bold") ? "bold" : "normal", is_certain);
        set("font", each.value, is_certain);
      }
    }
  }

  ComputedStyle finish() { return std::move(m_style); }

 private:
  void set(const std::string& property, const std::string& written, bool is_certain) {
    const std::string value = computed_value(property, written, look_up(m_around, property).value_or(""));
    std::string& current = m_style[property];
    constexpr size_t k_longest_value = 200;
    if (is_certain) {
      current = value;
    } else if (current != value && !current.ends_with("|" + value) && current.size() < k_longest_value) {
      current += "|" + value;
    }
  }

  const ComputedStyle& m_around;
  ComputedStyle m_style;
};

class LookMarker {
 public:
  LookMarker(const XmlNode& root, const StyleSheets& files, std::string_view path)
      : m_files(files), m_own_sheet(join(root.find_all("style"), "\n", &XmlNode::inner_text)) {
    for (const XmlNode* link : root.find_all("link")) {
      if (is_one_of("stylesheet", ascii_lower(link->attribute("rel")))) {
        add_linked(link->attribute("href"), path);
      }
    }
    add_sheet(m_own_sheet, path);
  }

  void mark(XmlNode& element) {
    m_path.push_back(&element);
    if (is_one_of(element.name, "font span") || (element.name == "a" && !is_link(element))) {
      element.attributes.emplace_back(k_own_look, look_of(element));
    }
    for (XmlNode& child : element.children) {
      if (child.is_element()) {
        mark(child);
      }
    }
    m_path.pop_back();
    m_styles.resize(std::min(m_styles.size(), m_path.size() + 1));
  }

 private:
  void add_linked(std::string_view url, std::string_view from) {
    constexpr size_t k_most_sheets = 32;
    const auto file = m_files.find(resolve_url(from, url));
    if (file == m_files.end() || ++m_links > k_most_sheets) {
      m_knows_all = false;
    } else {
      add_sheet(file->second, file->first);
    }
  }

  void add_sheet(const StyleSheet& sheet, std::string_view path) {
    for (const std::string& url : sheet.imports()) {
      add_linked(url, path);
    }
    m_sheets.push_back(&sheet);
    m_knows_all &= sheet.is_whole();
  }

  /// What an element's name and its old-fashioned attributes stand for.
  static std::string implied_style(const XmlNode& element) {
    if (element.name == "font") {
      const auto setting = [&](std::string_view property, std::string_view name, std::string_view unit) {
        const std::string_view value = element.attribute(name);
        return value.empty() || value == "3" ? "" : fmt::format("{}: {}{};", property, value, unit);
      };
      return setting("color", "color", "") + setting("font-family", "face", "") + setting("font-size", "size", " of 7");
    }
    return join(k_browser_styles, ";", [&](const auto& row) {
      const bool applies = is_one_of(element.name, row.first) && (element.name != "a" || is_link(element));
      return std::string(applies ? row.second : "");
    });
  }

  ComputedStyle style_of(std::span<const XmlNode* const> path, const ComputedStyle& around) const {
    std::vector<const StyleRule*> rules;
    for (const StyleSheet* sheet : m_sheets) {
      std::ranges::copy(sheet->rules_for(path), std::back_inserter(rules));
    }
    std::ranges::stable_sort(rules, {}, &StyleRule::specificity);
    const std::vector<StyleDeclaration> own = visible_declarations(path.back()->attribute("style"));
    Cascade cascade(around);
    cascade.apply(visible_declarations(implied_style(*path.back())), true, false);
    for (const bool is_important : {false, true}) {
      for (const StyleRule* rule : rules) {
        cascade.apply(rule->declarations, rule->is_certain, is_important);
      }
      cascade.apply(own, true, is_important);
    }
    return cascade.finish();
  }

  std::string look_of(const XmlNode& element) {
    while (m_styles.size() <= m_path.size()) {
      m_styles.push_back(style_of(std::span(m_path).first(m_styles.size()), m_styles.back()));
    }
    const ComputedStyle& around = m_styles[m_styles.size() - 2];
    std::string look;
    for (const auto& [property, value] : m_styles.back()) {
      if (value != (is_inherited(property) ? look_up(around, property).value_or("") : "")) {
        look += fmt::format("{}:{};", property, value);
      }
    }
    const std::string_view classes = element.attribute("class");
    return m_knows_all || classes.empty() || classes == "koboSpan" ? look : fmt::format("{}.{}", look, classes);
  }

  const StyleSheets& m_files;
  StyleSheet m_own_sheet;
  std::vector<const StyleSheet*> m_sheets;
  size_t m_links = 0;
  bool m_knows_all = true;
  std::vector<const XmlNode*> m_path;
  std::vector<ComputedStyle> m_styles{1};  ///< the reader's own, then those of the path as far as a span needed them
};

}  // namespace

void mark_own_looks(XmlNode& root, const StyleSheets& sheets, std::string_view path) {
  LookMarker(root, sheets, path).mark(root);
}

}  // namespace tomeglot
