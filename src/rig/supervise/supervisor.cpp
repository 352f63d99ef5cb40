#include "rig/supervise/supervisor.hpp"

#include <algorithm>

namespace tomeglot {

Supervisor::Supervisor(PlannedServer& server, LaunchContext context, Notice notice)
    : m_server(server), m_context(std::move(context)), m_notice(std::move(notice)) {
  const auto started = start();
  m_stop.throw_if_cancelled();
  if (!started) {
    throw Error("the {}'s llama-server {}. {}", m_server.name(), started.error(),
                m_was_too_large
                    ? "The model does not fit its card: close other programs, or choose a smaller context or model"
                    : "Its log is " + path_text(m_context.log));
  }
  m_shrinker.keep_slots();
  m_thread = std::jthread([this] { supervise(); });
}

tl::expected<void, std::string> Supervisor::start() {
  const ServerOptions planned = m_server.options;
  const Shrinker steps = m_shrinker;
  bool lacks_memory = false;
  for (int spare_tries = 2;;) {
    auto started = m_process.emplace(m_server.options, m_context).start(m_stop);
    m_stall_reported = false;
    if (started || m_stop.cancelled()) {
      return started;
    }
    if (m_process->gave_up_in_silence() && spare_tries-- > 0) {
      continue;
    }
    m_was_too_large = m_process->overfilled_its_gpu();
    lacks_memory = lacks_memory || m_was_too_large;
    if (!lacks_memory && m_process->has_crashed() && starts_when_smallest(started.error())) {
      lacks_memory = true;
      continue;  // at the same size first, as the cause may simply have passed
    }
    if (!lacks_memory || !make_room()) {
      m_server.options = planned;  // the cause may pass, and shrinking has not helped
      m_shrinker = steps;
      return started;
    }
  }
}

/// Drivers and libraries have many words for a full GPU, so one that we do not know is put to the test.
bool Supervisor::starts_when_smallest(const std::string& failure) {
  ServerOptions options = m_server.options;
  if (!Shrinker().shrink(options, m_server.model.main)) {
    return false;
  }
  m_notice(fmt::format("The {}'s llama-server {}. Testing whether it lacks GPU memory", m_server.name(), failure));
  return m_process.emplace(smallest_options(options, m_server.model.main), m_context).start(m_stop).has_value();
}

bool Supervisor::make_room() {
  const auto change = m_shrinker.shrink(m_server.options, m_server.model.main);
  if (change) {
    m_notice(fmt::format("The {}'s model may not fit its GPU. Trying {}", m_server.name(), *change));
  }
  return change.has_value();
}

void Supervisor::supervise() {
  constexpr Seconds k_soon{600};
  std::optional<Clock::time_point> last_crash;
  while (const auto trouble = await_trouble()) {
    m_notice(fmt::format("The {}'s llama-server {}. Restarting it", m_server.name(), *trouble));
    if (m_process->has_crashed()) {
      // A long prompt can overfill a GPU that a short one fits. It then crashes the next server too.
      if (m_process->overfilled_its_gpu() || (last_crash && Clock::now() - *last_crash < k_soon)) {
        make_room();
      }
      last_crash = Clock::now();
    }
    for (Seconds pause(1); !m_stop.cancelled(); pause = std::min(2 * pause, Seconds(300))) {
      const auto started = start();
      if (started) {
        m_notice(fmt::format("The {}'s llama-server is running again", m_server.name()));
        break;
      }
      if (!m_stop.cancelled()) {
        m_notice(fmt::format("The {}'s llama-server {}. The next try is in {:g} s", m_server.name(), started.error(),
                             pause.count()));
        m_stop.sleep_for(pause);
      }
    }
  }
  m_process->stop();
  pass_on_addon_report(true);
}

/// Nobody reads the log of a server that seems well. Of the reports before the last, only a new warning is news.
void Supervisor::pass_on_addon_report(bool is_last) {
  const std::string word = m_process->addon_message();
  const bool warns = word.starts_with("WARNING");
  if ((is_last && !word.empty()) || (warns && !m_addon_has_warned)) {
    m_notice(fmt::format("The {}'s add-on: {}", m_server.name(), word));
  }
  m_addon_has_warned = warns;
}

/// Nothing if we are to stop.
std::optional<std::string> Supervisor::await_trouble() {
  // Asked much more often, llama-server fails to notice a client that has hung up.
  const Seconds between_looks = std::min(m_context.patience / 4, Seconds(5));
  Watchdog watchdog(m_context.patience, Clock::now(), m_server.options.slots);
  auto looked = Clock::now();
  const auto keep_waiting = [&] {
    return !m_stop.cancelled() && !m_stall_reported && Clock::now() - looked < m_context.patience;
  };
  while (m_stop.sleep_for(Seconds(0.05))) {
    pass_on_addon_report(false);
    std::optional<std::string> trouble = m_process->death();
    if (!trouble && m_stall_reported) {
      trouble = "has stalled (a request stood still)";
    }
    if (!trouble && Clock::now() - looked > between_looks) {
      looked = Clock::now();
      const auto metrics = m_process->metrics(keep_waiting);
      trouble = watchdog.look(Clock::now(), metrics);
    }
    if (trouble && !m_stop.cancelled()) {
      return trouble;
    }
  }
  return std::nullopt;
}

}  // namespace tomeglot
