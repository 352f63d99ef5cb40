#pragma once

#include <string>
#include <vector>

#include "attention/attention.hpp"
#include "attention/reference.hpp"

namespace tomeglot::addon {

enum class MaskKind {
  causal,
  window,     ///< A sliding window in a ring of cells.
  scattered,  ///< Sequences that share one cache, with tokens that see nothing and biases other than 0.
};

/// Seeded random inputs for checks and benchmarks, laid out as llama.cpp lays them out: [sequence][position][head].
struct Sample {
  Sample(const Shape& sample_shape, MaskKind kind, unsigned seed);

  /// Shuffles the keys and values of all sequences into one cache, and lists in `cells` where each went. A key that no
  /// token sees is listed as padding. The result stays the same.
  void share_cache(unsigned seed);

  /// Reads this sample's vectors and writes `output`, which it first fills with NaN.
  Attention attention(std::vector<float>& output);

  std::vector<float> reference(Queries rounding);

  /// Four for each element of each pair of a query and a key that it sees.
  double operations() const;

  /// The size of the keys and values that some query sees.
  double cache_bytes() const;

  Shape shape;
  std::vector<float> queries;
  std::vector<Block> keys;
  std::vector<Block> values;
  std::vector<Half> mask;
  std::vector<int> cells;  ///< Empty unless the cache is shared.
};

/// A small sample whose counts fall on no tile's edge but by chance.
Sample ragged_sample(unsigned seed);

/// The same numbers as an f16 cache holds them.
std::vector<Half> to_halves(const std::vector<Block>& blocks);

/// For example "512 tokens, 16384 keys, 16/2 heads of 256".
std::string describe(const Shape& shape);

}  // namespace tomeglot::addon
