#include <fmt/core.h>

#include <algorithm>

#include "checks/each_check.hpp"
#include "text/language_guess.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {

/// A word in a script that the target language lacks is in order only as a quotation from the source, and only if it
/// is foreign there too. Numerals and abbreviations in capitals are always in order.
Complaint check_foreign_words(const Sample& sample) {
  constexpr size_t k_words_in_a_phrase = 4;
  const Language& target = sample.languages.target;
  std::vector<std::string> phrase;
  for (const std::string_view word : split_words(sample.translation)) {
    const auto is_native = [&](char32_t character) { return !is_letter(character) || target.writes(character); };
    if (std::ranges::any_of(to_utf32(word), is_native) ||
        std::ranges::all_of(word, [](char c) { return c >= 'A' && c <= 'Z'; })) {
      phrase.clear();
      continue;
    }
    if (!contains(sample.source, word)) {
      return fmt::format("the word \"{}\" is not {}", word, target.name);
    }
    phrase.emplace_back(word);
    if (phrase.size() == k_words_in_a_phrase) {
      if (const LanguageGuess guess = guess_language(join(phrase, " "));
          guess.typical && guess.code == sample.languages.source.code) {
        return fmt::format("\"{}\" is left untranslated", join(phrase, " "));
      }
    }
  }
  return std::nullopt;
}

}  // namespace tomeglot
