#pragma once

#include <exception>
#include <string>
#include <vector>

#include "project/raw_settings.hpp"

namespace tomeglot {

enum class ExitCode { done = 0, failed = 1, bad_input = 2, incomplete = 3 };

/// Prints the error, and returns the code that it calls for.
ExitCode report_error(const std::exception& error);

struct TranslateArguments {
  std::vector<std::string> books;
  std::string output;
  std::string project;
  std::string config;
  RawSettings settings;
  bool dry_run = false;
  bool json = false;
  bool yes = false;
};
ExitCode run_translate(const TranslateArguments& arguments);

struct StatusArguments {
  std::string project;
  bool all = false;
  bool json = false;
};
ExitCode run_status(const StatusArguments& arguments);

struct ExportArguments {
  std::string project;
  std::string output;
};
ExitCode run_export(const ExportArguments& arguments);

ExitCode run_prompts(const std::string& folder);

}  // namespace tomeglot
