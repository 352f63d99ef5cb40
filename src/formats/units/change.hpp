#pragma once

#include "formats/units/passages.hpp"
#include "manuscript/manuscript.hpp"

namespace tomeglot {

struct Fragment {
  enum class Kind {
    text,
    opening,
    closing,
    whole,
    anchor,           ///< a new, empty element with the node's id
    paragraph_break,  ///< a person's. What is open is closed before it, and opened again after it.
    note,             ///< a translator's
  };

  Kind kind;
  std::string text;  ///< of a break or a note: what stands for it where there can be no markup
  const XmlNode* node = nullptr;
  bool is_repeat = false;  ///< an opening tag that may be written many times, and so must not have its id
  Look look;               ///< of text: a person's own italics and bold
  std::vector<Fragment> note;
};

/// A passage in other words, with the source's nodes in their new order.
struct Change {
  const Passage& passage;
  std::vector<Fragment> fragments;
  bool is_joined = false;  ///< to the paragraph before it
  bool is_left_out = false;

  /// Without markup.
  std::string text() const { return join(fragments, "", &Fragment::text); }
};

/// `tagged` has each tag of the passage once, properly nested.
Change reword(const Passage& passage, std::string_view tagged);

/// The source as a bilingual book repeats it: without the pictures, links and note marks that its translation has.
std::vector<Fragment> echo_of(Nodes nodes);

/// The bytes that the passage takes, without the white space at its ends.
ByteRange range_of(const Passage& passage, std::string_view bytes);

}  // namespace tomeglot
