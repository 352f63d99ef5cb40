#pragma once

#include "platform/cancellation.hpp"

namespace tomeglot {

/// Finds how many requests at once pay on a server that does not say how many it takes.
///
/// It doubles them for as long as the server then writes clearly more in all. Only the time in which something is being
/// written counts, so the figure does not depend on how much the stage at hand has to read.
class SlotSearch {
 public:
  static constexpr size_t k_most = 32;

  size_t slots() const { return m_slots; }
  bool is_over() const { return m_is_over; }

  /// What the server wrote while all the slots had a request.
  void count(size_t tokens, Seconds time);

  /// The server has refused or dropped a request, perhaps because there were too many.
  void step_back();

 private:
  size_t m_slots = 1;
  bool m_is_over = false;
  double m_tokens = 0;
  Seconds m_time{0};
  double m_speed_with_half = 0;
};

}  // namespace tomeglot
