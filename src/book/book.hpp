#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "util/names.hpp"

namespace tomeglot {

/// What a numbered tag in a unit's text stands for. Tag N is `codes[N - 1]`.
/// After those come the printed page numbers within the unit, as objects that have a text and no tag.
struct Code {
  enum class Meaning {
    // Pairs.
    emphasis,
    strong,
    link,
    span,
    abbreviation,  ///< a translation may rightly spell it out and drop the tags
    // Single marks.
    note_mark,
    object,   ///< an image, a line break, an anchor
    literal,  ///< the book's own text, which would be taken for markup if a model saw it
  };

  Meaning meaning;
  std::string text;  ///< of a literal, a note mark, a page number, or a line end in preformatted text
};

enum class UnitRole { paragraph, heading, label };
constexpr Names<UnitRole, 3> k_unit_roles{{"paragraph", "heading", "label"}};

/// What is translated as one piece: a paragraph, a heading, a line of verse, an entry of the contents.
struct Unit {
  std::string text;  ///< one line of tagged text: see tags.hpp
  std::vector<Code> codes;
  UnitRole role = UnitRole::paragraph;
  int chapter = 0;      ///< counted from 1
  std::string place;    ///< "text/chapter-1.xhtml:12"
  std::string skipped;  ///< why it is left as it is; empty if it is to be translated
  bool follows_rule = false;
};

struct Book {
  std::string language;                         ///< as the file declares it, if it does
  std::vector<std::string> chapters;            ///< their titles, which may be empty
  std::vector<Unit> units;                      ///< in reading order
  std::map<std::string, std::string> readings;  ///< from ruby: 山 is read やま
  std::vector<Unit> repeats;                    ///< text that borrows its translation, as most contents entries do

  /// Puts a unit in the last chapter, and decides whether it has anything to translate.
  void add(Unit unit);

  /// Whether the last chapter has more than headings, so that a further heading would start a new one.
  bool chapter_has_prose() const;
};

/// "XIV." is one; "DID" and "I!" are not.
bool is_roman_numeral(std::string_view text);

/// Whether there is anything to translate. A heading's numeral is not a word.
bool has_words(std::string_view plain, UnitRole role);

/// One entry for each unit. A unit without one keeps its source.
using Translations = std::vector<std::optional<std::string>>;

}  // namespace tomeglot
