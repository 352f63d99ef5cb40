#pragma once

#include "exchange/handout.hpp"

// An editor gets the very book, with its pictures and footnotes, and the writers that make it know nothing of units.
// So it is written with a label in each unit's text, which tells where the unit has ended up. An export takes the
// labels out again. An import writes the same book once more, to see what the editor was given.
namespace tomeglot {

constexpr std::string_view k_stamp_bookmark = "_tomeglot_";  ///< Word hides a bookmark whose name starts so

std::string labelled_docx(const Handout& handout, WordLayout layout);

struct UnitLabel {
  enum class Kind {
    first_part,  ///< of the unit, which has more if a person has split it
    later_part,
    joint,  ///< it stands where a unit starts that runs on from the one before
    own_note,
  };

  size_t unit;
  ByteRange range;
  Kind kind;
};

std::vector<UnitLabel> find_labels(std::string_view text);
std::string without_labels(std::string_view text);

}  // namespace tomeglot
