#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "ledger/letters.hpp"
#include "ledger/markup_scanner.hpp"
#include "ledger/visible_text.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot::ledger {
namespace {

/// Lists of names. An element that is in none is seen if its parent is, so an unknown one cannot hide its text.
struct Vocabulary {
  bool is_shown = false;   ///< at the top
  std::string_view shown;  ///< these and `hidden` overrule their parents
  std::string_view hidden;
  std::string_view exempt;  ///< with all that is in them
  std::string_view raw;     ///< hidden, and no markup
  std::string_view blocks;
  std::string_view attributes;  ///< that a person sees or hears
};

// In the order of Markup.
constexpr std::array<Vocabulary, 6> k_vocabularies{{
    {.is_shown = true,
     .shown = "desc foreignobject text title",
     .hidden = "svg",
     .exempt = "code kbd math metadata rp rt rtc samp template",
     .raw = "script style",
     .blocks = "address article aside blockquote body caption center dd desc div dl dt figcaption figure footer h1 h2 "
               "h3 h4 h5 h6 header hr li nav ol p pre section summary table td text th title tr ul",
     .attributes = "alt aria-label summary title"},
    {.shown = "description reference title", .blocks = "description title", .attributes = "title"},
    {.shown = "text", .exempt = "docauthor navinfo", .blocks = "text"},
    {.shown = "annotation body book-title fictionbook",
     .hidden = "binary description stylesheet",
     .exempt = "code src-title-info",
     .blocks = "annotation body book-title cite date p section subtitle td text-author th title v",
     .attributes = "alt title"},
    {.shown = "docpr strcache t", .exempt = "del movefrom omath rt", .blocks = "p v", .attributes = "descr title"},
    {.shown = "description subject title", .blocks = "description subject title"},
}};

/// "cover.jpg", "image_1", "x": what a program puts where a description belongs.
bool is_placeholder(std::string_view label) {
  const auto joins_parts = [](char mark, char next) {
    return contains("._/", {&mark, 1}) && is_ascii_alphanumeric(next);
  };
  return count_characters(label) <= 1 ||
         (!contains(label, " ") && std::ranges::adjacent_find(label, joins_parts) != label.end());
}

/// "[Pg 48]", "p. xii".
bool has_number(std::string_view text) {
  const std::vector<std::string_view> words = split_words(text);
  return std::ranges::any_of(text, is_ascii_digit) ||
         (!words.empty() && words.back().find_first_not_of("ivxlcIVXLC") == std::string_view::npos);
}

class MarkupCounter {
 public:
  MarkupCounter(std::string_view text, Markup markup)
      : m_scanner(text), m_markup(markup), m_words(k_vocabularies.at(static_cast<size_t>(markup))) {
    m_open.push_back({.is_shown = m_words.is_shown});
  }

  VisibleText count() {
    while (const auto token = m_scanner.next()) {
      if (token->kind == MarkupToken::Kind::start) {
        open(*token);
      } else if (token->kind == MarkupToken::Kind::end) {
        close(role_of(token->name));
      } else if (m_open.back().is_shown) {
        add_text(*token);
      }
    }
    end_paragraph();
    end_exempt();
    return std::move(m_found);
  }

 private:
  /// What the vocabulary says of a name.
  struct Role {
    std::optional<bool> is_shown;
    bool is_exempt;
    bool is_raw;
    bool is_block;
    size_t times_open = 0;
  };

  struct Element {
    Role* role = nullptr;
    bool is_shown = false;
    bool is_exempt = false;
    bool has_link = false;    ///< it is one, or holds one
    bool has_raised = false;  ///< the same
    bool is_note_mark = false;
    bool names_page = false;
    bool is_page_break = false;
    size_t paragraph = 0;  ///< where its text starts
    size_t offset = 0;

    bool is_page_number(std::string_view text) const {
      constexpr size_t k_most_letters = 12;
      return (is_page_break || (names_page && has_number(text))) && count_letters(text) <= k_most_letters;
    }
  };

  Role& role_of(const std::string& name) {
    const auto [entry, is_new] = m_roles.try_emplace(name);
    if (is_new) {
      const bool is_shown = is_one_of(name, m_words.shown);
      entry->second = {is_shown || is_one_of(name, m_words.hidden) ? std::optional(is_shown) : std::nullopt,
                       is_one_of(name, m_words.exempt), is_one_of(name, m_words.raw), is_one_of(name, m_words.blocks)};
    }
    return entry->second;
  }

  void open(const MarkupToken& tag) {
    Role& role = role_of(tag.name);
    if (role.is_raw) {
      if (!tag.has_no_content) {
        m_scanner.skip_content_of(tag.name);
      }
      return;
    }
    // HTML leaves out the ends of these.
    if (m_markup == Markup::page && is_one_of(tag.name, "p rb")) {
      close(role_of(tag.name == "p" ? "p" : "rt"));
    }
    if (role.is_block) {
      end_paragraph();
    }
    m_word_paragraphs += tag.name == "p" ? 1 : 0;
    m_open.push_back(element_for(tag, role));
    ++role.times_open;
    add_attributes(tag);
    if (tag.name == "br" && !m_paragraph.text.empty()) {
      m_paragraph.text += ' ';
    }
    if (tag.has_no_content) {
      close(role);
    }
  }

