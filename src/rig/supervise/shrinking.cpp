#include "rig/supervise/shrinking.hpp"

#include <algorithm>
#include <utility>

namespace tomeglot {

std::optional<std::string> Shrinker::shrink(ServerOptions& options, const ModelShape& model) {
  constexpr int64_t k_small_ubatch = 512;
  constexpr int64_t k_few_slots = 4;
  if (options.gpus.empty()) {
    return std::nullopt;
  }
  if (options.slots > k_few_slots && !m_keeps_slots) {
    options.slots =
        std::max(std::exchange(m_has_dropped_slots, true) ? options.slots / 2 : options.slots * 3 / 4, k_few_slots);
    return fmt::format("--parallel {}", options.slots);
  }
  if (options.n_cpu_moe < model.expert_layers()) {
    options.n_cpu_moe = std::min(options.n_cpu_moe + m_expert_step, model.expert_layers());
    m_expert_step *= 2;
    return fmt::format("--n-cpu-moe {}", options.n_cpu_moe);
  }
  if (options.ubatch > k_small_ubatch) {
    options.ubatch = k_small_ubatch;
    return fmt::format("--ubatch-size {}", options.ubatch);
  }
  const int64_t on_gpus = std::min(options.gpu_layers, std::ssize(model.layers) + 1);  // the output counts as one
  if (on_gpus <= 1) {
    return std::nullopt;
  }
  options.gpu_layers = std::max<int64_t>(on_gpus - m_layer_step, 1);
  m_layer_step *= 2;
  return fmt::format("--n-gpu-layers {}", options.gpu_layers);
}

ServerOptions smallest_options(ServerOptions options, const ModelShape& model) {
  for (Shrinker shrinker; shrinker.shrink(options, model);) {
  }
  options.load_mode = LoadMode::mmap;  // the RAM may not hold it all
  return options;
}

}  // namespace tomeglot
