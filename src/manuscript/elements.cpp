#include "manuscript/elements.hpp"

#include <algorithm>

#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_inline_elements =
    "a abbr acronym audio b bdi bdo big br cite code data del dfn em embed font i img input ins kbd label mark math "
    "nobr object picture q rb rp rt rtc ruby s samp script small source span strike strong sub sup svg textPath time "
    "track tspan tt u var video wbr";

}  // namespace

int heading_level_of(const XmlNode& node) {
  const std::string& name = node.name;
  return name.size() == 2 && name[0] == 'h' && name[1] >= '1' && name[1] <= '6' ? name[1] - '0' : 0;
}

bool is_invisible(const XmlNode& node) {
  return node.kind == XmlNode::Kind::other || is_one_of(node.name, "script style template");
}

bool is_inline(const XmlNode& node) {
  if (!node.is_element()) {
    return true;
  }
  return is_one_of(node.name, k_inline_elements) &&
         (node.name == "img" || !reason_to_skip(node).empty() || std::ranges::all_of(node.children, is_inline));
}

bool is_emphasis(const XmlNode& node) {
  return is_one_of(node.name, "i em cite dfn var u") || contains(node.attribute("class"), "italic") ||
         contains(node.attribute("style"), "italic");
}

bool is_strong(const XmlNode& node) {
  return is_one_of(node.name, "b strong") || contains(node.attribute("class"), "bold") ||
         contains(node.attribute("style"), "bold");
}

bool is_link(const XmlNode& node) {
  return node.name == "a" && node.has_attribute("href");
}

bool is_external(std::string_view url) {
  const size_t first_mark = url.find_first_of(":/#?");
  return url.starts_with("//") || (first_mark != std::string_view::npos && url[first_mark] == ':');
}

bool is_declared_note_mark(const XmlNode& node) {
  return is_one_of("noteref", node.attribute("epub:type")) || node.attribute("role") == "doc-noteref";
}

bool is_note_mark(const XmlNode& node) {
  if (is_declared_note_mark(node)) {
    return true;
  }
  if (!is_link(node) && node.name != "sup") {
    return false;
  }
  constexpr size_t k_longest_mark = 4;
  const std::string text = tidy_line(node.inner_text());
  if (is_link(node)) {
    const bool is_raised_letter = node.find("sup").exists() && count_characters(text) <= k_longest_mark;
    return !text.empty() && (!has_letters(text) || is_raised_letter);
  }
  return !has_letters(text) || std::ranges::any_of(node.children, is_link);
}

std::string_view reason_to_skip(const XmlNode& node) {
  if (node.attribute("translate") == "no") {
    return "marked translate=\"no\"";
  }
  if (is_one_of(node.name, "code kbd samp")) {
    return "code";
  }
  if (node.name == "math") {
    return "mathematics";
  }
  return node.name == "svg" ? "a drawing" : "";
}

Ruby ruby_of(const XmlNode& element) {
  Ruby ruby;
  for (const XmlNode& child : element.children) {
    if (child.name != "rp") {
      (is_one_of(child.name, "rt rtc") ? ruby.reading : ruby.base) += tidy_line(child.inner_text());
    }
  }
  return ruby;
}

}  // namespace tomeglot
