#pragma once

#include "cli/commands.hpp"

namespace tomeglot {

/// What every `rig` command takes.
struct RigArguments {
  std::string config;
  RawSettings settings;
  bool json = false;
};

ExitCode run_rig_plan(const RigArguments& arguments);
ExitCode run_rig_profiles(const RigArguments& arguments);

struct DoctorArguments {
  RigArguments rig;
  std::vector<std::string> urls;
  std::string launch;
};
ExitCode run_rig_doctor(const DoctorArguments& arguments);

struct ImportEnvArguments {
  std::string file;
  std::string output;
};
ExitCode run_rig_import_env(const ImportEnvArguments& arguments);

}  // namespace tomeglot
