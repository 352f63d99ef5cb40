#pragma once

#include "book/tags.hpp"

// What a person adds to a translation and the source does not have. These tags have the number 0:
//
//     <i0>italics</i0>    <b0>bold</b0>    a word<n0>A translator's note.</n0>    the end. <p0/>A new paragraph
//     <j0/>A paragraph that runs on from the one before it
//
// So the structure is part of a revision's text. It is undone, merged and carried to a new source as the words are, and
// each unit keeps its own source. A table of marks beside the text was rejected, as all of that would be needed twice.
namespace tomeglot {

constexpr char k_break_letter = 'p';
constexpr char k_joint_letter = 'j';
constexpr std::string_view k_paragraph_break = "<p0/>";
constexpr std::string_view k_joint = "<j0/>";

/// Whether the paragraph runs on from the one before it.
inline bool is_joined(std::string_view tagged) {
  return tagged.starts_with(k_joint);
}

/// A paragraph with no words is left out of the book.
bool is_left_out(std::string_view tagged);

/// What stands between the two tags of a note.
std::string_view text_of_note(const Piece& note);

/// The text that a model, a check or another tool gets. Notes go with their words.
std::string without_own_marks(std::string_view tagged);

/// The same, but each note stays, in square brackets.
std::string with_notes_in_brackets(std::string_view tagged);

/// Gives `text`, which has no own marks, those of another version of it. They follow the words that they stood at.
///
/// The same marks always get the same spelling: pairs hold words and nothing else, a break has a space before it, and
/// whatever would not show is dropped.
std::string with_own_marks_of(std::string_view marked, std::string_view text);

}  // namespace tomeglot
