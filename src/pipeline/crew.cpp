#include "pipeline/crew.hpp"

#include <algorithm>
#include <list>

#include "pipeline/forecast.hpp"
#include "pipeline/lane.hpp"
#include "util/hash.hpp"

namespace tomeglot {
namespace {

constexpr auto k_tick = std::chrono::milliseconds(100);

uint64_t identity_of(const ChatRequest& request) {
  return stable_hash(request.user, stable_hash(request.system)) ^ request.seed;
}

}  // namespace

/// One mutex guards the lanes, the agendas and their stores. A lane lets go of it only while it waits for its server.
/// Whichever thread changes something hands out the work that this has made ready, so no idle lane has to look for it.
class Crew::Dispatcher {
 public:
  Dispatcher(const std::vector<Server>& servers, Observer& observer) : m_servers(servers), m_observer(observer) {
    for (const Server& server : servers) {
      Station& station = m_stations.emplace_back(server, m_stations.size());
      for (size_t slot = 0; slot < server.slots; ++slot) {
        m_lanes.emplace_back(station, slot);
      }
    }
  }

  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;

  ~Dispatcher() {
    Lock lock(m_mutex);
    m_end.cancel();
    std::ranges::for_each(m_lanes, [](Lane& lane) { lane.has_flight.notify_one(); });
    lock.unlock();
    std::ranges::for_each(m_lanes, [](Lane& lane) { lane.thread = {}; });
  }

  const std::vector<Server>& servers() const { return m_servers; }

