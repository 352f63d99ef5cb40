#pragma once

#include "project/running_rig.hpp"

namespace tomeglot {

/// The servers that the settings name, or else the rig's. Nothing is started or asked before it is needed.
class ServerPool {
 public:
  ServerPool(const Settings& settings, Observer& observer) : m_settings(settings), m_observer(observer) {}

  const std::vector<Server>& get();

  /// Has the named servers tried anew, as they may have changed since the last book. The rig stays up.
  void forget() { m_servers.reset(); }

 private:
  std::vector<Server> connect();

  const Settings& m_settings;
  Observer& m_observer;
  std::optional<RunningRig> m_rig;
  std::optional<std::vector<Server>> m_servers;
};

}  // namespace tomeglot
