#include "review/shelf.hpp"

#include <algorithm>
#include <iostream>

#include "project/output.hpp"
#include "project/remembered_settings.hpp"
#include "project/teaching.hpp"
#include "review/http_server.hpp"
#include "text/unicode.hpp"
#include "util/hash.hpp"

namespace tomeglot {
namespace {

fs::path removal_mark(const fs::path& project) {
  return project / "removed";
}

bool is_project_folder(const fs::path& entry) {
  return entry.extension() == ".tomeglot";
}

std::string name_of_project(const fs::path& folder) {
  return fmt::format("{:012x}", stable_hash(path_text(folder)) >> 16U);
}

fs::path make_project(Source& source, const Settings& settings) {
  const LanguagePair languages = languages_of(source, settings);
  fs::path folder = default_project(source.path, languages.target);
  if (!fs::exists(folder)) {
    Project project(folder, Project::Access::run);
    project.take_in(source, languages, languages.usual_length_ratio());
    remember_settings(project, settings, {});
  }
  fs::remove(removal_mark(folder));
  return folder;
}

/// A project that cannot be opened has no run, and has to be removable too.
void refuse_while_running(const fs::path& folder) {
  bool is_running = false;
  try {
    is_running = Project(folder, Project::Access::look).is_run_by_another();
  } catch (const Error&) {
    return;
  }
  if (is_running) {
    throw WebError(WebError::k_conflict, "this book is being translated from a terminal. Stop it there first");
  }
}

}  // namespace

std::string safe_file_name(std::string_view given) {
  constexpr size_t k_longest_bytes = 160;
  const std::string name =
      find_invalid_utf8(given) ? "" : allowed_name(tidy_line(given.substr(given.find_last_of("/\\") + 1)));
  const std::string ending = name.substr(path_text(without_extension(to_path(name))).size());
  std::string stem(trim(path_text(without_extension(to_path(name))), ". -"));
  while (!stem.empty() && (stem.size() + ending.size() > k_longest_bytes || find_invalid_utf8(stem))) {
    stem.pop_back();
  }
  if (stem.empty()) {
    throw InputError("the file needs a name");
  }
  return allowed_name(stem + ending);
}

ShelvedBook::ShelvedBook(const fs::path& folder)
    : m_folder(folder),
      m_run(folder / "run.log"),
      m_written(folder, Project::Access::look),
      m_editor(m_written),
      m_checked(folder, Project::Access::look),
      m_checks(m_checked),
      m_watched(folder, Project::Access::look),
      m_kept(folder, Project::Access::look),
      m_writes_backed_up(m_kept.store().foreign_writes()) {}

void ShelvedBook::keep_safe(Seconds between_backups) {
  const std::lock_guard lock(m_keeping);
  StoreFile& store = m_kept.store();
  store.checkpoint();
  if (const int64_t writes = store.foreign_writes();
      writes != m_writes_backed_up && Clock::now() - m_backed_up >= between_backups) {
    if (const auto failure = store.back_up()) {
      std::cerr << *failure << '\n';
    }
    try {
      hand_on_edits(m_kept);
    } catch (const Error& error) {  // the next volume collects them anyway
      std::cerr << error.what() << '\n';
    }
    m_writes_backed_up = writes;
    m_backed_up = Clock::now();
  }
}

std::vector<EditResult> ShelvedBook::store(std::span<const PersonsEdit> edits) {
  const std::lock_guard lock(m_editing);
  return m_editor.store(edits);
}

void ShelvedBook::edit(const std::function<void(Editor& editor, Store& store)>& changes) {
  const std::lock_guard lock(m_editing);
  m_written.store().transaction([&] { changes(m_editor, m_written.store()); });
}

FindingsByUnit ShelvedBook::findings(UnitScope scope, std::map<RevisionId, std::string>& proposed) {
  const std::lock_guard lock(m_checking);
  FindingsByUnit found;
  m_checked.store().snapshot([&] {
    found = m_checks.findings(scope);
    for (StoredRevision& proposal : m_checked.store().proposals(scope)) {
      proposed[proposal.id] = std::move(proposal.text);
    }
  });
  return found;
}

int64_t ShelvedBook::version() {
  const std::lock_guard lock(m_watching);
  return m_watched.store().foreign_writes();
}

std::shared_ptr<const Source> ShelvedBook::source(Project& project) {
  const std::lock_guard lock(m_reading);
  const Store& store = project.store();
  if (const std::string hash = store.property(Property::source_hash) + store.property(Property::source_encoding);
      !m_source || hash != m_source_hash) {
    m_source.reset(new Source(project.read_source_copy()));  // NOLINT(*-make-shared): its document points into it
    m_source_hash = hash;
  }
  return m_source;
}

Shelf::Shelf(const fs::path& project, fs::path library) {
  if (project.empty()) {
    m_library = std::move(library);
  } else {
    Project(project, Project::Access::look).require_languages();
    m_only = real_path(project);
  }
}

std::map<std::string, fs::path> Shelf::projects() const {
  if (!m_only.empty()) {
    return {{name_of_project(m_only), m_only}};
  }
  std::map<std::string, fs::path> projects;
  std::error_code unreadable;
  for (const fs::path& folder : fs::directory_iterator(m_library, unreadable)) {
    for (const fs::path& entry : fs::directory_iterator(folder, unreadable)) {
      if (is_project_folder(entry)) {
        projects.emplace(name_of_project(entry), entry);
      }
    }
  }
  return projects;
}

bool Shelf::is_removed(const fs::path& project) const {
  return m_only.empty() && fs::exists(removal_mark(project));
}

fs::path Shelf::folder_of(const std::string& name) const {
  const auto folder = look_up(projects(), name);
  if (!folder) {
    throw WebError(WebError::k_not_found, "there is no such book");
  }
  return *folder;
}

fs::path Shelf::folder_in_library(const std::string& name) const {
  if (m_library.empty()) {
    throw InputError("only a book that was dropped on the page can be removed there");
  }
  return folder_of(name);
}

std::shared_ptr<ShelvedBook> Shelf::book(const std::string& name) {
  const std::lock_guard lock(m_mutex);
  if (const auto known = m_books.find(name); known != m_books.end()) {
    return known->second;
  }
  const fs::path folder = folder_of(name);
  if (is_removed(folder)) {
    throw WebError(WebError::k_not_found, "this book has been removed. You can restore it on the first page");
  }
  return m_books.emplace(name, std::make_shared<ShelvedBook>(folder)).first->second;
}

std::optional<fs::path> Shelf::earlier_version_of(const Source& source, const Language& target) const {
  constexpr double k_least_share = 0.8;
  std::pair<double, std::optional<fs::path>> best{k_least_share, std::nullopt};
  for (const auto& [name, folder] : projects()) {
    best = is_removed(folder) ? best : std::max(best, {share_of_project_in(source.book(), folder, target), folder});
  }
  return best.second;
}

BookUpdate Shelf::update(const std::string& name, std::string_view file_name, std::string_view bytes, bool is_forced) {
  if (m_library.empty()) {
    throw InputError(
        "this book's file is your own, so the page does not replace it. Run 'tomeglot translate' on the new version "
        "with --project {}",
        path_text(m_only));
  }
  const std::lock_guard lock(m_mutex);
  const ScratchFolder scratch;
  const fs::path file = scratch.file(safe_file_name(file_name));
  write_file_atomically(file, bytes);
  try {
    return update_project(folder_of(name), read_source(file, ""), is_forced);
  } catch (const InputError& error) {
    throw InputError("{}", replace_all(error.what(), path_text(file.parent_path() / ""), ""));
  }
}

Shelf::Added Shelf::add(std::string_view file_name, std::string_view bytes, const Settings& settings) {
  if (m_library.empty()) {
    throw InputError("this page shows one project. To add books, run 'tomeglot review' without one");
  }
  const fs::path name = to_path(safe_file_name(file_name));
  const std::lock_guard lock(m_mutex);
  // The same book again is the same work. Another of the same name need not be.
  fs::path folder = m_library / without_extension(name);
  for (int number = 2;
       fs::exists(folder) && !(fs::exists(folder / name) && read_file(folder / name, SIZE_MAX) == bytes); ++number) {
    folder = m_library / to_path(fmt::format("{} ({})", path_text(without_extension(name)), number));
  }
  const bool is_new = fs::create_directories(folder);
  try {
    write_file_atomically(folder / name, bytes);
    Source source = read_source(folder / name, settings.encoding);
    if (const auto earlier = is_new ? earlier_version_of(source, target_language(settings)) : std::nullopt) {
      const BookUpdate update = update_project(*earlier, source, false);
      fs::remove_all(folder);
      return {name_of_project(*earlier), update};
    }
    // As the folder is listed, since Windows takes "Book" for an earlier "book".
    const fs::path project = make_project(source, settings);
    const auto listed = projects();
    const auto same =
        std::ranges::find_if(listed, [&](const auto& each) { return is_same_file(each.second, project); });
    return {same == listed.end() ? name_of_project(project) : same->first};
  } catch (const std::exception& error) {
    if (is_new) {
      fs::remove_all(folder);
    }
    if (dynamic_cast<const WebError*>(&error) != nullptr) {
      throw;
    }
    throw InputError("{}", replace_all(error.what(), path_text(folder / ""), ""));
  }
}

void Shelf::remove(const std::string& name) {
  const std::lock_guard lock(m_mutex);
  const fs::path folder = folder_in_library(name);
  if (const auto known = look_up(m_books, name)) {
    (*known)->run().pause();
  }
  refuse_while_running(folder);
  write_file_atomically(removal_mark(folder), "");
  m_books.erase(name);
}

void Shelf::restore(const std::string& name) {
  const std::lock_guard lock(m_mutex);
  fs::remove(removal_mark(folder_in_library(name)));
}

void Shelf::delete_removed(const std::string& name) {
  const std::lock_guard lock(m_mutex);
  const fs::path project = folder_in_library(name);
  if (!is_removed(project)) {
    throw WebError(WebError::k_conflict, "remove the book first");
  }
  refuse_while_running(project);
  for (const fs::path& file : fs::recursive_directory_iterator(project.parent_path())) {
    if (path_text(file).starts_with(path_text(project.parent_path() / project.stem()) + ".")) {
      refuse_if_held_open(file);  // or half of the book would go
    }
  }
  const std::vector<fs::path> beside(fs::directory_iterator(project.parent_path()), fs::directory_iterator{});
  if (std::ranges::count_if(beside, is_project_folder) == 1) {
    fs::remove_all(project.parent_path());
    return;
  }
  for (const fs::path& entry : beside) {
    if (path_text(entry.filename()).starts_with(path_text(project.stem()) + ".")) {  // book.ru.epub
      fs::remove_all(entry);
    }
  }
}

void Shelf::keep_safe(Seconds between_backups) {
  std::unique_lock lock(m_mutex);
  const auto books = m_books;
  lock.unlock();
  for (const auto& [name, book] : books) {
    book->keep_safe(between_backups);
  }
}

std::vector<RunState> Shelf::run_states() {
  const std::lock_guard lock(m_mutex);
  return transformed(m_books, [](const auto& each) { return each.second->run().state(); });
}

bool Shelf::is_any_running() {
  return std::ranges::any_of(run_states(), &RunState::is_running);
}

bool Shelf::is_any_at_work() {
  return std::ranges::any_of(run_states(), [](const RunState& run) { return run.is_running && !run.question; });
}

}  // namespace tomeglot
