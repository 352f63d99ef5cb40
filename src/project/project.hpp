#pragma once

#include "platform/file_lock.hpp"
#include "store/store.hpp"

namespace tomeglot {

class Observer;
class SeriesStore;
struct Source;

constexpr std::string_view k_store_file = "project.db";
constexpr std::string_view k_series_file = "series.db";

/// Even if it has lost its store.
bool is_project(const fs::path& folder);

/// By which a project knows a file again.
std::string fingerprint(std::string_view bytes);

/// A folder with all the work on one book in one language: a copy of the source, `project.db` and `glossary.csv`.
class Project : public NonCopyable {
 public:
  enum class Access {
    look,    ///< the project exists, and a run may be working on it
    change,  ///< the project exists, and runs are kept out
    run,     ///< the same, but makes it if need be
  };

  Project(const fs::path& folder, Access access);
  ~Project();

  const fs::path& folder() const { return m_folder; }
  Store& store() { return m_store; }
  bool is_run_by_another() const;

  /// For a project that is open to look: keeps runs out while it is held. Null if one is at work, or the folder
  /// is read-only.
  std::unique_ptr<FileLock> try_lock() const;

  /// The folder of its series, or else its own.
  fs::path home() const;
  fs::path glossary_file() const { return home() / "glossary.csv"; }
  fs::path cards_file() const { return home() / "cards.csv"; }

  bool is_in_series() const { return m_store.has_property(Property::series); }
  /// Null for a book that stands alone.
  SeriesStore* series();
  /// Nothing for such a book, or if the series is no longer where it was.
  std::optional<fs::path> find_series() const;
  void set_series(const fs::path& folder, int volume);
  int volume() const;

  /// Nothing until a source has been taken in.
  std::optional<LanguagePair> languages() const;
  LanguagePair require_languages() const;
  std::string book_name() const { return m_store.property(Property::source_name); }
  std::optional<double> length_ratio() const;

  /// Copies the source and gives its units their ids, those of stored units where they match.
  UnitSync take_in(Source& source, const LanguagePair& languages, std::optional<double> length_ratio);

  fs::path source_copy() const;
  /// Where the user keeps the book, or else that copy.
  fs::path book_file() const;

  /// A path that the store holds. What lay elsewhere on another system is looked for beside the project.
  fs::path locate(std::string_view stored) const;

  /// The book that the project was made of, with the ids of its units. It is known by its hash: if the project's copy
  /// is damaged, it is the user's own file, or an error.
  Source read_source_copy();

  /// Adds to the rolling backups of its store and of its series'. A failure is told, and is no reason to stop.
  void back_up(Observer& observer);

 private:
  void replace_source_copy(const Source& source, const std::string& hash);
  fs::path find_source(const std::string& hash) const;

  fs::path m_folder;
  std::unique_ptr<FileLock> m_lock;
  Store m_store;
  std::unique_ptr<SeriesStore> m_series;
};

}  // namespace tomeglot
