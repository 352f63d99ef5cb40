#pragma once

#include <optional>
#include <vector>

#include "attention/sample.hpp"
#include "hook/scheduler_hook.hpp"
#include "host/handles.hpp"

namespace tomeglot::addon {

/// The devices of the host that the add-on has a kernel for.
std::vector<Device*> kernel_devices();

/// One attention node on one device of the host, to be run by stock and through the hook.
class Trial {
 public:
  Trial(Device* device, const Sample& sample, int threads, Type cache_type = Type::q8_0);

  /// Stock has no CUDA kernel for some shapes, and an older ggml knows no lists of cells.
  bool is_supported() const { return m_is_supported; }

  void run_stock();

  /// Returns the hook's count of what it took.
  const Tally& run_ours(const Settings& settings);

  /// Returns the output, and leaves NaN in its place, so that no run is credited with the one before.
  std::vector<float> take_output();

 private:
  Owned<Backend> m_backend;
  Owned<Backend> m_fallback;  ///< A scheduler's last back end must be the CPU.
  Owned<Context> m_context = small_context();
  Owned<Buffer> m_buffer;
  Owned<Scheduler> m_scheduler;
  Tensor* m_node = nullptr;
  Graph* m_graph = nullptr;
  bool m_is_supported = false;
  Tally m_tally;
  std::optional<SchedulerHook> m_hook;
};

}  // namespace tomeglot::addon
