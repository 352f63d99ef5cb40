#include "dispatch/slot_connection.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "llm/trials.hpp"

namespace tomeglot {
namespace {

using Kind = Failure::Kind;

// A request that brings the server down this often is the cause, and must not hold up the book for ever.
constexpr int k_most_crashes = 5;

// A server that asks for so long a wait is told of at once.
constexpr Seconds k_long_wait{10};
constexpr Seconds k_longest_wait{3600};

}  // namespace

void ServerState::note_wait(const std::string& its_cause, Seconds length) {
  const std::lock_guard lock(waiting);
  cause = its_cause;
  next_try = Clock::now() + std::chrono::duration_cast<Clock::duration>(length);
}

AwaitedServer ServerState::wait_of(const std::string& server) const {
  const std::lock_guard lock(waiting);
  return {server, cause, std::max(Seconds(next_try - Clock::now()), Seconds(0))};
}

std::pair<ChatResult, bool> SlotConnection::send(const ModelBinding& binding, const ChatRequest& request,
                                                 const Cancellation& recall) {
  ChatResult result = binding.model->chat(request, recall);
  if (result.answer || result.answer.error().is_about_the_text()) {
    stop_if_it_only_thinks(request, result);
    m_setbacks = 0;
    m_refused_requests = 0;
    m_state.is_stall_reported = false;
    const std::lock_guard lock(m_state.restarting);
    m_state.restarted.reset();
    return {std::move(result), true};
  }
  take_note(result.answer.error());
  const bool counts = is_fault_of_request(binding, request) && !m_cancellation.cancelled();
  m_needs_recovery = !counts || result.failed_as(Kind::busy);
  if (!m_needs_recovery) {
    back_off();
  }
  return {std::move(result), counts};
}

void SlotConnection::await_recovery(const ModelBinding& binding) {
  m_needs_recovery = false;
  const auto announce_long_wait = [&] {
    if (m_failure.retry_after >= k_long_wait) {
      announce_pause(fmt::format("{} asks for a wait ({}). Its work is paused for {:.0f} seconds", m_server.name,
                                 m_failure.message, std::min(m_failure.retry_after, k_longest_wait).count()));
    }
  };
  announce_long_wait();
  while (back_off() && !passes_trial(binding) && !m_cancellation.cancelled()) {
    announce_long_wait();
    announce_pause(
        fmt::format("{} is not working ({}). Its work is paused until it is back", m_server.name, m_failure.message));
    restart_if_due(binding);
  }
  if (!m_cancellation.cancelled() && m_state.is_announced_down.exchange(false)) {
    m_observer.notice(m_server.name + " is back");
  }
}

bool SlotConnection::close_if_spare() {
  size_t open = m_state.open_slots;
  while (open > 1 && !m_state.open_slots.compare_exchange_weak(open, open - 1)) {
  }
  m_is_closed = open > 1;
  if (m_is_closed) {
    m_observer.notice(fmt::format("The slots of {} share a context that is too small for all. Using {} of them",
                                  m_server.name, open - 1));
  }
  return m_is_closed;
}

bool SlotConnection::is_fault_of_request(const ModelBinding& binding, const ChatRequest& request) {
  const Kind kind = m_failure.kind;
  if (kind == Kind::busy) {
    return is_refused_alone(binding, request);
  }
  if (kind == Kind::cancelled || kind == Kind::unreachable || (kind == Kind::crowded && close_if_spare())) {
    return false;
  }
  if (kind == Kind::stalled) {
    m_observer.notice(fmt::format("{} has stalled ({})", m_server.name, m_failure.message));
    report_stall();
    restart_if_due(binding);
  }
  return (kind == Kind::rejected && passes_trial(binding)) || ++m_crashes[request.seed] >= k_most_crashes;
}

/// A server that is busy for one request and never for a trial refuses that request, perhaps for its size. The pauses
/// keep growing until a whole reply comes, so a limit for each minute has passed before a paragraph has spent its
/// tries. If nothing but trials passes, the cause is rather a quota, and that must not use up the tries of the whole
/// book.
bool SlotConnection::is_refused_alone(const ModelBinding& binding, const ChatRequest& request) {
  constexpr int k_answers_that_prove_it = 4;
  constexpr int k_requests_that_show_a_quota = 16;
  const bool is_proven = ++m_busy_answers[request.seed] >= k_answers_that_prove_it || m_refused_requests > 0;
  const bool awaits_quota = m_refused_requests >= k_requests_that_show_a_quota &&
                            Clock::now() - m_last_refused_request < Seconds(binding.options.timeout);
  // A trial now would cut short the wait that the server has asked for. One has passed since its last answer.
  if (!is_proven || awaits_quota || (m_failure.retry_after == Seconds(0) && !passes_trial(binding))) {
    return false;
  }
  m_busy_answers.erase(request.seed);
  ++m_refused_requests;
  m_last_refused_request = Clock::now();
  report_stall();
  return true;
}

bool SlotConnection::passes_trial(const ModelBinding& binding) {
  const auto trial = run_trial(*binding.model, binding.options, m_cancellation);
  if (!trial) {
    take_note(trial.error());
    m_busy_answers.clear();
  }
  const bool is_refused = !trial && m_failure.kind == Kind::rejected && m_failure.status / 100 == 4;
  m_refused_trials = is_refused ? m_refused_trials + 1 : 0;
  if (is_refused) {
    stop_if_refusal_lasts(binding);
  }
  return trial.has_value();
}

/// A proxy answers 404 while the server behind it restarts, so that gets as long as a restart does.
void SlotConnection::stop_if_refusal_lasts(const ModelBinding& binding) {
  constexpr int k_most_refused_trials = 4;
  m_first_refusal = m_refused_trials == 1 ? Clock::now() : m_first_refusal;
  if (m_refused_trials >= k_most_refused_trials &&
      (m_failure.status != 404 || Clock::now() - m_first_refusal > Seconds(binding.options.timeout))) {
    throw ServerError("cannot use {}: it now refuses every request ({}). Mend that, and run the same command to go on",
                      m_server.name, m_failure.message);
  }
}

/// One hard paragraph has fewer tries than this. Going on would pay for the longest thoughts on each of the book's.
void SlotConnection::stop_if_it_only_thinks(const ChatRequest& request, const ChatResult& result) {
  constexpr int k_most_in_a_row = 8;
  int& count = m_endless_thoughts[request.stage];
  count = result.failed_as(Kind::thought_too_long) ? count + 1 : 0;
  if (count >= k_most_in_a_row) {
    throw ServerError(
        "cannot use {}: in the {} stage its model thinks until no tokens are left for an answer. Turn thinking off in "
        "the server, or raise 'thinking_tokens' and the context",
        m_server.name, request.stage);
  }
}

void SlotConnection::take_note(const Failure& failure) {
  if (failure.kind == Kind::denied) {
    throw ServerError("cannot use {}: {}", m_server.name, failure.message);
  }
  m_failure = failure;
}

void SlotConnection::announce_pause(const std::string& notice) {
  if (!m_state.is_announced_down.exchange(true)) {
    m_observer.notice(notice);
    report_stall();
  }
}

void SlotConnection::report_stall() {
  if (!m_state.is_stall_reported.exchange(true)) {
    m_on_stall(m_server.name, m_failure.message);
  }
}

/// A restarted server gets its whole timeout to come up.
void SlotConnection::restart_if_due(const ModelBinding& binding) {
  const std::lock_guard lock(m_state.restarting);
  if (binding.restart && calls_for_restart(m_failure) &&
      (!m_state.restarted || Clock::now() - *m_state.restarted > Seconds(binding.options.timeout))) {
    binding.restart(m_failure);
    m_state.restarted = Clock::now();
  }
}

bool SlotConnection::back_off() {
  constexpr Seconds k_first{0.1};
  constexpr Seconds k_longest{20};
  const Seconds doubled = std::min(k_first * std::exp2(std::min(m_setbacks++, 10)), k_longest);
  const Seconds wait = std::clamp(m_failure.retry_after, doubled, k_longest_wait);
  m_state.note_wait(m_failure.kind == Kind::cancelled ? "" : m_failure.message, wait);
  return m_cancellation.sleep_for(wait);
}

}  // namespace tomeglot
