#include "book/quotes.hpp"

#include <algorithm>

#include "text/unicode.hpp"

namespace tomeglot {
namespace {

constexpr std::u32string_view k_double_quotes = U"\"“”„«»「」『』";
constexpr std::u32string_view k_single_quotes = U"'‘’‚‹›";

bool is_alphanumeric(char32_t character) {
  return is_letter(character) || digit_value(character).has_value();
}

/// Where the neighbours do not tell, as in French and Chinese, the shape must.
bool opens_by_shape(char32_t mark, char32_t last_open) {
  const bool answers = (mark == last_open && is_any_of(mark, U"\"'")) || (mark == U'“' && last_open == U'„') ||
                       (mark == U'‘' && last_open == U'‚') || (mark == U'«' && last_open == U'»');
  return !answers && is_any_of(mark, U"\"'“„«‘‚‹「『");
}

bool opens(std::u32string_view text, size_t at, char32_t last_open) {
  const char32_t before = seen_before(text, at);
  const char32_t after = seen_after(text, at);
  const bool free_before = is_space(before) || is_any_of(before, U"([");
  const bool free_after = is_space(after) || is_any_of(after, U",;:!?)]") || (after == '.' && is_letter(before));
  if (is_any_of(text[at], U"「」『』„‚") || free_before == free_after) {
    return opens_by_shape(text[at], last_open);
  }
  return free_before;
}

}  // namespace

char32_t seen_before(std::u32string_view text, size_t at) {
  const size_t found = text.substr(0, at).find_last_not_of(k_tag_place);
  return found == std::u32string_view::npos ? U'\n' : text[found];
}

char32_t seen_after(std::u32string_view text, size_t at) {
  const size_t found = text.find_first_not_of(k_tag_place, at + 1);
  return found == std::u32string_view::npos ? U'\n' : text[found];
}

std::vector<QuoteMark> find_quote_marks(std::u32string_view text) {
  std::vector<QuoteMark> marks;
  std::vector<size_t> open;
  std::vector<size_t> apostrophes;  // single marks that seemed to open, as in 'tis, and that nothing closed
  const auto abandon_singles = [&] {
    for (; !open.empty() && is_any_of(text[open.back()], k_single_quotes); open.pop_back()) {
      apostrophes.push_back(open.back());
    }
  };
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_single = is_any_of(text[at], k_single_quotes);
    if (!is_single && !is_any_of(text[at], k_double_quotes)) {
      continue;
    }
    const char32_t before = seen_before(text, at);
    const bool is_in_word = is_alphanumeric(before) && is_alphanumeric(seen_after(text, at)) && !is_unspaced(before);
    const bool is_inches = digit_value(before).has_value() && open.empty() && !is_letter(seen_after(text, at));
    if ((is_single && is_in_word) || (text[at] == '"' && is_inches)) {
      continue;
    }
    if (opens(text, at, open.empty() ? U' ' : text[open.back()])) {
      open.push_back(at);
      marks.push_back({at, true});
      continue;
    }
    if (!is_single) {
      abandon_singles();
    }
    if (!open.empty() && is_single == is_any_of(text[open.back()], k_single_quotes)) {
      open.pop_back();
      marks.push_back({at, false});
    } else if (!is_single) {
      marks.push_back({at, false});  // its quotation began in an earlier paragraph
    }
  }
  abandon_singles();
  std::ranges::sort(apostrophes);
  std::erase_if(marks, [&](const QuoteMark& mark) { return std::ranges::binary_search(apostrophes, mark.at); });

  size_t depth = 0;
  for (QuoteMark& mark : marks) {
    depth -= !mark.opens && depth > 0 ? 1 : 0;
    mark.depth = depth;
    depth += mark.opens ? 1 : 0;
  }
  return marks;
}

Speech speech_in(std::string_view paragraph) {
  constexpr std::u32string_view k_dashes = U"—–―";
  constexpr std::u32string_view k_stops = U",.!?…—–，。！？";
  const std::u32string text = to_utf32(tidy_line(paragraph));
  if (text.size() < 2) {
    return Speech::none;
  }
  if (is_any_of(text[0], k_dashes)) {  // with no stop, it is the author of a motto or an item of a list
    const bool is_bare = text.find_first_of(k_dashes, 1) == std::u32string::npos;
    return !is_any_of(text.back(), k_stops) ? Speech::none : is_bare ? Speech::bare : Speech::opening;
  }
  const std::vector<QuoteMark> marks = find_quote_marks(text);
  if (marks.empty() || marks[0].at != 0 || !marks[0].opens) {
    return Speech::none;
  }
  const auto end = std::ranges::find_if(marks, [](const QuoteMark& mark) { return !mark.opens && mark.depth == 0; });
  if (end == marks.end()) {
    return Speech::opening;  // it goes on in the next paragraph
  }
  const bool is_bare = std::ranges::none_of(std::u32string_view(text).substr(end->at), is_alphanumeric);
  const bool has_stop = is_any_of(seen_before(text, end->at), k_stops) || text[0] == U'「' ||
                        (is_bare && is_any_of(seen_after(text, end->at), k_stops));
  return !has_stop ? Speech::none : is_bare ? Speech::bare : Speech::opening;
}

bool has_speech_marks(std::string_view paragraph) {
  const std::u32string text = to_utf32(tidy_line(paragraph));
  return !text.empty() && (is_any_of(text[0], U"-—–―−") || !find_quote_marks(text).empty());
}

}  // namespace tomeglot
