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
