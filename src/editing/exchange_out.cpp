#include "editing/exchange_out.hpp"

#include "editing/exchange_record.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_tool_extensions = ".xlf .xliff .tmx .jsonl";

void check_order(const ExportOrder& order, const Source& source) {
  const std::string extension = extension_of(order.output);
  if (order.purpose && extension != ".docx") {
    throw InputError("{}: --as is for a .docx file", path_text(order.output));
  }
  if (order.bilingual && (is_one_of(extension, k_tool_extensions) || order.purpose == WordPurpose::table)) {
    throw InputError("{}: it has both languages anyway, so leave out --bilingual", path_text(order.output));
  }
  if (order.layout != BilingualLayout::source_first && order.purpose == WordPurpose::text) {
    throw InputError("{}: a file for an editor has the source first. For two columns, give --as table",
                     path_text(order.output));
  }
  if (is_one_of(extension, k_tool_extensions)) {
    require_writable(order.output);
  } else if (const auto format = format_named_by(order.output);
             format && can_write(*format, source.document->format())) {
    check_output(order.output, source);
  } else {
    throw InputError(
        "{}: the extension picks the format. This book can be written as {}, and for other tools as .xlf, .tmx or "
        ".jsonl",
        path_text(order.output), formats_for(source));
  }
}

}  // namespace

Exported export_project(Project& project, const Source& source, const ExportOrder& order) {
  refuse_overwriting(order.output, source, project);
  check_order(order, source);
  const std::string extension = extension_of(order.output);
  const bool is_for_editor =
      extension == ".docx" &&
      order.purpose.value_or(order.bilingual ? WordPurpose::book : WordPurpose::text) != WordPurpose::book;
  if (!is_for_editor && !is_one_of(extension, k_tool_extensions)) {
    OutputOptions options = remembered_output_options(project);
    options.bilingual = order.bilingual;
    options.layout = order.layout;
    options.chapters = order.chapters;
    options.translator = order.translator;
    options.author = order.author;
    return {.is_book = true, .remarks = write_book(project, source, order.output, options)};
  }

  const ProjectTexts texts(project, source);
  ExportRecord record = texts.today();
  record.layout = order.purpose == WordPurpose::table ? WordLayout::table
                                                      : (order.bilingual ? WordLayout::bilingual : WordLayout::book);
  record.chapters = order.chapters;
  Handout handout = texts.handout(record);
  if (!is_for_editor && extension != ".jsonl") {
    handout.drop_own_marks();
  }
  Exported exported{.is_book = is_for_editor, .can_be_imported = !is_one_of(extension, ".tmx .jsonl")};
  std::string bytes;
  if (exported.can_be_imported) {
    handout.stamp = stamp_export(project, record, handout);
    if (!remember_export(project, record, handout.stamp)) {
      exported.remarks.emplace_back(
          "The project cannot be written to, so it has no record of this file. An import will match it by its text "
          "alone");
    }
    bytes = is_for_editor ? handout_as_docx(handout, record.layout) : handout_as_xliff(handout);
  } else {
    bytes = extension == ".tmx" ? handout_as_tmx(handout) : handout_as_jsonl(handout, texts.history());
  }
  write_output(project, order.output, bytes, exported.remarks);
  return exported;
}

}  // namespace tomeglot
