#include <md4c.h>

#include <algorithm>
#include <functional>
#include <new>

#include "container/xml.hpp"
#include "ledger/visible_text.hpp"
#include "util/strings.hpp"

// Markdown is spelled out as HTML with the same lines, which is then counted as any page is.
namespace tomeglot::ledger {
namespace {

/// Adds the title and the description, and returns the size of all of it.
size_t count_front_matter(std::string_view text, VisibleText& found) {
  if (!text.starts_with("---")) {
    return 0;
  }
  const std::vector<std::string_view> lines = split_lines(text);
  const auto end =
      std::find_if(lines.begin() + 1, lines.end(), [](auto line) { return is_one_of(trim(line), "--- ..."); });
  if (end == lines.end() || trim(lines[0]) != "---" || !contains(lines[1], ":")) {
    return 0;
  }
  for (auto line = lines.begin() + 1; line != end; ++line) {
    const std::string_view key = line->substr(0, line->find(':'));
    if (is_one_of(key, "description subtitle title")) {
      found.paragraphs.push_back(
          {std::string(line->substr(key.size())), static_cast<size_t>(line - lines.begin()) + 1});
    }
  }
  return static_cast<size_t>(end->data() + end->size() - text.data());
}

/// Of the `$formula$`, `[^note]` or `{#id}` with which `text` starts; 0 if it is none. "$5 or $6" is no formula.
size_t size_of_extension(std::string_view text) {
  if (text.starts_with("[^") || text.starts_with("{#")) {
    const size_t end = text.find_first_of(text[0] == '[' ? "] \r\n" : "}\r\n");
    return end != std::string_view::npos && (text[end] == ']' || text[end] == '}') ? end + 1 : 0;
  }
  const size_t dollars = text.starts_with("$$") ? 2 : 1;
  const size_t end = text[0] == '$' ? text.find(text.substr(0, dollars), dollars) : std::string_view::npos;
  if (end == std::string_view::npos) {
    return 0;
  }
  const std::string_view formula = text.substr(dollars, end - dollars);
  const bool is_inline = trim(formula) == formula && !contains(formula, "\n") &&
                         (end + 1 == text.size() || !is_ascii_digit(text[end + 1]));
  return (dollars == 2 || is_inline) && !contains_any(formula, {"`", "\n\n", "\n\r"}) ? end + dollars : 0;
}

void add_line_ends(std::string& to, std::string_view of) {
  to.append(static_cast<size_t>(std::ranges::count(of, '\n')), '\n');
}

/// Takes out what md4c does not know. A note's text becomes an item of a list, which is indented in the same way.
std::string as_common_mark(std::string_view text, VisibleText& found) {
  constexpr size_t k_reach = 1000;
  std::string plain;
  size_t copied = count_front_matter(text, found);
  add_line_ends(plain, text.substr(0, copied));
  for (size_t at = copied; (at = text.find_first_of("\\$[{", at)) != std::string_view::npos;) {
    const size_t size = size_of_extension(text.substr(at, k_reach));
    if (size == 0) {
      at += text[at] == '\\' ? 2 : 1;
      continue;
    }
    const bool starts_note =
        text[at] == '[' && text.substr(at + size).starts_with(':') && (at == 0 || text[at - 1] == '\n');
    plain.append(text.substr(copied, at - copied)).append(starts_note ? "- ," : ",");
    for (const char each : found.exempt.emplace_back(text.substr(at, size))) {
      plain += each == '\n' ? "\n," : "";
    }
    at += size;
    copied = at;
  }
  return plain.append(text.substr(copied));
}

class HtmlSpeller {
 public:
  explicit HtmlSpeller(std::string_view markdown) : m_markdown(markdown) {}

  std::string spell() {
    const MD_PARSER parser{.flags = MD_FLAG_TABLES | MD_FLAG_TASKLISTS,
                           .enter_block = [](MD_BLOCKTYPE type, void*,
                                             void* self) { return add(self, type == MD_BLOCK_HTML ? "" : "<hr/>"); },
                           .leave_block = [](MD_BLOCKTYPE type, void*,
                                             void* self) { return add(self, type == MD_BLOCK_HTML ? "" : "<hr/>"); },
                           .enter_span = [](MD_SPANTYPE, void*, void*) { return 0; },
                           .leave_span = [](MD_SPANTYPE, void*, void*) { return 0; },
                           .text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size,
                                      void* self) { return add(self, {text, size}, type); }};
    if (md_parse(m_markdown.data(), static_cast<MD_SIZE>(m_markdown.size()), &parser, this) != 0) {
      throw std::bad_alloc();
    }
    return std::move(m_html);
  }

 private:
  /// An exception must not pass through C.
  static int add(void* self, std::string_view text, MD_TEXTTYPE type = MD_TEXT_HTML) {
    try {
      static_cast<HtmlSpeller*>(self)->add_text(text, type);
      return 0;
    } catch (const std::bad_alloc&) {
      return -1;
    }
  }

  void add_text(std::string_view text, MD_TEXTTYPE type) {
    // md4c makes up its line ends. The real ones lie between the pieces that it points at.
    const char* unread = m_markdown.data() + m_read;
    if (std::less()(text.data(), unread) || !std::less()(text.data(), m_markdown.data() + m_markdown.size())) {
      m_html += text == "\n" ? " " : text;
      return;
    }
    const std::string_view before(unread, text.data());
    add_line_ends(m_html, before);
    m_read += before.size() + text.size();
    if (type == MD_TEXT_HTML || type == MD_TEXT_ENTITY) {
      m_html += text;
    } else if (type == MD_TEXT_CODE || is_address(before, m_markdown.substr(m_read))) {
      m_html += "<code>" + escape_xml(text) + "</code>";
    } else {
      m_html += escape_xml(text);
    }
  }

  /// Of `<https://example.org>`, and of `![picture]`, where the text names an address that is given elsewhere.
  static bool is_address(std::string_view before, std::string_view after) {
    const bool has_own_address = after.starts_with("](") || (after.starts_with("][") && !after.starts_with("][]"));
    return before.ends_with('<') || (before.ends_with("![") && after.starts_with(']') && !has_own_address);
  }

  std::string_view m_markdown;
  size_t m_read = 0;
  std::string m_html;
};

}  // namespace

VisibleText text_of_markdown(std::string_view text) {
  VisibleText found;
  VisibleText body = text_of_markup(HtmlSpeller(as_common_mark(text, found)).spell(), Markup::page);
  std::ranges::move(body.paragraphs, std::back_inserter(found.paragraphs));
  std::ranges::move(body.exempt, std::back_inserter(found.exempt));
  return found;
}

}  // namespace tomeglot::ledger
