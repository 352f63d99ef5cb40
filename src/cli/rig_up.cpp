#include <iostream>

#include "cli/rig_commands.hpp"
#include "cli/status_line.hpp"
#include "platform/system.hpp"
#include "serving/rig_setup.hpp"
#include "serving/running_rig.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_up_help =
    R"(The servers listen on ports 8080 and 8081, are restarted when they crash, stall or slow down, and
end with this command. 'translate' does the same by itself; this is for other machines and programs.

Example:
  TOMEGLOT_RIG_KEY=secret tomeglot rig up --host 0.0.0.0)";

std::string hint_for(const Plan& plan) {
  const ServerOptions& first = plan.servers.front().options;
  const bool is_everywhere = is_one_of(first.host, "0.0.0.0 ::");
  std::string command = "tomeglot translate BOOK --to LANG";
  for (const PlannedServer& server : plan.servers) {
    command += fmt::format(
        " --{} {}", server.role(),
        is_everywhere ? fmt::format("THIS-MACHINE:{}", server.options.port) : endpoint_of(server.options).url);
  }
  const std::string_view keys =
      plan.originals().size() > 1 ? "TOMEGLOT_TRANSLATOR_KEY and TOMEGLOT_PROOFREADER_KEY" : "TOMEGLOT_TRANSLATOR_KEY";
  return fmt::format("Ready until Ctrl-C. {}: {}",
                     first.key.empty() ? "Run" : fmt::format("With the key in {}, run", keys), command);
}

std::string addresses_json(const Plan& plan) {
  Json servers = Json::array();
  for (const PlannedServer& server : plan.servers) {
    servers.push_back({{"name", server.name()},
                       {"url", endpoint_of(server.options).url},
                       {"model", path_text(server.options.model)}});
  }
  return to_text({{"servers", servers}}) + "\n";
}

ExitCode run_rig_up(const RigArguments& arguments) {
  Settings settings = load_settings(arguments.settings, current_environment(), arguments.config);
  settings.rig.fix_ports();
  cancel_on_signals();
  stay_awake();
  StatusLine status(arguments.yes);
  RunningRig rig(prepare_timed_rig(settings, status), settings, status);
  if (rig.plan().take_turns) {
    throw InputError(
        "these two models do not fit side by side. 'tomeglot translate' can swap them; for 'rig up', choose one model");
  }
  for (size_t index = 0; index < rig.plan().servers.size(); ++index) {
    rig.bring_up(index);
  }

  if (arguments.json) {
    std::cout << addresses_json(rig.plan());
  } else {
    for (const PlannedServer& server : rig.plan().servers) {
      std::cout << fmt::format("{:<11} {}\n", server.name(), endpoint_of(server.options).url);
    }
  }
  std::cout.flush();
  status.notice(hint_for(rig.plan()));
  while (Cancellation().sleep_for(Seconds(3600))) {
  }
  return ExitCode::done;
}

}  // namespace

void add_rig_up(CliCommand& rig) {
  CliCommand command = rig.add_command("up", "Start the servers, and keep them running");
  RigArguments& arguments = command.runs(run_rig_up);
  add_planning_flags(command, arguments, k_up_help).add(k_address_flags);
  add_yes(command, arguments.yes);
}

}  // namespace tomeglot
