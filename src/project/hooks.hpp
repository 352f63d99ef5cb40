#pragma once

#include "pipeline/observer.hpp"
#include "util/shell.hpp"

namespace tomeglot {

/// Runs the user's command for an event, if there is one, with `facts` in its environment.
/// A command that fails or hangs is reported, and never stops the translation.
void run_hook(const std::string& command, const std::string& event, Environment facts, Observer& observer);

}  // namespace tomeglot
