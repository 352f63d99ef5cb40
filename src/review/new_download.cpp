#include "review/new_download.hpp"

#include <algorithm>

#include "project/project.hpp"
#include "review/http_server.hpp"

namespace tomeglot {
namespace {

double share_in(const Book& book, const Store& store) {
  constexpr size_t k_fewest = 3;  // two books may share a title and a greeting
  const SourceOverlap::Share found = store.overlap_with(book).book;
  const size_t shared = found.bytes - found.bytes_missing;
  const size_t stored =
      sum_of(store.units(), [](const StoredUnit& unit) { return unit.skipped.empty() ? unit.source.size() : 0; });
  return found.paragraphs - found.paragraphs_missing < k_fewest
             ? 0
             : static_cast<double>(shared) / static_cast<double>(stored);
}

}  // namespace

double share_of_project_in(const Book& book, const fs::path& project, const Language& target) {
  try {
    Project known(project, Project::Access::look);
    return known.require_languages().target.tag == target.tag ? share_in(book, known.store()) : 0;
  } catch (const Error&) {
    return 0;
  }
}

BookUpdate update_project(const fs::path& project, const Source& download, bool is_forced) {
  if (Project(project, Project::Access::look).is_run_by_another()) {
    throw WebError(WebError::k_conflict, "this book is being translated. Pause it, and drop the new version again");
  }
  Project known(project, Project::Access::change);
  Store& store = known.store();
  if (!is_forced && !store.identify_units(download.book()) && share_in(download.book(), store) < 0.5) {
    throw WebError(WebError::k_conflict,
                   "this seems to be another book, or only a part: it lacks most of the text of this one");
  }
  if (const auto failure = store.back_up()) {
    throw Error("{}. Nothing was changed", *failure);
  }
  const std::string name = path_text(download.path.filename());
  const fs::path file = project.parent_path() / without_extension(to_path(known.book_name()).filename()) +=
      to_path(name.substr(path_text(without_extension(to_path(name))).size()));
  write_file_atomically(file, read_file(download.path, SIZE_MAX));
  Source source = read_source(file, download.encoding);
  const size_t chapters = store.chapter_titles().size();
  const UnitSync sync = known.take_in(source, known.require_languages(), known.length_ratio());
  return {sync.added, sync.retired, source.book().chapters.size() - std::min(chapters, source.book().chapters.size())};
}

}  // namespace tomeglot
