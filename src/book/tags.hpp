#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "book/book.hpp"

// Tagged text is how inline markup reaches a model:
//
//     I <em>said</em> no.<a href="#n1">1</a> Twice.   ->   I <i1>said</i1> no.<x2/> Twice.
//
// Whatever looks like a tag in it is one. Look-alikes in the book's own text become single tags too (see
// reserved.hpp). Escaping them was rejected: models undo escapes, while a lost tag can be seen and put back.
namespace tomeglot {

struct Tag {
  enum class Shape { opening, closing, single };

  Shape shape;
  char letter;
  int number;

  bool operator==(const Tag&) const = default;

  /// It stands for nothing in the source: see own_marks.hpp.
  bool is_own() const { return number == 0; }

  Tag closing() const { return {Shape::closing, letter, number}; }
  std::string spelling() const;
};

constexpr char k_link_letter = 'a';
constexpr char k_abbreviation_letter = 'w';
constexpr char k_single_letter = 'x';

// A translator's note is one piece, with a single tag, so that its words are not taken for those of the paragraph.
constexpr char k_note_letter = 'n';
constexpr std::string_view k_note_start = "<n0>";
constexpr std::string_view k_note_end = "</n0>";

/// The opening or single tag for `codes[number - 1]`.
Tag tag_for(Code::Meaning meaning, int number);

/// A tag, or the text between two tags.
struct Piece {
  std::string_view text;
  std::optional<Tag> tag;
};

std::vector<Piece> split_tags(std::string_view tagged);

std::string plain_text(std::string_view tagged);

/// In characters, without tags.
size_t plain_length(std::string_view tagged);

/// Like plain_text, with the literals put back: the text for a place that takes no markup.
std::string text_with_literals(std::string_view tagged, const std::vector<Code>& codes);

/// Makes what a person has typed fit to stand in tagged text: `<i1>` among their words stays words.
std::string as_words(std::string_view typed);

/// Makes a unit's text and codes from what a reader finds, in order.
class UnitBuilder {
 public:
  void add_text(std::string_view text) { m_pending += text; }

  /// Each returns the number of its tag.
  int add_single(Code code);
  int open(Code::Meaning meaning);

  void close();
  Unit finish();

 private:
  Tag add_code(Code code);
  void flush(bool before_tag);
  void add_words(std::string_view words, bool before_tag);

  Unit m_unit;
  std::string m_pending;
  std::vector<Tag> m_open;
};

}  // namespace tomeglot
