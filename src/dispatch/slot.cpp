#include "dispatch/slot.hpp"

#include <utility>

namespace tomeglot {

ServerStats::ServerStats(const Server& its_server, size_t its_number)
    : server(its_server),
      number(its_number),
      state{.open_slots = server.slots},
      phases(server.phases == Phases::none ? 1 : k_roles.all.size()) {
  for (const auto& [route, binding] : server.bindings) {
    phases[static_cast<size_t>(route.role) % phases.size()].insert(route);
  }
}

const Pace& ServerStats::pace(Route route) const {
  const auto own = m_paces.find(route);
  return own != m_paces.end() && own->second.is_known() ? own->second : m_overall;
}

void ServerStats::learn(Route route, const RequestProgress& finished) {
  m_paces[route].learn(finished);
  m_overall.learn(finished);
  is_behind = false;
}

std::optional<std::string> ServerStats::note_model(const std::string& first, const std::string& model) {
  const std::string before = std::exchange(m_latest_models.try_emplace(first, first).first->second, model);
  return before != model ? std::optional(before) : std::nullopt;
}

void StreamMeter::start(const ChatRequest& request) {
  m_prompt = request.system.size() + request.user.size();
  m_started = Clock::now();
  m_first_token = m_started;
  m_last_token = m_started;
  m_tokens = 0;
  m_bytes = 0;
}

void StreamMeter::count(size_t bytes) {
  const auto now = Clock::now();
  if (m_tokens == 0) {
    m_first_token = now;
  }
  m_last_token = now;
  m_bytes += bytes;
  ++m_tokens;
  ++m_new_tokens;
}

RequestProgress StreamMeter::progress() const {
  const auto now = Clock::now();
  return {static_cast<double>(m_prompt), static_cast<double>(m_bytes), now - m_started,
          m_first_token.load() - m_started, now - m_last_token.load()};
}

double StreamMeter::tokens_per_second() const {
  const double tokens = static_cast<double>(m_tokens) - 1;
  return tokens > 2 ? tokens / Seconds(Clock::now() - m_first_token.load()).count() : 0;
}

}  // namespace tomeglot
