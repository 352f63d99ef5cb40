#include "cpu/job.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

namespace tomeglot::addon {

namespace {

constexpr int k_wanted_tasks = 64;
constexpr int k_fewest_split_tiles = 2;
/// Reading a key and its value from memory takes about as long as multiplying them with this many rows.
constexpr int k_rows_like_reading = 16;
/// In elements of a key times rows. A smaller task would spend much of its time starting up and being merged.
constexpr int k_least_split_work = 6 << 20;

/// A part is a row's sums, then its `Softmax`.
int part_size(const Shape& shape) {
  return shape.head_size + 2;
}

/// A position's heads lie side by side in llama.cpp's cache. A task with few rows takes several, and so reads the
/// memory in one sweep.
int heads_per_stack(const Attention& attention) {
  const Shape& shape = attention.shape;
  const std::size_t head_bytes = shape.blocks() * sizeof(Block);
  if (attention.keys.head_stride != head_bytes || attention.values.head_stride != head_bytes) {
    return 1;
  }
  int heads = std::clamp(k_task_rows / shape.rows(), 1, k_task_heads);
  while (shape.kv_heads % heads != 0) {
    --heads;
  }
  return heads;
}

int keys_per_split(const Shape& shape, int stacks, int stack_heads, int stack_rows) {
  const int tiles = divide_up(divide_up(shape.keys, k_tile_keys), divide_up(k_wanted_tasks, stacks));
  const int tile_work = k_tile_keys * shape.head_size * stack_heads * (stack_rows + k_rows_like_reading);
  return std::max({tiles, k_fewest_split_tiles, divide_up(k_least_split_work, tile_work)}) * k_tile_keys;
}

void divide(const float* sums, int count, float total, float* output) {
  const float factor = total == 0 ? 0 : 1 / total;
  std::transform(sums, sums + count, output, [factor](float sum) { return sum * factor; });
}

}  // namespace

CpuJob::CpuJob(const Attention& attention, Kernel kernel, std::vector<float>& parts)
    : m_attention(attention),
      m_kernel(kernel),
      m_parts(parts),
      m_stack_rows(std::min(attention.shape.rows(), k_task_rows)),
      m_stack_heads(heads_per_stack(attention)),
      m_stacks(attention.shape.sequences * attention.shape.kv_heads / m_stack_heads *
               divide_up(attention.shape.rows(), m_stack_rows)),
      m_split_keys(keys_per_split(attention.shape, m_stacks, m_stack_heads, m_stack_rows)),
      m_splits(divide_up(attention.shape.keys, m_split_keys)),
      m_ended_splits(m_stacks) {
  if (m_splits > 1) {
    const std::size_t rows = std::size_t{1} * m_stacks * m_splits * m_stack_heads * m_stack_rows;
    parts.resize(std::max(parts.size(), rows * part_size(attention.shape)));
  }
}

void CpuJob::work() {
  thread_local const auto scratch = std::make_unique_for_overwrite<Scratch>();
  const int head_size = m_attention.shape.head_size;
  for (int index = m_next_task++; index < m_stacks * m_splits; index = m_next_task++) {
    // The last tokens see the most keys. Starting with them leaves short tasks to even out the end.
    const int stack = m_stacks - 1 - index / m_splits;
    const int split = index % m_splits;
    const Task task = task_at(stack, split);
    m_kernel(m_attention, task, *scratch);
    if (m_splits == 1) {
      for (int row = 0, first = 0; row < task.heads * task.rows; ++row, first += head_size) {
        divide(&scratch->sums[first], head_size, scratch->softmax[row].total, output_of(task, row));
      }
    } else {
      keep_part(stack, split, task, *scratch);
      if (++m_ended_splits[stack] == m_splits) {
        merge_parts(stack, task);
      }
    }
  }
}

Task CpuJob::task_at(int stack, int split) const {
  const Shape& shape = m_attention.shape;
  // Stacks that follow each other read the same keys, which are then still in the processor's cache.
  const int stacks_per_head = divide_up(shape.rows(), m_stack_rows);
  const int head = stack / stacks_per_head * m_stack_heads;
  const int first_row = stack % stacks_per_head * m_stack_rows;
  return {.sequence = head / shape.kv_heads,
          .first_head = head % shape.kv_heads,
          .heads = m_stack_heads,
          .first_row = first_row,
          .rows = std::min(m_stack_rows, shape.rows() - first_row),
          .first_key = split * m_split_keys,
          .end_key = std::min(shape.keys, (split + 1) * m_split_keys)};
}

float* CpuJob::output_of(const Task& task, int row) const {
  return m_attention.output_row(task.sequence, task.first_head + row / task.rows, task.first_row + row % task.rows);
}

float* CpuJob::part_at(int stack, int split, int row) const {
  const std::size_t first_row = std::size_t{1} * (stack * m_splits + split) * m_stack_heads * m_stack_rows;
  return &m_parts[(first_row + row) * part_size(m_attention.shape)];
}

void CpuJob::keep_part(int stack, int split, const Task& task, const Scratch& scratch) const {
  const int head_size = m_attention.shape.head_size;
  for (int row = 0, first = 0; row < task.heads * task.rows; ++row, first += head_size) {
    float* softmax = std::copy_n(&scratch.sums[first], head_size, part_at(stack, split, row));
    softmax[0] = scratch.softmax[row].highest;
    softmax[1] = scratch.softmax[row].total;
  }
}

void CpuJob::merge_parts(int stack, const Task& task) const {
  const int head_size = m_attention.shape.head_size;
  for (int row = 0; row < task.heads * task.rows; ++row) {
    float highest = part_at(stack, 0, row)[head_size];
    for (int split = 1; split < m_splits; ++split) {
      highest = std::max(highest, part_at(stack, split, row)[head_size]);
    }
    float* output = output_of(task, row);
    std::fill_n(output, head_size, 0.0F);
    float total = 0;
    for (int split = 0; split < m_splits; ++split) {
      const float* part = part_at(stack, split, row);
      const float factor = std::exp2(part[head_size] - highest);
      total += factor * part[head_size + 1];
      for (int i = 0; i < head_size; ++i) {
        output[i] += factor * part[i];
      }
    }
    divide(output, head_size, total, output);
  }
}

}  // namespace tomeglot::addon
