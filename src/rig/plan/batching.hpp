#pragma once

#include "rig/plan/plan.hpp"

namespace tomeglot {

/// Gives a server that was fitted with one slot as many as pay within its room, and lists its other `ways` to run.
///
/// Slots take memory that could hold a larger micro-batch, an MTP head or, if they do not all fit, more experts. So
/// each combination is fitted, and the one that is expected to be fastest wins, unless a trial has shown better.
void choose_slots(PlannedServer& server, const ServerRequest& request, const ServerBuild& build, Bytes ram);

}  // namespace tomeglot