  void run(Commission& commission, Observer& observer) {
    Lock lock(m_mutex);
    m_on_stall = m_commissions.empty() ? commission.patron.on_stall : m_on_stall;
    m_commissions.push_back(&commission);
    guard(commission, [&] { watch(commission, observer, lock); });
    const bool was_first = m_commissions.front() == &commission;
    withdraw(commission);
    if (was_first) {
      observer.stopped();
    }
    if (const std::exception_ptr error = commission.error ? commission.error : m_error) {
      std::rethrow_exception(error);
    }
    if (received_signal() != 0) {
      throw Interrupted();
    }
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// After an error an agenda may be ahead of its store, and nothing more may be built on it.
  void guard(Commission& commission, const std::function<void()>& action) {
    try {
      action();
    } catch (...) {
      commission.error = commission.error ? commission.error : std::current_exception();
      m_ended.notify_all();
    }
  }

  void watch(Commission& commission, Observer& observer, Lock& lock) {
    const Patron& patron = commission.patron;
    if (patron.timeline != nullptr) {
      patron.timeline->begin(m_servers);
    }
    dispatch();
    Forecast forecast(commission.agenda.share_done());
    while (commission.is_open() && !m_end.cancelled()) {
      if (m_commissions.front() == &commission) {
        observer.progress(progress(commission, forecast));
      }
      if (patron.on_running_out && commission.agenda.is_running_out()) {
        patron.on_running_out();
      }
      m_ended.wait_for(lock, k_tick);
      for (Lane* lane : idle_lanes()) {
        take_over(*lane, true);
      }
    }
  }

  void withdraw(Commission& commission) {
    std::erase(m_commissions, &commission);
    for (Lane& lane : m_lanes) {
      if (lane.flight && lane.flight->commission == &commission) {
        if (lane.recall && (commission.error || lane.flight->agenda != commission.sideline)) {
          lane.recall->cancel();
        }
        lane.flight.reset();
      }
    }
    m_on_stall = m_commissions.empty() ? m_on_stall : m_commissions.front()->patron.on_stall;
    dispatch();
  }

  /// Every server's first free slot comes before any second one.
  std::vector<Lane*> idle_lanes() {
    std::vector<Lane*> idle;
    for (Lane& lane : m_lanes) {
      if (lane.is_idle() && !m_end.cancelled()) {
        idle.push_back(&lane);
      }
    }
    std::ranges::stable_sort(idle, {}, [](const Lane* lane) { return std::pair(lane->slot, lane->station.rank()); });
    return idle;
  }

  void dispatch() {
    std::set<std::vector<std::set<Route>>> exhausted;  // servers with the same routes would get the same answer
    for (Lane* lane : idle_lanes()) {
      if (!exhausted.contains(lane->station.phases) && !take_over(*lane, false) && !find_errand(*lane)) {
        exhausted.insert(lane->station.phases);
      }
    }
  }

  /// A phase lasts as long as it has work.
  bool find_errand(Lane& lane) {
    std::vector<std::set<Route>>& phases = lane.station.phases;
    for (size_t tried = 0; tried < phases.size(); ++tried) {
      for (Commission* commission : m_commissions) {
        for (Agenda* agenda : {&commission->agenda, commission->sideline}) {
          guard(*commission, [&] {
            if (agenda != nullptr && commission->is_open()) {
              if (auto errand = agenda->next(lane.station.server, phases.front())) {
                assign(lane, {commission, agenda, std::move(*errand)});
              }
            }
          });
          if (lane.flight) {
            return true;
          }
        }
      }
      std::ranges::rotate(phases, phases.begin() + 1);
    }
    return false;
  }

  /// A slow request that holds nothing up is left alone, unless the lane `has_no_work` of its own.
  bool take_over(Lane& lane, bool has_no_work) {
    for (Lane& other : m_lanes) {
      if (other.state != Lane::State::sending || !other.flight || &other.station == &lane.station ||
          !lane.station.server.seats.contains(other.flight->errand.route)) {
        continue;
      }
      Flight& flight = *other.flight;
      const Lag lag = lane.station.pace(flight.errand.route).judge(other.gauge.headway(), flight.handovers);
      if (lag == Lag::silent || (lag == Lag::slow && (has_no_work || flight.errand.is_pressing()))) {
        other.station.is_behind = true;
        if (!std::exchange(other.station.has_been_behind, true)) {
          m_observer.notice(fmt::format("{} is {}. Others take over its requests when that saves time",
                                        other.station.server.name, lag == Lag::silent ? "silent" : "slow"));
        }
        ++flight.handovers;
        assign(lane, std::move(flight));
        other.flight.reset();
        other.recall.value().cancel();
        return true;
      }
    }
    return false;
  }

  void assign(Lane& lane, Flight flight) {
    if (!lane.thread.joinable()) {
      lane.thread = std::jthread([this, &lane] { work(lane); });
    }
    lane.flight = std::move(flight);
    lane.has_flight.notify_one();
  }

  void work(Lane& lane) {
    const StallHandler on_stall = [this](const std::string& server, const std::string& cause) {
      Lock lock(m_mutex);
      const StallHandler handler = m_on_stall;
      lock.unlock();
      if (handler) {
        handler(server, cause);
      }
    };
    Link link(lane.station.server, lane.station.state, m_observer, on_stall, m_end);
    Lock lock(m_mutex);
    try {
      while (!m_end.cancelled() && lane.state != Lane::State::closed) {
        if (lane.flight) {
          fly(lane, link, lock);
        } else {
          lane.has_flight.wait(lock);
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

  void fly(Lane& lane, Link& link, Lock& lock) {
    const Errand& errand = lane.flight.value().errand;
    const Seat& seat = lane.station.server.seats.at(errand.route);
    const uint64_t identity = identity_of(errand.request);
    auto spare = m_spares.extract(identity);
    Exchange exchange = spare ? std::move(spare.mapped()) : send(lane, link, seat, lock);
    const bool counts = exchange.counts;
    if (lane.flight) {
      land(*std::exchange(lane.flight, std::nullopt), std::move(exchange));
    } else if (counts && !lane.recall.value().cancelled()) {
      m_spares.insert_or_assign(identity, std::move(exchange));
    } else {
      exchange.span.ending = Ending::broken_off;
      record(exchange, nullptr);
    }
    if (!counts) {
      lane.state = link.is_closed() ? Lane::State::closed : Lane::State::recovering;
      dispatch();
      if (link.is_closed()) {
        return;
      }
      lock.unlock();
      link.await_recovery(seat);
      lock.lock();
    }
    lane.state = Lane::State::free;
    dispatch();
  }

  Exchange send(Lane& lane, Link& link, const Seat& seat, Lock& lock) {
    const Errand& errand = lane.flight.value().errand;
    const Route route = errand.route;
    Span span{lane.station.number, lane.slot, route.stage, errand.chapter, errand.chunk, errand.is_retry};
    ChatRequest request = errand.request;
    request.on_token = [&lane](size_t bytes) { lane.gauge.count(bytes); };
    const Cancellation& recall = lane.recall.emplace(&m_end);
    lane.gauge.start(request);
    lane.state = Lane::State::sending;

    lock.unlock();
    auto [result, counts] = link.send(seat, request, recall);
    const Headway headway = lane.gauge.headway();
    lock.lock();

    if (result.answer) {
      lane.station.learn(route, headway);
    }
    span.usage = result.usage;
    span.usage.seconds = headway.elapsed.count();
    return {span, lane.gauge.started(), seat.model->name(), std::move(result), counts};
  }

  /// If the server was at fault, the work is free for any other that can do it.
  void land(const Flight& flight, Exchange exchange) {
    Commission& commission = *flight.commission;
    const Errand& errand = flight.errand;
    errand.release();
    exchange.span.ending = Ending::broken_off;
    if (exchange.counts && !commission.error) {
      guard(commission, [&] {
        const double before = flight.agenda->share_of_book();
        const std::string problem = errand.take(exchange.model, errand.request, exchange.result);
        exchange.span.gain = flight.agenda->share_of_book() - before;
        exchange.span.ending = problem.empty() ? Ending::taken : Ending::faulty;
        if (!problem.empty()) {
          m_observer.notice(fmt::format("{}{}, {}: {}", m_commissions.size() > 1 ? commission.patron.book + ": " : "",
                                        errand.chapter > 0 ? fmt::format("Chapter {}", errand.chapter) : "Whole book",
                                        errand.request.stage, problem));
        }
      });
    }
    record(exchange, &commission);
    if (!commission.is_open()) {
      m_ended.notify_all();
    }
  }

  /// With no `owner`, it is the first book's.
  void record(const Exchange& exchange, const Commission* owner) {
    for (Commission* commission : m_commissions) {
      Span span = exchange.span;
      span.ending = commission == (owner != nullptr ? owner : m_commissions.front()) ? span.ending : Ending::other_book;
      if (const TimelineFile* timeline = commission->patron.timeline) {
        guard(*commission, [&] { timeline->add(span, exchange.start); });
      }
    }
  }

  Progress progress(const Commission& commission, Forecast& forecast) const {
    const Agenda& agenda = commission.agenda;
    Progress progress{.share_done = agenda.share_done(), .chapter_count = agenda.chapter_count()};
    for (const Lane& lane : m_lanes) {
      const std::string& server = lane.station.server.name;
      if (lane.state == Lane::State::recovering && std::ranges::count(progress.awaited, server) == 0) {
        progress.awaited.push_back(server);
      } else if (lane.state == Lane::State::sending && lane.flight && lane.flight->agenda == &agenda) {
        const Errand& errand = lane.flight->errand;
        progress.activities.push_back({errand.route.stage, errand.chapter, lane.gauge.tokens_per_second()});
      }
    }
    progress.time_left = forecast.time_left(progress.share_done, !progress.activities.empty());
    return progress;
  }

  const std::vector<Server>& m_servers;
  Observer& m_observer;
  std::mutex m_mutex;
  std::condition_variable m_ended;  ///< a commission may have
  Cancellation m_end;
  std::exception_ptr m_error;  ///< one that ends every commission
  StallHandler m_on_stall;
  std::vector<Commission*> m_commissions;
  std::map<uint64_t, Exchange> m_spares;  ///< replies that came after their sideline had ended
  std::list<Station> m_stations;
  std::list<Lane> m_lanes;
};

Crew::Crew(const std::vector<Server>& servers, Observer& observer)
    : m_dispatcher(std::make_unique<Dispatcher>(servers, observer)) {}

Crew::~Crew() = default;

const std::vector<Server>& Crew::servers() const {
  return m_dispatcher->servers();
}

void Crew::run(Agenda& agenda, Observer& observer, const Patron& patron, Agenda* sideline) {
  Commission commission{agenda, sideline, patron};
  m_dispatcher->run(commission, observer);
}

}  // namespace tomeglot