  Element element_for(const MarkupToken& tag, Role& role) const {
    const Element& parent = m_open.back();
    Element element{.role = &role,
                    .is_shown = role.is_shown.value_or(parent.is_shown),
                    .is_exempt = parent.is_exempt || role.is_exempt,
                    .has_link = tag.name == "a" || tag.name == "hyperlink",
                    .has_raised = tag.name == "sup",
                    .paragraph = m_ended,
                    .offset = m_paragraph.text.size()};
    for (const auto& [key, value] : tag.attributes) {
      element.is_exempt |= key == "translate" && value == "no";
      element.has_raised |= key == "val" && value == "superscript";
      if (key == "type" || key == "role") {
        element.is_note_mark |= value == "note" || contains(value, "noteref");
        element.is_page_break |= contains(value, "pagebreak");
      } else if (key == "class" || key == "id") {
        element.names_page |= contains_any(ascii_lower(value), {"page", "pg", "folio"});
      }
    }
    return element;
  }

  void close(const Role& role) {
    for (const size_t before = role.times_open; before > 0 && role.times_open == before;) {
      const Element element = m_open.back();
      m_open.pop_back();
      --element.role->times_open;
      if (is_mark(element)) {
        m_found.exempt.push_back(m_paragraph.text.substr(element.offset));
        m_paragraph.text.resize(element.offset);
      }
      if (element.role->is_block) {
        end_paragraph();
      } else {
        m_open.back().has_link |= element.has_link;
        m_open.back().has_raised |= element.has_raised;
      }
      if (!m_open.back().is_exempt) {
        end_exempt();
      }
    }
  }

  /// A note's mark or a printed page's number. Only its shortness is proof, as the markup may hold a whole phrase.
  bool is_mark(const Element& element) const {
    constexpr size_t k_most_bytes = 200;
    constexpr size_t k_longest_note_mark = 4;
    const bool marks_note =
        (element.is_note_mark || (element.has_link && element.has_raised)) && !element.role->is_block;
    if (!(marks_note || element.is_page_break || element.names_page) || element.paragraph != m_ended ||
        m_paragraph.text.size() - element.offset > k_most_bytes) {
      return false;
    }
    const std::string_view text = std::string_view(m_paragraph.text).substr(element.offset);
    return element.is_page_number(text) || (marks_note && count_letters(text) <= k_longest_note_mark);
  }

  /// A Word file is one long line, so its places count paragraphs.
  size_t line_of(const MarkupToken& token) const { return m_markup == Markup::word ? m_word_paragraphs : token.line; }

  void add_attributes(const MarkupToken& tag) {
    const Element& element = m_open.back();
    for (const auto& [key, value] : tag.attributes) {
      if (!is_one_of(key, m_words.attributes) && !(key == "content" && tag.attribute("name") == "description")) {
        continue;
      }
      std::string label = m_scanner.decode(value);
      const bool is_seen = element.is_shown && !element.is_exempt && tag.name != "link";
      if (is_seen && !is_placeholder(label) && !element.is_page_number(label)) {
        m_found.paragraphs.push_back({tidy_line(label), line_of(tag)});
      } else {
        m_found.exempt.push_back(std::move(label));
      }
    }
  }

  void add_text(const MarkupToken& token) {
    const std::string text =
        token.kind == MarkupToken::Kind::verbatim ? std::string(token.text) : m_scanner.decode(token.text);
    if (m_open.back().is_exempt) {
      m_exempt += text;
    } else if (token.kind == MarkupToken::Kind::doubtful) {
      m_found.exempt.push_back(text);
    } else {
      m_paragraph.line = m_paragraph.text.empty() ? line_of(token) : m_paragraph.line;
      m_paragraph.text += text;
    }
  }

  void end_paragraph() {
    ++m_ended;
    if (Paragraph paragraph = std::exchange(m_paragraph, {}); has_letters(paragraph.text)) {
      m_found.paragraphs.push_back(std::move(paragraph));
    }
  }

  void end_exempt() {
    if (!m_exempt.empty()) {
      m_found.exempt.push_back(std::exchange(m_exempt, {}));
    }
  }

  MarkupScanner m_scanner;
  Markup m_markup;
  const Vocabulary& m_words;
  std::unordered_map<std::string, Role> m_roles;
  std::vector<Element> m_open;
  Paragraph m_paragraph;
  std::string m_exempt;
  size_t m_ended = 0;  ///< paragraphs, with the empty ones
  size_t m_word_paragraphs = 0;
  VisibleText m_found;
};

}  // namespace

VisibleText text_of_markup(std::string_view text, Markup markup) {
  return MarkupCounter(text, markup).count();
}

}  // namespace tomeglot::ledger
