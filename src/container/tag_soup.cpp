#include "container/tag_soup.hpp"

#include <algorithm>
#include <array>

#include "container/entities.hpp"
#include "container/start_tag.hpp"
#include "text/charset.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_void_elements =
    "area base basefont br col embed hr img input link meta param source track wbr";

/// An element whose end tag may be left out.
struct ImpliedEnd {
  std::string_view elements;
  std::string_view ended_by;
  std::string_view unless_within;
};

constexpr std::array<ImpliedEnd, 9> k_implied_ends{{
    {"head", "body p div h1 h2 h3", ""},
    {"p v",
     "address article aside blockquote center dd div dl dt figure footer h1 h2 h3 h4 h5 h6 header hr li main nav "
     "ol p pre section table ul v",
     "td th caption foreignobject object"},
    {"h1 h2 h3 h4 h5 h6", "h1 h2 h3 h4 h5 h6 p", "td th"},
    {"li", "li", "ol ul"},
    {"dd dt", "dd dt", "dl"},
    {"td th", "td th tr tbody tfoot", "table"},
    {"tr", "tr tbody tfoot", "table"},
    {"rb rp rt", "rb rp rt", "ruby"},
    {"a", "a", "td th"},
}};

class SoupParser {
 public:
  SoupParser(TreeBuilder& tree, std::string_view bytes, ByteRange stretch, Soup soup, TagJudge& judge)
      : m_tree(tree),
        m_judge(judge),
        m_bytes(bytes.substr(0, stretch.end)),
        m_at(stretch.begin),
        m_soup(soup),
        m_floor(tree.open_elements().size()) {}

  void parse() {
    while (m_at < m_bytes.size()) {
      if (rest()[0] != '<' || !(read_declaration() || read_end_tag() || read_start_tag())) {
        const ByteRange text = advance(rest().find('<', 1));
        m_tree.add_text(m_entities.decode(text.in(m_bytes)), text);
      }
    }
    close_down_to(m_floor);
  }

 private:
  std::string_view rest() const { return m_bytes.substr(m_at); }

  ByteRange advance(size_t count) {
    const size_t begin = m_at;
    m_at += std::min(count, rest().size());
    return {begin, m_at};
  }

  std::string local_name(std::string_view qualified) const {
    const std::string_view name = qualified.substr(qualified.find(':') + 1);
    return m_soup == Soup::html ? ascii_lower(name) : std::string(name);
  }

  void close_down_to(size_t depth) {
    while (m_tree.open_elements().size() > depth) {
      m_tree.close({m_at, m_at});
    }
  }

  /// How many elements are open outside the innermost one of `names`.
  std::optional<size_t> depth_of(std::string_view names, std::string_view unless_within = {}) const {
    const std::span<const XmlNode> open = m_tree.open_elements();
    for (size_t depth = open.size(); depth-- > m_floor && !is_one_of(open[depth].name, unless_within);) {
      if (is_one_of(open[depth].name, names)) {
        return depth;
      }
    }
    return std::nullopt;
  }

  /// The size of the rest up to the end of `closer`. One that is absent is not searched for twice.
  std::optional<size_t> size_through(std::string_view closer, bool& is_absent) const {
    const size_t at = is_absent ? std::string_view::npos : rest().find(closer);
    is_absent = at == std::string_view::npos;
    return is_absent ? std::nullopt : std::optional(at + closer.size());
  }

  bool read_declaration() {
    constexpr std::string_view k_cdata = "<![CDATA[";
    if (const auto size = rest().starts_with(k_cdata) ? size_through("]]>", m_lacks_cdata_end) : std::nullopt) {
      const std::string_view text = rest().substr(k_cdata.size(), *size - k_cdata.size() - 3);
      m_tree.add_text(text, advance(*size));
      return true;
    }
    auto size = rest().starts_with("<!--") ? size_through("-->", m_lacks_comment_end) : std::nullopt;
    if (!size && starts_with_declaration(rest())) {
      size = size_through(">", m_lacks_tag_end);
    }
    if (size) {
      m_tree.add({.kind = XmlNode::Kind::other, .range = advance(*size)});
    }
    return size.has_value();
  }

  bool read_end_tag() {
    const StartTag tag = rest().starts_with("</") ? scan_start_tag(rest().substr(1)) : StartTag{};
    if (!m_judge.is_end_tag(tag)) {
      return false;
    }
    if (const auto depth = depth_of(local_name(tag.name))) {
      close_down_to(*depth + 1);
      m_tree.close(advance(tag.size + 1));
    } else {
      m_tree.add({.kind = XmlNode::Kind::other, .range = advance(tag.size + 1)});
    }
    return true;
  }

  bool read_start_tag() {
    const StartTag tag = scan_start_tag(rest());
    if (!m_judge.is_start_tag(tag)) {
      return false;
    }
    const std::string name = local_name(tag.name);
    for (const ImpliedEnd& rule : k_implied_ends) {
      if (const auto depth =
              is_one_of(name, rule.ended_by) ? depth_of(rule.elements, rule.unless_within) : std::nullopt) {
        close_down_to(*depth);
      }
    }
    XmlNode& element = m_tree.open(name, advance(tag.size));
    for (const auto& [key, value] : tag.attributes) {
      element.attributes.emplace_back(m_soup == Soup::html ? ascii_lower(key) : std::string(key),
                                      m_entities.decode(value.value_or("")));
    }
    if (tag.closes_itself || (m_soup == Soup::html && is_one_of(name, k_void_elements))) {
      m_tree.close({m_at, m_at});
    } else if (m_soup == Soup::html && is_one_of(name, "script style")) {
      read_raw_text(name);
    }
    return true;
  }

  void read_raw_text(const std::string& element) {
    size_t end = rest().find("</");
    while (end != std::string_view::npos && ascii_lower(rest().substr(end + 2, element.size())) != element) {
      end = rest().find("</", end + 1);
    }
    const ByteRange text = advance(end);
    m_tree.add_text(text.in(m_bytes), text);
  }

  TreeBuilder& m_tree;
  TagJudge& m_judge;
  std::string_view m_bytes;
  size_t m_at;
  Soup m_soup;
  size_t m_floor;  ///< the elements that were open before are not ours to close
  EntityDecoder m_entities;
  bool m_lacks_cdata_end = false;
  bool m_lacks_comment_end = false;
  bool m_lacks_tag_end = false;
};

}  // namespace

XmlNode parse_soup(std::string_view bytes, std::string_view name, Soup soup) {
  TreeBuilder tree(bytes, name);
  TagJudge judge(bytes, soup);
  SoupParser(tree, bytes, range_of(without_bom(bytes), bytes), soup, judge).parse();
  return tree.finish();
}

void add_html(TreeBuilder& tree, std::string_view bytes, ByteRange stretch, TagJudge& judge) {
  SoupParser(tree, bytes, stretch, Soup::html, judge).parse();
}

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

}  // namespace tomeglot
