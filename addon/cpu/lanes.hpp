#pragma once

// What the parts of the kernel share, for vectors of any width.
//
// An `Isa` gives the vector types, the size of the register tile, and what the compiler's vectors cannot say:
//   fold(lanes, combine)       the halves of a vector combined, down to eight lanes
//   join(rows, block)          the quants of one key in each eight lanes: those of rows[0], then of rows[8]
//   pair_up(first, second)     two quants of one key, then the same two of another, in each lane
//   scale(shorts, ratios)      shorts x ratios / 2^15, rounded
//   dot_shorts(sum, a, b)      adds the two products of 16-bit numbers within each lane to it
//   dot_bytes(sum, keys, q)    if `k_multiplies_bytes`: the same for four products of an unsigned and a signed byte

#include <type_traits>
#include <utility>

#include "cpu/unpack.hpp"

namespace tomeglot::addon {

template <typename Isa>
struct Lanes {
  using Floats = typename Isa::Floats;
  using Ints = typename Isa::Ints;

  static constexpr int k_lanes = sizeof(Floats) / sizeof(float);
  static constexpr int k_vectors = Isa::k_tile_vectors;
  /// The keys, or the elements of a value, that one register tile spans.
  static constexpr int k_strip = k_lanes * k_vectors;
  /// The vectors that hold a number for each key of a tile.
  static constexpr int k_key_vectors = k_tile_keys / k_lanes;

  static Floats* vectors(float* data) { return reinterpret_cast<Floats*>(data); }
  static Ints* vectors(std::int32_t* data) { return reinterpret_cast<Ints*>(data); }

  static Floats larger(Floats a, Floats b) { return a > b ? a : b; }

  static float highest_of(Floats lanes) {
    return highest_lane(Isa::fold(lanes, [](__m256 a, __m256 b) { return a > b ? a : b; }));
  }

  static float sum_of(Floats lanes) {
    return lane_sum(Isa::fold(lanes, [](__m256 a, __m256 b) { return a + b; }));
  }

  /// Within each `Span` lanes, takes `Run` lanes from a and from b in turn. The first halves of the spans fill `low`.
  template <int Run, int Span, typename Vector>
  static void interleave(Vector a, Vector b, Vector& low, Vector& high) {
    [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
      low = __builtin_shufflevector(a, b, source_of(Lane, Run, Span)...);
      high = __builtin_shufflevector(a, b, (source_of(Lane, Run, Span) + Span / 2)...);
    }(std::make_integer_sequence<int, k_lanes>());
  }

  /// Calls `step(first_row, count)` with the largest counts that fit the registers, known at compile time.
  template <int Count = Isa::k_tile_rows>
  static void for_row_groups(int rows, const auto& step, int row = 0) {
    // Two rows left over would run at the latency of their instructions, so 8 rows go as 4 + 4 and not 6 + 2.
    for (; rows - row >= Count && !(Count > 4 && rows - row == 8); row += Count) {
      step(row, std::integral_constant<int, Count>());
    }
    if constexpr (Count > 1) {
      for_row_groups<(Count > 4 ? 4 : Count - 1)>(rows, step, row);
    }
  }

 private:
  static constexpr int source_of(int lane, int run, int span) {
    const int place = lane % span;
    return place / run % 2 * k_lanes + lane - place + place / (2 * run) * run + place % run;
  }
};

}  // namespace tomeglot::addon
