#pragma once

#include <limits>

#include "cpu/lanes.hpp"
#include "cpu/lookahead.hpp"

namespace tomeglot::addon {

// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): every index is into the small `Scratch`.

/// The softmax and the second product, weights . values, in 16-bit integers, which multiply twice as fast as floats.
///
/// A lane holds two keys, i and i + 32 of the tile, so that pairing them moves nothing between lanes. A row's weights
/// share one unit in each tile, and so does a block of the tile's values. The sums of a tile are exact, and are added
/// up in floats. The rounding costs about 1e-4 of the result, where 8-bit weights would cost as much as the q8_0 cache.
template <typename Isa>
class Sums {
  using L = Lanes<Isa>;
  using Floats = typename Isa::Floats;
  using Ints = typename Isa::Ints;
  using Shorts = typename Isa::Shorts;

 public:
  Sums(int head_size, int rows, Scratch& scratch, Lookahead<Isa>& lookahead)
      : m_head_size(head_size), m_scratch(scratch), m_lookahead(lookahead) {
    for (int row = 0; row < rows; ++row) {
      m_scratch.softmax[row] = {.highest = k_lowest, .total = 0};
    }
    __builtin_memset(m_scratch.sums, 0, sizeof(float) * rows * head_size);
  }

  /// Turns the rows' scores into weights. Each step goes through all rows, as one row's steps wait for each other.
  void weigh(int rows) {
    float highest[k_task_rows];
    alignas(Floats) float ratios[k_task_rows] = {};
    float totals[k_task_rows];
    for (int row = 0; row < rows; ++row) {
      highest[row] = highest_score(row);
      ratios[row] = -__builtin_fabsf(m_scratch.softmax[row].highest - highest[row]);
    }
    for (int row = 0; row < rows; ++row) {
      totals[row] = exponentiate(row, highest[row]);
      m_lookahead.fetch(1);
    }
    for (int i = 0; i < divide_up(rows, L::k_lanes); ++i) {
      L::vectors(ratios)[i] = exp2(L::vectors(ratios)[i]);
    }
    for (int row = 0; row < rows; ++row) {
      join_softmax(row, {.highest = highest[row], .total = totals[row]}, ratios[row]);
      m_lookahead.fetch(1);
    }
  }

  /// Adds a tile to some rows' sums, from the head that starts at `first_block` of each value.
  void add(const Block* const* values, int first_block, int first_row, int rows) {
    choose_units(values, first_block);
    for (int strip = 0; strip < m_head_size; strip += L::k_strip) {
      unpack_values(values, first_block, strip);
      L::for_row_groups(rows, [&](int row, auto count) { add_strip<count>(first_row + row, strip); });
    }
  }

  /// Until this, the sums of even elements fill one vector and those of odd ones the next.
  void put_in_order(int rows) {
    Floats* sums = L::vectors(m_scratch.sums);
    for (int i = 0; i < rows * m_head_size / L::k_lanes; i += 2) {
      L::template interleave<1, L::k_lanes>(sums[i], sums[i + 1], sums[i], sums[i + 1]);
    }
  }

 private:
  /// Not minus infinity, which would make a NaN of a row that sees no key.
  static constexpr float k_lowest = std::numeric_limits<float>::lowest();
  /// What a row's weights add up to at most. With values of 15 bits, the sums then fit 31.
  static constexpr float k_weight_budget = 65000;
  static constexpr float k_largest_ratio = 32767;
  /// A float that is added to this has its whole part in the low bits.
  static constexpr float k_rounder = 0x1.8p23F;

  /// 2^x for x <= 0, within 3e-7. Tiny results become 0, as subnormal products are very slow on Intel.
  static Floats exp2(Floats x) {
    const Floats shifted = x + k_rounder;
    const Floats fraction = x - (shifted - k_rounder);
    Floats power = Floats{} + 1.3276472e-3F;
    for (const float coefficient : {9.6755413e-3F, 5.5507132e-2F, 2.4022120e-1F, 6.9314697e-1F, 1.0000001F}) {
      power = power * fraction + coefficient;
    }
    const auto two_to_the_whole = reinterpret_cast<Floats>(((reinterpret_cast<Ints>(shifted) + 127) & 0xFF) << 23);
    return x < -64 ? Floats{} : power * two_to_the_whole;
  }

  /// Multiplies a number for each key of a tile by `factor`, and rounds it to 16 bits.
  static void round_in_pairs(const Floats* numbers, float factor, std::int32_t* pairs) {
    constexpr int k_half = L::k_key_vectors / 2;
    for (int i = 0; i < k_half; ++i) {
      const auto first = reinterpret_cast<Ints>(numbers[i] * factor + k_rounder);
      const auto second = reinterpret_cast<Ints>(numbers[i + k_half] * factor + k_rounder);
      L::vectors(pairs)[i] = (first & 0xFFFF) | second << 16;
    }
  }

  Floats* scores_of(int row) const { return L::vectors(&m_scratch.scores[row * k_tile_keys]); }

  float highest_score(int row) const {
    Floats highest = Floats{} + k_lowest;
    for (int i = 0; i < L::k_key_vectors; ++i) {
      highest = L::larger(scores_of(row)[i], highest);
    }
    return L::highest_of(highest);
  }

