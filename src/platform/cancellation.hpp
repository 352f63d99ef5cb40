#pragma once

#include <atomic>
#include <chrono>

#include "util/error.hpp"

namespace tomeglot {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// From now on the first Ctrl-C, SIGTERM or SIGHUP cancels all work, and a second one ends the process.
/// On Windows, Ctrl-Break and closing the console do the same.
void cancel_on_signals();

/// The signal that asked us to stop, or 0.
int received_signal();

/// If there was one, the process dies of it, so that a shell loop around us stops too.
void end_by_received_signal();

/// Unwinds a command after such a signal.
class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
};

/// Tells the threads of one task to stop. A signal cancels every task.
class Cancellation {
 public:
  /// The part of a task is cancelled with the `whole`.
  explicit Cancellation(const Cancellation* whole) : m_whole(whole) {}
  Cancellation() = default;

  void cancel() { m_cancelled = true; }
  bool cancelled() const { return m_cancelled || (m_whole != nullptr ? m_whole->cancelled() : received_signal() != 0); }

  void throw_if_cancelled() const {
    if (cancelled()) {
      throw Interrupted();
    }
  }

  /// Returns false if it was cut short.
  bool sleep_for(Seconds duration) const;

 private:
  const Cancellation* m_whole = nullptr;
  std::atomic<bool> m_cancelled = false;
};

}  // namespace tomeglot
