#include "formats/import/pdf/spelling.hpp"

#include "text/alphabet.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot::pdf {
namespace {

constexpr std::u32string_view k_hyphens = U"-\u2010\u00AD";
constexpr std::u32string_view k_breakable = U"—–―⸺⸻…/";

char32_t last_of(std::string_view text) {
  return character_before(text, text.size());
}

std::string_view without_last(std::string_view text) {
  return text.empty() ? text : text.substr(0, start_of_character(text, text.size()));
}

bool ends_in_hyphen(std::string_view line) {
  return is_any_of(last_of(line), k_hyphens) && !is_any_of(last_of(without_last(line)), U" -");
}

/// The letters on either side of the hyphen that ends `line`, in small letters. Either may be empty.
std::pair<std::string, std::string> halves_of(std::string_view line, std::string_view next) {
  const std::string_view start = without_last(line);
  return {is_letter(last_of(start)) ? fold_case(split_words(start).back()) : "",
          is_letter(character_at(next, 0)) ? fold_case(split_words(next)[0]) : ""};
}

/// How many characters at its start `word` shares with the known word that is most like it.
template <typename Counts>
size_t known_start(const Counts& known, const std::string& word) {
  const auto shared = [&](const std::string& other) {
    const auto end = static_cast<size_t>(std::ranges::mismatch(word, other).in1 - word.begin());
    return count_characters(word) -
           (end == word.size() ? 0 : count_characters(word.substr(start_of_character(word, end + 1))));
  };
  const auto after = known.lower_bound(word);
  return std::max(after == known.end() ? 0 : shared(after->first),
                  after == known.begin() ? 0 : shared(std::prev(after)->first));
}

/// The two characters before a place and the one after it. Of the first, only a space matters.
std::u32string surroundings(char32_t earlier, char32_t before, char32_t after) {
  const auto kind = [](char32_t each) { return is_letter(each) || digit_value(each) ? U'a' : each; };
  return {earlier == U' ' ? U' ' : U'a', kind(before), kind(after)};
}

}  // namespace

Spelling::Spelling(const std::vector<Line>& lines) {
  bool is_broken = false;
  for (const Line& line : lines) {
    learn_words(line.text, is_broken || !line.drop_cap.empty());
    learn_spacing(line.text);
    is_broken = ends_in_hyphen(line.text);
  }
  learn_compounds();
  learn_hyphenation(lines);
}

void Spelling::learn_words(std::string_view line, bool starts_broken) {
  std::vector<std::string_view> words = split_words(line);
  if (!words.empty() && ends_in_hyphen(line)) {
    words.pop_back();
  }
  std::string last;
  for (size_t index = starts_broken ? 1 : 0; index < words.size(); ++index) {
    std::string word = fold_case(words[index]);
    ++m_words[word];
    if (!last.empty() && is_one_of({words[index - 1].end(), words[index].begin()}, "- \u2010")) {
      ++m_compounds[last.append("-").append(word)];
    }
    last = std::move(word);
  }
}

void Spelling::learn_spacing(std::string_view line) {
  const std::u32string text = to_utf32(line);
  for (size_t at = 1; at + 2 < text.size(); ++at) {
    const bool is_spaced = text[at + 1] == U' ';
    const char32_t after = text[at + (is_spaced ? 2 : 1)];
    if (text[at] > U'z' || text[at] == U'/' || after > U'z') {
      if (is_any_of(text[at], k_breakable) || is_any_of(after, k_breakable)) {
        m_spacing[surroundings(text[at - 1], text[at], after)] += is_spaced ? 1 : -1;
      }
    }
  }
}

void Spelling::learn_compounds() {
  constexpr size_t k_longest_compound = 60;
  for (const auto& [compound, count] : m_compounds) {
    ++m_first_parts[compound.substr(0, compound.find('-'))].hyphenated;
    ++m_last_parts[compound.substr(compound.find('-') + 1)].hyphenated;
  }
  for (const auto& [word, count] : m_words) {
    const std::vector<size_t> starts = character_starts(word);
    for (size_t at = 0; at + 4 < starts.size(); ++at) {
      m_sequences.insert(word.substr(starts[at], starts[at + 4] - starts[at]));
    }
    for (size_t cut = 2; cut + 2 < starts.size() && word.size() <= k_longest_compound; ++cut) {
      const std::string_view first = std::string_view(word).substr(0, starts[cut]);
      const std::string_view last = std::string_view(word).substr(starts[cut]);
      if (m_words.contains(first) && m_words.contains(last)) {
        ++m_first_parts[std::string(first)].closed;
        ++m_last_parts[std::string(last)].closed;
      }
    }
  }
}

