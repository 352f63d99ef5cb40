#include "dispatch/dispatcher.hpp"

#include <algorithm>
#include <list>

#include "dispatch/slot.hpp"
#include "util/hash.hpp"

namespace tomeglot {
namespace {

constexpr auto k_tick = std::chrono::milliseconds(100);

uint64_t identity_of(const ChatRequest& request) {
  return stable_hash(request.user, stable_hash(request.system)) ^ request.seed;
}

}  // namespace

/// One mutex guards the slots, the work sources and their stores. A slot lets go of it only while it waits for its
/// server. Whichever thread changes something hands out the work that this has made ready, so no idle slot has to look
/// for it.
class Dispatcher::Impl : public NonCopyable {
 public:
  Impl(const std::vector<Server>& servers, Observer& observer) : m_servers(servers), m_observer(observer) {
    for (const Server& server : servers) {
      ServerStats& stats = m_stats.emplace_back(server, m_stats.size());
      for (size_t number = 0; number < (server.slot_search ? SlotSearch::k_most : server.slots); ++number) {
        m_slots.emplace_back(stats, number);
      }
    }
  }

  ~Impl() {
    Lock lock(m_mutex);
    m_end.cancel();
    std::ranges::for_each(m_slots, [](Slot& slot) { slot.has_request.notify_one(); });
    lock.unlock();
    std::ranges::for_each(m_slots, [](Slot& slot) { slot.thread = {}; });
  }

