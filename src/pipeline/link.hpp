#pragma once

#include <functional>

#include "pipeline/servers.hpp"

namespace tomeglot {

using StallHandler = std::function<void(const std::string& server, const std::string& cause)>;

/// Stands between one server and the work, and tells the server's troubles from a request's.
/// Only a request's own fault costs a try. An outage costs nothing but time, however long it lasts.
class Link {
 public:
  Link(const Server& server, Observer& observer, const StallHandler& on_stall, const Cancellation& cancellation)
      : m_server(server), m_observer(observer), m_on_stall(on_stall), m_cancellation(cancellation) {}

  /// Gives nothing if the server is at fault: then hand the job back, and call `await_recovery`.
  /// Throws ServerError if it will not recover by itself.
  std::optional<ChatResult> send(const Seat& seat, const ChatRequest& request);

  /// Returns when the server passes a trial, or the run is cancelled.
  void await_recovery(const Seat& seat);

 private:
  bool is_fault_of_request(const Seat& seat, const ChatRequest& request);
  bool passes_trial(const Seat& seat);
  void take_note(const Failure& failure);
  void report_stall();
  void restart_if_due(const Seat& seat);
  bool back_off();

  const Server& m_server;
  Observer& m_observer;
  const StallHandler& m_on_stall;
  const Cancellation& m_cancellation;
  Failure m_failure{};
  int m_setbacks = 0;  ///< since the last whole reply
  bool m_stall_reported = false;
  std::optional<Clock::time_point> m_restarted;  ///< since the last whole reply
  std::map<uint32_t, int> m_crashes;             ///< by the seed of the request during which they came
};

}  // namespace tomeglot
