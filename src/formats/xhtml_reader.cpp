#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "book/tags.hpp"
#include "formats/xhtml.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using Meaning = Code::Meaning;
using Nodes = std::span<const XmlNode>;

constexpr std::string_view k_inline_elements =
    "a abbr acronym audio b bdi bdo big br cite code data del dfn em embed font i img input ins kbd label mark math "
    "object q rb rp rt rtc ruby s samp script small span strike strong sub sup svg time tt u var video wbr";

/// Why an element's content is not for a translator, or nothing if it is.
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
  return node.name == "svg" ? "part of a drawing" : "";
}

bool is_invisible(const XmlNode& node) {
  return node.kind == XmlNode::Kind::other || is_one_of(node.name, "script style");
}

bool is_inline(const XmlNode& node) {
  if (node.kind != XmlNode::Kind::element) {
    return true;
  }
  return is_one_of(node.name, k_inline_elements) &&
         (!reason_to_skip(node).empty() || std::ranges::all_of(node.children, is_inline));
}

bool is_link(const XmlNode& node) {
  return node.name == "a" && node.has_attribute("href");
}

bool is_note_mark(const XmlNode& node) {
  if (is_one_of("noteref", node.attribute("epub:type")) || node.attribute("role") == "doc-noteref") {
    return true;
  }
  constexpr size_t k_longest_mark = 4;
  const std::string text = tidy_line(node.inner_text());
  if (is_link(node)) {
    return !has_letters(text) || (!node.find_all("sup").empty() && count_characters(text) <= k_longest_mark);
  }
  return node.name == "sup" && (!has_letters(text) || std::ranges::any_of(node.children, is_link));
}

/// Whether it goes through whole, as a single tag.
bool is_opaque(const XmlNode& node) {
  return node.kind != XmlNode::Kind::text &&
         (is_invisible(node) || !reason_to_skip(node).empty() || is_blank(node.inner_text()) || is_note_mark(node));
}

Meaning meaning_of(const XmlNode& element) {
  if (is_one_of(element.name, "i em cite dfn var u")) {
    return Meaning::emphasis;
  }
  if (is_one_of(element.name, "b strong")) {
    return Meaning::strong;
  }
  if (is_one_of(element.name, "abbr acronym")) {
    return Meaning::abbreviation;
  }
  return element.name == "a" ? Meaning::link : Meaning::span;
}

class PassageFinder {
 public:
  PassageFinder(std::string_view bytes, std::string_view file) : m_bytes(bytes), m_file(file) {}

  std::vector<Passage> find(const XmlNode& element) {
    read_block(element, {});
    return std::move(m_passages);
  }

 private:
  struct Setting {
    int heading_level = 0;
    bool preformatted = false;
  };

  void read_block(const XmlNode& element, Setting setting) {
    if (is_invisible(element) || report_if_skipped(element)) {
      return;
    }
    if (is_one_of(element.name, "h1 h2 h3 h4 h5 h6")) {
      setting.heading_level = element.name[1] - '0';
    }
    setting.preformatted |= element.name == "pre";
    for (Nodes rest = element.children; !rest.empty();) {
      const auto inline_count = static_cast<size_t>(std::ranges::find_if_not(rest, is_inline) - rest.begin());
      read_run(rest.first(inline_count), setting);
      if (inline_count < rest.size()) {
        read_block(rest[inline_count], setting);
      }
      rest = rest.subspan(std::min(inline_count + 1, rest.size()));
    }
  }

  bool report_if_skipped(const XmlNode& node) {
    const std::string_view reason = reason_to_skip(node);
    if (!reason.empty() && has_letters(node.inner_text())) {
      UnitBuilder builder;
      builder.add_text(node.inner_text());
      add(builder.finish(), node, node.range, {}).unit.skipped = reason;
    }
    return !reason.empty();
  }

