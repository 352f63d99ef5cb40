#include "story/stemmed_words.hpp"

#include <algorithm>

#include "book/words.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {

std::vector<StemmedWord> WordStemmer::words_of(std::string_view tagged) const {
  return transformed(words_in(tagged), [&](std::string_view word) {
    const auto [known, is_new] = m_known.try_emplace(std::string(word));
    if (is_new) {
      known->second = m_stemmer.stem(replace_all(fold_case(word), "ё", "е"));
    }
    return StemmedWord{word, known->second};
  });
}

std::string WordStemmer::key_of(std::string_view phrase) const {
  return key_of_words(words_of(phrase));
}

std::string key_of_words(StemmedPhrase words) {
  return join(words, " ", &StemmedWord::stem);
}

std::string_view text_of_words(StemmedPhrase words) {
  return {words.front().text.data(), words.back().text.data() + words.back().text.size()};
}

std::vector<StemmedPhrase> find_phrase(StemmedPhrase words, std::string_view key) {
  const std::vector<std::string_view> stems = split(key, ' ');
  std::vector<StemmedPhrase> places;
  for (size_t at = 0; at + stems.size() <= words.size(); ++at) {
    if (const StemmedPhrase place = words.subspan(at, stems.size());
        std::ranges::equal(place, stems, {}, &StemmedWord::stem)) {
      places.push_back(place);
      at += stems.size() - 1;
    }
  }
  return places;
}

}  // namespace tomeglot
