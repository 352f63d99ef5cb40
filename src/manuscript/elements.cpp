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

std::string_view style_of_element(const XmlNode& node) {
  return node.attribute(node.has_attribute(k_own_look) ? k_own_look : "style");
}

/// "47", "xii", "[Pg 48]", "p. 3".
bool reads_as_page_number(std::string_view text) {
  constexpr size_t k_longest_number = 16;
  const std::string number = tidy_line(text);
  const std::vector<std::string_view> words = split_words(number);
  const auto belongs = [](std::string_view word) {
    const std::string folded = fold_case(word);
    return is_one_of(folded, "p page pg s seite с стр") || folded.find_first_not_of("ivxlc") == std::string::npos;
  };
  const bool has_digits = std::ranges::any_of(number, is_ascii_digit);
  return count_characters(number) <= k_longest_number && (has_digits || !words.empty()) &&
         std::ranges::all_of(words, belongs);
}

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
         contains(style_of_element(node), "italic");
}

bool is_strong(const XmlNode& node) {
  return is_one_of(node.name, "b strong") || contains(node.attribute("class"), "bold") ||
         contains(style_of_element(node), "bold");
}

bool is_link(const XmlNode& node) {
  return node.name == "a" && node.has_attribute("href");
}

bool is_link_target(const XmlNode& node) {
  return node.has_attribute("*:id") || (node.name == "a" && node.has_attribute("name"));
}

bool is_verse(const XmlNode& element) {
  const std::string labels = fmt::format("{} {}", element.attribute("class"), element.attribute("epub:type"));
  return contains_any(labels, {"poem", "poetry", "song", "stanza", "verse"});
}

std::string declared_language(const XmlNode& element) {
  const std::string_view tag = trim(element.attribute("*:lang"));
  return ascii_lower(tag.substr(0, tag.find_first_of("-_")));
}

std::string description_of(const XmlNode& picture) {
  const XmlNode& described = picture.has_attribute("alt") ? picture : picture.find("docPr");
  return tidy_line(fmt::format("{}{}{}", described.attribute("alt"), described.attribute("descr"),
                               picture.child("desc").inner_text()));
}

XmlNode text_in_place_of(const XmlNode& element, std::string text) {
  XmlNode node = text_node(std::move(text), element.range, element.line);
  if (element.has_attribute("id")) {
    node.attributes.emplace_back("id", element.attribute("id"));
  }
  return node;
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

bool is_page_break(const XmlNode& node) {
  if (node.attributes.empty() || heading_level_of(node) > 0 || is_link(node)) {
    return false;
  }
  // On a block, such a class may only ask for a new page.
  const std::string classes = replace_all(replace_all(ascii_lower(node.attribute("class")), "-", ""), "_", "");
  const bool is_break = is_one_of(classes, "folio page pb") || contains(classes, "pagebreak");
  return is_one_of("pagebreak", node.attribute("epub:type")) || node.attribute("role") == "doc-pagebreak" ||
         contains_any(classes, {"pageno", "pagenum", "pgnum"}) ||
         (is_break && is_one_of(node.name, "a small span sup"));
}

bool is_page_number(const XmlNode& node) {
  constexpr size_t k_most_bytes = 500;
  return !node.children.empty() && node.content.end - node.content.begin <= k_most_bytes && is_page_break(node) &&
         reads_as_page_number(node.inner_text());
}

std::string_view find_page_number(std::string_view text) {
  constexpr size_t k_reach = 16;
  for (size_t at = text.find("[P"); at != std::string_view::npos; at = text.find("[P", at + 1)) {
    const std::string_view found = text.substr(at, text.substr(at, k_reach).find(']') + 1);
    if ((found.starts_with("[Pg ") || found.starts_with("[Page ")) && reads_as_page_number(found)) {
      return found;
    }
  }
  return {};
}

std::string_view reason_to_skip(const XmlNode& node) {
  if (is_page_number(node)) {
    return k_page_number_reason;
  }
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
