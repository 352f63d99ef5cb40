#include <csignal>
#include <tuple>

#include "platform/cancellation.hpp"

namespace tomeglot {
namespace {

std::atomic<int> g_signal = 0;

void remember_signal(int number) {
  g_signal = number;
}

}  // namespace

void cancel_on_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    ::sigaction(number, nullptr, &action);
    if (number == SIGHUP && action.sa_handler == SIG_IGN) {
      continue;  // started with nohup
    }
    action.sa_handler = remember_signal;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    ::sigaction(number, &action, nullptr);
  }
}

int received_signal() {
  return g_signal;
}

void end_by_received_signal() {
  if (g_signal != 0) {
    std::ignore = std::raise(g_signal);
  }
}

}  // namespace tomeglot
