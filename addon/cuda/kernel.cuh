#pragma once

// Flash attention over a q8_0 cache for GPUs without tensor cores.
//
// On Pascal, stock converts the whole cache to f16 and multiplies in f32. Here the keys go to dp4a as they are, which
// takes 10 instructions for a block where floats take 32. A thread block holds 16 groups of rows. Each of a group's 16
// threads scores 4 keys of a tile, then sums a 16th of each value, so a row's softmax never leaves its registers.
//
// This file includes nothing of CUDA's, so that a test can supply the built-ins and run it on a CPU.

#include <cfloat>
#include <cmath>
#include <type_traits>

#include "cuda/grid.hpp"

namespace tomeglot::addon {

constexpr unsigned k_whole_warp = 0xFFFFFFFF;

/// Sixteen quants, half of a block.
struct Piece {
  int4 quants;
  Half scale;
};

__device__ inline float half_to_float(Half bits) {
  return __half2float(__ushort_as_half(bits));
}

/// Rows start on a word, but a block has 34 bytes, so the quants of every other block straddle words.
__device__ inline Piece load_piece(const Block* row, unsigned index) {
  const unsigned block = index / 2;
  const int* words = reinterpret_cast<const int*>(row) + ((block * unsigned{sizeof(Block)} + 2) / 4 + index % 2 * 4);
  const int shift = block % 2 == 0 ? 16 : 0;
  const int raw[] = {__ldg(words), __ldg(words + 1), __ldg(words + 2), __ldg(words + 3),
                     shift != 0 ? __ldg(words + 4) : 0};
  const auto word = [&](int i) { return static_cast<int>(__funnelshift_r(raw[i], raw[i + 1], shift)); };
  return {{word(0), word(1), word(2), word(3)}, __ldg(&row[block].scale)};
}

// A small integer in the low bits of a float's mantissa is that float less a bias, and the bias leaves with the
// multiplication by the scale. A conversion would take four times as long on Pascal. The biases have so few bits that
// their products with a half are exact.
constexpr int k_dot_bias_bits = 0x4B400000;
constexpr float k_dot_bias = 0x1.8p23F;
constexpr unsigned k_quant_bias_bits = 0x47000000;
constexpr float k_quant_bias = 0x1p15F + 128;

__device__ inline float4 dequantize(int quants, float scale) {
  const unsigned raised = quants ^ 0x80808080;
  const auto element = [&](int i) {
    const float biased = __int_as_float(static_cast<int>(__byte_perm(raised, k_quant_bias_bits, 0x7604 + 16 * i)));
    return fmaf(biased, scale, -k_quant_bias * scale);
  };
  return {element(0), element(1), element(2), element(3)};
}

__device__ inline int dot(const int4& a, const int4& b, int sum) {
  return __dp4a(a.w, b.w, __dp4a(a.z, b.z, __dp4a(a.y, b.y, __dp4a(a.x, b.x, sum))));
}

__device__ inline void add_scaled(float4& sum, const float4& value, float weight) {
  sum = {fmaf(value.x, weight, sum.x), fmaf(value.y, weight, sum.y), fmaf(value.z, weight, sum.z),
         fmaf(value.w, weight, sum.w)};
}

__device__ inline float4 scaled(const float4& value, float factor) {
  return {value.x * factor, value.y * factor, value.z * factor, value.w * factor};
}

template <int HeadSize, int ThreadRows>
class BlockKernel {
  static constexpr int k_rows = k_gpu_row_groups * ThreadRows;
  static constexpr int k_thread_keys = k_gpu_tile_keys / k_gpu_columns;
  /// A head of 512 is staged in two chunks, as Pascal gives a block 48 KiB.
  static constexpr int k_chunk = HeadSize < 256 ? HeadSize : 256;
  static constexpr int k_chunks = HeadSize / k_chunk;
  static constexpr int k_chunk_pieces = k_chunk / 16;
  static constexpr int k_chunk_blocks = k_chunk / k_block_size;
  static constexpr int k_blocks = HeadSize / k_block_size;
  /// The vectors of four elements that a thread sums in a chunk.
  static constexpr int k_vectors = k_chunk / 4 / k_gpu_columns;

  struct alignas(4 * ThreadRows) ForEachRow {
    float of[ThreadRows];
  };

  struct StagedKeys {
    int4 quants[k_gpu_tile_keys][k_chunk_pieces + 1];
    float scales[k_chunk_blocks][k_gpu_tile_keys + 4];
  };

