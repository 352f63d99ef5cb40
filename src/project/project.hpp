#pragma once

#include "project/source.hpp"
#include "store/store.hpp"
#include "util/file_lock.hpp"

namespace tomeglot {

/// A folder with all the work on one book in one language: a copy of the source, `project.db` and `glossary.csv`.
class Project {
 public:
  enum class Access {
    look,  ///< the project exists, and a run may be working on it
    run,   ///< makes it if need be, and keeps other runs out
  };

  Project(const fs::path& folder, Access access);

  const fs::path& folder() const { return m_folder; }
  fs::path glossary_file() const { return m_folder / "glossary.csv"; }
  Store& store() { return m_store; }
  bool is_run_by_another() const;

  /// Nothing until a source has been taken in.
  std::optional<LanguagePair> languages() const;
  LanguagePair require_languages() const;
  std::string book_name() const { return m_store.fact("source_name").value_or(""); }
  std::optional<double> length_ratio() const;

  /// Copies the source and matches its units against the stored ones.
  UnitSync take_in(const Source& source, const LanguagePair& languages, std::optional<double> length_ratio);

  /// The project's own copy.
  Source read_source_copy() const;

 private:
  fs::path m_folder;
  std::unique_ptr<FileLock> m_lock;
  Store m_store;
};

}  // namespace tomeglot
