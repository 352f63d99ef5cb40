#pragma once

#include "cli/flags.hpp"

namespace tomeglot {

struct ExportArguments {
  std::string project;
  std::string output;
};
ExitCode run_export(const ExportArguments& arguments);

}  // namespace tomeglot
