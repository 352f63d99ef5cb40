#include "pipeline/runner.hpp"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

namespace tomeglot {
namespace {

constexpr auto k_tick = std::chrono::milliseconds(200);

/// What a server's thread is doing, for the status line.
struct Lane {
  const Server& server;
  std::optional<Activity> activity;
  bool awaited = false;
  std::atomic<int64_t> tokens = 0;
  std::atomic<Clock::time_point> first_token{};
};

/// A server's routes, parted by the model that must be loaded for them.
std::vector<std::set<Route>> phases_of(const Server& server) {
  std::vector<std::set<Route>> phases(server.phases == Phases::none ? 1 : k_roles.all.size());
  for (const auto& [route, seat] : server.seats) {
    phases[static_cast<size_t>(route.role) % phases.size()].insert(route);
  }
  return phases;
}

/// One mutex guards the agenda and the store. A thread lets go of it only while it waits for its server.
class Runner {
 public:
  Runner(Agenda& agenda, const std::vector<Server>& servers, Observer& observer, const StallHandler& on_stall)
      : m_agenda(agenda), m_observer(observer), m_on_stall(on_stall) {
    for (const Server& server : servers) {
      m_lanes.emplace_back(server);
    }
  }

  void run() {
    {
      std::vector<std::jthread> threads;
      for (Lane& lane : m_lanes) {
        threads.emplace_back([this, &lane] { work_guarded(lane); });
      }
      std::unique_lock lock(m_mutex);
      while (is_running()) {
        m_observer.progress(progress());
        m_changed.wait_for(lock, k_tick);
      }
      m_cancellation.cancel();
      m_changed.notify_all();
    }
    m_observer.stopped();
    if (m_error) {
      std::rethrow_exception(m_error);
    }
    if (received_signal() != 0) {
      throw Interrupted();
    }
  }

 private:
  bool is_running() const { return !m_cancellation.cancelled() && m_agenda.has_work(); }

  void work_guarded(Lane& lane) {
    std::unique_lock lock(m_mutex);
    try {
      work(lane, lock);
    } catch (...) {
      if (!lock) {
        lock.lock();
      }
      m_error = m_error ? m_error : std::current_exception();
      m_cancellation.cancel();
    }
    m_changed.notify_all();
  }

  void work(Lane& lane, std::unique_lock<std::mutex>& lock) {
    Link link(lane.server, m_observer, m_on_stall, m_cancellation);
    std::vector<std::set<Route>> phases = phases_of(lane.server);
    while (is_running()) {
      auto errand = next_errand(lane.server, phases);
      if (!errand) {
        m_changed.wait(lock);
      } else if (!run_errand(lane, link, *errand, lock)) {
        lane.awaited = true;
        lock.unlock();
        link.await_recovery(lane.server.seats.at(errand->route));
        lock.lock();
        lane.awaited = false;
      }
    }
  }

  /// The first phase is that of the loaded model, and lasts as long as it has work.
  std::optional<Errand> next_errand(const Server& server, std::vector<std::set<Route>>& phases) {
    for (size_t tried = 0; tried < phases.size(); ++tried) {
      if (auto errand = m_agenda.next(server, phases.front())) {
        return errand;
      }
      std::ranges::rotate(phases, phases.begin() + 1);
    }
    return std::nullopt;
  }

  /// False if the server is down. The work is then free for any other server that can do it.
  bool run_errand(Lane& lane, Link& link, Errand& errand, std::unique_lock<std::mutex>& lock) {
    ChatRequest& request = errand.request;
    request.on_token = [&lane] {
      if (lane.tokens++ == 0) {
        lane.first_token = Clock::now();
      }
    };
    lane.tokens = 0;
    lane.activity = Activity{errand.route.stage, errand.chapter, 0};
    m_changed.notify_all();

    lock.unlock();
    const auto result = link.send(lane.server.seats.at(errand.route), request);
    lock.lock();

    lane.activity.reset();
    errand.release();
    m_changed.notify_all();
    // After an error the agenda may be ahead of the store, and nothing more may be built on it.
    if (result && !m_error) {
      if (const std::string problem = errand.take(request, *result); !problem.empty()) {
        const std::string place = errand.chapter > 0 ? fmt::format("Chapter {}", errand.chapter) : "Whole book";
        m_observer.notice(fmt::format("{}, {}: {}", place, request.stage, problem));
      }
    }
    return result.has_value();
  }

  Progress progress() {
    const auto now = Clock::now();
    Progress progress{.share_done = m_agenda.share_done(), .chapter_count = m_agenda.chapter_count()};
    for (const Lane& lane : m_lanes) {
      if (lane.awaited) {
        progress.awaited.push_back(lane.server.name);
      } else if (lane.activity) {
        const auto tokens = static_cast<double>(lane.tokens - 1);
        progress.activities.push_back(*lane.activity);
        progress.activities.back().tokens_per_second =
            tokens > 2 ? tokens / Seconds(now - lane.first_token.load()).count() : 0;
      }
    }
    // The pace is taken at the last step forward, and leaves out the time that all servers were idle.
    m_working += progress.activities.empty() ? Seconds(0) : Seconds(now - m_last_look);
    m_last_look = now;
    if (progress.share_done > m_last_share) {
      m_last_share = progress.share_done;
      m_expected_total = m_working * (1 - m_first_share) / (m_last_share - m_first_share);
    }
    if (m_expected_total) {
      const Seconds left_at_last_step = *m_expected_total * (1 - m_last_share) / (1 - m_first_share);
      progress.time_left =
          std::max(left_at_last_step / 2, *m_expected_total - m_working);  // a slow reply is not the end
    }
    return progress;
  }

  Agenda& m_agenda;
  Observer& m_observer;
  const StallHandler& m_on_stall;

  std::list<Lane> m_lanes;
  std::mutex m_mutex;
  std::condition_variable m_changed;
  Cancellation m_cancellation;
  std::exception_ptr m_error;

  double m_first_share = m_agenda.share_done();
  double m_last_share = m_first_share;
  Clock::time_point m_last_look = Clock::now();
  Seconds m_working{0};
  std::optional<Seconds> m_expected_total;
};

}  // namespace

void run_agenda(Agenda& agenda, const std::vector<Server>& servers, Observer& observer, const StallHandler& on_stall) {
  Runner(agenda, servers, observer, on_stall).run();
}

}  // namespace tomeglot
