#include <md4c.h>

#include <algorithm>
#include <array>
#include <exception>
#include <functional>

#include "container/entities.hpp"
#include "container/tag_soup.hpp"
#include "formats/markdown/extensions.hpp"
#include "formats/markdown/inline_html.hpp"
#include "formats/markdown/markdown_syntax.hpp"
#include "formats/units/headings.hpp"
#include "util/strings.hpp"

// md4c points at each piece of text, but not at the marks around it. They lie in the gaps: an opening mark is found
// backwards from the first text inside it, and a closing one forwards from the last.
namespace tomeglot {
namespace {

// In the order of md4c's enums.
constexpr std::array k_markdown_blocks{"body", "blockquote", "ul",    "ol",    "li",    "hr", "h",  "pre",
                                       "div",  "p",          "table", "thead", "tbody", "tr", "th", "td"};
constexpr std::array k_markdown_spans{"em", "strong", "a", "img", "code", "s"};

struct PendingSpan {
  MD_SPANTYPE type;
  std::string url;
};

/// The size of `(address "title")` or `[label]` at the start of `rest`.
size_t size_of_link_tail(std::string_view rest) {
  if (!rest.starts_with('(') && !rest.starts_with('[')) {
    return 0;
  }
  char awaited = rest[0] == '[' ? ']' : 0;
  int depth = 0;
  for (size_t at = 0; at < rest.size(); ++at) {
    const char c = rest[at];
    if (c == '\\') {
      ++at;
    } else if (awaited != 0) {
      awaited = c == awaited ? '\0' : awaited;
    } else if (c == '<' || ((c == '"' || c == '\'') && is_ascii_space(rest[at - 1]))) {
      awaited = c == '<' ? '>' : c;
    } else {
      depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
    }
    if (depth == 0 && awaited == 0) {
      return at + 1;
    }
  }
  return 0;
}

class MarkdownParser {
 public:
  MarkdownParser(std::string_view bytes, std::string_view name)
      : m_bytes(bytes), m_tree(bytes, name), m_extensions(find_markdown_extensions(bytes)) {}

  XmlNode parse() {
    const MD_PARSER parser{.flags = MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | MD_FLAG_TASKLISTS,
                           .enter_block = callback<&MarkdownParser::enter_block, MD_BLOCKTYPE>,
                           .leave_block = callback<&MarkdownParser::leave_block, MD_BLOCKTYPE>,
                           .enter_span = callback<&MarkdownParser::enter_span, MD_SPANTYPE>,
                           .leave_span = callback<&MarkdownParser::leave_span, MD_SPANTYPE>,
                           .text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* self) {
                             auto* that = static_cast<MarkdownParser*>(self);
                             return that->guarded([&] { that->add_text(type, {text, size}); });
                           }};
    m_tree.current().attributes.emplace_back("lang", m_extensions.language);
    m_tree.add(std::move(m_extensions.head));
    const int status = md_parse(masked().data(), static_cast<MD_SIZE>(masked().size()), &parser, this);
    if (m_failure) {
      std::rethrow_exception(m_failure);
    }
    if (status != 0) {
      throw std::bad_alloc();
    }
    return m_tree.finish();
  }

 private:
  /// An exception must not pass through C.
  int guarded(const std::function<void()>& step) {
    try {
      if (!m_failure) {
        step();
      }
    } catch (...) {
      m_failure = std::current_exception();
    }
    return m_failure ? -1 : 0;
  }

  template <auto Method, typename Type>
  static int callback(Type type, void* detail, void* self) {
    auto* that = static_cast<MarkdownParser*>(self);
    return that->guarded([&] { (that->*Method)(type, detail); });
  }

  std::string_view masked() const { return m_extensions.masked; }
  ByteRange here() const { return {m_read, m_read}; }

  ByteRange read_up_to(size_t end) {
    const size_t begin = m_read;
    m_read = std::clamp(end, m_read, m_bytes.size());
    return {begin, m_read};
  }

