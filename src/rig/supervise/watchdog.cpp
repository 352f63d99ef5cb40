#include "rig/supervise/watchdog.hpp"

#include <algorithm>
#include <utility>

#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr double k_spell_tokens = 500;
constexpr size_t k_spells = 5;
// With MTP, a stage that copies text is 1.75 times as fast as one that composes it.
constexpr double k_slow = 0.5;
// More tokens to a batch than this come from n-gram drafts, and are no measure of the usual speed.
constexpr double k_copying = 6;

}  // namespace

ServerMetrics ServerMetrics::parse(std::string_view page) {
  const auto value = [&](std::string_view name) {
    const std::string start = fmt::format("llamacpp:{} ", name);
    for (const std::string_view line : split_lines(page)) {
      if (line.starts_with(start)) {
        return parse_number<double>(line.substr(start.size())).value_or(0);
      }
    }
    return 0.0;
  };
  // A build that does not count batches must not look stuck.
  return {value("requests_processing") > 0 && value("n_decode_total") > 0, value("n_decode_total"),
          value("tokens_predicted_total"), value("tokens_predicted_seconds_total"), value("n_tokens_max")};
}

std::optional<std::string> Watchdog::look(Clock::time_point now, const std::optional<ServerMetrics>& metrics) {
  if (metrics && (std::exchange(m_batches, metrics->batches) != metrics->batches || !metrics->busy)) {
    m_last_progress = now;
    return judge_speed(*metrics);
  }
  if (now - m_last_progress < m_patience) {
    return std::nullopt;
  }
  return fmt::format("has stalled (no {} for {:g} seconds)", metrics ? "progress" : "answer", m_patience.count());
}

std::optional<std::string> Watchdog::judge_speed(const ServerMetrics& metrics) {
  const ServerMetrics start = m_spell_start.value_or(metrics);
  const double tokens = metrics.tokens_written - start.tokens_written;
  const double seconds = metrics.seconds_writing - start.seconds_writing;
  // The counters are printed with six digits, so after days a spell has to be longer.
  if (tokens < std::max(k_spell_tokens * (2 * m_slots - 1), metrics.tokens_written / 1000) || seconds <= 0) {
    m_spell_start = start;
    return std::nullopt;
  }
  m_spell_start = metrics;

  if (metrics.deepest_context > 2 * m_usual_depth) {  // longer prompts are slower by nature
    m_usual_depth = metrics.deepest_context;
    m_first_speeds.clear();
    m_first_totals.clear();
    m_slow_spells = 0;
  }
  const double tokens_in_a_batch = tokens / std::max(metrics.batches - start.batches, 1.0);
  if (tokens_in_a_batch > k_copying * m_slots) {
    return std::nullopt;
  }
  // The more slots are busy, the slower each is and the faster all are together. Only a fault lowers both.
  const double speed = tokens / seconds;
  const double total = speed * std::clamp(tokens_in_a_batch, 1.0, m_slots);
  if (m_first_speeds.size() < k_spells) {
    m_first_speeds.insert(std::ranges::upper_bound(m_first_speeds, speed), speed);
    m_first_totals.insert(std::ranges::upper_bound(m_first_totals, total), total);
    return std::nullopt;
  }
  const double usual = m_first_speeds[k_spells / 2];
  m_slow_spells = speed < k_slow * usual && total < k_slow * m_first_totals[k_spells / 2] ? m_slow_spells + 1 : 0;
  if (m_slow_spells < k_spells) {
    return std::nullopt;
  }
  return fmt::format("has slowed down (from {:.1f} to {:.1f} tokens a second)", usual, speed);
}

}  // namespace tomeglot
