#include <algorithm>

#include "container/limits.hpp"
#include "project/output.hpp"
#include "review/book_options.hpp"
#include "review/routes/routes.hpp"

namespace tomeglot {
namespace {

Json language_json(const Language& language) {
  return {{"tag", language.tag}, {"name", language.name}, {"right_to_left", language.right_to_left}};
}

Json book_json(const std::string& name, Project& project) {
  const LanguagePair languages = project.require_languages();
  return {{"id", name},
          {"title", path_text(without_extension(to_path(project.book_name())))},
          {"folder", path_text(project.folder())},
          {"from", language_json(languages.source)},
          {"to", language_json(languages.target)},
          {"running", project.is_run_by_another()}};
}

Json added_json(const std::string& name, const std::optional<BookUpdate>& update) {
  Json reply{{"id", name}};
  if (update) {
    reply["updated"] = {{"added", update->added}, {"gone", update->gone}, {"chapters", update->chapters}};
  }
  return reply;
}

/// The book's own comes first.
std::vector<std::string_view> extensions_for(Project& project) {
  const Format own = format_named_by(to_path(project.store().property(Property::source_copy))).value_or(Format::epub);
  std::vector<std::string_view> formats{k_extensions[own]};
  for (const std::string_view extension : k_extensions.all) {
    if (const auto format = k_extensions.parse(extension); format && format != own && can_write(*format, own)) {
      formats.push_back(extension);
    }
  }
  return formats;
}

}  // namespace

WebReply list_books(const Call& call) {
  Json books = Json::array();
  Json removed = Json::array();
  for (const auto& [name, folder] : call.state.shelf.projects()) {
    Json& list = call.state.shelf.is_removed(folder) ? removed : books;
    try {
      Project project(folder, Project::Access::look);
      list.push_back(book_json(name, project));
    } catch (const Error& error) {
      list.push_back({{"id", name}, {"title", path_text(folder.stem())}, {"error", error.what()}});
    }
  }
  const auto to = call.state.settings.load().to;
  return json_reply({{"books", books},
                     {"removed", removed},
                     {"series", series_in(call.state.series_library)},
                     {"library", path_text(call.state.shelf.library())},
                     {"to", to ? to->tag : ""},
                     {"largest_book", k_largest_book}});
}

WebReply add_book(const Call& call) {
  GivenSettings given = call.state.settings;
  for (const char* key : {"to", "from"}) {
    if (const std::string language = call.request.parameter(key); !language.empty()) {
      given.flags[key] = {{language}, "the language"};
    }
  }
  const auto [name, update] = call.state.shelf.add(call.request.parameter("name"), call.request.body, given.load());
  return json_reply(added_json(name, update));
}

WebReply update_book(const Call& call) {
  return json_reply(added_json(call.book_name, call.state.shelf.update(call.book_name, call.request.parameter("name"),
                                                                       call.request.body, call.number("force") != 0)));
}

WebReply describe_book(const Call& call) {
  Project project = call.book().open();
  Json book = book_json(call.book_name, project);
  book["chapters"] = project.store().chapter_titles();
  book["formats"] = extensions_for(project);
  const Typography typography = Editor(project).typography().value_or(Typography{});
  book.update({{"quotes", typography.quotes}, {"dash", typography.dash}, {"dialogue_dash", typography.dialogue_dash}});
  return json_reply(book);
}

WebReply download_book(const Call& call) {
  Project project = call.book().open();
  const std::string format = call.request.parameter("format");
  if (std::ranges::count(extensions_for(project), format) == 0) {
    throw InputError("this book cannot be written as '{}'", format);
  }
  const ScratchFolder scratch;
  const fs::path file = scratch.file("book" + format);
  OutputOptions options = remembered_output_options(project);
  options.bilingual = call.number("bilingual") != 0;
  const std::string layout = call.request.parameter("layout");
  const std::string chapters = call.request.parameter("chapters");
  const auto selection = chapters.empty() ? ChapterSelection{} : ChapterSelection::parse(chapters);
  if (!selection) {
    throw InputError("the chapters must be a list such as 1-3,7,12-");
  }
  if (!layout.empty() && !k_bilingual_layouts.parse(layout)) {
    throw InputError("'layout' must be one of {}", k_bilingual_layouts.list());
  }
  options.layout = k_bilingual_layouts.parse(layout).value_or(BilingualLayout::source_first);
  if (call.number("finished") != 0 || !chapters.empty()) {
    options.chapters = chapters_to_write(project, *selection, call.number("finished") != 0);
  }
  write_book(project, *call.book().source(project), file, options);
  return {read_file(file, SIZE_MAX), "application/octet-stream"};
}

WebReply remove_book(const Call& call) {
  call.state.shelf.remove(call.book_name);
  return json_reply();
}

WebReply restore_book(const Call& call) {
  call.state.shelf.restore(call.book_name);
  return json_reply();
}

WebReply delete_book(const Call& call) {
  call.state.shelf.delete_removed(call.book_name);
  return json_reply();
}

WebReply quit_review(const Call& call) {
  call.state.ending.cancel();
  return json_reply();
}

}  // namespace tomeglot
