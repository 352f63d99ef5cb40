#pragma once

#include "alignment/sentence_list.hpp"

namespace tomeglot {

/// A word of each book that answer to each other. No word is in two links.
struct WordLink {
  std::array<uint32_t, 2> words;  ///< of the rows, and of the columns
  std::array<double, 2> kept;     ///< for each, the share of its sentences whose counterpart has the other
};

/// What can be told before anything is aligned: numbers, words that are spelled alike, and names that sound alike.
std::vector<WordLink> guess_links(const SentenceList& rows, const SentenceList& columns);

/// The words that come together in the matches far more often than by chance, and the `guesses` for the other words.
std::vector<WordLink> learn_links(const SentenceList& rows, const SentenceList& columns,
                                  std::span<const SentenceMatch> matches, std::span<const WordLink> guesses);

}  // namespace tomeglot