  void run(Run& run, Observer& observer) {
    Lock lock(m_mutex);
    m_on_stall = m_runs.empty() ? run.hooks.on_stall : m_on_stall;
    m_runs.push_back(&run);
    guard(run, [&] { watch(run, observer, lock); });
    const bool was_first = m_runs.front() == &run;
    withdraw(run);
    if (was_first) {
      observer.stopped();
    }
    if (const std::exception_ptr error = run.error ? run.error : m_error) {
      std::rethrow_exception(error);
    }
    Cancellation().throw_if_cancelled();
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// After an error a work source may be ahead of its store, and nothing more may be built on it.
  void guard(Run& run, const std::function<void()>& action) {
    try {
      action();
    } catch (...) {
      run.error = run.error ? run.error : std::current_exception();
      m_ended.notify_all();
    }
  }

  void watch(Run& run, Observer& observer, Lock& lock) {
    const RunHooks& hooks = run.hooks;
    if (hooks.timeline != nullptr) {
      hooks.timeline->begin(m_servers);
    }
    dispatch();
    m_last_count = m_runs.size() == 1 ? Clock::now() : m_last_count;
    TimeLeft time_left(run.source.share_done());
    while (run.is_open() && !m_end.cancelled()) {
      if (m_runs.front() == &run) {
        observer.progress(progress(run, time_left));
        feed_slot_searches();
      }
      if (hooks.on_running_out && run.source.is_running_out()) {
        hooks.on_running_out();
      }
      m_ended.wait_for(lock, k_tick);
      for (Slot* slot : idle_slots()) {
        take_over(*slot, true);
      }
    }
  }

  void feed_slot_searches() {
    const Seconds time = Clock::now() - std::exchange(m_last_count, Clock::now());
    for (const ServerStats& stats : m_stats) {
      SlotSearch* search = stats.server.slot_search.get();
      if (search == nullptr || search->is_over()) {
        continue;
      }
      size_t tokens = 0;
      size_t sending = 0;
      bool is_writing = false;
      for (Slot& slot : m_slots) {
        if (&slot.stats == &stats) {
          tokens += slot.meter.take_new_tokens();
          sending += slot.state == Slot::State::sending ? 1 : 0;
          is_writing = is_writing || (slot.state == Slot::State::sending && slot.meter.is_writing());
        }
      }
      if (is_writing && sending == search->slots()) {
        search->count(tokens, time);
        tell_of_slots(stats.server);
        dispatch();
      }
    }
  }

  void tell_of_slots(const Server& server) {
    if (server.slot_search->is_over() && server.slots_in_use() > 1) {
      m_observer.notice(fmt::format("{} does best with {} requests at a time", server.name, server.slots_in_use()));
    }
  }

  void withdraw(Run& run) {
    std::erase(m_runs, &run);
    for (Slot& slot : m_slots) {
      if (slot.assigned && slot.assigned->run == &run) {
        if (slot.recall && (run.error || slot.assigned->source != run.background)) {
          slot.recall->cancel();
        }
        slot.assigned.reset();
      }
    }
    m_on_stall = m_runs.empty() ? m_on_stall : m_runs.front()->hooks.on_stall;
    dispatch();
  }

  /// Every server's first free slot comes before any second one. The lowest are used, as llama-server needs another
  /// pass for each gap between busy slots.
  std::vector<Slot*> idle_slots() {
    std::vector<Slot*> idle;
    for (Slot& slot : m_slots) {
      if (slot.is_idle() && !m_end.cancelled()) {
        idle.push_back(&slot);
      }
    }
    std::ranges::stable_sort(idle, {}, [](const Slot* slot) { return std::pair(slot->number, slot->stats.rank()); });
    return idle;
  }

  void dispatch() {
    std::set<std::vector<std::set<Route>>> exhausted;  // servers with the same routes would get the same answer
    for (Slot* slot : idle_slots()) {
      if (!exhausted.contains(slot->stats.phases) && !take_over(*slot, false) && !find_request(*slot)) {
        exhausted.insert(slot->stats.phases);
      }
    }
  }

  /// A phase lasts as long as it has work, or any slot is at it.
  bool find_request(Slot& slot) {
    std::vector<std::set<Route>>& phases = slot.stats.phases;
    const auto holds_phase = [&](const Slot& other) { return &other.stats == &slot.stats && other.is_at_work(); };
    for (size_t tried = 0; tried < phases.size(); ++tried) {
      if (is_open_in_phase(slot) && find_request(slot, phases.front())) {
        return true;
      }
      if (phases.size() == 1 || std::ranges::any_of(m_slots, holds_phase)) {
        break;
      }
      std::ranges::rotate(phases, phases.begin() + 1);
    }
    return false;
  }

  /// Of two models that take turns, one may have fewer slots.
  static bool is_open_in_phase(const Slot& slot) {
    const Server& server = slot.stats.server;
    return server.phases == Phases::none || std::ranges::all_of(slot.stats.phases.front(), [&](Route route) {
             return slot.number < server.bindings.at(route).model->slots();
           });
  }

  bool find_request(Slot& slot, const std::set<Route>& routes) {
    for (Run* run : m_runs) {
      for (WorkSource* source : {&run->source, run->background}) {
        guard(*run, [&] {
          while (source != nullptr && run->is_open() && !slot.assigned) {
            auto pending = source->next(slot.stats.server, routes);
            if (!pending) {
              break;
            }
            Slot& taker = slot_for(*pending, slot);
            assign(taker, {run, source, std::move(*pending)});
          }
        });
        if (slot.assigned) {
          return true;
        }
      }
    }
    return false;
  }

  /// The slot that is still sending this very request for background work that has ended, or else the `free` one.
  Slot& slot_for(const PendingRequest& pending, Slot& free) {
    const auto sender = std::ranges::find_if(m_slots, [&, identity = identity_of(pending.request)](const Slot& slot) {
      return slot.state == Slot::State::sending && !slot.assigned && slot.identity == identity && slot.recall &&
             !slot.recall->cancelled();
    });
    return sender != m_slots.end() ? *sender : free;
  }

  /// A slow request that holds nothing up is left alone, unless the slot `has_no_work` of its own.
  bool take_over(Slot& slot, bool has_no_work) {
    for (Slot& other : m_slots) {
      if (other.state != Slot::State::sending || !other.assigned || &other.stats == &slot.stats ||
          !slot.stats.server.bindings.contains(other.assigned->pending.route)) {
        continue;
      }
      AssignedRequest& assigned = *other.assigned;
      const Lag lag = slot.stats.pace(assigned.pending.route).judge(other.meter.progress(), assigned.handovers);
      if (lag == Lag::silent || (lag == Lag::slow && (has_no_work || assigned.pending.is_pressing()))) {
        other.stats.is_behind = true;
        if (!std::exchange(other.stats.has_been_behind, true)) {
          m_observer.notice(fmt::format("{} is {}. Others take over its requests when that saves time",
                                        other.stats.server.name, lag == Lag::silent ? "silent" : "slow"));
        }
        ++assigned.handovers;
        assign(slot, std::move(assigned));
        other.assigned.reset();
        other.recall.value().cancel();
        return true;
      }
    }
    return false;
  }

  void assign(Slot& slot, AssignedRequest assigned) {
    if (!slot.thread.joinable()) {
      slot.thread = std::jthread([this, &slot] { work(slot); });
    }
    slot.assigned = std::move(assigned);
    slot.has_request.notify_one();
  }

  void work(Slot& slot) {
    const StallHandler on_stall = [this](const std::string& server, const std::string& cause) {
      Lock lock(m_mutex);
      const StallHandler handler = m_on_stall;
      lock.unlock();
      if (handler) {
        handler(server, cause);
      }
    };
    SlotConnection connection(slot.stats.server, slot.stats.state, m_observer, on_stall, m_end);
    Lock lock(m_mutex);
    try {
      while (!m_end.cancelled() && slot.state != Slot::State::closed) {
        if (slot.assigned) {
          serve(slot, connection, lock);
        } else {
          slot.has_request.wait(lock);
        }
      }
    } catch (...) {
      if (!lock) {
        lock.lock();
      }
      m_error = m_error ? m_error : std::current_exception();
      m_end.cancel();
      m_ended.notify_all();
    }
  }

  void serve(Slot& slot, SlotConnection& connection, Lock& lock) {
    const PendingRequest& pending = slot.assigned.value().pending;
    const ModelBinding& binding = slot.stats.server.bindings.at(pending.route);
    slot.identity = identity_of(pending.request);
    auto late = m_late_replies.extract(slot.identity);
    RequestOutcome outcome = late ? std::move(late.mapped()) : send(slot, connection, binding, lock);
    const bool counts = outcome.counts;
    if (slot.assigned) {
      finish(*std::exchange(slot.assigned, std::nullopt), std::move(outcome));
    } else if (counts && !slot.recall.value().cancelled()) {
      m_late_replies.insert_or_assign(slot.identity, std::move(outcome));
    } else {
      outcome.span.ending = Ending::broken_off;
      record(outcome, nullptr);
    }
    if (connection.needs_recovery()) {
      slot.state = connection.is_closed() ? Slot::State::closed : Slot::State::recovering;
      dispatch();
      if (connection.is_closed()) {
        return;
      }
      lock.unlock();
      connection.await_recovery(binding);
      lock.lock();
    }
    slot.state = Slot::State::free;
    dispatch();
  }

  RequestOutcome send(Slot& slot, SlotConnection& connection, const ModelBinding& binding, Lock& lock) {
    const PendingRequest& pending = slot.assigned.value().pending;
    const Route route = pending.route;
    Span span{slot.stats.number, slot.number, route.stage, pending.chapter, pending.chunk, pending.is_retry};
    ChatRequest request = pending.request;
    request.slot = slot.number;
    request.on_token = [&slot](size_t bytes) { slot.meter.count(bytes); };
    const Cancellation& recall = slot.recall.emplace(&m_end);
    slot.meter.start(request);
    slot.state = Slot::State::sending;

    lock.unlock();
    auto [result, counts] = connection.send(binding, request, recall);
    const RequestProgress progress = slot.meter.progress();
    lock.lock();

    if (SlotSearch* search = slot.stats.server.slot_search.get(); search != nullptr && !counts && !recall.cancelled()) {
      search->step_back();
    }
    const std::string model = result.model.empty() ? binding.model->name() : result.model;
    if (result.answer) {
      slot.stats.learn(route, progress);
      if (const auto before = slot.stats.note_model(binding.model->name(), model)) {
        m_observer.notice(fmt::format("The model at {} has changed from {} to {}. Each revision records which wrote it",
                                      slot.stats.server.name, *before, model));
      }
    }
    span.usage = result.usage;
    span.usage.seconds = progress.elapsed.count();
    return {span, slot.meter.started(), model, std::move(result), counts};
  }

  /// If the server was at fault, the work is free for any other that can do it.
  void finish(const AssignedRequest& assigned, RequestOutcome outcome) {
    Run& run = *assigned.run;
    const PendingRequest& pending = assigned.pending;
    pending.release();
    outcome.span.ending = Ending::broken_off;
    if (outcome.counts && !run.error) {
      guard(run, [&] {
        const double before = assigned.source->share_of_book();
        const std::string problem = pending.take(outcome.model, pending.request, outcome.result);
        outcome.span.gain = assigned.source->share_of_book() - before;
        outcome.span.ending = problem.empty() ? Ending::taken : Ending::faulty;
        if (!problem.empty()) {
          m_observer.notice(fmt::format("{}{}, {}: {}", m_runs.size() > 1 ? run.hooks.book + ": " : "",
                                        pending.chapter > 0 ? fmt::format("Chapter {}", pending.chapter) : "Whole book",
                                        pending.request.stage, problem));
        }
      });
    }
    record(outcome, &run);
    if (!run.is_open()) {
      m_ended.notify_all();
    }
  }

  /// With no `owner`, it is the first book's.
  void record(const RequestOutcome& outcome, const Run* owner) {
    for (Run* run : m_runs) {
      Span span = outcome.span;
      span.ending = run == (owner != nullptr ? owner : m_runs.front()) ? span.ending : Ending::other_book;
      if (const TimelineFile* timeline = run->hooks.timeline) {
        guard(*run, [&] { timeline->add(span, outcome.start); });
      }
    }
  }

  Progress progress(const Run& run, TimeLeft& time_left) const {
    const WorkSource& source = run.source;
    Progress progress{.share_done = source.share_done(), .chapter_count = source.chapter_count()};
    for (const Slot& slot : m_slots) {
      const std::string& server = slot.stats.server.name;
      if (slot.state == Slot::State::recovering &&
          std::ranges::count(progress.awaited, server, &AwaitedServer::server) == 0) {
        progress.awaited.push_back(slot.stats.state.wait_of(server));
      } else if (slot.state == Slot::State::sending && slot.assigned && slot.assigned->source == &source) {
        const PendingRequest& pending = slot.assigned->pending;
        progress.activities.push_back({pending.route.stage, pending.chapter, slot.meter.tokens_per_second()});
      }
    }
    progress.time_left = time_left.estimate(progress.share_done, !progress.activities.empty());
    return progress;
  }

  const std::vector<Server>& m_servers;
  Observer& m_observer;
  std::mutex m_mutex;
  std::condition_variable m_ended;  ///< notified when a run may have ended
  Cancellation m_end;
  std::exception_ptr m_error;  ///< one that ends every run
  StallHandler m_on_stall;
  Clock::time_point m_last_count = Clock::now();  ///< of the tokens that slots have written
  std::vector<Run*> m_runs;
  std::map<uint64_t, RequestOutcome> m_late_replies;  ///< to background work that had ended
  std::list<ServerStats> m_stats;
  std::list<Slot> m_slots;
};

Dispatcher::Dispatcher(const std::vector<Server>& servers, Observer& observer)
    : m_servers(servers), m_impl(std::make_unique<Impl>(servers, observer)) {}

Dispatcher::~Dispatcher() = default;

void Dispatcher::run(WorkSource& source, Observer& observer, const RunHooks& hooks, WorkSource* background) {
  Run run{source, background, hooks};
  m_impl->run(run, observer);
}

}  // namespace tomeglot