  void enter_block(MD_BLOCKTYPE type, void* detail) {
    close_spans_from(0);
    const bool is_top = m_tree.open_elements().size() == 1;
    XmlNode& block = m_tree.open(k_markdown_blocks.at(type), here());
    if (type == MD_BLOCK_H) {
      block.name += std::to_string(static_cast<MD_BLOCK_H_DETAIL*>(detail)->level);
    } else if (type == MD_BLOCK_OL) {
      block.attributes.emplace_back("start", std::to_string(static_cast<MD_BLOCK_OL_DETAIL*>(detail)->start));
    } else if (type == MD_BLOCK_P && is_top) {
      block.attributes.emplace_back("data-top", "");
    } else if (type == MD_BLOCK_HTML) {
      block.attributes.emplace_back("data-html", "");
    } else if (type == MD_BLOCK_CODE) {
      m_tree.open("code", here());
    }
  }

  void leave_block(MD_BLOCKTYPE type, void* /*detail*/) {
    close_spans_from(0);
    if (type == MD_BLOCK_CODE) {
      m_tree.close(here());
    } else if (type == MD_BLOCK_HTML && m_html_start) {
      add_html(m_tree, m_bytes, {*std::exchange(m_html_start, std::nullopt), m_read}, m_judge);
    } else if (const XmlNode& mark = m_tree.current().find("span");
               type == MD_BLOCK_LI && mark.has_attribute("data-defines")) {
      m_tree.current().attributes.emplace_back("id", mark.attribute("data-defines"));
    }
    m_tree.close(here());
  }

  void enter_span(MD_SPANTYPE type, void* detail) {
    const MD_ATTRIBUTE none{""};
    const MD_ATTRIBUTE& url = type == MD_SPAN_A
                                  ? static_cast<MD_SPAN_A_DETAIL*>(detail)->href
                                  : (type == MD_SPAN_IMG ? static_cast<MD_SPAN_IMG_DETAIL*>(detail)->src : none);
    m_pending.push_back({type, url.size == 0 ? "" : m_entities.decode({url.text, url.size})});
    m_spans.push_back(type);
  }

  /// Where the mark starts that opens a span before `end`.
  size_t find_opening(MD_SPANTYPE type, size_t end) const {
    constexpr std::array k_marks{"*_", "*_", "[<", "[", "`", "~"};
    const std::string_view gap = masked().substr(m_read, end - m_read);
    const size_t last = gap.find_last_of(k_marks.at(type));
    if (last == std::string_view::npos) {
      return end;
    }
    if (type == MD_SPAN_CODE || type == MD_SPAN_DEL) {
      return m_read + (gap.find_last_not_of(gap[last], last) + 1);
    }
    return m_read + last - ((type == MD_SPAN_STRONG || type == MD_SPAN_IMG) && last > 0 ? 1 : 0);
  }

  void open_pending(size_t content) {
    std::vector<size_t> borders{std::max(content, m_read)};
    std::for_each(m_pending.rbegin(), m_pending.rend(),
                  [&](const PendingSpan& span) { borders.push_back(find_opening(span.type, borders.back())); });
    m_read = borders.back();
    for (const PendingSpan& span : std::exchange(m_pending, {})) {
      borders.pop_back();
      XmlNode& element = m_tree.open(k_markdown_spans.at(span.type), read_up_to(borders.back()));
      element.attributes.emplace_back(span.type == MD_SPAN_IMG ? "src" : "href", span.url);
      if (element.start_tag().in(m_bytes) == "<") {
        element.attributes.emplace_back("translate", "no");
      }
      if (span.type == MD_SPAN_IMG) {
        m_tree.open("desc", here());
      }
    }
  }

  /// md4c can pair a mark with one in a link's title, and then reports only one end of that span.
  void leave_span(MD_SPANTYPE type, void* /*detail*/) {
    const auto innermost = std::find(m_spans.rbegin(), m_spans.rend(), type);
    if (innermost != m_spans.rend()) {
      close_spans_from(m_spans.rend() - innermost - 1);
    }
  }

  void close_spans_from(size_t depth) {
    for (; m_spans.size() > depth; m_spans.pop_back()) {
      close_span(m_spans.back());
    }
  }

