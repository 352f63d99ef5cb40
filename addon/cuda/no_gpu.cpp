#include "cuda/gpu.hpp"

namespace tomeglot::addon {

std::unique_ptr<Gpu> open_gpu(const void* /*memory*/) {
  throw GpuError("the add-on was built without CUDA");
}

}  // namespace tomeglot::addon
