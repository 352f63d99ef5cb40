#include "platform/shell.hpp"

namespace tomeglot {

tl::expected<void, std::string> run_shell(const std::string& command, const Environment& environment, Seconds limit,
                                          const Cancellation& cancellation) try {
  const Output errors = our_errors();
  Process shell(shell_command(command, environment), errors, errors);
  const auto exit = shell.wait(limit, cancellation);
  if (!exit) {
    return tl::unexpected<std::string>("was stopped before it finished");
  }
  shell.disown();
  if (!exit->succeeded()) {
    return tl::unexpected(exit->describe());
  }
  return {};
} catch (const Error& error) {
  return tl::unexpected<std::string>(error.what());
}

}  // namespace tomeglot
