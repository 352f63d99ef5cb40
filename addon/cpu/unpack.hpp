#pragma once

// Turns queries, masks and q8_0 rows into the layouts that the kernel multiplies. It takes a few percent of a prefill,
// so AVX2 serves every path. The functions are static, as each path compiles them with its own instructions.

#include <immintrin.h>

#include <bit>

#include "cpu/task.hpp"

namespace tomeglot::addon {

/// One bit for each key of a tile.
using KeySet = std::uint64_t;

static __m256i load_quants(const Block& block) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(block.quants));
}

static float highest_lane(__m256 lanes) {
  __m128 four = _mm_max_ps(_mm256_castps256_ps128(lanes), _mm256_extractf128_ps(lanes, 1));
  four = _mm_max_ps(four, _mm_movehl_ps(four, four));
  return _mm_cvtss_f32(_mm_max_ss(four, _mm_movehdup_ps(four)));
}

static float lane_sum(__m256 lanes) {
  __m128 four = _mm256_castps256_ps128(lanes) + _mm256_extractf128_ps(lanes, 1);
  four += _mm_movehl_ps(four, four);
  return four[0] + four[1];
}

struct RoundedBlock {
  __m256i quants;
  float scale;
  int quant_sum;
};

/// The same rounding as the reference's `quantize`.
static RoundedBlock round_block(const float* values) {
  __m256 parts[4];
  __m256 sizes = {};
  for (int i = 0; i < 4; ++i, values += 8) {
    parts[i] = _mm256_loadu_ps(values);
    sizes = _mm256_max_ps(sizes, _mm256_max_ps(parts[i], -parts[i]));
  }
  const float largest = highest_lane(sizes);
  const float factor = largest > 0 ? 127 / largest : 0;
  __m256i whole[4];
  __m256 sum = {};
  for (int i = 0; i < 4; ++i) {
    whole[i] = _mm256_cvtps_epi32(parts[i] * factor);
    sum += _mm256_cvtepi32_ps(whole[i]);
  }
  const __m256i bytes =
      _mm256_packs_epi16(_mm256_packs_epi32(whole[0], whole[1]), _mm256_packs_epi32(whole[2], whole[3]));
  return {.quants = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)),
          .scale = _mm_cvtph_ps(_mm_cvtps_ph(_mm_set_ss(largest / 127), _MM_FROUND_TO_NEAREST_INT))[0],
          .quant_sum = static_cast<int>(lane_sum(sum))};
}

/// Transposes 8 x 8 words of 32 bits.
static void transpose(__m256i (&rows)[8]) {
  __m256i pairs[8];
  __m256i quads[8];
  for (int i = 0; i < 8; i += 2) {
    pairs[i] = _mm256_unpacklo_epi32(rows[i], rows[i + 1]);
    pairs[i + 1] = _mm256_unpackhi_epi32(rows[i], rows[i + 1]);
  }
  for (int i = 0; i < 8; i += 2) {
    const int pair = i / 4 * 4 + i % 4 / 2;
    quads[i] = _mm256_unpacklo_epi64(pairs[pair], pairs[pair + 2]);
    quads[i + 1] = _mm256_unpackhi_epi64(pairs[pair], pairs[pair + 2]);
  }
  for (int i = 0; i < 4; ++i) {
    rows[i] = _mm256_permute2x128_si256(quads[i], quads[i + 4], 0x20);
    rows[i + 4] = _mm256_permute2x128_si256(quads[i], quads[i + 4], 0x31);
  }
}

/// Writes one token's mask for a tile as base-2 scores, hiding the keys from `count` on. Returns the keys that it
/// shows.
static KeySet unpack_mask(const Half* mask, int count, float* scores) {
  Half padded[k_tile_keys];
  if (count < k_tile_keys) {
    for (int key = 0; key < k_tile_keys; ++key) {
      padded[key] = key < count ? mask[key] : k_half_minus_infinity;
    }
    mask = padded;
  }
  KeySet visible = 0;
  for (int key = 0; key < k_tile_keys; key += 8) {
    const __m256 bias = _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(mask + key)));
    _mm256_store_ps(scores + key, bias * k_log2_e);
    visible |=
        static_cast<KeySet>(_mm256_movemask_ps(_mm256_cmp_ps(bias, _mm256_set1_ps(-__builtin_inff()), _CMP_NEQ_OQ)))
        << key;
  }
  return visible;
}

/// Eight values of a block, from `first` on.
static __m256 dequantize_eight(const Block& block, int first, float scale) {
  const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(block.quants + first));
  return _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(bytes)) * scale;
}

}  // namespace tomeglot::addon
