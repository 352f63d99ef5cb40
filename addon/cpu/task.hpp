#pragma once

#include "attention/attention.hpp"

namespace tomeglot::addon {

/// Enough rows to pay for unpacking a tile, and few enough that a task stays in a 256 KiB cache.
constexpr int k_task_rows = 96;
constexpr int k_task_heads = 8;
constexpr int k_tile_keys = 64;
constexpr int k_tile_pairs = k_tile_keys / 2;
constexpr int k_max_blocks = k_max_head_size / k_block_size;

/// The same rows of one or more heads of the cache, over a range of keys. Several heads must lie side by side.
struct Task {
  int sequence = 0;
  int first_head = 0;
  int heads = 1;
  int first_row = 0;
  int rows = 0;  ///< Of each head. `Scratch` has those of one head after those of the last.
  int first_key = 0;
  int end_key = 0;
};

/// A softmax so far, in base 2: the weight of a key is 2^(score - highest).
struct Softmax {
  float highest;
  float total;
};

/// One thread's working memory. Rows are packed at the head size in use, so small heads touch little of it.
struct alignas(64) Scratch {
  /// The result of a task: the weighted sum of values for each row, not yet divided by `softmax.total`.
  float sums[k_task_rows * k_max_head_size];
  Softmax softmax[k_task_rows];

  std::int32_t queries[k_task_rows * k_max_head_size / 2];
  float query_scales[k_task_rows * k_max_blocks];
  std::int32_t query_offsets[k_task_rows * k_max_blocks];
  std::int32_t keys[k_tile_keys * k_max_head_size / 2];
  float key_scales[k_tile_keys * k_max_blocks];
  float mask[k_task_rows * k_tile_keys];
  float scores[k_task_rows * k_tile_keys];

  std::int32_t weights[k_task_rows * k_tile_pairs];
  float weight_units[k_task_rows];
  std::int32_t values[k_tile_pairs * 64];
  std::int32_t value_ratios[k_tile_pairs * k_max_blocks];
  float value_units[k_max_blocks];
};

using Kernel = void (*)(const Attention&, const Task&, Scratch&);

void run_avx2(const Attention& attention, const Task& task, Scratch& scratch);
void run_avx512(const Attention& attention, const Task& task, Scratch& scratch);
void run_avx512_vnni(const Attention& attention, const Task& task, Scratch& scratch);

}  // namespace tomeglot::addon
