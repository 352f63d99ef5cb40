#pragma once

#include <condition_variable>
#include <thread>

#include "dispatch/dispatcher.hpp"
#include "dispatch/pace.hpp"

// The parts of a dispatcher. Its one mutex guards all that is not atomic.
namespace tomeglot {

/// One call of `Dispatcher::run`.
struct Run {
  WorkSource& source;
  WorkSource* background;
  const RunHooks& hooks;
  std::exception_ptr error;

  bool is_open() const { return !error && source.has_work(); }
};

/// A request that a slot has been given, and whose it is.
struct AssignedRequest {
  Run* run;
  WorkSource* source;
  PendingRequest pending;
  int handovers = 0;
};

/// What came of sending a request.
struct RequestOutcome {
  Span span;
  Clock::time_point start;
  std::string model;
  ChatResult result;
  bool counts;  ///< false if the server was at fault
};

/// A server, with what its slots have shown of it.
class ServerStats {
 public:
  ServerStats(const Server& its_server, size_t its_number);

  /// Its pace on that route, or else on all routes.
  const Pace& pace(Route route) const;
  void learn(Route route, const RequestProgress& finished);

  /// Notes which model has answered in the place of the `first`. Returns the one before it, if that was another.
  std::optional<std::string> note_model(const std::string& first, const std::string& model);

  /// The lower is asked first. One that has had no work yet counts as the fastest.
  std::pair<bool, double> rank() const { return {is_behind, m_overall.seconds_per_byte()}; }

  const Server& server;
  size_t number;
  ServerState state;
  /// Its routes, parted by the model that must be loaded for them. The first are those of the loaded one.
  std::vector<std::set<Route>> phases;
  bool is_behind = false;  ///< its last request was taken over
  bool has_been_behind = false;

 private:
  std::map<Route, Pace> m_paces;
  Pace m_overall;
  std::map<std::string, std::string> m_latest_models;  ///< by the first
};

/// Follows a reply as it comes. The thread that reads it takes no lock.
class StreamMeter {
 public:
  void start(const ChatRequest& request);
  void count(size_t bytes);

  Clock::time_point started() const { return m_started; }
  RequestProgress progress() const;
  double tokens_per_second() const;
  bool is_writing() const { return m_tokens > 0; }

  /// Since the last call, of this reply and of earlier ones.
  size_t take_new_tokens() { return m_new_tokens.exchange(0); }

 private:
  size_t m_prompt = 0;
  Clock::time_point m_started;
  std::atomic<size_t> m_tokens = 0;
  std::atomic<size_t> m_new_tokens = 0;
  std::atomic<size_t> m_bytes = 0;
  std::atomic<Clock::time_point> m_first_token{};
  std::atomic<Clock::time_point> m_last_token{};
};

/// One slot of a server.
struct Slot {
  enum class State { free, sending, recovering, closed };

  ServerStats& stats;
  size_t number;
  State state = State::free;
  std::optional<AssignedRequest> assigned;  ///< another slot may take it over while it is being sent
  std::optional<Cancellation> recall;       ///< of the request that is being sent
  uint64_t identity = 0;                    ///< likewise
  StreamMeter meter;
  std::condition_variable has_request;
  std::jthread thread;

  bool is_idle() const { return state == State::free && !assigned && number < stats.server.slots_in_use(); }
  bool is_at_work() const { return state == State::sending || assigned; }
};

}  // namespace tomeglot
