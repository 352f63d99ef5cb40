#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/cancellation.hpp"

namespace tomeglot {

/// From a server's /metrics, which its working loop answers. /health would not do: it is fine while that is frozen.
struct ServerMetrics {
  bool busy = false;
  double batches = 0;
  double tokens_written = 0;
  double seconds_writing = 0;
  double deepest_context = 0;

  /// What the page lacks reads as 0.
  static ServerMetrics parse(std::string_view page);
};

/// Tells from a server's metrics when it needs a restart, whoever its clients are. It does no input or output.
///
/// Speed is judged in spells of some hundred tokens, against the server's own first spells. A restart sets a new
/// standard, so a GPU that has simply become hot costs one restart, not one an hour.
class Watchdog {
 public:
  Watchdog(Seconds patience, Clock::time_point now, int64_t slots = 1)
      : m_patience(patience), m_slots(static_cast<double>(slots)), m_last_progress(now) {}

  /// `metrics` is nothing if it did not answer. Returns what is wrong: "has stalled (...)".
  std::optional<std::string> look(Clock::time_point now, const std::optional<ServerMetrics>& metrics);

 private:
  std::optional<std::string> judge_speed(const ServerMetrics& metrics);

  Seconds m_patience;
  double m_slots;
  Clock::time_point m_last_progress;
  double m_batches = 0;
  std::optional<ServerMetrics> m_spell_start;
  std::vector<double> m_first_speeds;  ///< of one request
  std::vector<double> m_first_totals;  ///< of all slots together
  double m_usual_depth = 0;
  size_t m_slow_spells = 0;
};

}  // namespace tomeglot
