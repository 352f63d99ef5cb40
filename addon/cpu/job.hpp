#pragma once

#include <atomic>
#include <vector>

#include "cpu/task.hpp"

namespace tomeglot::addon {

/// One attention, shared among any number of threads that each call `work` once.
///
/// ggml offers a custom operation no barrier, so threads take tasks from a counter. Where there are few rows, as in
/// decode, the keys are split too, and whoever ends a row's last part merges the parts. The split depends on the shape
/// alone, so the result is the same to the bit with any number of threads.
class CpuJob {
 public:
  /// `parts` is grown as needed. Jobs that run one after another may share it.
  CpuJob(const Attention& attention, Kernel kernel, std::vector<float>& parts);

  void work();

 private:
  Task task_at(int stack, int split) const;
  float* output_of(const Task& task, int row) const;
  float* part_at(int stack, int split, int row) const;
  void keep_part(int stack, int split, const Task& task, const Scratch& scratch) const;
  void merge_parts(int stack, const Task& task) const;

  Attention m_attention;
  Kernel m_kernel;
  std::vector<float>& m_parts;
  int m_stack_rows;  ///< A stack is the rows of one task, over all keys. This counts those of one head.
  int m_stack_heads;
  int m_stacks;
  int m_split_keys;
  int m_splits;
  std::atomic<int> m_next_task = 0;
  std::vector<std::atomic<int>> m_ended_splits;
};

}  // namespace tomeglot::addon
