#pragma once

#include "formats/units/passages.hpp"

namespace tomeglot {

struct Fragment {
  enum class Kind {
    text,
    opening,
    closing,
    whole,
    anchor,  ///< a new, empty element with the node's id
  };

  Kind kind;
  std::string text;
  const XmlNode* node = nullptr;
  bool is_repeat = false;  ///< an opening tag that may be written many times, and so must not have its id
};

/// A passage in other words, with the source's nodes in their new order.
struct Change {
  const Passage& passage;
  std::vector<Fragment> fragments;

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