  void close_span(MD_SPANTYPE type) {
    if (!m_pending.empty()) {  // it is empty
      open_pending(std::min(masked().find(type == MD_SPAN_CODE ? '`' : '[', m_read), m_bytes.size() - 1) + 1);
    }
    if (type == MD_SPAN_IMG) {
      m_tree.close(here());
    }
    const std::string_view opening = trim(m_tree.current().start_tag().in(masked()));
    const bool is_link = opening.ends_with('[');
    const std::string_view mark = is_link ? "]" : (opening == "<" ? ">" : opening);
    const size_t at = masked().find(mark, m_read);
    const size_t end = at == std::string_view::npos ? m_read : at + mark.size();
    const size_t tail = is_link ? size_of_link_tail(masked().substr(end)) : 0;
    if (type == MD_SPAN_IMG && tail <= 2 && !m_tree.current().children.empty()) {
      m_tree.current().children[0].attributes.emplace_back("translate", "no");  // it is the label of the address
    }
    m_tree.close(read_up_to(end + tail));
  }

  void add_line_end(bool is_hard) {
    if (m_pending.empty()) {
      const size_t end = masked().find_first_not_of(" \t\r\n>", masked().find_first_of("\r\n", m_read));
      is_hard ? m_tree.add({.name = "br", .range = read_up_to(end)}) : m_tree.add_text(" ", read_up_to(end));
    }
  }

  void add_text(MD_TEXTTYPE type, std::string_view text) {
    const bool is_in_source = std::less_equal()(masked().data() + m_read, text.data()) &&
                              std::less()(text.data(), masked().data() + masked().size());
    if (type == MD_TEXT_BR || type == MD_TEXT_SOFTBR) {
      add_line_end(type == MD_TEXT_BR);
    } else if (is_in_source) {
      add_source_text(type, range_of(text, masked()));
    } else if (type == MD_TEXT_CODE && m_pending.empty()) {
      m_tree.add_text(text, here());  // an indent or a line end
    }
  }

  void add_source_text(MD_TEXTTYPE type, ByteRange text) {
    if (m_tree.current().has_attribute("data-html")) {
      m_html_start = m_html_start.value_or(text.begin);
      m_read = text.end;
      return;
    }
    const bool is_escaped = type == MD_TEXT_NORMAL && text.begin > m_read && m_bytes[text.begin - 1] == '\\';
    open_pending(text.begin - (is_escaped ? 1 : 0));
    const std::string_view written = text.in(m_bytes);
    if (type == MD_TEXT_NORMAL) {
      add_words(text);
    } else if (type != MD_TEXT_HTML) {
      m_tree.add_text(type == MD_TEXT_ENTITY ? m_entities.decode(written) : std::string(written), read_up_to(text.end));
    } else if (written.starts_with('<') && written.ends_with('>')) {
      add_html(m_tree, m_bytes, read_up_to(text.end), m_judge);
    } else {
      m_tree.add({.kind = XmlNode::Kind::other, .range = read_up_to(text.end)});
    }
  }

  /// Puts back what was masked in it.
  void add_words(ByteRange text) {
    std::vector<XmlNode>& hidden = m_extensions.inlines;
    for (; m_next_hidden < hidden.size() && hidden[m_next_hidden].range.end <= text.end; ++m_next_hidden) {
      if (const ByteRange range = hidden[m_next_hidden].range; range.begin >= text.begin) {
        add_stretch({text.begin, range.begin});
        m_tree.add(std::move(hidden[m_next_hidden]));
        text.begin = m_read = range.end;
      }
    }
    add_stretch(text);
  }

  void add_stretch(ByteRange text) {
    if (!text.empty()) {
      m_tree.add_text(text.in(m_bytes), read_up_to(text.end));
    }
  }

  std::string_view m_bytes;
  TreeBuilder m_tree;
  MarkdownExtensions m_extensions;
  size_t m_next_hidden = 0;
  size_t m_read = 0;                   ///< all before this is in the tree, or is the markup of a block
  std::vector<MD_SPANTYPE> m_spans;    ///< all that are open, outermost first
  std::vector<PendingSpan> m_pending;  ///< the last of those, which have no text yet
  std::optional<size_t> m_html_start;
  TagJudge m_judge{m_bytes, Soup::html};
  EntityDecoder m_entities;
  std::exception_ptr m_failure;
};

}  // namespace

XmlNode MarkdownSyntax::parse(std::string_view bytes, std::string_view name) const {
  XmlNode root = MarkdownParser(bytes, name).parse();
  pair_inline_tags(root, bytes);
  mark_own_looks(root);
  promote_headings(root);
  return root;
}

}  // namespace tomeglot
