#pragma once

#include <optional>

#include "platform/cancellation.hpp"

namespace tomeglot {

/// How far a request has got. Sizes are in bytes, which every server reports alike.
struct RequestProgress {
  double prompt = 0;
  double reply = 0;
  Seconds elapsed{0};
  Seconds reading{0};  ///< until the first token, if there is one
  Seconds quiet{0};    ///< since the last token, or the start
};

enum class Lag {
  none,
  slow,  ///< another server would be done sooner, even from the start
  silent,
};

/// How fast one server has lately been at one kind of request.
class Pace {
 public:
  void learn(const RequestProgress& finished);

  bool is_known() const { return m_requests > 0; }
  double seconds_per_byte() const { return is_known() ? (m_reading + m_writing).count() / m_reply : 0; }

  /// Judges a request on another server by this pace. It is silent when it has been quiet for half of what a whole
  /// request takes here, and slow when it takes over three times as long and starting again would end sooner.
  /// A request that has lagged `before` may itself be the cause, so
  /// it gets twice the patience each time.
  Lag judge(const RequestProgress& other, int before) const;

 private:
  // Sums in which older requests count for less.
  double m_requests = 0;
  double m_prompt = 0;
  double m_reply = 0;
  Seconds m_reading{0};
  Seconds m_writing{0};
};

/// The time that is left, by the pace up to the last step forward. Time in which all servers were idle is left out.
class TimeLeft {
 public:
  explicit TimeLeft(double share_done) : m_first_share(share_done), m_last_share(share_done) {}

  std::optional<Seconds> estimate(double share_done, bool is_working);

 private:
  double m_first_share;
  double m_last_share;
  Clock::time_point m_last_look = Clock::now();
  Seconds m_working{0};
  std::optional<Seconds> m_expected_total;
};

}  // namespace tomeglot
