#pragma once

#include "rig/plan/plan.hpp"

namespace tomeglot {

/// Enough for the largest request, a correction, with a chunk of the usual size. A server with one slot has no less.
constexpr int64_t k_least_context = 16384;

/// What a slot needs to draft and to review such chunks. A long correction is then sent in two parts.
constexpr int64_t context_for(int64_t chunk_tokens, int64_t thinking_tokens) {
  constexpr int64_t k_instructions_and_story = 2048;
  return (std::max<int64_t>(chunk_tokens, 1000) * 34 / 10 + k_instructions_and_story + thinking_tokens + 255) / 256 *
         256;
}

/// What a server gets when there is room and nobody has said otherwise.
int64_t usual_context(const ModelShape& model);
int64_t usual_depth(const ModelShape& model, bool experts_in_ram);

/// A GPU, and how much of it one server may take.
struct Share {
  Gpu gpu;
  Bytes room = 0;
};

struct Fitted {
  PlannedServer server;
  bool spilled = false;  ///< weights went to RAM that nobody asked to have there
};

/// Makes the choices that decide what a server takes of its GPUs, and leaves its choices as they are.
///
/// Weights in RAM cost far more speed than anything else. So to keep them on the GPU it gives up the large
/// micro-batch first, then deep drafts, then the context beyond what a request needs. If that is not enough, it takes
/// the first two back, and moves experts to RAM, and as a last resort whole layers.
Fitted fit_server(const ServerRequest& request, const std::vector<Share>& shares, const ServerBuild& build,
                  const Batching& batching = {});

}  // namespace tomeglot
