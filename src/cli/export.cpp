#include <iostream>

#include "cli/commands.hpp"
#include "project/output.hpp"
#include "project/report.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

struct ExportArguments {
  std::string project;
  std::string output;
  bool bilingual = false;
};

ExitCode run_export(const ExportArguments& arguments) {
  Project project(arguments.project, Project::Access::look);
  const Source source = project.read_source_copy();
  check_output(arguments.output, source, project);
  OutputOptions options = remembered_output_options(project);
  options.bilingual = arguments.bilingual;
  const Report report = make_report(project);  // first, so that it claims no more than the file has
  for (const std::string& remark : write_book(project, source, arguments.output, options)) {
    std::cerr << remark << '\n';
  }
  std::cout << fmt::format("Wrote {}: {} of {} translated{}\n", arguments.output, report.counts.translated,
                           count_of(report.counts.to_translate(), "paragraph"),
                           report.is_complete() ? "" : "; the rest are in the source language");
  return report.is_complete() ? ExitCode::done : ExitCode::incomplete;
}

}  // namespace

void add_export(CliCommand& program) {
  CliCommand command = program.add_command("export", "Write the book as it stands, even half done");
  ExportArguments& arguments = command.runs(run_export);
  command.argument("PROJECT", arguments.project, "The folder that 'translate' made");
  command.option("-o,--output", arguments.output, "FILE", "The file to write; its extension picks the format",
                 Need::required);
  command.flag("--bilingual", arguments.bilingual, "Put each paragraph's source before it");
}

}  // namespace tomeglot
