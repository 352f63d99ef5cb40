#pragma once

#include <bit>
#include <cstdint>
#include <limits>

#include "text/unicode.hpp"

namespace tomeglot {

/// A bit for each letter, which some letters share. Most words are so unlike a name that this tells it at a glance.
using LetterSet = uint64_t;

inline LetterSet letters_in(std::string_view folded) {
  LetterSet letters = 0;
  for (size_t at = 0; at < folded.size();) {
    letters |= LetterSet{1} << (next_character(folded, at) % std::numeric_limits<LetterSet>::digits);
  }
  return letters;
}

/// The edit distance of the two words is at least this.
inline size_t count_missing(LetterSet letters, LetterSet from) {
  return static_cast<size_t>(std::popcount(letters & ~from));
}

}  // namespace tomeglot
