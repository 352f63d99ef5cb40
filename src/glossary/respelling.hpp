#pragma once

#include <span>

#include "glossary/entry.hpp"
#include "glossary/inflection.hpp"

namespace tomeglot {

/// The words of some entries' renderings, in all their forms.
class NameWords {
 public:
  NameWords(std::span<const GlossaryEntry* const> entries, const Inflector& inflector);

  bool has(std::string_view word) const;

  /// The number of words in the longest rendering.
  size_t longest() const { return m_longest; }

 private:
  void add(std::string_view rendering);

  const Inflector& m_inflector;
  std::vector<std::string> m_words;
  size_t m_longest = 0;
};

struct Respelling {
  std::string text;
  bool is_certain = true;  ///< that no ending, and no word around the name, needs to change
};

/// Puts the renderings of `after` where tagged text has those of `before`, each in the same case where that can be
/// told. It leaves the words that `others` need too, such as a surname that only one of a family changes.
Respelling respell(std::string_view text, const GlossaryEntry& before, const GlossaryEntry& after,
                   const NameWords& others, const Inflector& inflector);

/// Gives each word of a name the form that it had after the same word in an `earlier` text: "с Моррин" gets back
/// its "с Моррином".
std::string with_forms_of(std::string_view text, std::string_view earlier, const NameWords& name);

}  // namespace tomeglot
