#pragma once

#include <unordered_map>

#include "glossary/scan/name_form.hpp"

namespace tomeglot {

/// How a book writes each of its words. That is its own dictionary: a word that has a capital in the middle of
/// sentences, and is rarely seen without one, is a name.
class Vocabulary {
 public:
  struct Use {
    size_t small = 0;
    size_t capital = 0;  ///< where nothing else calls for one
    size_t opening = 0;
    size_t articled = 0;
    size_t titled = 0;
    size_t acts = 0;
    size_t placed = 0;
  };

  Vocabulary(const std::vector<ScanPassage>& passages, const Language& language);

  const Use& use_of(const std::string& folded) const;

  /// Whether a word with a capital is a name, or part of one.
  bool is_name(const Token& token) const;

  /// The nominative, in a language whose names have cases.
  const std::string& lemma_of(const std::string& folded) const;

 private:
  void count(const std::vector<Token>& tokens, size_t index);
  bool is_name_among_nouns(const std::string& folded) const;
  void find_lemmas(const Language& language);

  const WordLists& m_lists;
  std::unordered_map<std::string, Use> m_uses;
  std::unordered_map<std::string, std::string> m_lemmas;
};

/// A line in which every word has a capital, such as a heading that is not marked as one.
bool is_set_like_a_heading(const ScanPassage& passage, const WordLists& lists);

bool is_shouted(const Token& token);

/// In German, adjectives may come between.
bool follows_article(const std::vector<Token>& tokens, size_t index, const WordLists& lists);

/// "Mara said", or "said Mara" after a speech.
bool is_acting(const std::vector<Token>& tokens, size_t first, size_t last, const WordLists& lists);

}  // namespace tomeglot
