#include "formats/units/line_shapes.hpp"

#include <algorithm>
#include <vector>

#include "formats/units/headings.hpp"
#include "text/sentences.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

// In columns.
constexpr size_t k_narrowest_page = 40;
constexpr size_t k_widest_page = 130;
constexpr size_t k_widest_verse = 65;

constexpr std::u32string_view k_closing_marks = U"\"'”’»“«」』】〉>]）";

char32_t last_character(std::string_view line) {
  return character_before(line, line.size());
}

bool ends_sentence(std::string_view line) {
  const char32_t last = last_character(line);
  if (last == '.') {
    const std::string_view word = line.substr(line.rfind(' ') + 1);
    return !is_abbreviation_or_initial(trim(word, "."));
  }
  if (last == ')' || is_any_of(last, k_closing_marks)) {
    const char32_t before = character_before(line, start_of_character(line, line.size()));
    return last == ')' ? is_any_of(before, U".!?…") : !is_any_of(before, U",;");
  }
  return is_any_of(last, U"!?…。！？～~؟।");
}

bool stops_at_word(std::string_view line) {
  return is_word_part(last_character(line)) || is_any_of(last_character(line), U"-\u00AD\u2010");
}

bool starts_in_sentence(std::string_view line) {
  return is_letter(character_at(line, 0)) && !starts_with_capital(line);
}

bool is_full(size_t columns, size_t width) {
  return columns * 10 >= width * 7 && columns * 10 <= width * 12;
}

size_t columns_of_first_word(std::string_view line) {
  return is_unspaced(character_at(line, 0)) ? 2 : count_columns(line.substr(0, line.find(' ')));
}

}  // namespace

size_t printed_width(std::span<const std::string> lines) {
  constexpr size_t k_fewest_broken = 3;
  std::vector<size_t> broken;
  size_t unfinished = 0;
  size_t filled = 0;
  for (size_t index = 0; index + 1 < lines.size(); ++index) {
    if (!lines[index].empty() && !lines[index + 1].empty()) {
      ++filled;
      unfinished += ends_sentence(lines[index]) || count_columns(lines[index]) < k_narrowest_page ? 0 : 1;
      if (stops_at_word(lines[index]) && starts_in_sentence(lines[index + 1])) {
        broken.push_back(count_columns(lines[index]));
      }
    }
  }
  if (broken.size() < k_fewest_broken || broken.size() * 5 < filled || broken.size() * 2 < unfinished) {
    return 0;
  }
  std::ranges::sort(broken);
  const size_t width = broken[broken.size() * 9 / 10];
  const size_t full = std::ranges::count_if(broken, [&](size_t columns) { return is_full(columns, width); });
  const bool has_sentences = std::ranges::any_of(lines, ends_sentence);
  return width >= k_narrowest_page && width <= k_widest_page && full * 10 >= broken.size() * 9 && has_sentences ? width
                                                                                                                : 0;
}

bool goes_on(std::string_view line, std::string_view next, size_t width) {
  const size_t columns = count_columns(line);
  const bool is_small = is_small_letter(character_at(next, 0));
  if (width == 0 || columns > k_widest_page) {
    return is_small && columns > k_widest_page && stops_at_word(line);
  }
  if (next.empty() || is_space(character_at(next, 0)) || (!is_small && looks_like_heading(next))) {
    return false;
  }
  if (!ends_sentence(line) && !line.ends_with(':')) {
    return is_small ? columns * 2 >= width : is_full(columns, width);
  }
  // A sentence may end where a line does. It ends the paragraph too if the next word would have fitted, or speech does.
  const bool is_speech = is_any_of(last_character(line), k_closing_marks) || !is_letter(character_at(next, 0));
  return is_small ? is_full(columns, width) : !is_speech && columns + 1 + columns_of_first_word(next) > width;
}

bool are_paragraphs(std::span<const std::string> lines) {
  constexpr size_t k_longest_stanza = 20;
  size_t count = 0;
  size_t finished = 0;
  size_t calm = 0;  // an ode ends its lines too, but with exclamations and questions
  size_t columns = 0;
  size_t finished_columns = 0;
  size_t widest = 0;
  for (const std::string& line : lines) {
    const size_t width = has_letters(line) ? count_columns(line) : 0;
    count += width > 0 ? 1 : 0;
    columns += width;
    if (width > 0 && ends_sentence(line)) {
      ++finished;
      calm += is_any_of(last_character(line), U"!?)") ? 0 : 1;
      finished_columns += width;
      widest = std::max(widest, width);
    }
  }
  const bool is_more_than_verse = widest > (count > 2 ? k_widest_verse : k_widest_page) || count > k_longest_stanza;
  return is_more_than_verse && finished * 2 > count && (calm * 3 > count || widest > k_widest_page) &&
         finished_columns * 4 >= columns * 3;
}

bool are_lines_of_verse(std::string_view line, std::string_view next) {
  const auto fits = [](std::string_view each) {
    return has_letters(each) && count_columns(each) <= k_widest_verse && !looks_like_heading(each);
  };
  return fits(line) && fits(next) && !ends_sentence(line) && !line.ends_with(':');
}

}  // namespace tomeglot
