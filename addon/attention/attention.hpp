#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

namespace tomeglot::addon {

/// The bits of an IEEE half-precision number.
using Half = std::uint16_t;

constexpr Half k_half_minus_infinity = 0xFC00;
constexpr int k_block_size = 32;
constexpr int k_max_head_size = 512;
constexpr float k_log2_e = 1.442695041F;

/// ggml's q8_0: element i is `scale * quants[i]`.
struct Block {
  Half scale;
  std::int8_t quants[k_block_size];
};

/// Rows of T in a tensor with any strides, which are in bytes. A stride of 0 repeats one row.
template <typename T>
struct Rows {
  std::byte* data = nullptr;
  std::size_t position_stride = 0;
  std::size_t head_stride = 0;
  std::size_t sequence_stride = 0;

  constexpr T* operator()(int sequence, int head, int position) const {
    return reinterpret_cast<T*>(data + sequence * sequence_stride + head * head_stride + position * position_stride);
  }
};

struct Shape {
  int head_size = 0;
  int kv_heads = 1;
  int group = 1;  ///< Query heads for each head of the cache.
  int tokens = 1;
  int keys = 0;
  int sequences = 1;

  constexpr int heads() const { return kv_heads * group; }
  constexpr int blocks() const { return head_size / k_block_size; }

  /// The queries that read one head of the cache. Row r is token r / group, and head r % group of its group.
  constexpr int rows() const { return tokens * group; }

  float usual_scale() const { return 1 / std::sqrt(static_cast<float>(head_size)); }

  constexpr bool is_supported() const {
    return head_size == 64 || head_size == 128 || head_size == 256 || head_size == k_max_head_size;
  }
};

/// output = softmax(scale * queries . keys + mask) . values, over a q8_0 cache.
///
/// Every kernel rounds the queries to q8_0, as ggml's CPU code does, so that the first product is in integers and the
/// result stays within rounding of stock's. A query that sees no key gives zeros.
struct Attention {
  Shape shape;
  float scale = 1;
  Rows<const float> queries;
  Rows<const Block> keys;
  Rows<const Block> values;
  Rows<const Half> mask;  ///< One row of `shape.keys` for each token, the same for all heads.
  Rows<float> output;
  /// Where sequences share a cache, each may have a list of its keys' positions. A negative one is hidden padding.
  Rows<const int> cells;
  int shared_cells = 0;  ///< The size of that cache.

  constexpr int cell_of(int sequence, int key) const {
    return cells.data != nullptr ? cells(sequence, 0, 0)[key] : key;
  }
  constexpr const float* query_row(int sequence, int kv_head, int row) const {
    return queries(sequence, kv_head * shape.group + row % shape.group, row / shape.group);
  }
  constexpr float* output_row(int sequence, int kv_head, int row) const {
    return output(sequence, kv_head * shape.group + row % shape.group, row / shape.group);
  }
};

constexpr int divide_up(int count, int step) {
  return (count + step - 1) / step;
}

}  // namespace tomeglot::addon
