#pragma once

#include "platform/process.hpp"

namespace tomeglot {

/// Runs a user's command with the system's shell. Its output goes to our standard error, and what it leaves in the
/// background lives on. Data reaches it through `environment` alone, so that none is ever read as shell syntax.
tl::expected<void, std::string> run_shell(const std::string& command, const Environment& environment, Seconds limit,
                                          const Cancellation& cancellation = {});

/// The parts of `run_shell` that each system has its own of.
Command shell_command(const std::string& command, const Environment& environment);
Output our_errors();

/// Does nothing on a machine with no desktop. The browser outlives us.
void open_in_browser(const std::string& address);

}  // namespace tomeglot
