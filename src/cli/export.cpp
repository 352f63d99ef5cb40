#include <iostream>

#include "cli/commands.hpp"
#include "project/output.hpp"
#include "project/report.hpp"
#include "util/strings.hpp"

namespace tomeglot {

ExitCode run_export(const ExportArguments& arguments) {
  Project project(arguments.project, Project::Access::look);
  const Source source = project.read_source_copy();
  check_output(arguments.output, source, project);
  const Report report = make_report(project);  // first, so that it claims no more than the file has
  for (const std::string& remark : write_book(project, source, arguments.output, remembered_output_options(project))) {
    std::cerr << remark << '\n';
  }
  std::cout << fmt::format("Wrote {}: {} of {} translated{}\n", arguments.output, report.counts.translated,
                           count_of(report.counts.to_translate(), "paragraph"),
                           report.is_complete() ? "" : "; the rest are in the source language");
  return report.is_complete() ? ExitCode::done : ExitCode::incomplete;
}

}  // namespace tomeglot