 public:
  /// The padding and the order of indices keep a warp's accesses on different banks.
  struct Shared {
    int4 queries[ThreadRows][k_gpu_row_groups][2 * k_blocks + 1];
    ForEachRow query_scales[k_blocks][k_gpu_row_groups];
    const Half* masks[k_gpu_row_groups][ThreadRows];
    ForEachRow weights[k_gpu_columns][k_gpu_row_groups + 2];
    union {
      StagedKeys keys;
      float4 values[k_gpu_columns][k_chunk / 4];
    };
  };

  __device__ BlockKernel(const Attention& attention, Shared& shared)
      : m_attention(attention),
        m_shared(shared),
        m_thread(static_cast<int>(threadIdx.x)),
        // Neighbouring threads read the same keys and values, which halves the cost of a 16-byte load.
        m_column(m_thread % 32 / 2),
        m_row_group(m_thread / 32 * 2 + m_thread % 2),
        m_sequence(static_cast<int>(blockIdx.z) / attention.shape.kv_heads),
        m_kv_head(static_cast<int>(blockIdx.z) % attention.shape.kv_heads),
        // The last tokens see the most keys, so they start first.
        m_block_row(static_cast<int>(gridDim.x - 1 - blockIdx.x) * k_rows),
        m_warp_has_rows(m_block_row + m_thread / 32 * 2 * ThreadRows < attention.shape.rows()) {}

  __device__ void run(float* parts) {
    stage_queries();
    if (m_thread < k_rows) {
      m_shared.masks[m_thread / ThreadRows][m_thread % ThreadRows] =
          m_attention.mask(m_sequence, 0, clamp_row(m_block_row + m_thread) / m_attention.shape.group);
    }
    __syncthreads();
#pragma unroll
    for (float& highest : m_highest) {
      highest = -FLT_MAX;
    }
    // Splits take turns tile by tile, so a mask leaves each about the same work.
    const int step = static_cast<int>(gridDim.y) * k_gpu_tile_keys;
    for (int tile = static_cast<int>(blockIdx.y) * k_gpu_tile_keys; tile < m_attention.shape.keys; tile += step) {
      if (__syncthreads_or(read_mask(tile)) != 0) {
        score(tile);
        weigh();
        add_values(tile);
      }
    }
    write(parts);
  }

 private:
  __device__ int row_of(int thread_row) const { return m_block_row + m_row_group * ThreadRows + thread_row; }
  __device__ int clamp_row(int row) const { return min(row, m_attention.shape.rows() - 1); }

  /// Past the last key it repeats that one, and a list's padding reads the first cell. The mask hides both.
  __device__ Piece load(const Rows<const Block>& cache, int key, int chunk, int piece) const {
    int cell = min(key, m_attention.shape.keys - 1);
    if (m_attention.cells.data != nullptr) {
      cell = max(__ldg(m_attention.cells(m_sequence, 0, 0) + cell), 0);
    }
    // In 32 bits, as Pascal needs a dozen instructions for a product in 64.
    const unsigned offset = cell * static_cast<unsigned>(cache.position_stride);
    const auto* first_row = reinterpret_cast<const char*>(cache(m_sequence, m_kv_head, 0));
    const int first_block = chunk * k_chunk_blocks;
    return load_piece(reinterpret_cast<const Block*>(first_row + offset) + first_block, piece);
  }

  /// Eight threads round one block to q8_0.
  __device__ void stage_queries() {
    for (int index = m_thread; index < k_rows * HeadSize / 4; index += k_gpu_threads) {
      const int row = index / (HeadSize / 4);
      const int word = index % (HeadSize / 4);
      const float4 four = reinterpret_cast<const float4*>(
          m_attention.query_row(m_sequence, m_kv_head, clamp_row(m_block_row + row)))[word];
      float largest = fmaxf(fmaxf(fabsf(four.x), fabsf(four.y)), fmaxf(fabsf(four.z), fabsf(four.w)));
      for (int distance = 1; distance < 8; distance *= 2) {
        largest = fmaxf(largest, __shfl_xor_sync(k_whole_warp, largest, distance));
      }
      const float factor = largest > 0 ? 127 / largest : 0;
      const auto byte = [&](float value) { return static_cast<unsigned>(__float2int_rn(value * factor)) & 0xFF; };
      reinterpret_cast<unsigned*>(m_shared.queries[row % ThreadRows][row / ThreadRows])[word] =
          byte(four.x) | byte(four.y) << 8 | byte(four.z) << 16 | byte(four.w) << 24;
      if (word % 8 == 0) {
        m_shared.query_scales[word / 8][row / ThreadRows].of[row % ThreadRows] =
            __half2float(__float2half(largest / 127)) * m_attention.scale * k_log2_e;
      }
    }
  }

