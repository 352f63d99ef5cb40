#include "formats/import/lost_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

struct CountedWord {
  std::string_view written;
  std::u32string letters;
};

std::vector<CountedWord> counted_words(std::string_view text, bool counts_digits) {
  const auto is_counted = [&](char32_t each) { return is_letter(each) || (counts_digits && digit_value(each)); };
  std::vector<CountedWord> words;
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    size_t end = at;
    while (at < text.size() && !is_space(next_character(text, at))) {
      end = at;
    }
    const std::string_view written = text.substr(start, end - start);
    std::u32string letters = to_utf32(fold_case(written));
    std::erase_if(letters, std::not_fn(is_counted));
    if (!letters.empty()) {
      words.push_back({written, std::move(letters)});
    }
  }
  return words;
}

}  // namespace

std::vector<std::string> lost_words(std::string_view source, std::string_view kept, bool counts_digits) {
  std::unordered_map<std::u32string, long> kept_words;
  for (CountedWord& word : counted_words(kept, counts_digits)) {
    ++kept_words[std::move(word.letters)];
  }
  std::vector<CountedWord> unmatched;
  std::unordered_map<char32_t, long> lacking;
  for (CountedWord& word : counted_words(source, counts_digits)) {
    if (long& count = kept_words[word.letters]; count > 0) {
      --count;
    } else {
      std::ranges::for_each(word.letters, [&](char32_t letter) { ++lacking[letter]; });
      unmatched.push_back(std::move(word));
    }
  }
  for (const auto& [letters, count] : kept_words) {
    for (const char32_t letter : letters) {
      lacking[letter] -= count;
    }
  }

  // Words that lack all their letters are the likeliest to be the lost ones. Any other letter is then put down to the
  // first word that has it.
  std::vector<std::string> lost(unmatched.size());
  for (const bool needs_all : {true, false}) {
    for (size_t index = 0; index < unmatched.size(); ++index) {
      const std::u32string& letters = unmatched[index].letters;
      const auto count = std::ranges::count_if(letters, [&](char32_t letter) { return lacking[letter] > 0; });
      if (lost[index].empty() && (needs_all ? count == std::ssize(letters) : count > 0)) {
        std::ranges::for_each(letters, [&](char32_t letter) { --lacking[letter]; });
        lost[index] = unmatched[index].written;
      }
    }
  }
  std::erase(lost, "");
  return lost;
}

std::string describe_loss(std::span<const std::string> words) {
  constexpr size_t k_longest_sample = 60;
  return fmt::format("{} {} missing from the imported book: \"{}\"", count_of(words.size(), "word"),
                     words.size() == 1 ? "is" : "are", keep_start(tidy_line(join(words, " ")), k_longest_sample));
}

}  // namespace tomeglot
