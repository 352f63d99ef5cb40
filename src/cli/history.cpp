#include <iostream>

#include "cli/commands.hpp"
#include "project/own_files.hpp"
#include "project/series.hpp"
#include "project/series_handle.hpp"
#include "text/unicode.hpp"
#include "util/error.hpp"
#include "util/json.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_history_help =
    R"(The versions of glossary.csv, cards.csv and the file given with --glossary, the newest first. They are plain
files in the folder 'history', beside glossary.csv. 'undo' goes back to one.)";

constexpr std::string_view k_undo_help =
    R"(It replaces a damaged glossary or cards file with its last good version, or else takes back the latest
change. What it replaces goes into the history, so a second 'undo' takes back the first.

Examples:
  tomeglot undo book.ru.tomeglot
  tomeglot undo book.ru.tomeglot 12)";

struct HistoryArguments {
  std::string project;
  std::string version;
  bool all = false;
  bool json = false;
};

/// A project, or a series.
class HistoryOwner {
 public:
  explicit HistoryOwner(const fs::path& folder) {
    if (is_series(folder) && !is_project(folder)) {
      m_series.emplace(folder);
    } else {
      m_project.emplace(folder, Project::Access::look);
    }
  }

  Project& project() { return m_series ? m_series->project() : *m_project; }

 private:
  std::optional<SeriesHandle> m_series;
  std::optional<Project> m_project;
};

Json history_item_json(const HistoryItem& item) {
  const auto count = [&](RowChange::Kind kind) { return std::ranges::count(item.changes, kind, &RowChange::kind); };
  const std::optional<FileVersion>& version = item.version;
  return {{"version", version ? Json(version->number) : Json()},
          {"file", path_text(item.file)},
          {"copy", version ? Json(path_text(version->copy)) : Json()},
          {"time", version ? Json(version->time) : Json()},
          {"cause", k_version_causes[version ? version->cause : VersionCause::save]},
          {"added", count(RowChange::Kind::added)},
          {"deleted", count(RowChange::Kind::deleted)},
          {"changed", count(RowChange::Kind::changed)},
          {"changes", transformed(item.changes, &RowChange::text)},
          {"problem", item.problem.empty() ? Json() : Json(item.problem)}};
}

std::string changes_text(const HistoryItem& item, bool all) {
  constexpr size_t k_most_shown = 5;
  std::string text = tidy_line(item.problem.empty() ? summary_of_changes(item.changes) : item.problem) + "\n";
  for (const std::string& line : lines_of_changes(item.changes, all ? SIZE_MAX : k_most_shown)) {
    text += fmt::format("        {}\n", tidy_line(line));
  }
  return text;
}

ExitCode run_history(const HistoryArguments& arguments) {
  constexpr Names<VersionCause, k_version_causes.all.size()> k_words{
      {"saved by you", "saved by you from an older version, and merged", "written by a run", "changed on the page",
       "imported into", "brought back by undo", "refused"}};
  HistoryOwner owner(to_path(arguments.project));
  Project& project = owner.project();
  const std::vector<HistoryItem> items = history_of_files(project);
  if (arguments.json) {
    std::cout << to_text({{"versions", array_of(items, history_item_json)}}) << '\n';
    return ExitCode::done;
  }
  std::cout << (items.empty() ? "There is no version yet.\n" : "");
  for (const HistoryItem& item : items) {
    const std::optional<FileVersion>& version = item.version;
    std::cout << fmt::format("{:>4}  {:20}  {}, {}: {}", version ? std::to_string(version->number) : "now",
                             version ? version->time : "", tidy_line(path_text(item.file.filename())),
                             version ? k_words[version->cause] : "saved by you and not yet taken in",
                             changes_text(item, arguments.all));
  }
  return ExitCode::done;
}

ExitCode run_undo(const HistoryArguments& arguments) {
  const std::optional<int> number = parse_number<int>(arguments.version);
  if (!number && !arguments.version.empty()) {
    throw InputError("'{}' is not a version. Give a number from 'tomeglot history'", arguments.version);
  }
  HistoryOwner owner(to_path(arguments.project));
  Project& project = owner.project();
  const HistoryItem restored = undo_change(project, number);
  if (arguments.json) {
    std::cout << to_text(history_item_json(restored)) << '\n';
    return ExitCode::done;
  }
  std::cout << fmt::format("{} is back at version {}{}", tidy_line(path_text(restored.file)), restored.version->number,
                           restored.changes.empty() ? "\n" : ": " + changes_text(restored, arguments.all));
  if (!restored.changes.empty() && restored.file != project.cards_file()) {
    std::cerr << "Run 'translate' again to bring the book in line with it.\n";
  }
  return ExitCode::done;
}

HistoryArguments& add_history_command(CliCommand& command, ExitCode (*run)(const HistoryArguments&)) {
  HistoryArguments& arguments = command.runs(run);
  command.argument("PROJECT", arguments.project, "The folder that 'translate' made, or that of a series");
  command.flag("--all", arguments.all, "List every row that changed");
  command.flag("--json", arguments.json, "Print it as JSON");
  return arguments;
}

}  // namespace

void add_history(CliCommand& program) {
  CliCommand history = program.add_command("history", "List the earlier versions of the glossary and the cards");
  add_history_command(history, run_history);
  history.footer(k_history_help);

  CliCommand undo = program.add_command("undo", "Go back to an earlier version of the glossary or the cards");
  HistoryArguments& arguments = add_history_command(undo, run_undo);
  undo.argument("VERSION", arguments.version, "Its number in 'history' (default: the last good one)", Need::optional);
  undo.footer(k_undo_help);
}

}  // namespace tomeglot