void Spelling::learn_hyphenation(const std::vector<Line>& lines) {
  constexpr size_t k_enough_to_tell = 20;
  constexpr size_t k_lines_to_a_break = 100;
  constexpr size_t k_lines_to_frequent_breaks = 25;
  size_t breaks = 0;
  size_t plain = 0;
  size_t in_known_words = 0;
  size_t plain_in_known_words = 0;
  for (size_t index = 1; index < lines.size(); ++index) {
    if (const std::string& line = lines[index - 1].text; ends_in_hyphen(line)) {
      const auto [first, second] = halves_of(line, lines[index].text);
      const bool is_known = !first.empty() && !second.empty() && m_words.contains(first + second);
      ++breaks;
      plain += line.ends_with('-') ? 1 : 0;
      in_known_words += is_known ? 1 : 0;
      plain_in_known_words += is_known && line.ends_with('-') ? 1 : 0;
    }
  }
  m_breaks_words =
      in_known_words * 5 > breaks || (breaks < k_enough_to_tell && breaks * k_lines_to_a_break > lines.size());
  m_breaks_often = breaks * k_lines_to_frequent_breaks > lines.size();
  m_has_own_hyphen =
      plain * 2 < breaks && plain_in_known_words * 5 <= plain && m_breaks_words &&
      std::ranges::none_of(lines, [](const Line& line) { return contains(without_last(line.text), "\u2010"); });
}

/// It is in the book, perhaps with another ending.
bool Spelling::is_like_a_word(const std::string& word) const {
  constexpr size_t k_shortest_with_ending = 6;
  const size_t length = count_characters(word);
  return m_words.contains(word) || (length >= k_shortest_with_ending && known_start(m_words, word) + 2 >= length);
}

bool Spelling::keeps_hyphen(std::string_view line, std::string_view next) const {
  if (last_of(line) == U'\u00AD' || m_has_own_hyphen) {
    return line.ends_with('-');
  }
  const auto [first, second] = halves_of(line, next);
  if (!m_breaks_words || first.empty() || second.empty()) {
    return true;
  }
  const std::string compound = first + "-" + second;
  const int closed = look_up(m_words, first + second).value_or(0);
  const int hyphenated = look_up(m_compounds, compound).value_or(0);
  if (closed + hyphenated > 0) {
    return hyphenated >= closed;
  }
  const char32_t last_letter = last_of(without_last(line));
  const size_t length = count_characters(first);
  if (length == 1 || (starts_with_capital(next) && to_upper(last_letter) != last_letter)) {
    return true;
  }
  // The same word with another ending.
  const size_t enough = length + std::clamp<size_t>(count_characters(second), 2, 4);
  if (known_start(m_words, first + second) >= enough) {
    return false;
  }
  if (known_start(m_compounds, compound) > enough) {
    return true;
  }
  return looks_like_compound(first, second);
}

/// Of two halves that the book has nowhere together.
bool Spelling::looks_like_compound(const std::string& first, const std::string& second) const {
  const Uses before = look_up(m_first_parts, first).value_or(Uses{});
  const Uses after = look_up(m_last_parts, second).value_or(Uses{});
  const int lead = before.hyphenated + after.hyphenated - before.closed - after.closed;
  const std::vector<size_t> left = character_starts(first);
  const std::vector<size_t> right = character_starts(second);
  const size_t first_length = left.size() - 1;
  const size_t second_length = right.size() - 1;
  const bool is_first_word = is_like_a_word(first);
  const bool is_second_word = is_like_a_word(second);
  if (first_length < 3 || second_length < 4) {
    return is_first_word && is_second_word && lead > 0;
  }
  // No word has the letters "sy|ch" of "rosy-cheeked".
  const bool is_odd = !m_sequences.contains(first.substr(left[first_length - 2]) + second.substr(0, right[2]));
  if (is_first_word && is_second_word) {
    return lead >= (is_odd ? 0 : 1) - (m_breaks_often ? 0 : 2);
  }
  const bool has_word = is_first_word || (is_second_word && first_length > 3 && second_length > 4);
  return has_word && lead >= (is_odd ? 1 : 2) - (m_breaks_often ? 0 : 1);
}

Spelling::Joint Spelling::joint_between(std::string_view line, std::string_view next) const {
  if (ends_in_hyphen(line)) {
    return keeps_hyphen(line, next) ? Joint::nothing : Joint::drop_hyphen;
  }
  const char32_t earlier = last_of(without_last(line));
  const char32_t before = last_of(line);
  const char32_t after = character_at(next, 0);
  if (is_set_solid(before) || is_set_solid(after)) {
    return Joint::nothing;
  }
  const bool is_closed_dash = before == U'—' && earlier != U' ';
  const int spaced = look_up(m_spacing, surroundings(earlier, before, after)).value_or(is_closed_dash ? -1 : 1);
  return spaced >= 0 ? Joint::space : Joint::nothing;
}

bool Spelling::stands_alone(std::string_view drop_cap, std::string_view line) const {
  if (!is_letter(character_at(line, 0)) || !is_letter(last_of(drop_cap))) {
    return false;
  }
  const std::string letter = fold_case(split_words(drop_cap).back());
  const std::string rest = fold_case(split_words(line)[0]);
  if (!is_one_of(letter, "a i o e y à é u w z а в и к о с у я і й з")) {
    return false;
  }
  const int joined = look_up(m_words, letter + rest).value_or(0);
  const int apart = count_characters(rest) > 1 ? look_up(m_words, rest).value_or(0) : 0;
  if (joined + apart > 0) {
    constexpr int k_rarity_of_pair = 5;  // few uses of "long" come after "a"
    return apart > joined * k_rarity_of_pair;
  }
  return m_words.contains(letter) && known_start(m_words, rest) > known_start(m_words, letter + rest);
}

}  // namespace tomeglot::pdf
