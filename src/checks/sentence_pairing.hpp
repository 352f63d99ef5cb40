#pragma once

#include <optional>
#include <span>

// Lengths are in characters of a language such as English, on both sides.
namespace tomeglot {

/// How much longer the first text is than its counterpart, in units of what good translations differ by at that size.
double length_excess(double first, double second);

struct UnpairedSentence {
  size_t index;
  double evidence;  ///< the logarithm of how much likelier the lengths are if it has no counterpart
};

/// The sentence of `longer` without which the others pair up best with those of `shorter`, if they do so better than
/// with it. Sentences are paired by their lengths, after Gale and Church (1993).
std::optional<UnpairedSentence> find_unpaired(std::span<const double> longer, std::span<const double> shorter);

}  // namespace tomeglot
