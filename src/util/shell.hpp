#pragma once

#include <tl/expected.hpp>

#include <map>
#include <string>

#include "util/cancellation.hpp"

namespace tomeglot {

using Environment = std::map<std::string, std::string>;

Environment current_environment();

/// Runs a user's command with /bin/sh. Its output goes to our standard error.
/// Data reaches it through `environment` alone, so that none is ever read as shell syntax.
tl::expected<void, std::string> run_shell(const std::string& command, const Environment& environment, Seconds limit);

}  // namespace tomeglot
