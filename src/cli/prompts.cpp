#include "pipeline/prompts.hpp"

#include <iostream>

#include "cli/commands.hpp"

namespace tomeglot {

ExitCode run_prompts(const std::string& folder) {
  fs::create_directories(folder);
  const Prompts built_in;
  for (const auto& [name, text] : built_in.files()) {
    const fs::path path = fs::path(folder) / name;
    const bool exists = fs::exists(path);
    if (!exists) {
      write_file_atomically(path, text);
    }
    std::cout << (exists ? "Kept your " : "Wrote ") << path.string() << '\n';
  }
  return ExitCode::done;
}

}  // namespace tomeglot
