#pragma once

#include "cli/flags.hpp"

namespace tomeglot {

struct StatusArguments {
  std::string project;
  bool all = false;
  bool json = false;
};
ExitCode run_status(const StatusArguments& arguments);

}  // namespace tomeglot
