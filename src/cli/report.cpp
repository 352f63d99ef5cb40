#include <iostream>

#include "cli/commands.hpp"
#include "cli/report_text.hpp"
#include "dispatch/run_report.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_report_help =
    R"(It is about the latest run that asked a server, and works while that goes on. 'status' has the sums of all runs.

Cached    The share of the prompts that came from the server's cache.
Accepted  The share of speculated tokens that were right.
Idle      For a stage, how long servers waited before its requests.)";

struct ReportArguments : ProjectArguments {
  std::string timeline;
};

std::string percentage(int64_t part, int64_t whole) {
  return whole > 0 ? fmt::format("{:.0f}%", 100 * static_cast<double>(part) / static_cast<double>(whole)) : "-";
}

std::string run_text(const RunReport& run) {
  constexpr std::string_view k_row = "{:>8} {:>7} {:>10} {:>6} {:>10} {:>8} {:>11} {:>11}  {}\n";
  const auto heading = [&](std::string_view subject) {
    return "\n" + fmt::format(k_row, "Requests", "Retries", "Tokens in", "Cached", "Tokens out", "Accepted", "Time",
                              "Idle", subject);
  };
  const auto row = [&](const RunReport::Sum& sum, double idle, std::string_view subject) {
    const Usage& usage = sum.usage;
    return fmt::format(k_row, sum.requests, sum.retries, usage.prompt_tokens,
                       percentage(usage.cached_tokens, usage.prompt_tokens), usage.reply_tokens,
                       percentage(usage.accepted_tokens, usage.drafted_tokens), duration_text(Seconds(usage.seconds)),
                       duration_text(Seconds(idle)),
                       tidy_line(subject) + (sum.broken_off > 0 ? fmt::format(", {} broken off", sum.broken_off) : ""));
  };
  std::string text =
      fmt::format("{:.0f}% of the book in {}\n", 100 * run.share_done, pace_text(run)) + heading("Stage");
  for (const auto& [stage, sum] : run.stages) {
    text += row(sum, run.idle_before(stage), k_stages[stage]);
  }
  text += heading("Server");
  for (size_t index = 0; index < run.servers.size(); ++index) {
    const auto& [server, role, slots, most_slots] = run.timeline.servers[index];
    text += row(run.servers[index].sum, run.servers[index].idle_seconds,
                fmt::format("{} ({}{})", server, role, slots > 1 ? fmt::format(", {} slots", slots) : ""));
  }
  return text;
}

ExitCode run_report(const ReportArguments& arguments) {
  if (!arguments.timeline.empty() && extension_of(to_path(arguments.timeline)) != ".svg") {
    throw InputError("{}: a timeline's name has to end in .svg", arguments.timeline);
  }
  const Project project(to_path(arguments.project), Project::Access::look);
  const auto run = read_run_report(project.folder());
  if (!run) {
    throw InputError("{}: no run has left a timeline here yet. The next one that asks a server will",
                     arguments.project);
  }
  if (!arguments.timeline.empty()) {
    write_file_atomically(to_path(arguments.timeline), timeline_svg(*run));
  }
  std::cout << (arguments.json ? run_report_json(*run) + "\n" : run_text(*run));
  return ExitCode::done;
}

}  // namespace

void add_report(CliCommand& program) {
  CliCommand command = program.add_command("report", "Show where the time of a run went");
  ReportArguments& arguments = command.runs(run_report);
  command.footer(k_report_help);
  command.argument("PROJECT", arguments.project, "The folder that 'translate' made");
  command.option("--timeline", arguments.timeline, "FILE", "Also draw what each server did when, as SVG");
  command.flag("--json", arguments.json, "Print it as JSON");
}

}  // namespace tomeglot
