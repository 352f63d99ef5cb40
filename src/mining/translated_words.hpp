#pragma once

#include <unordered_map>

#include "alignment/aligner.hpp"
#include "glossary/inflection.hpp"
#include "glossary/tokens.hpp"

namespace tomeglot {

/// The words of the translations of some pairs, with an index. A place counts words from the start of the first pair.
class TranslatedWords {
 public:
  struct Use {
    std::string_view text;
    uint32_t word = 0;
    uint32_t pair = 0;
    Gap gap = Gap::other;
    bool capital = false;
    bool opens = false;
    Gender verb = Gender::unknown;  ///< of the verb that it is the subject of, if it has a capital

    bool joins() const { return gap != Gap::comma && gap != Gap::other; }
  };

  struct Word {
    std::string folded;
    std::vector<uint32_t> places;
    bool is_name = false;  ///< it has a capital that no sentence explains, or never lacks one
  };

  /// A word in all its forms.
  struct Family {
    std::string headword;         ///< case-folded; it need not be in the text
    std::vector<uint32_t> words;  ///< in order

    bool has(uint32_t word) const { return std::ranges::binary_search(words, word); }
  };

  /// How often each word occurs in the places that are being looked at.
  using Counts = std::map<uint32_t, size_t>;

  TranslatedWords(std::span<const AlignedPair> pairs, const Language& language);

  const std::vector<Use>& uses() const { return m_uses; }
  const Word& word(uint32_t number) const { return m_words[number]; }
  std::span<const Use> uses_in(uint32_t pair) const;
  size_t pair_count() const { return m_starts.size() - 1; }

  /// The dictionary form of `word` is the one that accounts for most of the `counts`. Where that does not decide, it
  /// ends like the `original`, and suits the `gender`: Фростфела is of Фростфел, but Елизавета is not of Елизавет.
  Family family_of(uint32_t word, const Counts& counts, std::string_view original, Gender gender) const;

 private:
  void add(Use use, std::string folded);
  const std::vector<uint32_t>& forms_in_text(const std::string& headword) const;

  const WordLists& m_lists;
  Inflector m_inflector;
  bool m_is_spaced;
  std::vector<Use> m_uses;
  std::vector<size_t> m_starts;
  std::vector<Word> m_words;
  std::unordered_map<std::string, uint32_t> m_numbers;
  std::unordered_map<std::string, std::vector<uint32_t>> m_by_key;
  mutable std::unordered_map<std::string, std::vector<uint32_t>> m_forms;  ///< a cache, by headword
};

/// Whether two spellings of a name end in the same vowel, or both in a consonant.
bool end_alike(std::string_view first, std::string_view second);

}  // namespace tomeglot
