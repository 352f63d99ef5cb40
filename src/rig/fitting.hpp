#pragma once

#include "rig/plan.hpp"

namespace tomeglot {

/// Enough for the largest request, a correction, with a chunk of the usual size.
constexpr int64_t k_least_context = 16384;

/// What a server gets when there is room and nobody has said otherwise.
int64_t usual_context(const ModelShape& model);
int64_t usual_depth(const ModelShape& model, bool experts_in_ram);

/// A card, and how much of it one server may take.
struct Share {
  Card card;
  Bytes room = 0;
};

struct Fitted {
  PlannedServer server;
  bool spilled = false;  ///< weights went to RAM that nobody asked to have there
};

/// Makes the choices that decide what a server takes of its cards, and leaves its wishes as they are.
///
/// Weights in RAM cost far more speed than anything else. So to keep them on the card it gives up the large
/// micro-batch first, then deep drafts, then the context beyond what a request needs. If that is not enough, it takes
/// them back, and moves experts to RAM, and as a last resort whole layers.
Fitted fit_server(const ServerRequest& request, const std::vector<Share>& shares, const ServerBuild& build);

}  // namespace tomeglot
