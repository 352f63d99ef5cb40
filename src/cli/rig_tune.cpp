#include <algorithm>
#include <iostream>

#include "cli/rig_commands.hpp"
#include "cli/status_line.hpp"
#include "platform/shell_words.hpp"
#include "platform/system.hpp"
#include "serving/tuning.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_tune_help =
    R"(It tries slots, MTP depths and gates, no MTP, --n-cpu-moe, micro-batches and cache types, and keeps a
change only if it beats the noise. Stop it at any time: the same command goes on from there.

Example:
  tomeglot rig tune book.epub --to ru --minutes 120)";

struct TuneArguments {
  RigArguments rig;
  fs::path book;
  fs::path output;
  double minutes = 60;
  bool fresh = false;
};

/// The settings of `to` that `from` does not have.
std::string difference(const std::string& from, const std::string& to) {
  std::vector<std::string> changed;
  for (const std::string_view setting : split(to, ' ')) {
    if (!is_one_of(setting, from)) {
      changed.emplace_back(setting);
    }
  }
  return join(changed, " ");
}

std::string table_of(const TunedServer& server) {
  const std::string best = tuned_settings(server.tuning.best);
  const auto row = [](const auto&... cells) { return fmt::format("  {:>8}{:>9}{:>9}{:>10}{:>6}  {}\n", cells...); };
  std::string text = row("Book t/s", "Prefill", "Decode", "Accepted", "Runs", "Against the kept settings");
  for (const auto& [settings, runs, total, speed, failure] : server.candidates) {
    const std::string name = settings == best ? "(kept)" : difference(best, settings);
    if (!failure.empty()) {
      text += row("-", "-", "-", "-", "-", fmt::format("{}: llama-server {}", name, failure));
      continue;
    }
    const auto accepted = total.acceptance();
    text +=
        row(fmt::format("{:.1f}", speed), fmt::format("{:.0f}", total.prefill()), fmt::format("{:.1f}", total.decode()),
            accepted ? fmt::format("{:.0f}%", *accepted * 100) : "-", runs, name);
  }
  return text;
}

std::string text_of(const TunedServer& server) {
  const Tuning& tuning = server.tuning;
  std::string text = fmt::format("The {}: {}\n", server.name, tuned_settings(tuning.best));
  for (const auto& [from, to, gain, margin, runs] : tuning.changes) {
    text += fmt::format("  {} is {:.1f}% faster than {} (noise {:.1f}%, {} runs of each)\n", difference(from, to),
                        gain * 100, difference(to, from), margin * 100, runs);
  }
  text += tuning.changes.empty() ? "  No change beat the noise.\n" : "";
  for (const std::string_view tunable : tuning.ignored_tunables) {
    text += fmt::format("  {} changed nothing in the drafts, so this llama-server seems to ignore it.\n", tunable);
  }
  return text + "\n" + table_of(server) + "\n";
}

/// "ubatch=512 cache_type=f16" as an object, with its numbers as numbers.
Json settings_json(const std::string& settings) {
  Json json = Json::object();
  for (const std::string_view setting : split(settings, ' ')) {
    const std::vector<std::string_view> sides = split(setting, '=');
    const Json value = parse_json(sides.back());
    json[std::string(sides.front())] = value.is_number() || value.is_boolean() ? value : Json(sides.back());
  }
  return json;
}

Json server_json(const TunedServer& server) {
  Json changes = Json::array();
  for (const auto& [from, to, gain, margin, runs] : server.tuning.changes) {
    changes.push_back(
        {{"from", settings_json(from)}, {"to", settings_json(to)}, {"gain", gain}, {"noise", margin}, {"runs", runs}});
  }
  Json candidates = Json::array();
  for (const auto& [settings, runs, total, speed, failure] : server.candidates) {
    candidates.push_back(
        failure.empty() ? with_speeds({{"settings", settings_json(settings)}, {"runs", runs}, {"speed", speed}}, total)
                        : Json{{"settings", settings_json(settings)}, {"error", failure}});
  }
  return {{"name", server.name},
          {"start", settings_json(server.start)},
          {"best", settings_json(tuned_settings(server.tuning.best))},
          {"finished", server.tuning.finished},
          {"ignored", server.tuning.ignored_tunables},
          {"changes", changes},
          {"candidates", candidates}};
}

std::string tuning_json(const TuneReport& report) {
  const Json servers = array_of(report.servers, [](const TunedServer& server) { return server_json(server); });
  return to_text({{"profile", path_text(report.profile)}, {"servers", servers}}, 2) + "\n";
}

ExitCode run_rig_tune(const TuneArguments& arguments) {
  if (!(arguments.minutes > 0 && arguments.minutes <= 1e5)) {
    throw InputError("--minutes: expected a number above 0, up to 100000");
  }
  const Settings settings = load_settings(arguments.rig.settings, current_environment(), arguments.rig.config);
  cancel_on_signals();
  stay_awake();
  StatusLine status(arguments.rig.yes);
  const TuneReport report =
      tune_rig({arguments.book, Seconds(arguments.minutes * 60), arguments.output, arguments.fresh}, settings, status);
  if (arguments.rig.json) {
    std::cout << tuning_json(report);
    return ExitCode::done;
  }
  for (const TunedServer& server : report.servers) {
    std::cout << text_of(server);
  }
  std::cout << fmt::format("Saved as {}. {}\n", path_text(report.profile),
                           arguments.output.empty()
                               ? "It is used whenever you name no model and no profile; --profile tuned names it."
                               : "Use it with --profile " + shell_word(path_text(report.profile)));
  if (!std::ranges::all_of(report.servers, [](const TunedServer& server) { return server.tuning.finished; })) {
    std::cout << "The time ran out with comparisons still open. The same command goes on with them.\n";
  }
  return ExitCode::done;
}

}  // namespace

void add_rig_tune(CliCommand& rig) {
  CliCommand command = rig.add_command("tune", "Find the fastest settings, and save them");
  TuneArguments& arguments = command.runs(run_rig_tune);
  SettingFlags flags = add_planning_flags(command, arguments.rig, k_tune_help);
  command.argument("BOOK", arguments.book, "A book like those that you translate");
  flags.add("--to", "to", "LANG", "The language to translate into");
  flags.add("--from", "from", "LANG", "The book's language (default: detected)");
  command.option("--minutes", arguments.minutes, "How long to search (default: 60)");
  command.option("-o,--output", arguments.output, "FILE", "The profile to write (default: the one named 'tuned')");
  command.flag("--fresh", arguments.fresh, "Forget the runs of earlier searches");
  add_yes(command, arguments.rig.yes);
}

}  // namespace tomeglot
