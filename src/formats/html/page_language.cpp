#include "formats/html/page_language.hpp"

#include <algorithm>
#include <array>

#include "formats/html/restyling.hpp"
#include "formats/html/wrong_languages.hpp"
#include "manuscript/elements.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::array<std::string_view, 2> k_language_attributes{"lang", "xml:lang"};

/// The root and the body speak for the whole page, and often name the language of the program that made it.
void retag_within(Splicer& file, const XmlNode& element, const Edition& edition, const std::set<const XmlNode*>& wrong,
                  bool is_root) {
  const LanguagePair& languages = edition.languages;
  const bool speaks_for_all = is_root || is_one_of(element.name, "body html");
  const std::string declared = declared_language(element);
  const bool is_foreign = !declared.empty() && declared != languages.source.code && !wrong.contains(&element);
  const bool is_kept = is_foreign || is_one_of(k_source_class, element.attribute("class"));
  if (!element.is_element() || (is_kept && !speaks_for_all) || element.name == "bdo") {
    return;
  }
  for (const std::string_view name : k_language_attributes) {
    if (element.has_attribute(name)) {
      set_attribute(file, element, name, languages.target.tag);
    }
  }
  const std::string_view direction = element.attribute("dir");
  if (direction == direction_of(languages.source) ||
      ((speaks_for_all || wrong.contains(&element)) && !direction.empty())) {
    set_attribute(file, element, "dir", direction_of(languages.target));
  }
  if (const std::string style(element.attribute("style")); !style.empty() && restyle(style, edition) != style) {
    set_attribute(file, element, "style", restyle(style, edition));
  }
  if (element.name == "style" && !element.content.empty() &&
      std::ranges::none_of(element.children, &XmlNode::is_element)) {
    file.replace(element.content, restyle(element.content.in(file.original()), edition));
  }
  for (const XmlNode& child : element.children) {
    retag_within(file, child, edition, wrong, false);
  }
}

}  // namespace

void retag(Splicer& file, const XmlNode& element, const Edition& edition) {
  retag_within(file, element, edition, find_wrong_languages(element, edition.languages), true);
}

void declare_page(Splicer& file, const XmlNode& root, const Edition& edition, std::string_view language_attribute) {
  retag(file, root, edition);
  const XmlNode& html = root.name == "html" ? root : root.find("html");
  if (const XmlNode& outermost = html.exists() ? html : root.child("body"); outermost.exists()) {
    if (!outermost.has_attribute("*:lang")) {
      set_attribute(file, outermost, language_attribute, edition.languages.target.tag);
    }
    if (!outermost.has_attribute("dir") && edition.languages.target.right_to_left) {
      set_attribute(file, outermost, "dir", "rtl");
    }
  }
  for (const XmlNode* meta : root.find_all("meta")) {
    const std::string type = ascii_lower(meta->attribute("content"));
    if (meta->has_attribute("charset") && ascii_lower(meta->attribute("charset")) != "utf-8") {
      set_attribute(file, *meta, "charset", "utf-8");
    } else if (meta->has_attribute("http-equiv") && contains(type, "charset") && !contains(type, "utf-8")) {
      set_attribute(file, *meta, "content", "text/html; charset=utf-8");
    } else if (ascii_lower(meta->attribute("http-equiv")) == "content-language") {
      set_attribute(file, *meta, "content", edition.languages.target.tag);
    }
  }
}

}  // namespace tomeglot
