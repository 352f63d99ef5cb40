#include "platform/startup.hpp"

#include <algorithm>
#include <csignal>
#include <tuple>

namespace tomeglot {

void prepare_process() {
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
}

std::vector<std::string> program_arguments(int argc, char** argv) {
  return {argv + std::min(argc, 1), argv + argc};
}

bool was_started_from_the_desktop() {
  return false;  // tomeglot.desktop names its command
}

}  // namespace tomeglot
