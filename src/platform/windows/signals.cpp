#include <csignal>
#include <thread>

#include "platform/cancellation.hpp"
#include "platform/windows/win32.hpp"

namespace tomeglot {
namespace {

std::atomic<int> g_signal = 0;

/// cmd stops a batch file whose command ends with this status.
void end_as_interrupted() {
  ::TerminateProcess(::GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

void take_signal(int number) {
  if (g_signal.exchange(number) != 0) {
    end_as_interrupted();
  }
}

BOOL WINAPI take_console_event(DWORD event) {
  if (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) {
    take_signal(SIGINT);
  } else {
    // The console is closing. We are ended when this returns, and else after five seconds.
    g_signal = SIGTERM;
    ::Sleep(INFINITE);
  }
  return TRUE;
}

}  // namespace

void cancel_on_signals() {
  ::SetConsoleCtrlHandler(take_console_event, TRUE);
  HANDLE request = ::CreateEventW(nullptr, FALSE, FALSE, stop_event_of(::GetCurrentProcessId()).c_str());
  std::thread([request] {
    while (::WaitForSingleObject(request, INFINITE) == WAIT_OBJECT_0) {
      take_signal(SIGTERM);
    }
  }).detach();
}

int received_signal() {
  return g_signal;
}

void end_by_received_signal() {
  if (g_signal != 0) {
    end_as_interrupted();
  }
}

}  // namespace tomeglot
