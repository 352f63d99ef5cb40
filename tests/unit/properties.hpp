#pragma once

#include <rapidcheck.h>

#include <algorithm>

#include "book/tags.hpp"
#include "util/strings.hpp"

namespace tomeglot {

/// Any string of these pieces.
inline std::string made_of(const std::vector<std::string>& pieces) {
  return join(*rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)), "");
}

inline std::vector<std::string> sorted_tags(std::string_view tagged) {
  std::vector<std::string> tags;
  for (const Piece& piece : split_tags(tagged)) {
    if (piece.tag) {
      tags.emplace_back(piece.text);
    }
  }
  std::ranges::sort(tags);
  return tags;
}

}  // namespace tomeglot
