#pragma once

#include "rig/models/download.hpp"
#include "rig/supervise/server_process.hpp"
#include "serving/rig_plan.hpp"
#include "settings/settings.hpp"

namespace tomeglot {

/// If none is named, the rig has to start them.
bool names_a_server(const Settings& settings);

/// What `prepare_rig` would ask to download first. A trial run may show that it needs another llama-server as well.
struct SetupOffer {
  std::vector<Download> server;
  std::vector<Download> models;
  std::string obstacle;  ///< that no download removes
};

/// Of a surveyed rig. It asks no server.
SetupOffer offer_setup(const Rig& rig, const RigSettings& settings);

/// Fetches the best official build that works here once the user agrees, unless it is there. Returns its program.
fs::path install_server(RigSettings settings, Observer& observer);

/// Plans, and fetches what the plan needs once the user agrees. Every server of the result can be started, and has a
/// port. Throws rather than leave a GPU unused that nobody asked to leave unused.
Rig prepare_rig(const RigSettings& settings, Observer& observer);

/// The same, after a trial of the slots of each model that has not had one on this machine.
Rig prepare_timed_rig(const Settings& settings, Observer& observer);

/// Locks the servers with a key that only this process knows, unless the user has set one. Even on loopback, any
/// account or web page could use them otherwise.
Rig for_own_use(Rig rig);

/// The routes that a server of the plan takes, with its address.
std::vector<Assignment> assignments_of(const PlannedServer& server, const Settings& settings);

LaunchContext launch_context_of(const PlannedServer& server, const Rig& rig, const Settings& settings);

}  // namespace tomeglot
