#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "manuscript/picture.hpp"
#include "text/language.hpp"

// What is left of a book when its format is taken away: enough to build it again in another. It loses fonts and
// layout, so a book that keeps its format never passes through here.
namespace tomeglot {

struct Look {
  bool emphasis = false;
  bool strong = false;
  bool struck = false;
  bool code = false;
  bool raised = false;
  bool lowered = false;

  bool operator==(const Look&) const = default;
};

struct Inline {
  /// The last three are a person's, and are gone from a finished manuscript.
  enum class Kind { text, line_break, picture, note_mark, paragraph_break, joint, omission };

  Kind kind = Kind::text;
  std::string text;  ///< of a picture, its alt text
  Look look;
  std::string link;              ///< a web address, or `#` and the id of a block
  std::string reading;           ///< ruby
  size_t index = 0;              ///< of the picture, of the note, or of the chapter that holds the block linked to
  bool is_declared = false;      ///< a note mark that the markup calls one; the others only look so
  bool is_bullet = false;        ///< the number or dot of a list item
  std::vector<Inline> own_note;  ///< of the mark of a translator's note, until that is among the notes
};

struct Block {
  enum class Kind { paragraph, heading, verse, code, scene_break };

  /// What it begins, within a table.
  enum class Cell { none, same, new_cell, new_row, new_table };

  Kind kind = Kind::paragraph;
  int level = 0;  ///< of a heading
  bool is_quoted = false;
  bool is_source = false;  ///< in a bilingual book
  Cell cell = Cell::none;
  std::string id;  ///< only if a link leads here
  std::vector<Inline> inlines;

  /// On one line, without pictures and note marks.
  std::string text() const;
};

using Blocks = std::span<const Block>;

/// What a library needs to know of a translation, and its source does not say.
struct Credits {
  std::string translator;
  std::string series;
  int volume = 0;
  std::map<std::string, std::string> authors;  ///< in the target's script, by their names in the source
};

struct Manuscript {
  std::string title;
  std::vector<std::string> authors;
  Credits credits;
  std::string description;
  std::string uuid;
  LanguagePair languages;
  std::optional<size_t> cover;
  std::vector<std::vector<Block>> chapters;
  std::vector<std::vector<Block>> notes;  ///< in the order of their marks; they hold no marks themselves
  std::vector<Picture> pictures;
  size_t pictures_left_out = 0;

  const Language& language_of(const Block& block) const {
    return block.is_source ? languages.source : languages.target;
  }
};

/// As HTML spells it.
inline std::string_view direction_of(const Language& language) {
  return language.right_to_left ? "rtl" : "ltr";
}

/// Each part is one block, or all the blocks of one table.
std::vector<Blocks> split_at_tables(Blocks blocks);

/// The rows of a table, each as its cells.
std::vector<std::vector<Blocks>> rows_of(Blocks table);

/// "picture-3.png"
std::string file_name_of(const Manuscript& manuscript, size_t picture);

std::string manuscript_as_epub(const Manuscript& manuscript);
std::string manuscript_as_fb2(const Manuscript& manuscript);
std::string manuscript_as_docx(const Manuscript& manuscript);
std::string manuscript_as_text(const Manuscript& manuscript);

}  // namespace tomeglot
