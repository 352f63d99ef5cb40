#pragma once

#include "checks/checks.hpp"

// What the name check looks for in a translation, and how it tells a form of a name from a misspelling.
namespace tomeglot {

/// One word of an agreed rendering.
struct NameWord {
  std::string text;
  std::vector<std::string> forms;  ///< case-folded
};

/// An entry that the source mentions.
struct ExpectedName {
  const GlossaryEntry* entry;
  std::string source;                ///< of its first mention
  std::string target;                ///< for that mention
  std::vector<NameWord> words;       ///< of all its renderings, without titles
  std::vector<std::string> strings;  ///< instead of words in a script without spaces; the longest first
  std::vector<std::string> source_words;

  int owed = 0;                ///< words that the translation has yet to show
  bool required = false;       ///< some mention has a known rendering, and is certain to be one
  bool has_lookalike = false;  ///< the source has a name much like it, with no known rendering
  bool present = false;
};

std::vector<ExpectedName> expected_names(const Sample& sample);

/// Where the source has both "Eirwen" and "the queen", a translation may say "the queen" twice.
bool is_called_by_title(const ExpectedName& name, const Sample& sample);

class FormMatcher {
 public:
  explicit FormMatcher(const Language& target);

  bool renders(const Token& token, const ExpectedName& name) const;

 private:
  const WordLists& m_lists;
  Inflector m_inflector;
  Stemmer m_stemmer;
};

struct NearForm {
  std::string form;
  size_t distance;  ///< in letters
  size_t length;    ///< of the word that it is a form of
};

/// A word that is left as the source has it is at distance 0.
std::optional<NearForm> nearest_form(const Token& token, const ExpectedName& name);

/// A stretch of `text` that is a character or two off `string`. Empty if there is none.
std::string_view find_near_string(std::string_view text, std::string_view string);

}  // namespace tomeglot
