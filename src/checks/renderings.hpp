#pragma once

#include <map>
#include <set>

#include "checks/checks.hpp"
#include "checks/letter_set.hpp"

// What the name check looks for in a translation, and how it knows a form of a name.
namespace tomeglot {

/// One word of an agreed rendering.
struct NameWord {
  std::string text;
  std::vector<std::string> forms;  ///< case-folded
  bool is_capitalised = false;
  size_t length = 0;
  LetterSet in_any_form = 0;
  LetterSet in_every_form = 0;
};

/// An entry that the source mentions.
struct ExpectedName {
  const GlossaryEntry* entry;
  std::string source;                ///< of its first mention
  std::string target;                ///< for that mention
  std::vector<NameWord> words;       ///< of all its renderings, without titles
  std::vector<std::string> strings;  ///< instead of words in a script without spaces; the longest first
  std::set<std::string> source_words;

  int owed = 0;                ///< words that the translation has yet to show
  bool required = false;       ///< some mention has a known rendering, and is certain to be one
  bool has_lookalike = false;  ///< the source has a name much like it, with no known rendering
  bool is_kind = false;        ///< it may be that of a people, which some languages write in lower case
  bool present = false;
};

std::vector<ExpectedName> expected_names(const Sample& sample);

/// Where the source has both "Eirwen" and "the queen", a translation may say "the queen" twice.
bool is_called_by_title(Gender gender, const Sample& sample);

class FormMatcher {
 public:
  FormMatcher(std::span<ExpectedName> names, const Language& target);

  /// In their order.
  std::set<ExpectedName*> names_rendered_by(const Token& token) const;

 private:
  bool may_be_inside(const NameWord& word, const ExpectedName& name) const;
  bool renders(const Token& token, const NameWord& word, const ExpectedName& name) const;

  const WordLists& m_lists;
  Inflector m_inflector;
  Stemmer m_stemmer;
  bool m_has_table;
  /// By the bytes that every word which renders them starts with.
  std::multimap<std::string_view, std::pair<ExpectedName*, const NameWord*>> m_by_start;
};

}  // namespace tomeglot
