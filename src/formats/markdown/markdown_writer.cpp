#include <algorithm>
#include <utility>

#include "formats/markdown/markdown_syntax.hpp"
#include "formats/text/wrapping.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// Only what could be read as markup is escaped, since people read Markdown as it is.
std::string escape_markdown(std::string_view text, bool starts_line) {
  std::string escaped;
  const size_t after_number = text.find_first_not_of("0123456789");
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const char next = at + 1 < text.size() ? text[at + 1] : ' ';
    const bool is_within_word = at > 0 && is_ascii_letter(text[at - 1]) && is_ascii_letter(next);
    const bool starts_block = starts_line && ((at == 0 && contains("#+-=>", {&c, 1})) ||
                                              (at > 0 && at == after_number && contains(".)", {&c, 1}) && next == ' '));
    const bool is_markup = contains("\\`*[]|~", {&c, 1}) || (c == '_' && !is_within_word) ||
                           (contains("&<", {&c, 1}) && next != ' ') ||
                           (c == '$' && next != ' ' && !is_ascii_digit(next));
    escaped.append(starts_block || is_markup ? "\\" : "").push_back(c);
  }
  return escaped;
}

class MarkdownSpeller {
 public:
  explicit MarkdownSpeller(const Writing& writing, std::string paragraph_break = "<br>")
      : m_file(writing.file), m_writing(writing), m_paragraph_break(std::move(paragraph_break)) {}

  std::string spell(std::span<const Fragment> fragments) {
    for (size_t index = 0; index < fragments.size(); ++index) {
      const Fragment& fragment = fragments[index];
      if (fragment.kind == Fragment::Kind::text) {
        const size_t line_start = m_text.find_last_of("\r\n") + 1;
        add_words(escape_markdown(fragment.text, m_text.find_first_not_of(" \t>", line_start) == std::string::npos),
                  fragment.look, first_text_of(fragments.subspan(index + 1)));
      } else if (fragment.kind == Fragment::Kind::paragraph_break) {
        m_text += m_paragraph_break;
      } else if (fragment.kind == Fragment::Kind::note) {
        const std::string mark = fmt::format("[^tr{}]", m_writing.notes.next_number());
        m_text += mark;
        m_writing.notes.written.push_back(fmt::format("{}: {}", mark, MarkdownSpeller(m_writing).spell(fragment.note)));
      } else if (fragment.kind == Fragment::Kind::opening) {
        m_starts.push_back(m_text.size());
        m_is_repeat = fragment.is_repeat;
      } else if (fragment.kind == Fragment::Kind::anchor) {
        m_text += anchor_for(*fragment.node);
      } else if (fragment.kind == Fragment::Kind::whole) {
        append(*fragment.node, m_file.read(fragment.node->range));
      } else if (!m_starts.empty()) {
        close(*fragment.node, first_text_of(fragments.subspan(index + 1)));
      }
    }
    return std::move(m_text);
  }

 private:
  /// A span in between may be empty, and then writes nothing.
  static std::string_view first_text_of(std::span<const Fragment> fragments) {
    const auto found = std::ranges::find_if(fragments, [](const Fragment& each) { return !each.text.empty(); });
    return found == fragments.end() ? std::string_view() : found->text;
  }

  bool ends_in_word() const { return !m_text.empty() && !contains(" \t\r\n(\"'", m_text.substr(m_text.size() - 1)); }

  void add_words(std::string words, const Look& look, std::string_view following) {
    const std::string marks((look.emphasis ? 1 : 0) + (look.strong ? 2 : 0), '*');
    const bool is_touched = ends_in_word() || starts_with_letter(following) || !m_starts.empty();
    m_text += is_touched ? with_look(std::move(words), look, k_html_looks) : marks + words + marks;
  }

  /// "Go!" before a link would make a picture of it.
  void append(const XmlNode& node, std::string_view markdown) {
    if (node.name == "a" && m_text.ends_with('!')) {
      std::ranges::replace(m_starts, m_text.size(), m_text.size() + 1);
      m_text.insert(m_text.size() - 1, "\\");
    }
    m_text += markdown;
  }

