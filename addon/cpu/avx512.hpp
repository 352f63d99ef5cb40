#pragma once

#include "cpu/unpack.hpp"

namespace tomeglot::addon {

/// What the two AVX-512 paths share. A template, so that each has a copy in its own instructions.
template <typename Path>
struct Avx512Vectors {
  using Floats = float __attribute__((vector_size(64)));
  using Ints = std::int32_t __attribute__((vector_size(64)));
  using Shorts = std::int16_t __attribute__((vector_size(64)));

  static constexpr int k_tile_rows = 6;
  static constexpr int k_tile_vectors = 4;

  static __m512i raw(auto vector) { return reinterpret_cast<__m512i>(vector); }

  static __m256 fold(Floats lanes, const auto& combine) {
    return combine(__builtin_shufflevector(lanes, lanes, 0, 1, 2, 3, 4, 5, 6, 7),
                   __builtin_shufflevector(lanes, lanes, 8, 9, 10, 11, 12, 13, 14, 15));
  }

  static Ints join(const Block* const* rows, int block) {
    return reinterpret_cast<Ints>(
        _mm512_inserti32x8(_mm512_castsi256_si512(load_quants(rows[0][block])), load_quants(rows[8][block]), 1));
  }

  static Shorts pair_up(const std::int8_t* first, const std::int8_t* second) {
    constexpr Shorts k_in_turn = {0, 32, 1, 33, 2,  34, 3,  35, 4,  36, 5,  37, 6,  38, 7,  39,
                                  8, 40, 9, 41, 10, 42, 11, 43, 12, 44, 13, 45, 14, 46, 15, 47};
    const auto load = [](const std::int8_t* quants) {
      return _mm512_castsi256_si512(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(quants)));
    };
    return reinterpret_cast<Shorts>(_mm512_permutex2var_epi16(load(first), raw(k_in_turn), load(second)));
  }

  static Ints scale(Shorts shorts, Ints ratios) {
    return reinterpret_cast<Ints>(_mm512_mulhrs_epi16(raw(shorts), raw(ratios)));
  }

 private:
  Avx512Vectors() = default;
  friend Path;
};

}  // namespace tomeglot::addon
