#pragma once

#include <optional>
#include <string>
#include <vector>

#include "util/cancellation.hpp"

namespace tomeglot {

/// From a server's /metrics, which its working loop answers. /health would not do: it is fine while that is frozen.
struct Vitals {
  bool busy = false;
  double batches = 0;
  double tokens_written = 0;
  double seconds_writing = 0;
  double deepest_context = 0;

  /// What the page lacks reads as 0.
  static Vitals parse(std::string_view page);
};

/// Tells from a server's vitals when it needs a restart, whoever its clients are. It does no input or output.
///
/// Speed is judged in spells of some hundred tokens, against the server's own first spells. A restart sets a new
/// standard, so a card that has simply become hot costs one restart, not one an hour.
class Watchdog {
 public:
  Watchdog(Seconds patience, Clock::time_point now) : m_patience(patience), m_last_progress(now) {}

  /// `vitals` is nothing if it did not answer. Returns what is wrong: "has stalled (...)".
  std::optional<std::string> look(Clock::time_point now, const std::optional<Vitals>& vitals);

 private:
  std::optional<std::string> judge_speed(const Vitals& vitals);

  Seconds m_patience;
  Clock::time_point m_last_progress;
  double m_batches = 0;
  std::optional<Vitals> m_spell_start;
  std::vector<double> m_first_speeds;
  double m_usual_depth = 0;
  size_t m_slow_spells = 0;
};

}  // namespace tomeglot
