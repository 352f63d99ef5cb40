#include <iostream>

#include "cli/commands.hpp"
#include "editing/exchange_out.hpp"
#include "project/report.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_export_help =
    R"(  .epub .fb2 .txt   the book; so does the extension of its source
  .docx             the book for an editor, with the findings as comments
  .xlf              XLIFF 1.2, for a translation tool
  .tmx              a translation memory
  .jsonl            every paragraph with every revision

'tomeglot import' brings an edited .docx or .xlf file back.)";

struct ExportArguments {
  std::string project;
  std::string output;
  std::string purpose;
  bool bilingual = false;
};

ExitCode run_export(const ExportArguments& arguments) {
  const ExportOrder order{to_path(arguments.output), k_word_purposes.parse(arguments.purpose), arguments.bilingual};
  if (!order.purpose && !arguments.purpose.empty()) {
    throw InputError("--as: expected text, table or book, not '{}'", arguments.purpose);
  }
  Project project(to_path(arguments.project), Project::Access::look);
  const Source source = project.read_source_copy();
  if (source.path != project.source_copy()) {
    std::cerr << fmt::format("{} is damaged or missing, so {} is read instead. The next run makes a new copy\n",
                             path_text(project.source_copy()), path_text(source.path));
  }
  Report report = make_report(project);  // first, so that it claims no more than the file has
  const Exported exported = export_project(project, source, order);
  report.ledger = require_ledger(project);
  for (const std::string& remark : exported.remarks) {
    std::cerr << remark << '\n';
  }
  std::cout << fmt::format("Wrote {}: {} of {} translated{}\n", arguments.output, report.counts.translated,
                           count_of(report.counts.to_translate(), "paragraph"),
                           report.is_complete() || !exported.is_book ? "" : "; the rest are in the source language");
  std::cout << unread_text(report.ledger);
  if (exported.can_be_imported) {
    std::cerr << "Once it is edited, 'tomeglot import' brings it back.\n";
  }
  return report.is_complete() ? ExitCode::done : ExitCode::incomplete;
}

}  // namespace

void add_export(CliCommand& program) {
  CliCommand command = program.add_command("export", "Write the book as it stands, or a file for an editor or a tool");
  ExportArguments& arguments = command.runs(run_export);
  command.footer(k_export_help);
  command.argument("PROJECT", arguments.project, "The folder that 'translate' made");
  command.option("-o,--output", arguments.output, "FILE", "The file to write; its extension picks the format",
                 Need::required);
  command.option("--as", arguments.purpose, "LAYOUT",
                 "For .docx: text (default), table with the source beside it, or book with no comments");
  command.flag("--bilingual", arguments.bilingual, "Put each paragraph's source before it");
}

}  // namespace tomeglot
