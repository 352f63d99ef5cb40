#include "cli/commands.hpp"

namespace tomeglot {

void add_status(CliCommand& program) {
  CliCommand command = program.add_command("status", "Show how far a book is, and what needs a look");
  StatusArguments& arguments = command.runs(run_status);
  command.argument("PROJECT", arguments.project, "The folder that 'translate' made");
  command.flag("--all", arguments.all, "List every finding and skipped paragraph, not just the first few");
  command.flag("--json", arguments.json, "Print all of it as JSON");
}

}  // namespace tomeglot
