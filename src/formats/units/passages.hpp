#pragma once

#include "book/book.hpp"
#include "manuscript/elements.hpp"

namespace tomeglot {

/// Markup that no model sees. It goes back to the like place in the translation.
struct UnseenMark {
  enum class Kind {
    whole,        ///< the node as it is
    page_number,  ///< the same, or `text` if there is no node
    span,         ///< its tags, around the words that now have its place
    emptied,      ///< its tags, with nothing between them
    id,           ///< only that is left of the element that the node stands for
  };

  Kind kind;
  const XmlNode* node;
  ByteRange range;  ///< in the passage's `words`
  std::string text;
};

/// A run of text and inline elements between two block borders, or an attribute that a reader sees.
/// It points into the tree in which it was found.
struct Passage {
  Unit unit;
  int heading_level = 0;
  bool is_reference = false;  ///< it names text that stands elsewhere, as a link in a list of contents does
  bool is_inset = false;      ///< it lies within a drawing
  bool fills_block = false;
  const XmlNode* block = nullptr;
  std::string_view attribute;           ///< of `block`; if there is one, there are no nodes
  Nodes nodes;                          ///< what a translation replaces
  std::vector<const XmlNode*> marks;    ///< what each code stands for, if that is a node
  const XmlNode* initial = nullptr;     ///< a drop cap, which moves to the first letter of the translation
  const XmlNode* usual_span = nullptr;  ///< gives its look to all the text that no other span gives one
  std::vector<UnseenMark> unseen;       ///< in order
  std::string words;                    ///< the source without markup, if anything is unseen
  std::vector<Ruby> rubies;
};

/// Markup that only surrounds a passage, such as italics over all of it or a note mark at its end, stays outside it,
/// where no model can lose it. A passage that lies within another comes first. Places start with `file`.
std::vector<Passage> find_passages(const XmlNode& root, std::string_view file);

}  // namespace tomeglot
