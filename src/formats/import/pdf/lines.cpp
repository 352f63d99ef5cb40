#include "formats/import/pdf/lines.hpp"

#include <cmath>

#include "formats/import/pdf/rows.hpp"
#include "text/alphabet.hpp"
#include "text/unicode.hpp"
#include "util/diff.hpp"
#include "util/strings.hpp"

namespace tomeglot::pdf {
namespace {

/// Positive if most letters run from the right.
long leaning_of(const std::vector<Word>& words) {
  return sum_of(words, [](const Word& word) {
    const char32_t first = character_at(word.text, 0);
    return is_letter(first) ? (is_right_to_left(first) ? 1L : -1L) : 0L;
  });
}

/// A PDF has ligatures and joined forms, and the letters of Arabic and Hebrew in the order that they are drawn.
std::u32string as_typed(std::string_view drawn) {
  std::u32string characters = to_utf32(drawn);
  if (std::ranges::any_of(characters, is_right_to_left)) {
    std::ranges::reverse(characters);
  }
  std::string typed;
  for (const char32_t character : characters) {
    std::string one;
    append_character(one, character);
    typed += character >= 0xFB00 && character <= 0xFEFC && is_letter(character) ? fold_case(one) : one;
  }
  return to_utf32(typed.size() == characters.size() ? typed : compose_accents(typed));
}

/// A browser writes out every soft hyphen, and draws a hyphen of its own before the one at which it breaks a word.
std::string without_unused_hyphens(const std::string& word, bool ends_line) {
  constexpr std::string_view k_soft = "\u00AD";
  const std::string drawn = ends_line ? replace_all(word, "\u2010\u00AD", k_soft) : word;
  const std::string plain = replace_all(drawn, k_soft, "");
  return ends_line && drawn.ends_with(k_soft) && !plain.ends_with('-') ? plain + std::string(k_soft) : plain;
}

/// From left to right.
std::vector<const Span*> spans_along(const Box& line, const Page& page) {
  const double reach = line.height() / 2;
  std::vector<const Span*> spans;
  auto span = std::ranges::lower_bound(page.spans, line.middle() - reach, {},
                                       [](const Span& each) { return each.box.middle(); });
  for (; span != page.spans.end() && span->box.middle() <= line.middle() + reach; ++span) {
    if (span->box.right > line.left && span->box.left < line.right) {
      spans.push_back(&*span);
    }
  }
  std::ranges::stable_sort(spans, {}, [](const Span* each) { return each->box.left; });
  return spans;
}

/// The two programs may spell a line differently. A letter that only pdftotext has, such as half a ligature, looks
/// like the next one in its word, or else like the last.
void take_looks(std::vector<Letter>& letters, const std::vector<const Span*>& spans) {
  std::vector<Letter> seen;
  for (const Span* span : spans) {
    seen.insert(seen.end(), span->letters.begin(), span->letters.end());
  }
  if (std::ranges::all_of(seen, [](const Letter& letter) { return letter.look == Look{}; })) {
    return;
  }
  const auto hash = [](const Letter& letter) { return uint64_t{letter.character}; };
  std::vector<std::optional<Look>> looks(letters.size());
  for (const CommonItem item : common_items(transformed(letters, hash), transformed(seen, hash))) {
    looks[item.before] = seen[item.after].look;
  }
  for (size_t index = letters.size(); index-- > 1;) {
    const bool is_in_word = is_letter(letters[index - 1].character) && is_letter(letters[index].character);
    looks[index - 1] = !looks[index - 1] && is_in_word ? looks[index] : looks[index - 1];
  }
  Look look;
  for (size_t index = 0; index < letters.size(); ++index) {
    const bool ends_look =
        letters[index].character == U' ' && index + 1 < looks.size() && looks[index + 1].value_or(look) != look;
    look = ends_look ? Look{} : looks[index].value_or(look);
    letters[index].look.emphasis = look.emphasis;
    letters[index].look.strong = look.strong;
  }
}

Box box_around(const std::vector<Word>& words) {
  const auto edge = [&](double Box::* side, double share) {
    return quantile_of(transformed(words, [&](const Word& word) { return word.box.*side; }), share, 0);
  };
  const Box& longest = std::ranges::max_element(words, {}, [](const Word& word) { return word.text.size(); })->box;
  const bool is_short = words.size() < 3;
  return {words[0].box.left, words.back().box.right, is_short ? longest.top : edge(&Box::top, 0.5),
          is_short ? longest.bottom : edge(&Box::bottom, 0.5)};
}

bool is_raised(const Word& word, const Box& line) {
  return word.box.height() < 0.9 * line.height() && word.box.bottom < line.bottom - line.height() / 4;
}

double gap_between(const Word& last, const Word& next) {
  return std::max(next.box.left - last.box.right, last.box.left - next.box.right);
}

/// A change of font cuts a word in two, with no gap but the kerning of a raised mark. Kerning may also close the hair
/// space between two quotation marks.
bool has_space_between(const Word& last, const Word& next, const Box& line) {
  constexpr std::u32string_view k_quotes = U"‘’“”";
  if (is_set_solid(character_before(last.text, last.text.size())) && is_set_solid(character_at(next.text, 0))) {
    return gap_between(last, next) > 0.7 * line.height();
  }
  if (is_raised(last, line) || is_raised(next, line)) {
    return gap_between(last, next) > line.height() / 12;
  }
  return gap_between(last, next) > line.height() / 25 ||
         (last.box.top == next.box.top && is_any_of(character_before(last.text, last.text.size()), k_quotes) &&
          is_any_of(character_at(next.text, 0), k_quotes));
}

/// TeX leaves room for the lean of a last italic letter, which is no space. Such a one becomes a zero.
void close_gaps_after_italics(std::vector<Letter>& letters, const Line& line) {
  for (const Line::Gap& gap : line.gaps) {
    const Letter& next = letters[gap.offset + 1];
    if (gap.width < line.box.height() / 4 && letters[gap.offset - 1].look.emphasis && !next.look.emphasis &&
        is_any_of(next.character, U",.;:!?)]”")) {
      letters[gap.offset].character = 0;
    }
  }
}

/// In a justified line all the gaps may be wide.
void keep_wide_gaps(Line& line) {
  const double height = line.box.height();
  const double narrowest = quantile_of(transformed(line.gaps, &Line::Gap::width), 0, 0);
  const double widest_space = std::clamp(2 * narrowest, 0.7 * height, 4 * height);
  std::erase_if(line.gaps, [&](const Line::Gap& gap) { return gap.width <= widest_space; });
}

/// `words` are in reading order. Sets the drop cap aside.
std::vector<Letter> letters_of(const std::vector<Word>& words, Line& line) {
  std::vector<Letter> letters;
  const Word* last = nullptr;
  for (const Word& word : words) {
    if (word.is_drop_cap) {
      std::ranges::for_each(letters, [&](const Letter& each) { append_character(line.drop_cap, each.character); });
      line.drop_cap += word.text;
      letters.clear();
      line.gaps.clear();
      continue;
    }
    const std::string text = without_unused_hyphens(word.text, &word == &words.back());
    if (text.empty()) {
      continue;
    }
    if (!letters.empty() && has_space_between(*last, word, line.box)) {
      line.gaps.push_back({letters.size(), gap_between(*last, word), word.box.left});
      letters.push_back({U' '});
    }
    for (const char32_t character : as_typed(text)) {
      letters.push_back({character, {.raised = is_raised(word, line.box)}});
    }
    last = &word;
  }
  return letters;
}

/// A typesetter may tie a title, an initial or a short preposition to the next word, as in "Mr. Holmes".
double tied_width_of(const std::vector<Word>& words) {
  const std::string& first = words[0].text;
  const size_t length = count_characters(first);
  const bool may_be_tied = words.size() > 1 && (length <= 2 || (length <= 6 && first.ends_with('.')));
  return words[0].box.width() + (may_be_tied ? words[1].box.width() : 0);
}

Line line_of(Row row, const Page& page, size_t number) {
  Line line{number, row.column, box_around(row.words)};
  const std::vector<const Span*> spans = spans_along(line.box, page);
  const auto widest = std::ranges::max_element(spans, {}, [](const Span* span) { return span->box.width(); });
  line.size = spans.empty() ? 0 : (*widest)->size;
  const bool is_reversed = leaning_of(row.words) > 0;
  if (is_reversed) {
    std::ranges::reverse(row.words);
  }
  std::vector<Letter> letters = letters_of(row.words, line);
  if (!is_reversed) {
    take_looks(letters, spans);
  }
  close_gaps_after_italics(letters, line);
  keep_wide_gaps(line);
  // Chinese and Japanese may be broken after any letter.
  const bool is_ideographic = !letters.empty() && is_unspaced(letters[0].character);
  line.first_word_width = is_ideographic ? 2 * line.box.height() : row.words[0].box.width();
  line.tied_width = std::max(line.first_word_width, is_ideographic ? 0 : tied_width_of(row.words));
  auto gap = line.gaps.begin();
  for (size_t index = 0; index < letters.size(); ++index) {
    const size_t start = line.text.size();
    if (gap != line.gaps.end() && gap->offset == index) {
      (gap++)->offset = start;  // from letters to bytes
    }
    if (letters[index].character != 0) {
      append_character(line.text, letters[index].character);
      append_run(line.runs, std::string_view(line.text).substr(start), letters[index].look, number);
    }
  }
  if (line.text.empty()) {
    line.text = std::exchange(line.drop_cap, {});
    append_run(line.runs, line.text, {}, number);
  }
  return line;
}

/// The height of a line depends on its font, so it stands in only where pdftohtml gave no size.
void measure_type(PrintedText& text) {
  std::vector<double> ratios;
  for (const Line& line : text.lines) {
    if (line.size > 0 && line.box.height() > 0) {
      ratios.push_back(line.size / line.box.height());
    }
  }
  const double ratio = quantile_of(ratios, 0.5, 1);
  std::vector<double> sizes;
  for (Line& line : text.lines) {
    line.size = line.size > 0 ? line.size : ratio * line.box.height();
    sizes.insert(sizes.end(), 1 + line.text.size() / 20, line.size);
  }
  text.size = std::max(quantile_of(sizes, 0.5, 1), 1.0);

  std::vector<double> pitches;
  for (size_t index = 1; index < text.lines.size(); ++index) {
    const Line& last = text.lines[index - 1];
    const Line& line = text.lines[index];
    if (line.page == last.page && line.box.top > last.box.top && !text.is_small(line)) {
      pitches.push_back(line.box.middle() - last.box.middle());
    }
  }
  text.pitch = quantile_of(pitches, 0.25, text.size);  // most paragraphs of dialogue have one line
}

}  // namespace

void append_run(Runs& runs, std::string_view text, const Look& look, size_t page) {
  if (runs.empty() || runs.back().kind != Inline::Kind::text || runs.back().look != look || runs.back().index != page) {
    runs.push_back({.look = look, .index = page});
  }
  runs.back().text += text;
}

PrintedText read_lines(const std::vector<Page>& pages) {
  PrintedText text;
  text.runs_from_right = sum_of(pages, [](const Page& page) { return leaning_of(page.words); }) > 0;
  for (size_t index = 0; index < pages.size(); ++index) {
    for (Row& row : rows_of_page(pages[index].words, text.runs_from_right)) {
      Line& line = text.lines.emplace_back(line_of(std::move(row), pages[index], index + 1));
      if (text.runs_from_right) {
        line.box = line.box.mirrored();
        line.gaps.clear();
      }
    }
  }
  measure_type(text);
  return text;
}

}  // namespace tomeglot::pdf
