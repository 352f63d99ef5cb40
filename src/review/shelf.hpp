#pragma once

#include <mutex>

#include "editing/editing.hpp"
#include "project/source.hpp"
#include "review/child_run.hpp"
#include "review/new_download.hpp"

namespace tomeglot {

/// As a name in a folder of ours, short enough to take a language and the project's ending.
std::string safe_file_name(std::string_view given);

/// What is kept of a project between requests. Any thread may call.
///
/// A request that only reads, or that takes long, opens the project anew, so nothing ever stands before an edit.
class ShelvedBook {
 public:
  explicit ShelvedBook(const fs::path& folder);

  Project open() const { return {m_folder, Project::Access::look}; }
  ChildRun& run() { return m_run; }

  /// Checkpoints the store, and if it has changed backs it up and tells its series.
  void keep_safe(Seconds between_backups);

  std::vector<EditResult> store(std::span<const PersonsEdit> edits);

  /// Any other work of a person's, in one transaction.
  void edit(const std::function<void(Editor& editor, Store& store)>& changes);

  /// Also gives the text of each proposal among them.
  FindingsByUnit findings(UnitScope scope, std::map<RevisionId, std::string>& proposed);

  /// It changes whenever anyone has written to the store.
  int64_t version();

  /// The project's copy of the book, read again if a run has replaced it.
  std::shared_ptr<const Source> source(Project& project);

 private:
  fs::path m_folder;
  ChildRun m_run;

  std::mutex m_editing;
  Project m_written;
  Editor m_editor;

  std::mutex m_checking;
  Project m_checked;
  CurrentChecks m_checks;

  std::mutex m_watching;
  Project m_watched;

  std::mutex m_keeping;
  Project m_kept;
  int64_t m_writes_backed_up;
  Clock::time_point m_backed_up;

  std::mutex m_reading;
  std::string m_source_hash;
  std::shared_ptr<const Source> m_source;
};

/// The projects that the page may open, each by a name: just one, or those that were made by dropping a book.
class Shelf {
 public:
  /// With no `project`, a dropped book goes to a folder of its own in `library`, with its project and its translation.
  Shelf(const fs::path& project, fs::path library);

  /// Empty if there is just the one project.
  const fs::path& library() const { return m_library; }

  /// Also those that are removed.
  std::map<std::string, fs::path> projects() const;
  bool is_removed(const fs::path& project) const;

  /// Throws if there is none, or it is removed.
  std::shared_ptr<ShelvedBook> book(const std::string& name);

  struct Added {
    std::string name;  ///< of its project, which may have been there already
    std::optional<BookUpdate> update;
  };

  /// A file that has nearly all the text of a book on the shelf updates that book. One that is no book leaves nothing
  /// behind.
  Added add(std::string_view file_name, std::string_view bytes, const Settings& settings);

  BookUpdate update(const std::string& name, std::string_view file_name, std::string_view bytes, bool is_forced);

  /// Pauses its run and marks it as removed. Nothing is deleted, and adding the same book again restores it too.
  void remove(const std::string& name);
  void restore(const std::string& name);

  /// Deletes the project and its translation, and the dropped book unless another language needs it.
  void delete_removed(const std::string& name);

  /// For each book that has been opened.
  void keep_safe(Seconds between_backups);

  bool is_any_running();

  /// Not counting a run that waits for an answer.
  bool is_any_at_work();

 private:
  fs::path folder_of(const std::string& name) const;
  fs::path folder_in_library(const std::string& name) const;
  std::optional<fs::path> earlier_version_of(const Source& source, const Language& target) const;
  std::vector<RunState> run_states();

  fs::path m_only;
  fs::path m_library;
  std::mutex m_mutex;
  std::map<std::string, std::shared_ptr<ShelvedBook>> m_books;
};

}  // namespace tomeglot
