#include "book/wording.hpp"

#include <utility>

#include "book/tags.hpp"
#include "text/unicode.hpp"

namespace tomeglot {

std::string wording_of(std::string_view tagged) {
  const std::string folded = fold_case(plain_text(tagged));
  std::string wording;
  bool follows_word = false;
  bool is_apart = false;
  for (size_t start = 0, end = 0; end < folded.size(); start = end) {
    const char32_t character = next_character(folded, end);
    if (is_space(character) || is_any_of(character, U"-‐‑‒–—―−")) {
      is_apart = true;
      continue;
    }
    const bool is_in_word = (is_letter(character) && !is_unspaced(character)) || digit_value(character).has_value();
    const bool was_in_word = std::exchange(follows_word, is_in_word);
    wording += std::exchange(is_apart, false) && was_in_word && is_in_word ? " " : "";
    if (!is_any_of(character, U"\"'`ʼ‘’‚‛“”„‟«»‹›「」『』")) {
      wording.append(folded, start, end - start);
    } else if (!wording.ends_with('"')) {
      wording += '"';
    }
  }
  return wording;
}

}  // namespace tomeglot