  /// Returns the sum of the weights.
  float exponentiate(int row, float highest) {
    Floats* scores = scores_of(row);
    Floats total = {};
    for (int i = 0; i < L::k_key_vectors; ++i) {
      scores[i] = exp2(scores[i] - highest);
      total += scores[i];
    }
    return L::sum_of(total);
  }

  /// Rounds a row's weights. Of the tile and all before it, the one with the lower highest score shrinks by `ratio`.
  void join_softmax(int row, const Softmax& tile, float ratio) {
    // No weight is above 1, so each fits 15 bits, and their sum fits 16.
    const float unit = (tile.total > 2 ? tile.total : 2) * (1 / k_weight_budget);
    round_in_pairs(scores_of(row), 1 / unit, &m_scratch.weights[row * k_tile_pairs]);
    Softmax& softmax = m_scratch.softmax[row];
    if (tile.highest > softmax.highest) {
      Floats* sums = L::vectors(&m_scratch.sums[row * m_head_size]);
      for (int i = 0; i < m_head_size / L::k_lanes; ++i) {
        sums[i] *= ratio;
      }
      softmax = {.highest = tile.highest, .total = softmax.total * ratio + tile.total};
      m_scratch.weight_units[row] = unit;
    } else {
      softmax.total += tile.total * ratio;
      m_scratch.weight_units[row] = unit * ratio;
    }
  }

  /// The largest scale of a block among the tile's keys gives its unit, and each key keeps its ratio to that one.
  void choose_units(const Block* const* values, int first_block) {
    const int blocks = m_head_size / k_block_size;
    unpack_scales(values, first_block, blocks, m_scratch.key_scales, m_lookahead);
    for (int block = 0; block < blocks; ++block) {
      const Floats* scales = L::vectors(&m_scratch.key_scales[block * k_tile_keys]);
      Floats sizes = Floats{} + 0x1p-24F;  // The smallest half.
      for (int i = 0; i < L::k_key_vectors; ++i) {
        sizes = L::larger(L::larger(scales[i], -scales[i]), sizes);
      }
      const float largest = L::highest_of(sizes);
      m_lookahead.fetch(1);
      round_in_pairs(scales, k_largest_ratio / largest, &m_scratch.value_ratios[block * k_tile_pairs]);
      m_scratch.value_units[block] = largest * (0x1p15F / 256 / k_largest_ratio);
    }
  }

  /// A strip of the values goes to [pair][vector of the strip]. A quant is scaled from the high byte of its 16 bits.
  void unpack_values(const Block* const* values, int first_block, int strip) {
    Ints* unpacked = L::vectors(m_scratch.values);
    const std::int32_t* all_ratios = m_scratch.value_ratios;
    for (int first = 0; first < k_tile_pairs; first += 4) {
      m_lookahead.fetch(1);
      for (int pair = first; pair < first + 4; ++pair, unpacked += L::k_vectors) {
        const Block* one = values[pair] + first_block;
        const Block* other = values[pair + k_tile_pairs] + first_block;
        for (int i = 0; i < L::k_vectors; i += 2) {
          const std::size_t block = static_cast<unsigned>(strip) / k_block_size + i * L::k_lanes / k_block_size;
          const unsigned quant = L::k_strip < k_block_size ? static_cast<unsigned>(strip) % k_block_size : 0;
          const Shorts quants = Isa::pair_up(one[block].quants + quant, other[block].quants + quant);
          const Ints ratios = Ints{} + all_ratios[block * k_tile_pairs + pair];
          unpacked[i] = Isa::scale(quants << 8, ratios);
          unpacked[i + 1] = Isa::scale(quants & -256, ratios);
        }
      }
    }
  }

  template <int Count>
  [[gnu::noinline]] void add_strip(int first_row, int strip) {
    Ints dots[Count][L::k_vectors] = {};
    const Ints* values = L::vectors(m_scratch.values);
    const std::int32_t* weights = &m_scratch.weights[first_row * k_tile_pairs];
#pragma GCC unroll 1
    for (int first = 0; first < k_tile_pairs; first += 8) {
      m_lookahead.fetch(Count / 2);
#pragma GCC unroll 2
      for (int pair = first; pair < first + 8; ++pair, values += L::k_vectors) {
        for (int row = 0; row < Count; ++row) {
          const Ints weight = Ints{} + weights[row * k_tile_pairs + pair];
          for (int i = 0; i < L::k_vectors; ++i) {
            dots[row][i] = Isa::dot_shorts(dots[row][i], values[i], weight);
          }
        }
      }
    }
    const float* value_units = &m_scratch.value_units[strip / k_block_size];
    for (int row = 0; row < Count; ++row) {
      Floats* sums = L::vectors(&m_scratch.sums[(first_row + row) * m_head_size + strip]);
      for (int i = 0; i < L::k_vectors; i += 2) {
        const float unit = m_scratch.weight_units[first_row + row] * value_units[i * L::k_lanes / k_block_size];
        sums[i] += __builtin_convertvector(dots[row][i], Floats) * unit;
        sums[i + 1] += __builtin_convertvector(dots[row][i + 1], Floats) * unit;
      }
    }
  }

  const int m_head_size;
  Scratch& m_scratch;
  Lookahead<Isa>& m_lookahead;
};
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)

}  // namespace tomeglot::addon
