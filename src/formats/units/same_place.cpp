#include "formats/units/same_place.hpp"

#include <algorithm>

#include "text/sentences.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

using Borders = std::vector<size_t>;

/// Each list starts with 0 and ends with the text's size.
Borders sentence_borders(std::string_view text) {
  Borders borders = sentence_starts(text);
  borders.insert(borders.begin(), 0);
  borders.push_back(text.size());
  return borders;
}

Borders word_borders(std::string_view text) {
  Borders borders{0};
  for (size_t at = text.find(' '); at < text.size(); at = text.find(' ', at + 1)) {
    borders.push_back(at + 1);
  }
  for (size_t at = 0; borders.size() == 1 && at < text.size();) {
    if (is_unspaced(next_character(text, at))) {
      return character_starts(text);
    }
  }
  borders.push_back(text.size());
  return borders;
}

size_t nearest_border(const Borders& borders, size_t offset) {
  const auto after = std::ranges::lower_bound(borders, std::min(offset, borders.back()));
  return after != borders.begin() && offset - *(after - 1) < *after - offset ? *(after - 1) : *after;
}

}  // namespace

std::vector<size_t> same_places(std::string_view source, std::string_view translation,
                                const std::vector<size_t>& offsets) {
  const Borders from = sentence_borders(source);
  const Borders to = sentence_borders(translation);
  const Borders words = word_borders(translation);
  const size_t first_word = source.find_first_not_of(k_ascii_spaces);
  return transformed(offsets, [&](size_t offset) {
    offset = source.find_first_not_of(k_ascii_spaces, offset);
    if (offset == std::string_view::npos || offset == first_word) {
      return offset == first_word ? 0 : translation.size();
    }
    const auto sentence = static_cast<size_t>(std::ranges::upper_bound(from, offset) - from.begin() - 1);
    if (from.size() != to.size()) {
      return nearest_border(offset == from[sentence] ? to : words, offset * translation.size() / source.size());
    }
    const size_t share =
        (offset - from[sentence]) * (to[sentence + 1] - to[sentence]) / (from[sentence + 1] - from[sentence]);
    return share == 0 ? to[sentence] : nearest_border(words, to[sentence] + share);
  });
}

}  // namespace tomeglot
