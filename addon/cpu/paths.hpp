#pragma once

#include <string_view>
#include <vector>

#include "cpu/task.hpp"

namespace tomeglot::addon {

struct CpuPath {
  std::string_view name;
  Kernel kernel;
};

/// The paths that this processor can run, fastest first.
std::vector<CpuPath> cpu_paths();

}  // namespace tomeglot::addon
