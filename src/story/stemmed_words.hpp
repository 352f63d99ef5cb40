#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "text/stemmer.hpp"

namespace tomeglot {

struct StemmedWord {
  std::string_view text;
  std::string stem;
};

/// Takes texts of one language apart, so that words can be compared in whatever form they stand. One thread uses it.
class WordStemmer {
 public:
  explicit WordStemmer(const Language& language) : m_stemmer(language) {}

  /// The views point into `tagged`.
  std::vector<StemmedWord> words_of(std::string_view tagged) const;

  /// The same for all forms of a phrase.
  std::string key_of(std::string_view phrase) const;

 private:
  Stemmer m_stemmer;
  mutable std::unordered_map<std::string, std::string> m_known;  ///< stemming is slow, and words repeat
};

using StemmedPhrase = std::span<const StemmedWord>;

std::string key_of_words(StemmedPhrase words);

/// From the first word to the last, as it is written.
std::string_view text_of_words(StemmedPhrase words);

/// Each place where the words have that key.
std::vector<StemmedPhrase> find_phrase(StemmedPhrase words, std::string_view key);

}  // namespace tomeglot
