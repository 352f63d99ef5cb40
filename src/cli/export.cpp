#include <iostream>

#include "cli/commands.hpp"
#include "project/report.hpp"
#include "util/strings.hpp"

namespace tomeglot {

ExitCode run_export(const ExportArguments& arguments) {
  Project project(arguments.project, Project::Access::look);
  const Source source = project.read_source_copy();
  project.check_output(arguments.output, *source.document);
  const Report report = make_report(project);  // first, so that it claims no more than the file has
  if (const auto kept = project.write_book(*source.document, arguments.output)) {
    std::cerr << fmt::format("{} had other content, which is kept as {}\n", arguments.output, kept->string());
  }
  std::cout << fmt::format("Wrote {}: {} of {} translated{}\n", arguments.output, report.counts.translated,
                           count_of(report.counts.to_translate(), "paragraph"),
                           report.is_complete() ? "" : "; the rest are in the source language");
  return report.is_complete() ? ExitCode::done : ExitCode::incomplete;
}

}  // namespace tomeglot
