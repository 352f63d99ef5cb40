#pragma once

#include "cuda/kernel.cuh"

namespace tomeglot::addon {

/// Merges the splits of one row. A thread has one element.
static __global__ void merge_parts(const Attention attention, const float* parts, int splits) {
  const Shape& shape = attention.shape;
  const std::size_t size = gpu_part_size(shape.head_size);
  const float* first = parts + (std::size_t{blockIdx.y} * gridDim.x + blockIdx.x) * splits * size;
  float highest = -FLT_MAX;
#pragma unroll 8
  for (int split = 0; split < splits; ++split) {
    highest = fmaxf(highest, first[split * size + shape.head_size]);
  }
  float sum = 0;
  float total = 0;
#pragma unroll 8
  for (int split = 0; split < splits; ++split) {
    const float* part = first + split * size;
    const float factor = exp2f(part[shape.head_size] - highest);
    sum += factor * part[threadIdx.x];
    total += factor * part[shape.head_size + 1];
  }
  const int head = static_cast<int>(blockIdx.y);
  float* output = attention.output_row(head / shape.kv_heads, head % shape.kv_heads, static_cast<int>(blockIdx.x));
  output[threadIdx.x] = total == 0 ? 0 : sum / total;
}

template <int HeadSize = 64>
auto kernel_for(int head_size, int thread_rows) {
  if constexpr (HeadSize < k_max_head_size) {
    if (head_size > HeadSize) {
      return kernel_for<2 * HeadSize>(head_size, thread_rows);
    }
  }
  return thread_rows == 1 ? attend_blocks<HeadSize, 1> : attend_blocks<HeadSize, most_thread_rows(HeadSize)>;
}

/// `launch(kernel, blocks, threads, arguments...)` stands for `kernel<<<blocks, threads>>>(arguments...)`.
template <typename Launch>
void launch_attention(const Attention& attention, const Grid& grid, float* parts, const Launch& launch) {
  const Shape& shape = attention.shape;
  launch(kernel_for(shape.head_size, grid.thread_rows), dim3(grid.row_blocks, grid.splits, grid.all_kv_heads),
         k_gpu_threads, attention, parts);
  if (grid.splits > 1) {
    launch(merge_parts, dim3(shape.rows(), grid.all_kv_heads), shape.head_size, attention, parts, grid.splits);
  }
}

}  // namespace tomeglot::addon
