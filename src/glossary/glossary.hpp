#pragma once

#include <map>
#include <set>
#include <vector>

#include "glossary/inflection.hpp"
#include "glossary/tokens.hpp"
#include "text/stemmer.hpp"

namespace tomeglot {

/// A place where a text names an entry.
struct Mention {
  const GlossaryEntry* entry;
  Alias spelling;  ///< the entry's own source and target, or one of its aliases
  size_t at;
  size_t size;
  bool certain = true;  ///< unlike a "Will" that opens a sentence
};

/// Whether a stretch of the text cuts no word in two.
bool is_whole(std::string_view text, size_t at, size_t size);

/// Like `find`, but アル is not in アルコール, nor R2 in R25.
size_t find_whole(std::string_view text, std::string_view string, size_t from = 0);

/// Finds the entries that occur in a text. Terms match by whole words, in their inflected forms too. A capital in a
/// term must be there in the text, so `Rose` is not found in "she rose".
class Glossary {
 public:
  /// Of two entries with one source, the first wins. Those of one person share a gender.
  Glossary(std::vector<GlossaryEntry> entries, const Language& source_language);

  const std::vector<GlossaryEntry>& entries() const { return m_entries; }

  /// The entry that stands for the whole person. `entry` is one of ours.
  const GlossaryEntry& main_entry(const GlossaryEntry& entry) const {
    return m_entries[m_main_rows[static_cast<size_t>(&entry - m_entries.data())]];
  }

  /// In the order of the text. Where two overlap the longer wins, so "Baker Street" does not mention `Baker`.
  std::vector<Mention> mentions_in(std::string_view text) const;

  /// In the order of their first mention.
  std::vector<const GlossaryEntry*> find_in(std::string_view text) const;

 private:
  struct Word {
    std::string folded;
    std::string stem;  ///< of an ordinary word; a name goes by its endings
    bool capital;
    bool joins;
  };

  struct Spelling {
    size_t entry;
    Alias text;
    std::vector<Word> words;  ///< none if it is matched as a plain string
    size_t anchor = 0;        ///< the word by which it is looked up: Voss, in a glossary with many a "Mr."
  };

  using Index = std::map<std::string, std::vector<size_t>, std::less<>>;  ///< of spellings

  struct Match {
    size_t at;
    size_t size;
    size_t spelling;
    bool exact = true;
    bool certain = true;
  };

  void add_spelling(size_t entry, const Alias& text);
  std::vector<size_t> spellings_anchored_at(const Token& token) const;
  void match_words(std::string_view text, std::vector<Match>& matches) const;
  void match_strings(std::string_view text, std::vector<Match>& matches) const;
  bool stands_at(const Spelling& spelling, const std::vector<Token>& tokens, size_t first) const;

  Stemmer m_stemmer;
  Inflector m_inflector;
  const WordLists* m_lists;
  bool m_spaced;
  std::vector<GlossaryEntry> m_entries;
  std::vector<size_t> m_main_rows;
  std::vector<Spelling> m_spellings;  ///< all sources, then all aliases
  Index m_by_form;
  Index m_by_stem;
  std::set<std::string> m_stem_starts;  ///< the first letters of the words in that, as stemming is slow
  Index m_by_string;
  std::map<char32_t, std::set<size_t>> m_string_sizes;  ///< by their first character
};

}  // namespace tomeglot
