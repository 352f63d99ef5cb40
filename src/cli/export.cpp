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
  std::string layout;
  std::string chapters;
  bool finished = false;
  std::string translator;
  std::string author;
};

/// Returns whether all their paragraphs are translated.
bool tell_of_chapters(Project& project, const std::string& output, const std::set<int>& chapters) {
  size_t paragraphs = 0;
  size_t translated = 0;
  for (const StoredUnit& unit : project.store().units()) {
    if (unit.skipped.empty() && chapters.contains(unit.chapter)) {
      ++paragraphs;
      translated += unit.translation ? 1 : 0;
    }
  }
  std::cout << fmt::format("Wrote {}: {}, with {} of {} translated\n", output, count_of(chapters.size(), "chapter"),
                           translated, count_of(paragraphs, "paragraph"));
  return translated == paragraphs;
}

ExitCode run_export(const ExportArguments& arguments) {
  const auto layout =
      arguments.layout.empty() ? BilingualLayout::source_first : k_bilingual_layouts.parse(arguments.layout);
  if (!layout) {
    throw InputError("--bilingual-layout: expected one of {}, not '{}'", k_bilingual_layouts.list(), arguments.layout);
  }
  const auto selection = arguments.chapters.empty() ? ChapterSelection{} : ChapterSelection::parse(arguments.chapters);
  if (!selection) {
    throw InputError("--chapters: expected a list such as 1-3,7,12-, not '{}'", arguments.chapters);
  }
  ExportOrder order{.output = to_path(arguments.output),
                    .purpose = k_word_purposes.parse(arguments.purpose),
                    .bilingual = arguments.bilingual || !arguments.layout.empty(),
                    .layout = *layout,
                    .translator = arguments.translator,
                    .author = arguments.author};
  if (!order.purpose && !arguments.purpose.empty()) {
    throw InputError("--as: expected text, table or book, not '{}'", arguments.purpose);
  }
  Project project(to_path(arguments.project), Project::Access::look);
  const Source source = project.read_source_copy();
  if (source.path != project.source_copy()) {
    std::cerr << fmt::format("{} is damaged or missing, so {} is read instead. The next run makes a new copy\n",
                             path_text(project.source_copy()), path_text(source.path));
  }
  if (arguments.finished || !arguments.chapters.empty()) {
    order.chapters = chapters_to_write(project, *selection, arguments.finished);
  }
  Report report = make_report(project);  // first, so that it claims no more than the file has
  const Exported exported = export_project(project, source, order);
  report.ledger = require_ledger(project);
  for (const std::string& remark : exported.remarks) {
    std::cerr << remark << '\n';
  }
  if (order.chapters) {
    const ChapterSelection written{transformed(*order.chapters, [](int each) { return std::pair(each, each); })};
    report.ledger = within_chapters(*report.ledger, written);
    const bool is_translated = tell_of_chapters(project, arguments.output, *order.chapters);
    std::cout << unread_text(report.ledger);
    return is_translated && report.ledger->unread.empty() ? ExitCode::done : ExitCode::incomplete;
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
  command.option("--bilingual-layout", arguments.layout, "HOW", "source-first, translation-first or columns");
  command.option("--chapters", arguments.chapters, "LIST", "Only these: 1-3,7,12-");
  command.flag("--finished", arguments.finished,
               "Only the chapters that have been through every stage of the last run");
  command.option("--translated-by", arguments.translator, "NAME", "The translator whom an FB2 names");
  command.option("--author", arguments.author, "NAME", "The author whom an FB2 names");
}

}  // namespace tomeglot
