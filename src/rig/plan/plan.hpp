#pragma once

#include <span>

#include "rig/plan/memory.hpp"
#include "rig/plan/profile.hpp"

namespace tomeglot {

struct PlannedServer {
  ServedRoles roles = ServedRoles::both;
  ModelFiles model;
  ServerOptions options;
  std::vector<ServerOptions> ways;  ///< to run within its room, with more or fewer slots, the likeliest first
  bool is_measured = false;         ///< a trial has picked its slots
  MemoryBudget memory;
  std::vector<Bytes> room;  ///< what it may take of each of its GPUs
  std::map<Topic, std::string> reasons;
  fs::path tested_addon;  ///< empty unless it has passed its self-test for this server
  int number = 1;         ///< a copy on spare GPUs has a higher one

  /// A server that does both jobs goes by "translator", as its settings do.
  std::string role() const {
    return std::string(k_served_roles[roles == ServedRoles::both ? ServedRoles::translator : roles]);
  }
  std::string name() const { return number == 1 ? role() : fmt::format("{}-{}", role(), number); }
  bool fits() const;
  bool uses(const Gpu& gpu) const { return std::ranges::count(options.gpus, gpu.index, &Gpu::index) > 0; }
};

struct Plan {
  std::vector<PlannedServer> servers;  ///< the translator's, any proofreader's, and then the copies
  bool take_turns = false;             ///< they do not fit side by side, so only one may run at a time
  std::vector<std::string> warnings;

  std::span<const PlannedServer> originals() const;

  /// The most that the servers take at one time.
  MemoryUse ram() const;
};

/// Those that the plan uses or, before there is one, may use. One that two servers share is there twice.
std::vector<Gpu> gpus_to_use(const Plan& plan, const Profile& profile, const Hardware& hardware);

/// What the system and our own program leave.
Bytes usable_ram(const Hardware& hardware);

struct ServerRequest {
  ServedRoles roles = ServedRoles::both;
  ModelFiles model;
  ServerChoices choices;
  int64_t slot_context = 0;  ///< what each of several slots gets, unless `choices` say
  bool is_serial = false;    ///< only one request will be out at a time
  std::optional<Batching> measured;
};

/// Pure arithmetic. Sampling, host, port and key are left for the caller to fill in.
/// Without `desktop`, only a GPU that drives a display keeps memory free for it.
Plan make_plan(const std::vector<ServerRequest>& requests, const Hardware& hardware, const ServerBuild& build,
               std::optional<Bytes> desktop);

}  // namespace tomeglot
