#pragma once

#include <array>
#include <map>
#include <string>

#include "cuda/gpu.hpp"
#include "hook/settings.hpp"
#include "hook/tally.hpp"
#include "host/ggml.hpp"

namespace tomeglot::addon {

/// Chooses between stock and the kernel on one CUDA back end.
///
/// Which is faster depends on the GPU, the build and the shape, so the first node of each class of shapes runs both
/// ways against the clock. After a CUDA error everything goes to stock.
class KernelChoice {
 public:
  KernelChoice(Backend* backend, CudaUse use) : m_backend(backend), m_use(use) {}

  /// Why stock should have this one, or nothing.
  std::string_view find_obstacle(const Attention& attention);

  /// Fills the output of a node that the back end has skipped.
  Status compute(Tensor& node, Tally& tally);

 private:
  using ShapeClass = std::array<int, 7>;

  static ShapeClass class_of(const Attention& attention);
  Status run_stock(Tensor& node) const;
  bool wins_race(Tensor& node, const Attention& attention) const;

  Backend* m_backend;
  CudaUse m_use;
  std::unique_ptr<Gpu> m_gpu;
  std::string m_failure;
  std::map<ShapeClass, bool> m_is_faster;
};

}  // namespace tomeglot::addon
