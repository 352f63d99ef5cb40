#include <algorithm>

#include "container/entities.hpp"
#include "container/limits.hpp"
#include "container/tag_soup.hpp"
#include "formats/html/page_language.hpp"
#include "formats/html/xml_syntax.hpp"
#include "formats/readers.hpp"
#include "text/charset.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// What `<meta charset="…">` or its older form says. Markup is ASCII, so it can be read before the encoding is known.
std::string declared_charset(std::string_view bytes, std::string_view name) {
  constexpr size_t k_reach_of_head = 65'536;
  const XmlNode start = parse_soup(bytes.substr(0, k_reach_of_head), name, Soup::html);
  for (const XmlNode* meta : start.find_all("meta")) {
    const std::string type = ascii_lower(meta->has_attribute("http-equiv") ? meta->attribute("content") : "");
    const size_t key = type.find("charset");
    const std::string value = key == std::string::npos ? ascii_lower(meta->attribute("charset")) : type.substr(key + 7);
    const std::string_view rest = trim(value, "=\"' ");
    if (const std::string_view charset = rest.substr(0, rest.find_first_of("\"' /;")); !charset.empty()) {
      return charset == "iso-8859-1" ? "windows-1252" : std::string(charset);  // as browsers read it
    }
  }
  return "";
}

class HtmlDocument : public Document {
 public:
  HtmlDocument(std::string text, const std::string& name) : Document(Format::html, name) {
    assemble(add_page({.bytes = std::move(text), .syntax = std::make_shared<HtmlSyntax>()})
                 .find("html")
                 .attribute("*:lang"));
  }

  std::string write(const Edition& edition) const override {
    const auto translated = translate(pages()[0], edition);
    const std::string& bytes = translated ? *translated : pages()[0].bytes;
    const XmlNode root = parse_soup(bytes, name(), Soup::html);
    Splicer file(bytes);
    declare_page(file, root, edition, "lang");
    const bool is_xml = without_bom(bytes).starts_with("<?xml");
    if (translated && !is_xml && declared_charset(bytes, name()).empty()) {
      file.insert(start_of_head(root, bytes), "<meta charset=\"utf-8\"/>");
    }
    return translated && is_xml ? with_known_entities(file.result()) : file.result();
  }

 private:
  static size_t start_of_head(const XmlNode& root, std::string_view bytes) {
    for (const std::string_view name : {"head", "html"}) {
      if (const XmlNode& element = root.find(name); element.exists()) {
        return element.content.begin;
      }
    }
    const auto first = std::ranges::find_if(
        root.children, [](const XmlNode& node) { return node.is_element() || !is_blank(node.text); });
    return first == root.children.end() ? bytes.size() : first->range.begin;
  }
};

}  // namespace

std::unique_ptr<Document> read_html(std::string_view bytes, const std::string& name, std::string_view encoding) {
  TextAllowance(name).spend_on_markup(bytes);
  return std::make_unique<HtmlDocument>(xml_to_utf8(std::string(bytes), name, encoding, declared_charset(bytes, name)),
                                        name);
}

}  // namespace tomeglot
