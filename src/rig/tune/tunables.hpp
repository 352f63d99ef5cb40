#pragma once

#include <span>

#include "rig/plan/plan.hpp"

namespace tomeglot {

/// One thing that the tuner may change. None of them lowers the quality of a translation.
struct Tunable {
  std::string_view name;  ///< as in a profile
  std::string (*value)(const ServerOptions& options);
  /// What to try in place of `now`, the likeliest first.
  std::vector<ServerOptions> (*alternatives)(const ServerOptions& now, const PlannedServer& planned,
                                             const ServerBuild& build);
  bool acts_on_drafts = false;  ///< so if its first two alternatives draft alike, this build ignores it
};

std::span<const Tunable> all_tunables();

/// "mtp_depth=4 mtp_gate=0.8 ...". Two settings with the same text are the same.
std::string tuned_settings(const ServerOptions& options);
int64_t slots_in(std::string_view settings);

}  // namespace tomeglot
