#pragma once

#include <functional>
#include <mutex>

#include "dispatch/servers.hpp"

namespace tomeglot {

using StallHandler = std::function<void(const std::string& server, const std::string& cause)>;

/// What the slots of one server share, so that an outage is told of once and mended once.
struct ServerState {
  std::atomic<size_t> open_slots;
  std::atomic<bool> is_announced_down = false;
  std::atomic<bool> is_stall_reported = false;
  std::mutex restarting;
  std::optional<Clock::time_point> restarted;  ///< since the last whole reply

  void note_wait(const std::string& its_cause, Seconds length);
  /// The latest one that any slot has begun.
  AwaitedServer wait_of(const std::string& server) const;

  mutable std::mutex waiting;  ///< guards the next two
  std::string cause;
  Clock::time_point next_try;
};

/// Stands between one slot of a server and the work, and tells the server's troubles from a request's.
/// Only a request's own fault costs a try. An outage costs nothing but time, however long it lasts.
/// A server that is up and refuses everything has no outage: a person must act, so the run stops.
class SlotConnection {
 public:
  SlotConnection(const Server& server, ServerState& state, Observer& observer, const StallHandler& on_stall,
                 const Cancellation& cancellation)
      : m_server(server), m_state(state), m_observer(observer), m_on_stall(on_stall), m_cancellation(cancellation) {}

  /// A failure that is the server's fault comes with `false`: then hand the work back.
  /// Throws ServerError if it will not recover by itself.
  std::pair<ChatResult, bool> send(const ModelBinding& binding, const ChatRequest& request, const Cancellation& recall);

  /// The server has less room than slots, so this one is to be used no more.
  bool is_closed() const { return m_is_closed; }

  /// Whether `await_recovery` is due before the next request.
  bool needs_recovery() const { return m_needs_recovery; }

  /// Returns when the server passes a trial, or the run is cancelled.
  void await_recovery(const ModelBinding& binding);

 private:
  bool is_fault_of_request(const ModelBinding& binding, const ChatRequest& request);
  bool is_refused_alone(const ModelBinding& binding, const ChatRequest& request);
  bool close_if_spare();
  bool passes_trial(const ModelBinding& binding);
  void stop_if_refusal_lasts(const ModelBinding& binding);
  void stop_if_it_only_thinks(const ChatRequest& request, const ChatResult& result);
  void take_note(const Failure& failure);
  void announce_pause(const std::string& notice);
  void report_stall();
  void restart_if_due(const ModelBinding& binding);
  bool back_off();

  const Server& m_server;
  ServerState& m_state;
  Observer& m_observer;
  const StallHandler& m_on_stall;
  const Cancellation& m_cancellation;
  Failure m_failure{};
  int m_setbacks = 0;        ///< since the last whole reply
  int m_refused_trials = 0;  ///< in a row
  Clock::time_point m_first_refusal;
  std::map<std::string, int> m_endless_thoughts;  ///< in a row, by stage
  bool m_is_closed = false;
  bool m_needs_recovery = false;
  std::map<uint32_t, int> m_busy_answers;  ///< by the request's seed, since the last trial that failed
  int m_refused_requests = 0;              ///< since the last whole reply
  Clock::time_point m_last_refused_request;
  std::map<uint32_t, int> m_crashes;  ///< by the seed of the request during which they came
};

}  // namespace tomeglot
