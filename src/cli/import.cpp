#include <iostream>

#include "cli/commands.hpp"
#include "editing/exchange_in.hpp"
#include "text/unicode.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_file_import_help =
    R"(Each paragraph that was changed in the file becomes your edit, which no model replaces. What does not match is
listed, and the rest is taken all the same. Newer edits are kept, and a file from another book changes nothing.)";

struct FileImportArguments {
  std::string project;
  std::string file;
  bool same_book = false;
  bool dry_run = false;
  bool json = false;
};

std::string import_json(const Imported& imported, const FileImportArguments& arguments) {
  Json json = {{"file", arguments.file}, {"dry_run", arguments.dry_run}};
  json.update(imported_json(imported));
  return to_text(json) + "\n";
}

std::string import_remarks_text(std::string_view title, const std::vector<Imported::Remark>& remarks) {
  constexpr size_t k_excerpt = 60;
  std::string text = remarks.empty() ? "" : fmt::format("{}:\n", title);
  for (const Imported::Remark& remark : remarks) {
    const std::string place =
        remark.unit ? fmt::format("chapter {}, {}", remark.chapter, remark.place) : "at the start";
    text += fmt::format("  {}: {}\n    {} [{}]\n", tidy_line(place), keep_start(tidy_line(remark.text), k_excerpt),
                        remark.message, k_import_remarks[remark.kind]);
  }
  return remarks.empty() ? text : text + "\n";
}

std::string import_text(const Imported& imported, const FileImportArguments& arguments) {
  std::string text = import_remarks_text("Taken, as far as the book allows", imported.remarks) +
                     import_remarks_text("Left out", imported.left_out);
  text += fmt::format("{} {}: {} changed, {} unchanged", arguments.dry_run ? "Would import" : "Imported",
                      arguments.file, count_of(imported.changed, "paragraph"), imported.unchanged);
  text += imported.approved > 0 ? fmt::format(" ({} signed off)", imported.approved) : "";
  text += imported.comments > 0 ? ", " + count_of(imported.comments, "comment") : "";
  return text + (imported.left_out.empty() ? "\n" : fmt::format(", {} left out\n", imported.left_out.size()));
}

ExitCode run_file_import(const FileImportArguments& arguments) {
  Project project(to_path(arguments.project), Project::Access::look);
  const Imported imported = import_file(project, {to_path(arguments.file), arguments.same_book, arguments.dry_run});
  std::cout << (arguments.json ? import_json(imported, arguments) : import_text(imported, arguments)) << std::flush;
  if (const auto failure = arguments.dry_run ? std::nullopt : project.store().back_up()) {
    std::cerr << *failure << '\n';
  }
  if (imported.changed > 0 && !arguments.dry_run && !arguments.json) {
    std::cerr << "'tomeglot export' writes the book with these edits.\n";
  }
  return imported.left_out.empty() ? ExitCode::done : ExitCode::incomplete;
}

}  // namespace

void add_import(CliCommand& program) {
  CliCommand command = program.add_command("import", "Take in an editor's changes from a .docx or XLIFF file");
  FileImportArguments& arguments = command.runs(run_file_import);
  command.footer(k_file_import_help);
  command.argument("PROJECT", arguments.project, "The folder that 'translate' made");
  command.argument("FILE", arguments.file, "What 'export' wrote, now edited");
  command.flag("--same-book", arguments.same_book, "Take it even if it seems to be from another book or edition");
  command.flag("--dry-run", arguments.dry_run, "Say what would happen, and change nothing");
  command.flag("--json", arguments.json, "Print the report as JSON, with the whole text of what is left out");
}

}  // namespace tomeglot
