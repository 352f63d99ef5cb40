#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "formats/import/pdf/lines.hpp"

namespace tomeglot::pdf {

/// How the book spells what the end of a line hides: "well-known" or "wellknown", "so— he" or "so—he", "A long" or
/// "Along". It is learned from within the lines. A dictionary was rejected, as the same PDF must give the same book on
/// every machine, and in every language.
class Spelling {
 public:
  explicit Spelling(const std::vector<Line>& lines);

  enum class Joint { space, nothing, drop_hyphen };

  Joint joint_between(std::string_view line, std::string_view next) const;

  /// Whether a drop cap is a word by itself.
  bool stands_alone(std::string_view drop_cap, std::string_view line) const;

 private:
  using Counts = std::map<std::string, int, std::less<>>;

  /// In how many words something is a part, with a hyphen and without.
  struct Uses {
    int hyphenated = 0;
    int closed = 0;
  };

  void learn_words(std::string_view line, bool starts_broken);
  void learn_spacing(std::string_view line);
  void learn_compounds();
  void learn_hyphenation(const std::vector<Line>& lines);
  bool keeps_hyphen(std::string_view line, std::string_view next) const;
  bool looks_like_compound(const std::string& first, const std::string& second) const;
  bool is_like_a_word(const std::string& word) const;

  Counts m_words;
  Counts m_compounds;                           ///< "well-known"
  std::unordered_set<std::string> m_sequences;  ///< of four letters within a word
  std::unordered_map<std::string, Uses> m_first_parts;
  std::unordered_map<std::string, Uses> m_last_parts;
  std::map<std::u32string, int>
      m_spacing;                  ///< for what is around a dash: how much more often a space is there than not
  bool m_breaks_words = false;    ///< else lines end only at hyphens that belong to the word
  bool m_breaks_often = false;    ///< so often that few hyphens at the ends of lines can be the author's
  bool m_has_own_hyphen = false;  ///< words are broken with U+2010 or U+00AD, so that "-" is the author's
};

}  // namespace tomeglot::pdf
