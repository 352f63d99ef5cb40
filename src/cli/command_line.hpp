#pragma once

namespace tomeglot {

/// Returns the exit code.
int run_command_line(int argc, char** argv);

}  // namespace tomeglot
