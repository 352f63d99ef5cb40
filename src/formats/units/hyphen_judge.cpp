#include "formats/units/hyphen_judge.hpp"

#include <algorithm>

#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

std::string_view leading_word(std::string_view text) {
  size_t end = 0;
  for (size_t next = 0; end < text.size() && is_word_part(next_character(text, next));) {
    end = next;
  }
  return text.substr(0, end);
}

std::string_view trailing_word(std::string_view text) {
  size_t start = text.size();
  while (is_word_part(character_before(text, start))) {
    start = start_of_character(text, start);
  }
  return text.substr(start);
}

/// Korean is wrapped at its spaces.
bool is_wrapped_anywhere(char32_t c) {
  return (c >= 0x3000 && c < 0xA000) || (c > 0xFF00 && c < 0xFFA0);
}

}  // namespace

void HyphenJudge::end_line(std::string& line, std::string_view next) const {
  line.resize(line.find_last_not_of(k_ascii_spaces) + 1);
  const char32_t last = character_before(line, line.size());
  const size_t start = line.empty() ? 0 : start_of_character(line, line.size());
  const std::string first = fold_case(trailing_word(std::string_view(line).substr(0, start)));
  const std::string second = fold_case(leading_word(next));
  if (is_any_of(last, U"-\u2010") && !first.empty() && !second.empty() && !is_one_of(second, "and oder or und и или")) {
    line.resize(starts_with_capital(next) || is_compound(first, second) ? line.size() : start);
  } else if (last != U'\u00AD' && !(last == U'—' && !first.empty()) && !is_wrapped_anywhere(last) &&
             !is_wrapped_anywhere(character_at(next, 0))) {
    line += ' ';
  }
}

void HyphenJudge::count_words(const XmlNode& node) {
  const std::string folded = fold_case(node.text);
  std::string_view before;
  for (const std::string_view word : split_words(folded)) {
    const size_t end = range_of(word, folded).end;
    const size_t next = std::min(folded.find_first_not_of(k_ascii_spaces, end + 1), folded.size());
    const bool is_broken = character_at(folded, end) == '-' && (next > end + 1 || next == folded.size());
    ++(is_broken ? m_breaks : m_counts[std::string(word)]);
    if (!before.empty() && before.end() + 1 == word.begin() && *before.end() == '-') {
      ++m_counts[fmt::format("{}-{}", before, word)];
    }
    before = word;
    ++m_words;
  }
  std::ranges::for_each(node.children, [&](const XmlNode& child) { count_words(child); });
}

bool HyphenJudge::is_compound(const std::string& first, const std::string& second) const {
  constexpr size_t k_words_to_a_break = 1000;  // with fewer breaks, lines end only at hyphens that belong to a word
  const auto count = [&](const std::string& word) { return look_up(m_counts, word).value_or(0); };
  return count(first + second) == 0 && (m_breaks * k_words_to_a_break < m_words || count(first + "-" + second) > 0 ||
                                        (count(first) > 0 && count(second) > 1));
}

}  // namespace tomeglot
