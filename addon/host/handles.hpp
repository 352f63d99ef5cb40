#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "host/ggml.hpp"

namespace tomeglot::addon {

struct FreeInHost {
  void operator()(Backend* backend) const { ggml().backend_free(backend); }
  void operator()(Buffer* buffer) const { ggml().backend_buffer_free(buffer); }
  void operator()(Context* context) const { ggml().free(context); }
  void operator()(Scheduler* scheduler) const { ggml().backend_sched_free(scheduler); }
};

template <typename T>
using Owned = std::unique_ptr<T, FreeInHost>;

constexpr std::size_t k_small_graph = 16;

/// Has room to describe a small graph and its tensors.
inline Owned<Context> small_context() {
  return Owned<Context>(ggml().init({.size = 32768, .memory = nullptr, .without_data = true}));
}

inline std::span<Tensor*> nodes_of(Graph* graph) {
  return {ggml().graph_nodes(graph), static_cast<std::size_t>(ggml().graph_n_nodes(graph))};
}

inline bool has_operation(const Tensor& node, std::string_view name) {
  return name == ggml().op_name(node.operation);
}

/// "CPU", "CUDA", "Vulkan" and so on. Empty for a device that stands for several, as with a tensor split.
inline std::string_view kind_of(Device* device) {
  Registry* registry = device != nullptr ? ggml().backend_dev_backend_reg(device) : nullptr;
  return registry != nullptr ? ggml().backend_reg_name(registry) : "";
}

}  // namespace tomeglot::addon
