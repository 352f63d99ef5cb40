#pragma once

#include "rig/plan.hpp"

namespace tomeglot {

/// Why the server has each of its flags, or lacks the ones that might be expected.
std::map<Topic, std::string> give_reasons(const PlannedServer& server, const ServerWishes& wishes,
                                          const Hardware& hardware, const ServerBuild& build);

}  // namespace tomeglot
