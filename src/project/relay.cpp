#include "project/relay.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <thread>

#include "util/cancellation.hpp"

namespace tomeglot {

class Relay {
 public:
  std::mutex mutex;
  std::condition_variable changed;
  size_t passed = 0;  ///< legs that have let the next start
  size_t ended = 0;
  bool is_stopped = false;
  std::exception_ptr error;
  std::set<std::string> claims;

  void run_leg(size_t leg, const std::function<bool(size_t, Baton&)>& run) {
    Baton baton(*this, leg);
    bool goes_on = false;
    std::exception_ptr thrown;
    try {
      goes_on = run(leg, baton);
    } catch (...) {
      thrown = std::current_exception();
    }
    baton.wait_for_earlier();
    const std::lock_guard lock(mutex);
    error = error ? error : thrown;
    is_stopped = is_stopped || !goes_on;
    ended = leg + 1;
    passed = std::max(passed, ended);
    changed.notify_all();
  }
};

void Baton::pass_on() {
  const std::lock_guard lock(m_relay.mutex);
  if (m_relay.passed <= m_leg) {
    m_relay.passed = m_leg + 1;
    m_relay.changed.notify_all();
  }
}

void Baton::wait_for_earlier() {
  std::unique_lock lock(m_relay.mutex);
  m_relay.changed.wait(lock, [&] { return m_relay.ended == m_leg; });
}

void Baton::claim(const std::string& thing) {
  std::unique_lock lock(m_relay.mutex);
  if (!m_relay.claims.insert(thing).second) {
    lock.unlock();
    wait_for_earlier();
  }
}

void run_relay(size_t legs, const std::function<bool(size_t, Baton&)>& run_leg) {
  constexpr size_t k_most_at_a_time = 3;
  Relay relay;
  std::deque<std::jthread> threads;
  for (size_t leg = 0; leg < legs; ++leg) {
    std::unique_lock lock(relay.mutex);
    relay.changed.wait(
        lock, [&] { return relay.is_stopped || (relay.passed == leg && leg - relay.ended < k_most_at_a_time); });
    if (relay.is_stopped || received_signal() != 0) {
      break;
    }
    lock.unlock();
    threads.emplace_back([&, leg] { relay.run_leg(leg, run_leg); });
    if (threads.size() > k_most_at_a_time) {
      threads.pop_front();
    }
  }
  threads.clear();
  if (relay.error) {
    std::rethrow_exception(relay.error);
  }
  if (relay.ended < legs && received_signal() != 0) {
    throw Interrupted();
  }
}

}  // namespace tomeglot
