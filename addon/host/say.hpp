#pragma once

#include <cstdio>
#include <string>

namespace tomeglot::addon {

/// Writes a line into the host's log. The rig finds the add-on's lines by their start.
inline void say(const std::string& line) {
  std::fprintf(stderr, "tomeglot-addon: %s\n", line.c_str());
}

}  // namespace tomeglot::addon
