#pragma once

#include <mutex>

#include "rig/supervise/supervisor.hpp"
#include "serving/rig_plan.hpp"
#include "settings/settings.hpp"

namespace tomeglot {

/// The servers of a prepared rig, each under its supervisor from when it is first needed until this object ends.
class RunningRig {
 public:
  RunningRig(Rig rig, const Settings& settings, Observer& observer);

  const Plan& plan() const { return m_rig.plan; }

  /// Does nothing if it is running. If the servers take turns, it stops the other one.
  void bring_up(size_t index);

  /// Starts them, for the pipeline. Two that take turns are one server to it, which swaps models as it is used.
  std::vector<Server> connect();

 private:
  Server connect(size_t index, const std::vector<Assignment>& assignments);

  Rig m_rig;
  const Settings& m_settings;
  Observer& m_observer;
  std::mutex m_starting;  ///< several slots may ask for a model at once
  std::vector<std::optional<Supervisor>> m_supervisors;
};

}  // namespace tomeglot
