#include "serving/rig_plan.hpp"

#include <iostream>

#include "cli/rig_commands.hpp"
#include "platform/shell_words.hpp"
#include "rig/doctor/doctor.hpp"
#include "rig/plan/launch.hpp"
#include "rig/plan/reasons.hpp"
#include "serving/forecast.hpp"
#include "settings/profiles.hpp"
#include "settings/settings.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_plan_help =
    R"(It reads only the headers of the models, and starts nothing. For a profile's models it needs no file.

Examples:
  For this machine:
    tomeglot rig plan --model gemma.gguf --model qwen.gguf
  For one that you are thinking of:
    tomeglot rig plan --hardware p40,p40
    tomeglot rig plan --model qwen.gguf --hardware p40:x1,ram=32GB --context 262144)";

std::string budget_text(const PlannedServer& server, const Hardware& hardware) {
  constexpr std::string_view k_row = "  {:<8}{:>9}{:>9}{:>9}{:>9}{:>9}{:>9}{:>11}\n";
  const auto row = [&](const std::string& place, const MemoryUse& use, Bytes room) {
    const auto mib = [](Bytes bytes) { return (bytes + k_mebibyte / 2) / k_mebibyte; };
    return fmt::format(fmt::runtime(k_row), place, mib(use.weights), mib(use.cache), mib(use.state), mib(use.work),
                       mib(use.saved), mib(use.total()), mib(room));
  };
  std::string text = fmt::format(k_row, "MiB", "weights", "cache", "state", "buffers", "prompts", "total", "available");
  for (size_t gpu = 0; gpu < server.room.size(); ++gpu) {
    text += row(fmt::format("card {}", server.options.gpus[gpu].index), server.memory.gpus[gpu], server.room[gpu]);
  }
  return text + row("RAM", server.memory.ram, usable_ram(hardware));
}

std::string server_text(const PlannedServer& server, const Rig& rig) {
  constexpr Names<ServedRoles, 3> k_headings{{"Translator", "Proofreader", "Translator and proofreader"}};
  std::string text = fmt::format("\n{}{}\n\n  {}\n\n{}\n", k_headings[server.roles],
                                 server.number > 1 ? fmt::format(" {}, on a spare card", server.number) : "",
                                 shell_line(make_launch(server.options, rig.build)), budget_text(server, rig.hardware));
  for (const ExplainedFlags& flags : explain_flags(server, rig.build)) {
    if (!flags.arguments.empty()) {
      text += "  " + tidy_line(shell_words(flags.arguments)) + '\n' + paragraph(flags.reason, 6);
    } else if (flags.explains_absence) {
      text += paragraph(flags.reason, 2);
    }
  }
  return text;
}

std::string downloads_text(const Rig& rig) {
  std::string text =
      rig.plan.servers.empty()
          ? "\nThe plan is made from the models' headers, and these files are not here yet:\n"
          : "\nThis plan is an estimate from published shapes and sizes, as these files are not here yet:\n";
  for (const ModelSource& file : rig.downloads) {
    text += fmt::format("  {:>8}  {}\n",
                        file.size > 0 ? fmt::format("{:.1f} GB", static_cast<double>(file.size) / 1e9) : "",
                        tidy_line(file.url));
  }
  return text + "'tomeglot rig up' fetches them. If you have them, give --models-folder DIR or --model FILE.\n";
}

std::string plan_text(const Rig& rig) {
  std::string text = machine_text(rig);
  if (rig.plan.take_turns) {
    text += "\nThe two models do not fit side by side, so they take turns: run only one of these at a time.\n";
  }
  for (const PlannedServer& server : rig.plan.servers) {
    text += server_text(server, rig);
  }
  return rig.downloads.empty() ? text : text + downloads_text(rig);
}

Json use_json(const MemoryUse& use, Bytes room) {
  return {{"weights", use.weights}, {"cache", use.cache},   {"state", use.state}, {"buffers", use.work},
          {"prompts", use.saved},   {"total", use.total()}, {"available", room}};
}

