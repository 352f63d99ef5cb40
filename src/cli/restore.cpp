#include <iostream>

#include "cli/commands.hpp"
#include "cli/setting_flags.hpp"
#include "cli/status_line.hpp"
#include "project/restoring.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_restore_help =
    R"(A project's store holds every translation and edit. It is backed up after each run and import, and while
you edit on the page. The store that is replaced is kept beside it, and can be restored in its turn.)";

struct RestoreArguments {
  fs::path folder;
  fs::path backup;
  bool list = false;
  bool yes = false;
};

std::string backup_line(const Backup& backup) {
  const std::string name = path_text(backup.file.filename());
  if (!backup.work) {
    return name + ": damaged";
  }
  return backup.work->revisions > 0 ? fmt::format("{}: {}", name, describe(*backup.work)) : name;
}

ExitCode run_restore(const RestoreArguments& arguments) {
  if (arguments.list) {
    const std::vector<Backup> backups = list_backups(arguments.folder);
    std::cout << (backups.empty() ? "It has no backup yet." : join(backups, "\n", backup_line)) << '\n';
    return ExitCode::done;
  }
  StatusLine status(arguments.yes);
  const auto [backup, replaced] = restore_store(arguments.folder, arguments.backup, status);
  std::cout << fmt::format("Restored {}\n", backup_line(backup));
  if (!replaced.empty()) {
    std::cout << fmt::format("The store that was there is kept as {}\n", path_text(replaced));
  }
  return ExitCode::done;
}

}  // namespace

void add_restore(CliCommand& program) {
  CliCommand command = program.add_command("restore", "Bring a damaged or lost store back from its backup");
  RestoreArguments& arguments = command.runs(run_restore);
  command.footer(k_restore_help);
  command.argument("PROJECT", arguments.folder, "The folder that 'translate' made, or that of a series");
  command.argument("BACKUP", arguments.backup, "Which one (default: the newest that is sound)", Need::optional);
  command.flag("--list", arguments.list, "List the backups, the newest first, and change nothing");
  add_yes(command, arguments.yes);
}

}  // namespace tomeglot
