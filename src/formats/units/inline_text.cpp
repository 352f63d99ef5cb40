#include "formats/units/inline_text.hpp"

#include <algorithm>

#include "text/plain_letters.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::string letter_of_initial(const XmlNode& node) {
  return plain_letters(node.name == "img" ? std::string(node.attribute("alt")) : node.inner_text());
}

/// Whether it only lends its text a look, so that with no letters in it there is nothing to see.
bool is_mere_formatting(const XmlNode& node) {
  return is_one_of(node.name, "a b big em font i small span strong") && !is_link(node) && !is_set_apart(node) &&
         !node.has_attribute(k_is_control);
}

bool is_mere_space(const XmlNode& node) {
  return node.is_text() ? is_blank(node.text)
                        : is_mere_formatting(node) && std::ranges::all_of(node.children, is_mere_space);
}

void append_what_is_read(Nodes nodes, std::string& text) {
  for (const XmlNode& node : nodes) {
    text += node.name == "br" ? " " : node.text;
    if (node.is_element() && !is_unnoticed(node) && !is_note_mark(node) && !is_one_of(node.name, "img rp rt")) {
      append_what_is_read(node.children, text);
    }
  }
}

class InlineReader {
 public:
  InlineReader(Nodes run, bool is_preformatted) : m_run(run), m_is_preformatted(is_preformatted) {}

  InlineText read() {
    add_nodes(m_run, m_read.stretches);
    return std::move(m_read);
  }

 private:
  ByteRange here() const { return {m_read.text.size(), m_read.text.size()}; }

  void add_nodes(Nodes nodes, std::vector<Stretch>& stretches) {
    for (size_t index = 0; index < nodes.size(); ++index) {
      if (m_has_begun || !starts_with_initial(nodes.subspan(index))) {
        add_node(nodes[index], stretches);
      } else {
        m_read.initial = &nodes[index];
        add_words(letter_of_initial(nodes[index]));
        m_read.initial_end = m_read.text.size();
      }
    }
  }

  void add_node(const XmlNode& node, std::vector<Stretch>& stretches) {
    if (node.name == "ruby") {
      m_read.rubies.push_back(ruby_of(node));
    }
    if (node.is_text()) {
      add_text(node, stretches);
    } else if (is_one_of(node.name, "rt rp rtc")) {
      return;  // a reading aid for the source script means nothing in another
    } else if (is_page_number(node)) {
      add_page_number(&node, node.inner_text());
    } else if (is_unnoticed(node)) {
      m_read.unseen.push_back({UnseenMark::Kind::whole, &node, here()});
    } else if (is_opaque(node) && !is_mere_space(node)) {
      add_single({&node}, node.has_attribute(k_is_control) && node.name == "span" && node.children.empty(), stretches);
    } else if (is_one_of(node.name, "ruby rb") && !node.has_attribute("id")) {
      add_nodes(node.children, stretches);
    } else {
      add_pair(node, stretches);
    }
  }

  /// What takes no room may stand within a word.
  void add_single(Stretch single, bool takes_no_room, std::vector<Stretch>& stretches) {
    single.is_single = true;
    single.range = here();
    m_read.text.append(takes_no_room ? 0 : 1, k_word_border);
    single.range.end = m_read.text.size();
    m_read.text += single.node == nullptr || parts_words(*single.node) ? " " : "";
    m_has_begun = true;
    stretches.push_back(std::move(single));
  }

  void add_pair(const XmlNode& element, std::vector<Stretch>& stretches) {
    const size_t borders = is_one_of(element.name, "q sub sup tspan") || is_set_apart(element) ? 1 : 0;
    m_read.text.append(borders, k_word_border);
    Stretch pair{&element, here()};
    add_nodes(element.children, pair.children);
    pair.range.end = m_read.text.size();
    m_read.text.append(borders, k_word_border);
    stretches.push_back(std::move(pair));
  }

  void add_page_number(const XmlNode* node, std::string_view shown) {
    m_read.unseen.push_back({UnseenMark::Kind::page_number, node, here(), tidy_line(shown)});
    m_read.text += trim(shown) == shown ? "" : " ";
  }

