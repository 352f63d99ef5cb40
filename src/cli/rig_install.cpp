#include <iostream>

#include "cli/rig_commands.hpp"
#include "cli/status_line.hpp"
#include "platform/system.hpp"
#include "serving/rig_setup.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_install_help =
    R"(Fetches llama.cpp's official build for your GPU, checks it, tries it, and prints the path of its
llama-server. 'translate' does the same by itself when it finds no llama-server that will do.

Example:
  tomeglot rig install --yes)";

ExitCode run_rig_install(const RigArguments& arguments) {
  const Settings settings = load_settings(arguments.settings, current_environment(), arguments.config);
  cancel_on_signals();
  stay_awake();
  StatusLine status(arguments.yes);
  const std::string program = path_text(install_server(settings.rig, status));
  std::cout << (arguments.json ? to_text({{"llama_server", program}}) : program) << '\n';
  return ExitCode::done;
}

}  // namespace

void add_rig_install(CliCommand& rig) {
  CliCommand command = rig.add_command("install", "Fetch a llama-server for this machine");
  RigArguments& arguments = command.runs(run_rig_install);
  add_planning_flags(command, arguments, k_install_help);
  add_yes(command, arguments.yes);
}

}  // namespace tomeglot
