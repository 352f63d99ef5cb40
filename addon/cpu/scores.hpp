#pragma once

#include "cpu/lanes.hpp"
#include "cpu/lookahead.hpp"

namespace tomeglot::addon {

// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): every index is into the small `Scratch`.

/// The first product, queries . keys, in integers. Keys lie across the lanes. Putting the rows there instead would
/// need no transposing, but would leave most lanes empty in decode.
template <typename Isa>
class Scores {
  using L = Lanes<Isa>;
  using Floats = typename Isa::Floats;
  using Ints = typename Isa::Ints;
  using Shorts = typename Isa::Shorts;

 public:
  Scores(int blocks, Scratch& scratch, Lookahead<Isa>& lookahead)
      : m_blocks(blocks), m_scratch(scratch), m_lookahead(lookahead) {}

  /// `mask` is where the row's mask will be for each tile.
  void prepare_row(int row, const float* query, float scale, float* mask) {
    for (int block = 0; block < m_blocks; ++block, query += k_block_size) {
      const int index = block * k_task_rows + row;  // Rows a fixed step apart need no registers to address.
      const RoundedBlock rounded = round_block(query);
      auto* words = reinterpret_cast<__m256i*>(&m_scratch.queries[index * k_words]);
      if constexpr (Isa::k_multiplies_bytes) {
        words[0] = rounded.quants;
        m_scratch.query_offsets[index] = -128 * rounded.quant_sum;
      } else {
        words[0] = _mm256_srai_epi16(_mm256_slli_epi16(rounded.quants, 8), 8);
        words[1] = _mm256_srai_epi16(rounded.quants, 8);
      }
      m_scratch.query_scales[index] = rounded.scale * scale * k_log2_e;
    }
    m_masks[row] = mask;
  }

  /// Fills `Scratch::scores` for some rows, against the head that starts at `first_block` of each key.
  void compute(const Block* const* keys, int first_block, int first_row, int rows) {
    unpack_scales(keys, first_block, m_blocks, m_scratch.key_scales, m_lookahead);
    for (int strip = 0; strip < k_tile_keys; strip += L::k_strip) {
      for (int vector = 0; vector < L::k_vectors; ++vector) {
        unpack_keys(keys + strip + vector * L::k_lanes, first_block, L::vectors(m_scratch.keys) + vector);
      }
      L::for_row_groups(rows, [&](int row, auto count) { score<count>(first_row + row, strip); });
    }
  }

 private:
  /// The 32-bit words that a block takes. Without an instruction for bytes they are widened to 16 bits: the even bytes
  /// of each word, then the odd ones. vpmaddubsw saturates, and avoiding that costs all that it saves.
  static constexpr int k_words = Isa::k_multiplies_bytes ? 8 : 16;

  /// Transposes a key for each lane to [block][word][vector of the strip], 8 x 8 words at a time.
  void unpack_keys(const Block* const* keys, int first_block, Ints* unpacked) {
    for (int block = first_block; block < first_block + m_blocks; ++block, unpacked += k_words * L::k_vectors) {
      Ints twos[8];
      Ints fours[8];
      Ints words[8];
      for (int i = 0; i < 8; i += 2) {
        L::template interleave<1, 4>(Isa::join(keys + i, block), Isa::join(keys + i + 1, block), twos[i], twos[i + 1]);
      }
      for (int i = 0; i < 4; ++i) {
        L::template interleave<2, 4>(twos[i / 2 * 4 + i % 2], twos[i / 2 * 4 + i % 2 + 2], fours[2 * i],
                                     fours[2 * i + 1]);
      }
      for (int i = 0; i < 4; ++i) {
        L::template interleave<4, 8>(fours[i], fours[i + 4], words[i], words[i + 4]);
      }
      for (int word = 0; word < 8; ++word) {
        if constexpr (Isa::k_multiplies_bytes) {
          // The instruction wants one side unsigned. `query_offsets` takes the 128 off again.
          unpacked[word * L::k_vectors] = words[word] ^ static_cast<int>(0x80808080);
        } else {
          const auto shorts = reinterpret_cast<Shorts>(words[word]);
          unpacked[word * L::k_vectors] = reinterpret_cast<Ints>(shorts << 8 >> 8);
          unpacked[(word + 8) * L::k_vectors] = reinterpret_cast<Ints>(shorts >> 8);
        }
      }
      m_lookahead.fetch(1);
    }
  }

  static Ints dot(Ints sum, Ints keys, Ints query) {
    if constexpr (Isa::k_multiplies_bytes) {
      return Isa::dot_bytes(sum, keys, query);
    } else {
      return Isa::dot_shorts(sum, keys, query);
    }
  }

  template <int Count>
  [[gnu::noinline]] void score(int first_row, int strip) {
    Floats* scores = L::vectors(&m_scratch.scores[first_row * k_tile_keys + strip]);
    for (int row = 0; row < Count; ++row) {
      for (int i = 0; i < L::k_vectors; ++i) {
        scores[row * L::k_key_vectors + i] = L::vectors(m_masks[first_row + row] + strip)[i];
      }
    }
    const Ints* keys = L::vectors(m_scratch.keys);
    const Floats* key_scales = L::vectors(&m_scratch.key_scales[strip]);
    for (int index = first_row, end = m_blocks * k_task_rows; index < end;
         index += k_task_rows, key_scales += L::k_key_vectors) {
      m_lookahead.fetch(Count);
      const std::int32_t* queries = &m_scratch.queries[index * k_words];
      Ints dots[Count][L::k_vectors];
      for (int row = 0; row < Count; ++row) {
        for (Ints& sum : dots[row]) {
          sum = Ints{} + (Isa::k_multiplies_bytes ? m_scratch.query_offsets[index + row] : 0);
        }
      }
#pragma GCC unroll 2
      for (int word = 0; word < k_words; ++word, keys += L::k_vectors) {
        for (int row = 0; row < Count; ++row) {
          const Ints query = Ints{} + queries[row * k_words + word];
          for (int i = 0; i < L::k_vectors; ++i) {
            dots[row][i] = dot(dots[row][i], keys[i], query);
          }
        }
      }
      for (int row = 0; row < Count; ++row) {
        const float query_scale = m_scratch.query_scales[index + row];
        for (int i = 0; i < L::k_vectors; ++i) {
          scores[row * L::k_key_vectors + i] +=
              __builtin_convertvector(dots[row][i], Floats) * (key_scales[i] * query_scale);
        }
      }
    }
  }

  const int m_blocks;
  Scratch& m_scratch;
  Lookahead<Isa>& m_lookahead;
  float* m_masks[k_task_rows] = {};
};
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)

}  // namespace tomeglot::addon