  /// In `pre` a line break is layout, so it travels as a tag, with the indent after it.
  void add_text(const XmlNode& node, std::vector<Stretch>& stretches) {
    if (node.has_attribute("id")) {
      m_read.unseen.push_back({UnseenMark::Kind::id, &node, here()});
    }
    std::string_view text = node.text;
    if (&node == &m_run.front()) {
      text.remove_prefix(std::min(text.find_first_not_of(k_ascii_spaces), text.size()));
    }
    if (&node == &m_run.back()) {
      text = text.substr(0, text.find_last_not_of(k_ascii_spaces) + 1);
    }
    for (size_t end = 0; m_is_preformatted && (end = text.find_first_of("\r\n")) != std::string_view::npos;) {
      const size_t next = std::min(text.find_first_not_of(k_ascii_spaces, end), text.size());
      add_words(text.substr(0, end));
      add_single({.line_end = std::string(text.substr(end, next - end))}, false, stretches);
      text.remove_prefix(next);
    }
    add_words(text);
  }

  void add_words(std::string_view words) {
    for (std::string_view number; !(number = find_page_number(words)).empty();) {
      const ByteRange range = range_of(number, words);
      m_read.text += plain_letters(words.substr(0, range.begin));
      add_page_number(nullptr, number);
      words.remove_prefix(range.end);
    }
    m_read.text += plain_letters(words);
    m_has_begun |= !is_blank(words);
  }

  Nodes m_run;
  bool m_is_preformatted;
  bool m_has_begun = false;
  InlineText m_read;
};

}  // namespace

InlineText take_apart(Nodes run, bool is_preformatted) {
  return InlineReader(run, is_preformatted).read();
}

std::string text_of_line(Nodes nodes) {
  std::string text;
  append_what_is_read(nodes, text);
  return tidy_line(text);
}

bool is_opaque(const XmlNode& node) {
  if (node.is_text()) {
    return false;
  }
  if (is_invisible(node) || node.name == "img" || !reason_to_skip(node).empty() || is_note_mark(node)) {
    return true;
  }
  return node.name == "data" ? !has_letters(node.inner_text()) : is_blank(node.inner_text());
}

bool is_unnoticed(const XmlNode& node) {
  if (node.is_text()) {
    return false;
  }
  if (is_invisible(node) || node.name == "wbr" || is_page_number(node)) {
    return node.name != k_unparsed_mark;
  }
  return (is_page_break(node) || is_mere_formatting(node)) && std::ranges::all_of(node.children, is_unnoticed);
}

bool parts_words(const XmlNode& node) {
  const std::string hidden = node.inner_text();
  return node.name == "br" || (hidden.empty() ? node.find("br").exists() : is_blank(hidden));
}

bool starts_with_initial(Nodes run) {
  constexpr size_t k_letter_with_quote = 3;
  if (run.size() < 2 || !run[0].is_element() || is_one_of(run[0].name, "a abbr code math ruby sub sup var") ||
      is_page_number(run[0])) {
    return false;
  }
  const std::u32string initial = to_utf32(trim(letter_of_initial(run[0])));
  if (initial.empty() || initial.size() > k_letter_with_quote || std::ranges::count_if(initial, is_letter) != 1 ||
      !is_letter(initial.back()) || (run[0].name == "img" && run[0].has_attribute("id"))) {
    return false;
  }
  // "I" and "A" are words by themselves, so only the class can tell.
  const std::string look = ascii_lower(fmt::format("{} {}", run[0].attribute("class"), run[0].attribute("style")));
  return (is_letter(character_at(run[1].inner_text(), 0)) && !is_unspaced(initial.back())) || is_one_of("dc", look) ||
         contains_any(look, {"drop", "first", "float", "initial", "lettrine"});
}

bool is_set_apart(const XmlNode& element) {
  return contains_any(element.attribute(k_own_look), {"border", "content:", "display:", "float:", "margin", "padding",
                                                      "position:", "vertical-align:", "width:"});
}

}  // namespace tomeglot
