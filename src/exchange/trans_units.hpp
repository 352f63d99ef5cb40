#pragma once

#include "book/tags.hpp"
#include "container/xml.hpp"

// XLIFF 1.2 as other tools save it: with other elements for the codes, other ids, and marks around sentences.
namespace tomeglot {

/// Words, or an inline code.
struct XliffPiece {
  std::string text;  ///< of a code, its id
  std::optional<Tag::Shape> shape;

  bool operator==(const XliffPiece&) const = default;
};

struct TransUnit {
  std::string id;
  std::string group;  ///< its id
  size_t line = 0;
  std::vector<XliffPiece> source;
  std::vector<XliffPiece> target;
  bool is_signed_off = false;
  bool has_loose_spaces = false;  ///< some spaces of its target are layout, or ours
  bool has_empty_sentence = false;
  std::vector<std::string> own_notes;
  std::vector<std::string> other_notes;
};

/// `separator` goes between sentences that have none.
std::vector<TransUnit> read_trans_units(const XmlNode& root, std::string_view separator);

/// Without the codes.
std::string words_of(const std::vector<XliffPiece>& pieces);

}  // namespace tomeglot
