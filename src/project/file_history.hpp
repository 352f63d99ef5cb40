#pragma once

#include <vector>

#include "platform/files.hpp"
#include "util/names.hpp"

namespace tomeglot {

/// How a version came about.
enum class VersionCause {
  save,      ///< by a person, outside the program
  merge,     ///< of a stale save with what was written meanwhile
  run,       ///< it added names
  page,      ///< a change on the review page
  imported,  ///< from another glossary, or from a book that joined the series
  undo,
  refused,   ///< a damaged save that an undo has replaced
  as_saved,  ///< the bytes behind the next version. The same spreadsheet's next save is compared with them.
};
constexpr Names<VersionCause, 8> k_version_causes{
    {"save", "merge", "run", "page", "import", "undo", "refused", "as-saved"}};

struct FileVersion {
  int number = 0;  ///< counts the versions of all the files in one history
  VersionCause cause = VersionCause::save;
  std::string time;  ///< 2031-05-17T09:30:00Z
  fs::path copy;

  bool was_in_force() const { return cause < VersionCause::refused; }
  std::string bytes() const { return read_file(copy, SIZE_MAX); }
};

/// The versions of one file, as plain copies with names such as `history/glossary.0007.page.2031-05-17T09-30-00Z.csv`.
/// There is no index and they are not in the store, so they are of use even when all else is lost.
class FileHistory {
 public:
  static constexpr size_t k_most_versions = 100;

  /// `name` is like `glossary.csv`.
  FileHistory(const fs::path& home, const fs::path& name);

  /// The oldest first.
  std::vector<FileVersion> versions() const;

  /// Drops the oldest if there are too many. Writers take turns by the transaction of the store in `home`.
  void add(std::string_view bytes, VersionCause cause) const;

 private:
  fs::path m_folder;
  std::string m_stem;
  std::string m_extension;
};

}  // namespace tomeglot