Json server_json(const PlannedServer& server, const Rig& rig) {
  Json gpus = Json::array();
  for (size_t gpu = 0; gpu < server.room.size(); ++gpu) {
    gpus.push_back({{"index", server.options.gpus[gpu].index}});
    gpus.back().update(use_json(server.memory.gpus[gpu], server.room[gpu]));
  }
  Json reasons = Json::array();
  for (const ExplainedFlags& flags : explain_flags(server, rig.build)) {
    reasons.push_back({{"topic", flags.topic}, {"arguments", flags.arguments}, {"reason", flags.reason}});
  }
  const Launch launch = make_launch(server.options, rig.build);
  return {{"role", k_served_roles[server.roles]},
          {"command", shell_line(launch)},
          {"program", path_text(launch.program)},
          {"arguments", launch.arguments},
          {"environment", without_key(launch).environment},
          {"slots", server.options.slots},
          {"context", server.options.context},
          {"measured", server.is_measured},
          {"fits", server.fits()},
          {"estimated", server.model.is_expected()},
          {"memory", {{"cards", gpus}, {"ram", use_json(server.memory.ram, usable_ram(rig.hardware))}}},
          {"reasons", reasons}};
}

std::string plan_json(const Rig& rig) {
  Json json = machine_json(rig);
  json["take_turns"] = rig.plan.take_turns;
  json["servers"] = array_of(rig.plan.servers, [&](const PlannedServer& server) { return server_json(server, rig); });
  json["downloads"] = Json::array();
  for (const ModelSource& file : rig.downloads) {
    json["downloads"].push_back({{"url", file.url}, {"file", path_text(file.file)}, {"size", file.size}});
  }
  json["warnings"] = rig.plan.warnings;
  return to_text(json, 2) + '\n';
}

ExitCode run_rig_plan(const RigArguments& arguments) {
  RigSettings settings = load_settings(arguments.settings, current_environment(), arguments.config).rig;
  settings.fix_ports();
  Rig rig = plan_rig(settings);
  plan_ahead(rig, settings);
  for (const ModelSource& file : rig.downloads) {
    if (!file.remark.empty()) {
      rig.plan.warnings.push_back(file.remark);
    }
  }
  for (const Advice& advice : examine(rig.hardware, rig.build, rig.profile, rig.plan)) {
    if (is_one_of(advice.kind, "no-driver unfit-build cut-off unknown-architecture")) {
      rig.plan.warnings.push_back(advice.problem);
    }
  }
  std::cout << (arguments.json ? plan_json(rig) : plan_text(rig)) << std::flush;
  for (const std::string& warning : rig.plan.warnings) {
    std::cerr << "Warning: " << tidy_line(warning) << '\n';
  }
  return ExitCode::done;
}

std::string profiles_json(const std::vector<Profile>& profiles) {
  Json json = Json::array();
  for (const Profile& profile : profiles) {
    json.push_back({{"name", profile.name}, {"description", profile.description}, {"size", profile.download_size()}});
  }
  return to_text({{"profiles", json}}, 2) + '\n';
}

ExitCode run_rig_profiles(const RigArguments& arguments) {
  const std::vector<Profile> profiles =
      all_profiles(load_settings(arguments.settings, current_environment(), arguments.config).rig);
  if (arguments.json) {
    std::cout << profiles_json(profiles);
    return ExitCode::done;
  }
  for (const Profile& profile : profiles) {
    const double gigabytes = static_cast<double>(profile.download_size()) / 1e9;
    std::cout << fmt::format("{:<16}{:>7}  {}\n", tidy_line(profile.name),
                             gigabytes > 0 ? fmt::format("{:.0f} GB", gigabytes) : "", tidy_line(profile.description));
  }
  return ExitCode::done;
}

}  // namespace

void add_rig_plan(CliCommand& rig) {
  CliCommand command = rig.add_command("plan", "Print launch lines, with a reason for each flag");
  SettingFlags flags = add_planning_flags(command, command.runs(run_rig_plan), k_plan_help);
  flags.add(k_hardware_flags);
  flags.add(k_address_flags);
}

void add_rig_profiles(CliCommand& rig) {
  CliCommand command = rig.add_command("profiles", "List the profiles");
  command.flag("--json", command.runs(run_rig_profiles).json, "Print them as JSON");
}

}  // namespace tomeglot
