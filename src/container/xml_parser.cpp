#include <expat.h>
#include <gumbo.h>

#include <map>
#include <memory>

#include "container/xml.hpp"
#include "util/error.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_deepest_nesting = 256;

/// What an HTML parser reads in a scrap of text such as "&nbsp;". An unknown entity stays as it is.
std::string decode_html(const std::string& scrap) {
  const std::string page = "<textarea>" + scrap;
  GumboOutput* output = gumbo_parse(page.c_str());
  const GumboNode* node = output->root;
  while (node->type == GUMBO_NODE_ELEMENT && node->v.element.children.length > 0) {
    node = static_cast<const GumboNode*>(node->v.element.children.data[node->v.element.children.length - 1]);
  }
  std::string text = node->type == GUMBO_NODE_ELEMENT ? "" : node->v.text.text;
  gumbo_destroy_output(&kGumboDefaultOptions, output);
  return text;
}

/// Builds the tree from expat's events, whose byte ranges tile the input.
class TreeBuilder {
 public:
  TreeBuilder() : m_parser(XML_ParserCreate("UTF-8"), XML_ParserFree) {
    XML_Parser parser = m_parser.get();
    XML_SetUserData(parser, this);
    XML_UseForeignDTD(parser, XML_TRUE);  // makes an undeclared entity a skipped one instead of an error
    XML_SetElementHandler(parser, handler<&TreeBuilder::start>, handler<&TreeBuilder::end>);
    XML_SetCharacterDataHandler(parser, handler<&TreeBuilder::characters>);
    XML_SetCdataSectionHandler(parser, handler<&TreeBuilder::cdata_border>, handler<&TreeBuilder::cdata_border>);
    XML_SetEntityDeclHandler(parser, handler<&TreeBuilder::declare_entity>);
    XML_SetSkippedEntityHandler(parser, handler<&TreeBuilder::entity>);
    XML_SetDefaultHandler(parser, handler<&TreeBuilder::other>);  // also keeps declared entities from expanding
  }

  XmlNode parse(std::string_view bytes, std::string_view name) {
    XML_Parser parser = m_parser.get();
    if (XML_Parse(parser, bytes.data(), static_cast<int>(bytes.size()), XML_TRUE) != XML_STATUS_OK) {
      if (m_open.size() > k_deepest_nesting) {
        throw InputError("{}:{}: elements are nested deeper than the limit of {}", name, m_open.back().line,
                         k_deepest_nesting);
      }
      throw InputError("{}:{}: this is not well-formed XML: {}", name, XML_GetCurrentLineNumber(parser),
                       XML_ErrorString(XML_GetErrorCode(parser)));
    }
    return std::move(m_root);
  }

 private:
  template <auto Method, typename... Args>
  static void handler(void* self, Args... args) {
    (static_cast<TreeBuilder*>(self)->*Method)(args...);
  }

  ByteRange event() const {
    const auto begin = static_cast<size_t>(XML_GetCurrentByteIndex(m_parser.get()));
    return {begin, begin + XML_GetCurrentByteCount(m_parser.get())};
  }

  XmlNode new_node(XmlNode::Kind kind) const {
    return {.kind = kind, .range = event(), .line = XML_GetCurrentLineNumber(m_parser.get())};
  }

  void start(const char* name, const char** attributes) {
    XmlNode& element = m_open.emplace_back(new_node(XmlNode::Kind::element));
    element.name = name;
    element.name.erase(0, element.name.find(':') + 1);
    element.content = {element.range.end, element.range.end};
    for (; *attributes != nullptr; attributes += 2) {
      element.attributes.emplace_back(attributes[0], attributes[1]);
    }
    if (m_open.size() > k_deepest_nesting) {
      XML_StopParser(m_parser.get(), XML_FALSE);
    }
  }

  void end(const char* /*name*/) {
    if (m_open.size() > k_deepest_nesting) {
      return;
    }
    XmlNode element = std::move(m_open.back());
    m_open.pop_back();
    if (const ByteRange tag = event(); tag.end > tag.begin) {  // `<br/>` has no end tag
      element.content.end = tag.begin;
      element.range.end = tag.end;
    }
    (m_open.empty() ? m_root : m_open.back().children.emplace_back()) = std::move(element);
  }

  void add_text(std::string_view text) {
    if (m_open.empty()) {
      return;
    }
    std::vector<XmlNode>& siblings = m_open.back().children;
    if (siblings.empty() || siblings.back().kind != XmlNode::Kind::text) {
      siblings.push_back(new_node(XmlNode::Kind::text));
    }
    siblings.back().text += text;
    siblings.back().range.end = event().end;
  }

  void characters(const char* text, int size) { add_text({text, static_cast<size_t>(size)}); }

  void cdata_border() { add_text(""); }

  void declare_entity(const char* name, int is_parameter, const char* value, int size, const char* /*base*/,
                      const char* /*system_id*/, const char* /*public_id*/, const char* /*notation*/) {
    constexpr int k_longest_value = 1000;  // a longer one stays a reference in the text, so that none can multiply
    if (is_parameter == 0 && value != nullptr && size <= k_longest_value) {
      m_entities.emplace(name, decode_html({value, static_cast<size_t>(size)}));
    }
  }

  void entity(const char* name, int /*is_parameter*/) {
    if (!m_entities.contains(name)) {
      m_entities.emplace(name, decode_html(fmt::format("&{};", name)));
    }
    add_text(m_entities.at(name));
  }

  void other(const char* /*bytes*/, int /*size*/) {
    if (!m_open.empty()) {
      m_open.back().children.push_back(new_node(XmlNode::Kind::other));
    }
  }

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> m_parser;
  std::vector<XmlNode> m_open;
  XmlNode m_root;
  std::map<std::string, std::string> m_entities;
};

}  // namespace

XmlNode parse_xml(std::string_view bytes, std::string_view name) {
  return TreeBuilder().parse(bytes, name);
}

}  // namespace tomeglot