  void close(const XmlNode& element, std::string_view following) {
    const std::string inside = m_text.substr(m_starts.back());
    m_text.resize(m_starts.back());
    m_starts.pop_back();
    const bool is_repeat = std::exchange(m_is_repeat, false);
    if (const std::string start_tag = m_file.read(element.start_tag());
        start_tag.size() > 1 && start_tag.starts_with('<') && !element.end_tag().empty()) {
      m_text += (is_repeat ? start_tag_like(element, m_file.original()) : start_tag) + inside +
                m_file.read(element.end_tag());
      return;
    }
    if (element.name == "a") {
      append(element, fmt::format("[{}{}", inside, m_file.read(element.end_tag())));
      return;
    }
    if (!is_one_of(element.name, "em s strong") || element.end_tag().empty()) {
      m_text += element.name == "br" ? " " : m_file.read(element.range);
      return;
    }
    // A mark counts only if it touches its words, and is safe only if it touches no others. HTML always is.
    const std::string_view words = trim(inside);
    m_text += inside.starts_with(' ') ? " " : "";
    const std::string_view mark = trim(element.start_tag().in(m_file.original()));
    const bool is_touched = ends_in_word() || (!inside.ends_with(' ') && starts_with_letter(following));
    if (!words.empty()) {
      m_text += is_touched ? fmt::format("<{0}>{1}</{0}>", element.name, words) : fmt::format("{0}{1}{0}", mark, words);
    }
    m_text += inside.ends_with(' ') && !words.empty() ? " " : "";
  }

  static bool starts_with_letter(std::string_view text) {
    return !text.empty() && (is_ascii_digit(text[0]) || is_letter(character_at(text, 0)));
  }

  const Splicer& m_file;
  const Writing& m_writing;
  std::string m_paragraph_break;
  std::string m_text;
  bool m_is_repeat = false;      ///< of the innermost span, which then holds only text
  std::vector<size_t> m_starts;  ///< of the open spans, whose marks are chosen when they close
};

/// In `[Text]` the words are also the label of the address, which must outlast them.
void keep_link_labels(const XmlNode& block, Splicer& file) {
  for (const XmlNode* link : block.find_all("a")) {
    if (is_one_of(link->end_tag().in(file.original()), "] ][]")) {
      file.replace(link->end_tag(), fmt::format("][{}]", tidy_line(link->content.in(file.original()))));
    }
  }
}

}  // namespace

void MarkdownSyntax::write(const Change& change, const Writing& writing) const {
  const Passage& passage = change.passage;
  const XmlNode& block = *passage.block;
  Splicer& file = writing.file;
  const std::string_view bytes = file.original();
  if (block.has_attribute("data-html") || !block.start_tag().empty()) {
    HtmlSyntax::write(change, writing);
    return;
  }
  if (block.has_attribute("data-yaml")) {
    file.replace(range_of(passage, bytes), fmt::format("'{}'", replace_all(change.text(), "'", "''")));
    return;
  }
  if (writing.change_set.is_first_of_its_block(change)) {
    keep_link_labels(block, file);
  }
  const Edition& edition = writing.edition;
  const bool is_whole_paragraph = passage.fills_block && block.has_attribute("data-top");
  const bool can_split = is_whole_paragraph && std::ranges::any_of(block.children, [&](const XmlNode& child) {
                           return &child == passage.nodes.data();  // no marks are open around it
                         });
  const std::string blank_line = fmt::format("{0}{0}", line_end_of(bytes));
  std::string markdown = MarkdownSpeller(writing, can_split ? blank_line : "<br>").spell(change.fragments);
  if (writing.shows_source_of(passage) && !is_whole_paragraph) {
    markdown =
        edition.in_order(wrapped("small", MarkdownSpeller(writing).spell(echo_of(passage.nodes))), "<br>", markdown);
  }
  file.replace(range_of(passage, bytes), std::move(markdown));
  if (writing.shows_source_of(passage) && is_whole_paragraph) {
    const ByteRange paragraph{block.children.front().range.begin, block.children.back().range.end};
    file.replace(paragraph, edition.in_order("> " + MarkdownSpeller(writing).spell(echo_of(block.children)), blank_line,
                                             file.read(paragraph)));
  }
}

void MarkdownSyntax::add_notes(const XmlNode& /*root*/, const Writing& writing) const {
  append_paragraphs(writing.file, writing.notes.written);
}

}  // namespace tomeglot
