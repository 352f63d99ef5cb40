#include "dispatch/pace.hpp"

#include <algorithm>
#include <cmath>

namespace tomeglot {

void Pace::learn(const RequestProgress& finished) {
  constexpr double k_memory = 0.8;
  if (finished.prompt > 0 && finished.reply > 0) {
    m_requests = m_requests * k_memory + 1;
    m_prompt = m_prompt * k_memory + finished.prompt;
    m_reply = m_reply * k_memory + finished.reply;
    m_reading = m_reading * k_memory + finished.reading;
    m_writing = m_writing * k_memory + (finished.elapsed - finished.reading);
  }
}

Lag Pace::judge(const RequestProgress& other, int before) const {
  constexpr double k_far_slower = 3;
  constexpr Seconds k_jitter{0.2};
  if (!is_known()) {
    return Lag::none;
  }
  const Seconds reading = m_reading * other.prompt / m_prompt;
  const Seconds whole = reading + m_writing * other.prompt / m_prompt;
  const Seconds usual = std::max(whole, (m_reading + m_writing) / m_requests);
  const Seconds so_far = reading + m_writing * other.reply / m_reply;
  const double patience = std::exp2(before);

  const Seconds longest_quiet = usual / 2 + (other.reply > 0 ? Seconds(0) : k_far_slower * reading);
  if (other.quiet > patience * std::max(longest_quiet, k_jitter)) {
    return Lag::silent;
  }
  const bool is_late = other.elapsed > patience * (k_far_slower * so_far + std::max(usual / 10, k_jitter));
  // A reply that is longer than usual has an unknown way to go.
  const Seconds ahead = std::max(whole - so_far, whole / 5);
  return is_late && ahead * (other.elapsed / so_far) > whole ? Lag::slow : Lag::none;
}

std::optional<Seconds> TimeLeft::estimate(double share_done, bool is_working) {
  const auto now = Clock::now();
  m_working += is_working ? Seconds(now - m_last_look) : Seconds(0);
  m_last_look = now;
  if (share_done > m_last_share) {
    m_last_share = share_done;
    m_expected_total = m_working * (1 - m_first_share) / (m_last_share - m_first_share);
  }
  if (!m_expected_total) {
    return std::nullopt;
  }
  const Seconds left_at_last_step = *m_expected_total * (1 - m_last_share) / (1 - m_first_share);
  return std::max(left_at_last_step / 2, *m_expected_total - m_working);  // a slow reply is not the end
}

}  // namespace tomeglot
