#include "project/hooks.hpp"

namespace tomeglot {

void run_hook(const std::string& command, const std::string& event, Environment facts, Observer& observer) {
  constexpr Seconds k_patience{600};
  if (command.empty()) {
    return;
  }
  facts.emplace("TOMEGLOT_EVENT", event);
  facts.merge(current_environment());
  if (const auto result = run_shell(command, facts, k_patience); !result) {
    observer.notice(fmt::format("The on_{} command {}", event, result.error()));
  }
}

}  // namespace tomeglot
