#include "dispatch/slot_search.hpp"

#include <utility>

namespace tomeglot {

void SlotSearch::count(size_t tokens, Seconds time) {
  constexpr double k_tokens_for_each_slot = 1000;
  constexpr Seconds k_shortest_sample{1};
  constexpr double k_least_gain = 1.15;
  m_tokens += static_cast<double>(tokens);
  m_time += time;
  if (m_is_over || m_tokens < k_tokens_for_each_slot * static_cast<double>(m_slots) || m_time < k_shortest_sample) {
    return;
  }
  const double speed = std::exchange(m_tokens, 0) / std::exchange(m_time, {}).count();
  if (speed < k_least_gain * std::exchange(m_speed_with_half, speed)) {
    step_back();
  } else if (m_slots < k_most) {
    m_slots *= 2;
  } else {
    m_is_over = true;
  }
}

void SlotSearch::step_back() {
  if (m_slots > 1 && !std::exchange(m_is_over, true)) {
    m_slots /= 2;
  }
}

}  // namespace tomeglot
