#pragma once

#include <cstddef>
#include <functional>
#include <string>

// The books of a queue overlap like the legs of a relay: the next starts before the last has ended, and they end in
// order.
namespace tomeglot {

class Relay;

/// What one leg can do about the others.
class Baton {
 public:
  Baton(Relay& relay, size_t leg) : m_relay(relay), m_leg(leg) {}

  /// Lets the next leg start. It does so anyway when this one ends.
  void pass_on();

  /// Returns when all earlier legs have ended.
  void wait_for_earlier();

  /// The same, but only if one of them has claimed this thing too.
  void claim(const std::string& thing);

 private:
  Relay& m_relay;
  size_t m_leg;
};

/// Runs each leg on a thread, and at most three at a time. None starts after one has returned false or thrown, or after
/// a signal. It throws what the first threw.
void run_relay(size_t legs, const std::function<bool(size_t, Baton&)>& run_leg);

}  // namespace tomeglot
