#include "serving/server_pool.hpp"

#include "serving/rig_setup.hpp"

namespace tomeglot {

const std::vector<Server>& ServerPool::get() {
  if (!m_servers) {
    m_servers = connect();
  }
  return *m_servers;
}

std::vector<Server> ServerPool::connect() {
  if (!names_a_server(m_settings)) {
    if (!m_rig) {
      m_rig.emplace(for_own_use(prepare_timed_rig(m_settings, m_observer)), m_settings, m_observer);
    }
    return m_rig->connect();
  }
  for (const Assignment& assignment : m_settings.assignments) {
    if (assignment.endpoint.url.empty()) {
      throw InputError("no server is given for the {} stage. Name one, as in --translator http://localhost:8080",
                       k_stages[assignment.route.stage]);
    }
  }
  std::vector<Server> servers = connect_servers(m_settings.assignments, m_observer);
  for (Server& server : servers) {
    server.in_reading_order = m_settings.rig.reading_order;
  }
  return servers;
}

}  // namespace tomeglot
