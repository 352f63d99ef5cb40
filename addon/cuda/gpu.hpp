#pragma once

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "attention/attention.hpp"

namespace tomeglot::addon {

struct GpuError : std::runtime_error {
  using runtime_error::runtime_error;
};

/// The kernel on one GPU, with a stream and working memory of its own.
class Gpu {
 public:
  virtual ~Gpu() = default;

  /// Returns when the output is written. Whatever writes the inputs must have ended.
  virtual void attend(const Attention& attention) = 0;
};

/// The GPU that holds `memory`. Throws `GpuError` if the kernel cannot run there, or was not built.
std::unique_ptr<Gpu> open_gpu(const void* memory);

/// The kernel loads the cache by words and with 32-bit offsets, and queries and sums by four floats.
inline bool suits_gpu(const Attention& attention) {
  const auto is_aligned = [](const auto& rows, std::size_t bytes) {
    const auto address = reinterpret_cast<std::uintptr_t>(rows.data);
    return (address | rows.position_stride | rows.head_stride | rows.sequence_stride) % bytes == 0;
  };
  const std::size_t stride = std::max(attention.keys.position_stride, attention.values.position_stride);
  return stride * std::max(attention.shape.keys, attention.shared_cells) <= UINT32_MAX &&
         is_aligned(attention.keys, 4) && is_aligned(attention.values, 4) && is_aligned(attention.queries, 16) &&
         is_aligned(attention.output, 16);
}

}  // namespace tomeglot::addon