  /// Starts the scores from the mask, and says whether it shows any.
  __device__ bool read_mask(int tile) {
    bool is_visible = false;
#pragma unroll
    for (int row = 0; row < ThreadRows; ++row) {
      const Half* mask = m_shared.masks[m_row_group][row] + tile + m_column;
#pragma unroll
      for (int i = 0; i < k_thread_keys; ++i) {
        const int step = i * k_gpu_columns;
        const Half bias = step < m_attention.shape.keys - tile - m_column ? __ldg(mask + step) : k_half_minus_infinity;
        m_scores[row][i] = half_to_float(bias) * k_log2_e;
        is_visible |= bias != k_half_minus_infinity;
      }
    }
    return is_visible;
  }

  __device__ void score(int tile) {
    for (int chunk = 0; chunk < k_chunks; ++chunk) {
#pragma unroll
      for (int first = 0; first < k_gpu_tile_keys; first += k_gpu_threads / k_chunk_pieces) {
        const int key = first + m_thread / k_chunk_pieces;
        const int index = m_thread % k_chunk_pieces;
        const Piece piece = load(m_attention.keys, tile + key, chunk, index);
        m_shared.keys.quants[key][index] = piece.quants;
        if (index % 2 == 0) {
          m_shared.keys.scales[index / 2][key] = half_to_float(piece.scale);
        }
      }
      __syncthreads();
      if (m_warp_has_rows) {
#pragma unroll 1
        for (int block = 0; block < k_chunk_blocks; ++block) {
          score_block(block, chunk * k_chunk_blocks + block);
        }
      }
      __syncthreads();
    }
  }

  __device__ void score_block(int key_block, int query_block) {
    int dots[ThreadRows][k_thread_keys];
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      int4 queries[ThreadRows];
#pragma unroll
      for (int row = 0; row < ThreadRows; ++row) {
        queries[row] = m_shared.queries[row][m_row_group][2 * query_block + half];
      }
#pragma unroll
      for (int i = 0; i < k_thread_keys; ++i) {
        const int4 key = m_shared.keys.quants[i * k_gpu_columns + m_column][2 * key_block + half];
#pragma unroll
        for (int row = 0; row < ThreadRows; ++row) {
          dots[row][i] = dot(queries[row], key, half == 0 ? k_dot_bias_bits : dots[row][i]);
        }
      }
    }
    const ForEachRow query_scales = m_shared.query_scales[query_block][m_row_group];
#pragma unroll
    for (int i = 0; i < k_thread_keys; ++i) {
      const float key_scale = m_shared.keys.scales[key_block][i * k_gpu_columns + m_column];
      const float scaled_bias = -k_dot_bias * key_scale;
#pragma unroll
      for (int row = 0; row < ThreadRows; ++row) {
        const float product = fmaf(__int_as_float(dots[row][i]), key_scale, scaled_bias);
        m_scores[row][i] = fmaf(product, query_scales.of[row], m_scores[row][i]);
      }
    }
  }

  /// Turns the scores into weights, and rescales the sums to the new highest score.
  __device__ void weigh() {
#pragma unroll
    for (int row = 0; row < ThreadRows; ++row) {
      float highest = m_highest[row];
#pragma unroll
      for (const float score : m_scores[row]) {
        highest = fmaxf(highest, score);
      }
#pragma unroll
      for (int distance = 2; distance < 32; distance *= 2) {
        highest = fmaxf(highest, __shfl_xor_sync(k_whole_warp, highest, distance));
      }
      const float factor = exp2f(m_highest[row] - highest);
      m_highest[row] = highest;
      m_totals[row] *= factor;
#pragma unroll
      for (float& score : m_scores[row]) {
        score = exp2f(score - highest);
        m_totals[row] += score;
      }
#pragma unroll
      for (float4& sum : m_sums[row]) {
        sum = scaled(sum, factor);
      }
    }
  }

