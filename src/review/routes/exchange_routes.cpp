#include "editing/exchange_in.hpp"
#include "editing/exchange_out.hpp"
#include "review/routes/routes.hpp"

namespace tomeglot {

WebReply export_for_editor(const Call& call) {
  const std::string format = call.request.parameter("format");
  const std::string layout = call.request.parameter("layout");
  if (!is_one_of(format, ".docx .xlf .tmx")) {
    throw InputError("'format' must be .docx, .xlf or .tmx");
  }
  if (!layout.empty() && !(format == ".docx" && is_one_of(layout, "text table"))) {
    throw InputError("'layout' must be text or table, and is for .docx");
  }
  Project project = call.book().open();
  const ScratchFolder scratch;
  const fs::path file = scratch.file("book" + format);
  export_project(project, *call.book().source(project), {file, k_word_purposes.parse(layout)});
  return {read_file(file, SIZE_MAX), "application/octet-stream"};
}

WebReply import_from_editor(const Call& call) {
  Project project = call.book().open();
  const ScratchFolder scratch;
  const ImportOrder order{scratch.file(safe_file_name(call.request.parameter("name"))), call.number("same_book") != 0,
                          call.number("dry_run") != 0};
  write_file_atomically(order.file, call.request.body);
  try {
    return json_reply(imported_json(import_file(project, order)));
  } catch (const InputError& error) {
    throw InputError("{}", replace_all(error.what(), path_text(order.file.parent_path() / ""), ""));
  }
}

}  // namespace tomeglot
