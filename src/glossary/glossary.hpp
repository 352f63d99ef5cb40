#pragma once

#include <unordered_map>
#include <vector>

#include "glossary/entry.hpp"
#include "text/stemmer.hpp"

namespace tomeglot {

/// Finds the entries that occur in a text. Terms match by whole words, in their inflected forms too. A capital in a
/// term must be there in the text, so `Rose` is not found in "she rose".
class Glossary {
 public:
  /// Of two entries with one source, the first wins.
  Glossary(std::vector<GlossaryEntry> entries, const Language& source_language);

  /// In the order of their first mention.
  std::vector<const GlossaryEntry*> find_in(std::string_view text) const;

 private:
  struct Word {
    std::string folded;
    std::string stem;
    bool capital;
  };

  struct Spelling {
    size_t entry;
    std::vector<Word> words;
  };

  void add_spelling(const std::string& spelling);
  std::vector<Word> words_of(std::string_view text) const;
  bool matches(const Word& term, const Word& word) const;

  Stemmer m_stemmer;
  bool m_names_inflect;
  std::vector<GlossaryEntry> m_entries;
  std::unordered_multimap<std::string, Spelling> m_by_first_word;
  std::vector<std::pair<std::string, size_t>> m_by_substring;  ///< terms that are not made of spaced words alone
};

}  // namespace tomeglot
