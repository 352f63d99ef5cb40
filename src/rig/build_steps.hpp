#pragma once

#include "rig/hardware.hpp"
#include "util/files.hpp"

namespace tomeglot {

/// The commands, one a line, that build a llama-server for these cards into `folder`/bin. With none, for the CPU.
std::string steps_to_get_server(const std::vector<Card>& cards, const fs::path& folder);

}  // namespace tomeglot
