#include "cli/commands.hpp"

namespace tomeglot {

void add_export(CliCommand& program) {
  CliCommand command = program.add_command("export", "Write the book as it stands, even half done");
  ExportArguments& arguments = command.runs(run_export);
  command.argument("PROJECT", arguments.project, "The folder that 'translate' made");
  command.option("-o,--output", arguments.output, "FILE", "The file to write", Need::required);
}

}  // namespace tomeglot
