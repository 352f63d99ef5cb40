#include "checks/misspellings.hpp"

#include <algorithm>

#include "text/unicode.hpp"
#include "util/edit_distance.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

bool is_left_as_in_source(const Token& token, const ExpectedName& name) {
  return std::ranges::any_of(name.source_words, [&](const std::string& word) {
    return token.text == word || (token.text.starts_with(word) && !is_ascii_letter(token.text[word.size()]));
  });
}

}  // namespace

size_t reach_of_misspelling(const Token& token, size_t length) {
  return token.capital ? std::max<size_t>(1, (length + 1) / 2) : length / 6;
}

bool may_be_near(const Token& token, LetterSet letters, const ExpectedName& name) {
  for (const NameWord& word : name.words) {
    if ((token.capital || !word.is_capitalised) &&
        std::max(count_missing(letters, word.in_any_form), count_missing(word.in_every_form, letters)) <=
            reach_of_misspelling(token, word.length)) {
      return true;
    }
  }
  return is_left_as_in_source(token, name);
}

std::optional<NearForm> nearest_form(const Token& token, const ExpectedName& name) {
  const std::u32string letters = to_utf32(token.folded);
  std::optional<NearForm> nearest;
  for (const NameWord& word : name.words) {
    if ((word.is_capitalised && !token.capital) || letters.size() > (2 * word.length) + 4) {
      continue;
    }
    for (const std::string& form : word.forms) {
      const size_t distance = edit_distance<char32_t>(letters, to_utf32(form));
      if (!nearest || distance < nearest->distance) {
        nearest = NearForm{spelled_like(form, word.text), distance, word.length};
      }
    }
  }
  if (!nearest && !name.strings.empty()) {
    nearest = NearForm{name.target, letters.size(), 0};
  }
  if (nearest && is_left_as_in_source(token, name)) {
    const bool is_all_of_it = nearest->distance >= nearest->length && !contains(name.target, " ");
    return NearForm{is_all_of_it ? name.target : nearest->form, 0, nearest->length};
  }
  return name.words.empty() ? std::nullopt : nearest;
}

std::vector<std::string_view> find_near_strings(std::string_view text, std::string_view string) {
  const std::u32string wanted = to_utf32(string);
  std::u32string characters = to_utf32(text);
  const std::vector<size_t> starts = character_starts(text);
  std::vector<std::string_view> found;
  for (const size_t length : {wanted.size(), wanted.size() + 1, wanted.size() - 1}) {
    // Half of a name of two characters is any word, unless a change of script marks its ends.
    const bool tells = wanted.size() > 2 || length > 2 || (wanted.size() == 2 && is_katakana(wanted[0]));
    for (size_t first = 0; tells && first + length <= characters.size(); ++first) {
      const std::u32string_view window = std::u32string_view(characters).substr(first, length);
      const size_t size = starts[first + length] - starts[first];
      if (std::ranges::all_of(window, is_letter) &&
          edit_distance<char32_t>(window, wanted) <= std::max<size_t>(1, (wanted.size() + 1) / 4) && window != wanted &&
          is_katakana(window[0]) == is_katakana(wanted[0]) && is_whole(text, starts[first], size)) {
        found.push_back(text.substr(starts[first], size));
        characters.replace(first, length, length, U' ');
      }
    }
  }
  return found;
}

}  // namespace tomeglot
