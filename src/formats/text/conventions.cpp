#include "formats/text/conventions.hpp"

#include <algorithm>
#include <optional>

#include "manuscript/elements.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_ruby_start = "｜";
constexpr std::string_view k_reading_start = "《";
constexpr std::string_view k_reading_end = "》";
constexpr size_t k_longest_mark = 300;

bool is_kana(char32_t character) {
  return (character >= 0x3041 && character <= 0x30FF) || character == U'／' || character == U'＼' || character == U'″';
}

bool is_kanji(char32_t character) {
  return character == U'ヶ' || character == U'々' ||
         (is_letter(character) && is_unspaced(character) && !is_kana(character));
}

class PlainWordReader {
 public:
  PlainWordReader(TreeBuilder& tree, std::string_view bytes, ByteRange paragraph)
      : m_tree(tree), m_text(bytes.substr(0, paragraph.end)), m_unread(paragraph.begin) {}

  void read() {
    for (size_t at = m_unread; at < m_text.size(); at = std::max(at + 1, m_unread)) {
      const std::string_view rest = m_text.substr(at);
      if (rest[0] == '_') {
        read_italics(at);
      } else if (rest.starts_with(k_reading_start)) {
        read_ruby(at);
      } else if (const auto end = rest.starts_with("［＃") ? end_of("］", at) : std::nullopt) {
        add_text_up_to(at);
        m_tree.add({.kind = XmlNode::Kind::other, .name = k_unparsed_mark, .range = {at, m_unread = *end}});
      }
    }
    add_text_up_to(m_text.size());
  }

 private:
  std::optional<size_t> end_of(std::string_view closer, size_t from) const {
    const size_t found = m_text.substr(from, k_longest_mark).find(closer);
    return found == std::string_view::npos ? std::nullopt : std::optional(from + found + closer.size());
  }

  void add_text_up_to(size_t end) {
    if (const ByteRange range{m_unread, end}; !range.empty()) {
      m_tree.add_text(range.in(m_text), range);
    }
    m_unread = end;
  }

  void enclose(std::string_view name, ByteRange start_tag, ByteRange end_tag) {
    add_text_up_to(start_tag.begin);
    m_tree.open(name, start_tag);
    m_unread = start_tag.end;
    add_text_up_to(end_tag.begin);
    m_tree.close(end_tag);
    m_unread = end_tag.end;
  }

  void read_italics(size_t at) {
    const size_t end = m_text.find('_', at + 1);
    if (end == std::string_view::npos || is_letter(character_before(m_text, at)) ||
        character_before(m_text, at) == '_') {
      return;
    }
    const std::string_view words = m_text.substr(at + 1, end - at - 1);
    if (has_letters(words) && trim(words) == words && !is_letter(character_at(m_text, end + 1))) {
      enclose("em", {at, at + 1}, {end, end + 1});
    }
  }

  /// In Chinese the same brackets hold a title, so without ｜ the reading must be in kana.
  void read_ruby(size_t at) {
    const auto end = end_of(k_reading_end, at);
    if (!end) {
      return;
    }
    const ByteRange reading{at + k_reading_start.size(), *end - k_reading_end.size()};
    const size_t reach = std::max(m_unread, at - std::min(at, k_longest_mark));
    const size_t bar = m_text.substr(reach, at - reach).rfind(k_ruby_start);
    const bool has_bar = bar != std::string_view::npos;
    if (!has_bar && !std::ranges::all_of(to_utf32(reading.in(m_text)), is_kana)) {
      return;
    }
    size_t start = has_bar ? reach + bar : at;
    const bool follows_kanji = is_kanji(character_before(m_text, at));
    const auto is_base = [&](char32_t c) { return follows_kanji ? is_kanji(c) : is_letter(c) && !is_unspaced(c); };
    while (!has_bar && start > m_unread && is_base(character_before(m_text, start))) {
      start = start_of_character(m_text, start);
    }
    // A character that the encoding lacks is spelled ※［＃…］, and its reading follows that note.
    if (start == at && character_before(m_text, at) != U'］') {
      return;
    }
    add_text_up_to(start);
    m_unread += has_bar ? k_ruby_start.size() : 0;
    m_tree.open("ruby", {start, m_unread});
    enclose("rt", {at, reading.begin}, {reading.end, *end});
    m_tree.close({*end, *end});
  }

  TreeBuilder& m_tree;
  std::string_view m_text;
  size_t m_unread;
};

}  // namespace

void add_plain_words(TreeBuilder& tree, std::string_view bytes, ByteRange paragraph) {
  PlainWordReader(tree, bytes, paragraph).read();
}

bool is_marked_as_heading(std::string_view paragraph) {
  return contains(paragraph, "見出し］");
}

}  // namespace tomeglot
