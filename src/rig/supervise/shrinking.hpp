#pragma once

#include "rig/models/model_shape.hpp"
#include "rig/plan/server_options.hpp"

namespace tomeglot {

/// Takes a server's demand on its GPU down one step at a time: fewer slots, experts to RAM, then a small micro-batch,
/// then whole layers to the CPU. The steps double, because each try costs a load. The context stays, as clients count
/// on it.
class Shrinker {
 public:
  /// Returns the flag that it has changed, or nothing if the options are as small as they get.
  std::optional<std::string> shrink(ServerOptions& options, const ModelShape& model);

  /// Once it has run, clients count on its slots too.
  void keep_slots() { m_keeps_slots = true; }

 private:
  bool m_keeps_slots = false;
  bool m_has_dropped_slots = false;
  int64_t m_expert_step = 1;
  int64_t m_layer_step = 1;
};

/// Where shrinking ends. A server that fails with these does not fail for want of GPU memory.
ServerOptions smallest_options(ServerOptions options, const ModelShape& model);

}  // namespace tomeglot
