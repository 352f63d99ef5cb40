#pragma once

#include <bitset>
#include <optional>
#include <span>

// Lengths are in characters of a language such as English, on both sides.
namespace tomeglot {

/// How much longer the first text is than its counterpart, in units of what good translations differ by at that size.
double length_excess(double first, double second);

/// What a translation tends to keep of a sentence, or of several in a row.
struct SentenceShape {
  double length = 0;
  std::bitset<3> marks;  ///< whether it has a question mark, an exclamation mark and a quotation mark
};

struct UnpairedSentence {
  size_t index;
  double evidence;  ///< the logarithm of how much likelier the shapes are if it has no counterpart
};

/// The sentence of `longer` without which the others pair up best with those of `shorter`, if they do so better than
/// with it. Sentences are paired by their lengths, after Gale and Church (1993), and by their marks.
std::optional<UnpairedSentence> find_unpaired(std::span<const SentenceShape> longer,
                                              std::span<const SentenceShape> shorter);

}  // namespace tomeglot