  /// Values are staged as floats, 16 keys at a time: one key of each column. The next 16 load meanwhile.
  __device__ void add_values(int tile) {
    const int key = m_thread / k_chunk_pieces % k_gpu_columns;
    const int index = m_thread % k_chunk_pieces;
    const bool is_loader = m_thread < k_gpu_columns * k_chunk_pieces;
    Piece piece = load(m_attention.values, tile + key, 0, index);
#pragma unroll
    for (int slab = 0; slab < k_thread_keys * k_chunks; ++slab) {
      if (slab > 0) {
        __syncthreads();
      }
      if (is_loader) {
        const float scale = half_to_float(piece.scale);
        m_shared.values[key][index] = dequantize(piece.quants.x, scale);
        m_shared.values[key][index + k_chunk_pieces] = dequantize(piece.quants.y, scale);
        m_shared.values[key][index + 2 * k_chunk_pieces] = dequantize(piece.quants.z, scale);
        m_shared.values[key][index + 3 * k_chunk_pieces] = dequantize(piece.quants.w, scale);
      }
      ForEachRow weights;
#pragma unroll
      for (int row = 0; row < ThreadRows; ++row) {
        weights.of[row] = m_scores[row][slab / k_chunks];
      }
      m_shared.weights[m_column][m_row_group] = weights;
      __syncthreads();
      if (const int next = slab + 1; next < k_thread_keys * k_chunks && is_loader) {
        piece = load(m_attention.values, tile + next / k_chunks * k_gpu_columns + key, next % k_chunks, index);
      }
      if (m_warp_has_rows) {
        add_slab(slab % k_chunks);
      }
    }
  }

  __device__ void add_slab(int chunk) {
#pragma unroll 4
    for (int key = 0; key < k_gpu_columns; ++key) {
      const ForEachRow weights = m_shared.weights[key][m_row_group];
#pragma unroll
      for (int i = 0; i < k_vectors; ++i) {
        const float4 value = m_shared.values[key][i * k_gpu_columns + m_column];
#pragma unroll
        for (int row = 0; row < ThreadRows; ++row) {
          add_scaled(m_sums[row][chunk * k_vectors + i], value, weights.of[row]);
        }
      }
    }
  }

  /// Where a thread's sum belongs in its row, undoing the order in which values are staged.
  __device__ int place_of(int sum) const {
    const int staged = sum % k_vectors * k_gpu_columns + m_column;
    return sum / k_vectors * (k_chunk / 4) + staged % k_chunk_pieces * 4 + staged / k_chunk_pieces;
  }

  __device__ void write(float* parts) {
#pragma unroll
    for (int row = 0; row < ThreadRows; ++row) {
      float total = m_totals[row];
#pragma unroll
      for (int distance = 2; distance < 32; distance *= 2) {
        total += __shfl_xor_sync(k_whole_warp, total, distance);
      }
      if (row_of(row) >= m_attention.shape.rows()) {
        continue;
      }
      float* output = m_attention.output_row(m_sequence, m_kv_head, row_of(row));
      float factor = total == 0 ? 0 : 1 / total;
      if (gridDim.y > 1) {
        const std::size_t part = (std::size_t{blockIdx.z} * m_attention.shape.rows() + row_of(row)) * gridDim.y;
        output = parts + (part + blockIdx.y) * gpu_part_size(HeadSize);
        factor = 1;
        if (m_column == 0) {
          output[HeadSize] = m_highest[row];
          output[HeadSize + 1] = total;
        }
      }
#pragma unroll
      for (int sum = 0; sum < k_chunks * k_vectors; ++sum) {
        reinterpret_cast<float4*>(output)[place_of(sum)] = scaled(m_sums[row][sum], factor);
      }
    }
  }

  const Attention& m_attention;
  Shared& m_shared;
  const int m_thread;
  const int m_column;
  const int m_row_group;
  const int m_sequence;
  const int m_kv_head;
  const int m_block_row;
  const bool m_warp_has_rows;
  float m_scores[ThreadRows][k_thread_keys] = {};
  float m_highest[ThreadRows] = {};
  float m_totals[ThreadRows] = {};  ///< Of this thread's keys only, until the end.
  float4 m_sums[ThreadRows][k_chunks * k_vectors] = {};
};

template <int HeadSize, int ThreadRows>
__global__ void __launch_bounds__(k_gpu_threads, 2) attend_blocks(const Attention attention, float* parts) {
  using Kernel = BlockKernel<HeadSize, ThreadRows>;
  __shared__ typename Kernel::Shared shared;
  Kernel(attention, shared).run(parts);
}

}  // namespace tomeglot::addon
