#pragma once

#include "rig/plan/plan.hpp"
#include "settings/rig_settings.hpp"

namespace tomeglot {

/// The machine as it is, and what is to run on it.
struct Rig {
  Hardware hardware;
  ServerBuild build;  ///< see `found`
  Profile profile;
  std::vector<ModelSource> downloads;  ///< one for each file. While there are any, the plan has no servers
  Plan plan;
};

/// Probes, picks a profile, reads the models' headers, plans, and tests the add-on. It loads no model and fetches
/// nothing: once the downloads or a llama-server have come, call it again.
Rig plan_rig(const RigSettings& settings);

/// Its two halves, for the doctor, who has something to say even if the models cannot be read.
Rig survey_rig(const RigSettings& settings);
void plan_servers(Rig& rig, const RigSettings& settings);

/// Where the winner of a server's slot trial is kept. Another model, build, GPU or setting has another file.
fs::path slot_trial_file(const Rig& rig, ServedRoles roles, const RigSettings& settings);

/// A text that changes when one of the files or GPUs does, and with it any timing.
std::string machine_facts(const std::vector<fs::path>& files, const std::vector<Gpu>& gpus);

/// Throws unless every model file is whole, so that no server is started on half a download.
void require_whole_models(const Plan& plan);

/// One that gives these very options again, for this machine.
Profile profile_of(const Rig& rig);

}  // namespace tomeglot