  void read_run(Nodes run, Setting setting) {
    const auto is_padding = [](const XmlNode& node) {
      return node.kind == XmlNode::Kind::text ? is_blank(node.text) : is_opaque(node);
    };
    if (std::ranges::all_of(run, is_padding)) {
      for (const XmlNode& node : run) {
        report_if_skipped(node);
      }
      return;
    }
    // Code or a formula at the edge of a sentence is a word of it, and may have to move.
    while (is_padding(run.front()) && reason_to_skip(run.front()).empty()) {
      run = run.subspan(1);
    }
    while (is_padding(run.back()) && reason_to_skip(run.back()).empty()) {
      run = run.first(run.size() - 1);
    }
    if (run.size() == 1 && run[0].kind == XmlNode::Kind::element && run[0].name != "ruby") {
      read_run(run[0].children, setting);
      return;
    }
    const std::string_view raw = trim(ByteRange{run.front().range.begin, run.back().range.end}.in(m_bytes));
    const auto begin = static_cast<size_t>(raw.data() - m_bytes.data());
    UnitBuilder builder;
    m_preformatted = setting.preformatted;
    m_run = {begin, begin + raw.size()};
    add_nodes(run, builder);
    add(builder.finish(), run.front(), m_run, setting);
  }

  void add_nodes(Nodes nodes, UnitBuilder& builder) const {
    for (const XmlNode& node : nodes) {
      if (node.kind == XmlNode::Kind::text) {
        add_text(node, builder);
      } else if (is_one_of(node.name, "rt rp rtc")) {
        continue;  // a reading aid for the source script means nothing in another
      } else if (is_opaque(node)) {
        builder.add_single(
            {is_note_mark(node) ? Meaning::note_mark : Meaning::object, std::string(node.range.in(m_bytes))});
        const std::string hidden = node.inner_text();
        builder.add_text(node.name == "br" || (!hidden.empty() && is_blank(hidden)) ? " " : "");  // it parts two words
      } else if (is_one_of(node.name, "ruby rb") && !node.has_attribute("id")) {
        add_nodes(node.children, builder);
      } else {
        builder.open({.meaning = meaning_of(node),
                      .opening = std::string(ByteRange{node.range.begin, node.content.begin}.in(m_bytes)),
                      .closing = std::string(ByteRange{node.content.end, node.range.end}.in(m_bytes)),
                      .is_target = node.has_attribute("id") || node.has_attribute("name")});
        add_nodes(node.children, builder);
        builder.close();
      }
    }
  }

  /// In `pre` a line break is layout, so it travels as a tag, with the indent after it.
  void add_text(const XmlNode& node, UnitBuilder& builder) const {
    std::string_view text = node.text;
    if (node.range.begin < m_run.begin) {
      text.remove_prefix(std::min(text.find_first_not_of(k_ascii_spaces), text.size()));
    }
    if (node.range.end > m_run.end) {
      text = text.substr(0, text.find_last_not_of(k_ascii_spaces) + 1);
    }
    for (size_t end = text.find('\n'); m_preformatted && end != std::string_view::npos; end = text.find('\n')) {
      const size_t next = std::min(text.find_first_not_of(k_ascii_spaces, end), text.size());
      builder.add_text(text.substr(0, end));
      builder.add_text(" ");
      builder.add_single({Meaning::object, std::string(text.substr(end, next - end))});
      text.remove_prefix(next);
    }
    builder.add_text(text);
  }

  Passage& add(Unit unit, const XmlNode& start, ByteRange range, Setting setting) {
    unit.place = fmt::format("{}:{}", m_file, start.line);
    unit.role = setting.heading_level > 0 ? UnitRole::heading : UnitRole::paragraph;
    return m_passages.emplace_back(Passage{std::move(unit), range, setting.heading_level});
  }

  std::string_view m_bytes;
  std::string_view m_file;
  std::vector<Passage> m_passages;
  ByteRange m_run;
  bool m_preformatted = false;
};

}  // namespace

std::vector<Passage> find_passages(std::string_view bytes, const XmlNode& element, std::string_view file) {
  return PassageFinder(bytes, file).find(element);
}

}  // namespace tomeglot
