#include "text/repetition.hpp"

#include <algorithm>

#include "text/unicode.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_longest_pattern = 300;
constexpr size_t k_least_repeats = 4;

}  // namespace

size_t longest_repetition(std::string_view text) {
  const std::u32string characters = to_utf32(text);
  size_t longest = 0;
  for (size_t period = 1; period <= k_longest_pattern && period * k_least_repeats <= characters.size(); ++period) {
    const auto repeats = [&](size_t at) { return characters[at] == characters[at - period]; };
    // A repetition has this many matches in a row, so looking at one place in each such stretch finds them all.
    const size_t stride = period * (k_least_repeats - 1);
    for (size_t probe = period; probe < characters.size(); probe += stride) {
      size_t begin = probe;
      while (probe < characters.size() && repeats(probe)) {
        ++probe;
      }
      while (probe > begin && begin > period && repeats(begin - 1)) {
        --begin;
      }
      if (probe - begin >= stride) {
        longest = std::max(longest, probe - begin + period);
      }
    }
  }
  return longest;
}

bool ends_in_repetition(std::string_view text, size_t limit) {
  constexpr size_t k_longest_character = 4;
  for (size_t period = 1; period <= k_longest_pattern * k_longest_character && period < text.size(); ++period) {
    const auto [stop, unused] =
        std::mismatch(text.rbegin() + static_cast<ptrdiff_t>(period), text.rend(), text.rbegin());
    const auto length = static_cast<size_t>(stop - text.rbegin());
    if (length >= period * k_least_repeats && count_characters(text.substr(text.size() - length)) > limit) {
      return true;
    }
  }
  return false;
}

}  // namespace tomeglot
