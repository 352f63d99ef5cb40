#include <expat.h>

#include <exception>
#include <memory>

#include "container/entities.hpp"
#include "container/start_tag.hpp"
#include "container/tree_builder.hpp"

namespace tomeglot {
namespace {

/// Builds the tree from expat's events, whose byte ranges tile the input.
class XmlParser {
 public:
  XmlParser(std::string_view bytes, std::string_view name)
      : m_bytes(bytes), m_name(name), m_tree(bytes, name), m_parser(XML_ParserCreate("UTF-8"), XML_ParserFree) {
    XML_Parser parser = m_parser.get();
    XML_SetUserData(parser, this);
    XML_UseForeignDTD(parser, XML_TRUE);  // makes an undeclared entity a skipped one instead of an error
    XML_SetElementHandler(parser, handler<&XmlParser::start>, handler<&XmlParser::end>);
    XML_SetCharacterDataHandler(parser, handler<&XmlParser::characters>);
    XML_SetCdataSectionHandler(parser, handler<&XmlParser::cdata_border>, handler<&XmlParser::cdata_border>);
    XML_SetEntityDeclHandler(parser, handler<&XmlParser::declare_entity>);
    XML_SetSkippedEntityHandler(parser, handler<&XmlParser::entity>);
    XML_SetDefaultHandler(parser, handler<&XmlParser::other>);  // also keeps declared entities from expanding
  }

  XmlNode parse() {
    XML_Parser parser = m_parser.get();
    const XML_Status status = XML_Parse(parser, m_bytes.data(), static_cast<int>(m_bytes.size()), XML_TRUE);
    if (m_failure) {
      std::rethrow_exception(m_failure);
    }
    if (status != XML_STATUS_OK) {
      throw NotWellFormed("{}:{}: this is not well-formed XML: {}", m_name, XML_GetCurrentLineNumber(parser),
                          XML_ErrorString(XML_GetErrorCode(parser)));
    }
    return std::move(m_tree.finish().children.front());
  }

 private:
  /// An exception must not pass through C.
  template <auto Method, typename... Args>
  static void handler(void* data, Args... args) {
    auto* self = static_cast<XmlParser*>(data);
    try {
      if (!self->m_failure) {
        (self->*Method)(args...);
      }
    } catch (...) {
      self->m_failure = std::current_exception();
      XML_StopParser(self->m_parser.get(), XML_FALSE);
    }
  }

  ByteRange event() const {
    const auto begin = static_cast<size_t>(XML_GetCurrentByteIndex(m_parser.get()));
    return {begin, begin + XML_GetCurrentByteCount(m_parser.get())};
  }

  void start(const char* name, const char** /*attributes*/) {
    const std::string_view qualified = name;
    XmlNode& element = m_tree.open(qualified.substr(qualified.find(':') + 1), event());
    // Read from the bytes, as expat drops an undeclared entity from an attribute and adds a DTD's defaults.
    for (const auto& [key, value] : scan_start_tag(element.start_tag().in(m_bytes)).attributes) {
      element.attributes.emplace_back(key, m_decoder.decode(value.value_or("")));
    }
  }

  void end(const char* /*name*/) {
    const size_t start_tag_end = m_tree.current().content.begin;
    m_tree.close(event().empty() ? ByteRange{start_tag_end, start_tag_end} : event());  // `<br/>` has no end tag
  }

  void add_text(std::string_view text) {
    if (!m_tree.open_elements().empty()) {
      m_tree.add_text(text, event());
    }
  }

  void characters(const char* text, int size) { add_text({text, static_cast<size_t>(size)}); }

  void cdata_border() { add_text(""); }

  void declare_entity(const char* name, int is_parameter, const char* value, int size, const char* /*base*/,
                      const char* /*system_id*/, const char* /*public_id*/, const char* /*notation*/) {
    constexpr int k_longest_value = 100;  // a longer one stays a reference in the text, so that none can multiply
    if (is_parameter == 0 && value != nullptr && size <= k_longest_value) {
      m_declared.emplace(name, m_decoder.decode({value, static_cast<size_t>(size)}));
    }
  }

  void entity(const char* name, int /*is_parameter*/) {
    const auto declared = m_declared.find(name);
    add_text(declared != m_declared.end() ? declared->second : m_decoder.decode(fmt::format("&{};", name)));
  }

  void other(const char* /*bytes*/, int /*size*/) {
    if (!m_tree.open_elements().empty()) {
      m_tree.add({.kind = XmlNode::Kind::other, .range = event()});
    }
  }

  std::string_view m_bytes;
  std::string_view m_name;
  TreeBuilder m_tree;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> m_parser;
  EntityDecoder m_decoder;
  std::map<std::string, std::string> m_declared;
  std::exception_ptr m_failure;
};

}  // namespace

XmlNode parse_xml(std::string_view bytes, std::string_view name) {
  return XmlParser(bytes, name).parse();
}

}  // namespace tomeglot
