#pragma once

#include "formats/units/passages.hpp"

namespace tomeglot {

/// Stands in the text where markup parts two words though there is no space, as a picture does.
constexpr char k_word_border = '\x1F';

/// An element, as a range of the text. It becomes a tag or a pair of tags.
struct Stretch {
  const XmlNode* node;  ///< none for a line end in preformatted text
  ByteRange range;
  bool is_single = false;
  std::string line_end;
  std::vector<Stretch> children;
};

/// Inline nodes taken apart into their words and the markup over them, so that either can be looked at by itself.
struct InlineText {
  std::string text;  ///< in plain letters, with the source's white space
  std::vector<Stretch> stretches;
  std::vector<UnseenMark> unseen;
  const XmlNode* initial = nullptr;
  const XmlNode* usual_span = nullptr;
  size_t initial_end = 0;
  std::vector<Ruby> rubies;
};

InlineText take_apart(Nodes run, bool is_preformatted);

/// What is read in them, as one line.
std::string text_of_line(Nodes nodes);

/// Whether it goes through whole.
bool is_opaque(const XmlNode& node);

/// Whether it takes no part in a sentence: an anchor, a comment, a printed page number.
bool is_unnoticed(const XmlNode& node);

/// Whether it holds the space between two words, as a line break does.
bool parts_words(const XmlNode& node);

/// Whether the first node is a drop cap: a letter, or a picture of one, that the next node goes on from.
bool starts_with_initial(Nodes run);

/// Whether its style gives it a place or a box of its own, as it does to a line of verse.
bool is_set_apart(const XmlNode& element);

}  // namespace tomeglot
