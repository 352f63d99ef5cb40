#pragma once

#include <functional>

#include "project/file_history.hpp"
#include "project/keyed_rows.hpp"

namespace tomeglot {

/// How a kind of file is read and written.
struct RowFormat {
  std::function<KeyedRows(const std::string& bytes)> parse;
  std::string (*spell)(const KeyedRows& rows) = nullptr;  ///< as CSV; null for a file that we never rewrite
};

/// A file as a person has left it.
struct FileState {
  std::string bytes;
  std::string content;    ///< what counts: the same, or for a stale save its merge with what was written meanwhile
  bool is_new = false;    ///< the history does not have it yet
  bool is_stale = false;  ///< it was made from a version that we have since replaced
  std::vector<RowChange> changes;
  KeyedRows before;  ///< the rows of the last good version, if it is new
};

/// A table that a person edits at any time, with a spreadsheet that knows nothing of us. Every version that we see or
/// write goes into its history, and each new save is judged against that. Reading writes nothing.
class KeptFile {
 public:
  /// `remembered` gives the last good version while the history is empty.
  KeptFile(
      fs::path path, FileHistory history, RowFormat format,
      std::function<std::string()> remembered = [] { return ""; });

  const fs::path& path() const { return m_path; }
  std::vector<FileVersion> versions() const { return m_history.versions(); }
  std::vector<FileVersion> good_versions() const;
  KeyedRows rows_of(const FileVersion& version) const { return m_format.parse(version.bytes()); }

  /// Throws if the save is damaged, with the cause and the way back. A missing file has no rows.
  FileState read() const;

  /// Makes a new save the latest version. `understood` is to replace it, if it has consequences for other rows.
  void take_in(const FileState& state, const std::optional<std::string>& understood = std::nullopt) const;

  /// For a file that has been taken in.
  void write(std::string_view csv, VersionCause cause) const;

  /// Puts the file into the history as it is, good or damaged, so that nothing is lost when it is replaced.
  void keep_present() const;
  void restore(const FileVersion& version) const;

 private:
  std::string present_bytes() const;
  FileState judge(std::string bytes, const std::vector<FileVersion>& versions, const std::string& latest) const;
  KeyedRows rows_if_legible(const std::string& bytes) const;
  void begin_history() const;

  fs::path m_path;
  FileHistory m_history;
  RowFormat m_format;
  std::function<std::string()> m_remembered;
};

}  // namespace tomeglot
