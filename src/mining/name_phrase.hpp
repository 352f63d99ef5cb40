#pragma once

#include "mining/translated_words.hpp"

namespace tomeglot {

/// Words of a translation that stand in a row, each in any of its forms.
struct NamePhrase {
  std::vector<TranslatedWords::Family> families;
  size_t head = 0;               ///< the word that it grew from
  std::vector<uint32_t> starts;  ///< its places in the pairs that have the name
  size_t pairs_with_name = 0;
  size_t pairs_in_all = 0;

  /// Finds it anew, after a change to its words. `pairs` are those of the name, in order.
  void locate(const TranslatedWords& words, std::span<const uint32_t> pairs, bool needs_capital);

  /// As a dictionary has it, with the capitals that it has inside a sentence.
  std::string dictionary_form(const TranslatedWords& words, const WordLists& lists) const;

  /// Unknown unless at least so many verbs agree, and few others differ.
  Gender gender_by_verbs(const TranslatedWords& words, size_t least) const;
};

}  // namespace tomeglot
