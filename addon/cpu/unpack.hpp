#pragma once

// Reads queries, masks and the scales of q8_0 rows. Wider vectors would gain little here, so AVX2 serves every path.
// The functions are static, as each path compiles them with its own instructions.

#include <immintrin.h>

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

/// The keys of a tile that one token's mask shows, out of the first `count`.
static KeySet shown_by(const Half* mask, int count) {
  KeySet shown = 0;
  if (count < k_tile_keys) {
    for (int key = 0; key < count; ++key) {
      shown |= KeySet{mask[key] != k_half_minus_infinity} << key;
    }
    return shown;
  }
  const auto hidden = [&](int key) {
    return _mm256_cmpeq_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(mask + key)),
                              _mm256_set1_epi16(static_cast<short>(k_half_minus_infinity)));
  };
  for (int key = 0; key < k_tile_keys; key += 32) {
    const __m256i bytes = _mm256_permute4x64_epi64(_mm256_packs_epi16(hidden(key), hidden(key + 16)), 0xD8);
    shown |= KeySet{~static_cast<std::uint32_t>(_mm256_movemask_epi8(bytes))} << key;
  }
  return shown;
}

/// Writes one token's mask for a tile as base-2 scores, hiding the keys from `count` on.
static void unpack_mask(const Half* mask, int count, float* scores) {
  Half padded[k_tile_keys];
  if (count < k_tile_keys) {
    for (int key = 0; key < k_tile_keys; ++key) {
      padded[key] = key < count ? mask[key] : k_half_minus_infinity;
    }
    mask = padded;
  }
  for (int key = 0; key < k_tile_keys; key += 8) {
    _mm256_store_ps(scores + key,
                    _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(mask + key))) * k_log2_e);
  }
}

/// Writes the scales of some blocks of a tile's rows to [block][key].
static void unpack_scales(const Block* const* rows, int first_block, int blocks, float* scales, auto& lookahead) {
  using Halves = Half __attribute__((vector_size(16)));
  for (int key = 0; key < k_tile_keys; key += 8, rows += 8) {
    const Block* const eight[] = {rows[0], rows[1], rows[2], rows[3], rows[4], rows[5], rows[6], rows[7]};
    float* unpacked = scales + key;
    lookahead.fetch(blocks / 4);
    for (int block = first_block; block < first_block + blocks; ++block, unpacked += k_tile_keys) {
      const Halves halves = {eight[0][block].scale, eight[1][block].scale, eight[2][block].scale,
                             eight[3][block].scale, eight[4][block].scale, eight[5][block].scale,
                             eight[6][block].scale, eight[7][block].scale};
      _mm256_store_ps(unpacked, _mm256_cvtph_ps(reinterpret_cast<__m128i>(halves)));
    }
  }
}

}  // namespace tomeglot::addon
