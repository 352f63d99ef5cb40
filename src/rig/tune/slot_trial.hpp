#pragma once

#include "rig/plan/plan.hpp"
#include "rig/supervise/server_process.hpp"

namespace tomeglot {

/// Starts a server in a few of its `ways`, one slot among them, and times each with more and more slots at work.
/// Nothing if even one slot cannot be timed.
std::optional<Batching> find_fastest_batching(const PlannedServer& server, const LaunchContext& context,
                                              const Notice& notice);

/// Nothing if the file is missing or damaged.
std::optional<Batching> read_batching(const fs::path& file);
void save_batching(const Batching& batching, const fs::path& file);

}  // namespace tomeglot
