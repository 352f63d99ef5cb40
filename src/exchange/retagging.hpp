#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "container/splice.hpp"

// An editor sees no tags, but italics and note marks, and beside them what is not the unit's, such as a bullet:
//
//     tagged   I <i1>said</i1> no.<x2/> Twice.
//     shown    • I *said* no.¹ Twice.
//     edited   • I *shouted* no,¹ twice.       ->   I <i1>shouted</i1> no,<x2/> twice.
//
// So the tags are found in what was shown, and follow the edits from there. Hidden marks in the file were rejected:
// they are lost whenever someone types over them.
namespace tomeglot {

// What stands in styled text for things that are not words. A book's text has no control characters.
constexpr char k_note_sign = '\1';
constexpr char k_picture_sign = '\2';
constexpr char k_line_sign = '\3';
constexpr char k_paragraph_sign = '\4';
constexpr char k_own_note_sign = '\5';

constexpr char k_italic_look = 1;
constexpr char k_bold_look = 2;

/// Text as a word processor shows it, with no two spaces in a row and none at its start.
struct StyledText {
  std::string text;
  std::string looks;               ///< those bits, for each byte; none for a space
  std::vector<std::string> notes;  ///< the translator's, as tagged text: one for each of their signs

  bool operator==(const StyledText&) const = default;

  void append(std::string_view more, char look = 0);
  void append(const StyledText& more);

  /// Without spaces and breaks at its ends.
  StyledText slice(ByteRange range) const;
  StyledText trimmed() const { return slice({0, text.size()}); }

  /// One line without signs.
  std::string words() const;
};

struct Retagged {
  std::string text;    ///< its tags may need repair
  std::string remark;  ///< what the book cannot follow; empty if it follows all
};

/// In own marks: with its italics, bold and notes.
std::string tagged_text_of(const StyledText& styled);

/// What the source has no tag for becomes an own mark. Nothing if `shown` does not show `tagged`.
std::optional<Retagged> retag(std::string_view tagged, const StyledText& shown, const StyledText& edited);

}  // namespace tomeglot
