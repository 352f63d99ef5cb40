#pragma once

#include "mining/translated_words.hpp"

namespace tomeglot {

/// A name or a term of the source, with the pairs that have it.
struct SoughtName {
  std::string_view spelling;
  Gender gender = Gender::unknown;
  std::vector<uint32_t> pairs;  ///< in order
};

struct FoundRendering {
  std::string target;               ///< in its dictionary form
  Gender gender = Gender::unknown;  ///< if the verbs of the translation leave no doubt
};

/// What the translator calls it: the word that is in its pairs and in few others, with the words that always stand
/// beside that one. Between equals, the one that sounds like it wins. Nothing if the translator wavers.
std::optional<FoundRendering> find_rendering(const SoughtName& name, const TranslatedWords& words,
                                             const LanguagePair& languages);

}  // namespace tomeglot
