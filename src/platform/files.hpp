#pragma once

#include <istream>
#include <memory>
#include <string>
#include <string_view>

#include "platform/path.hpp"
#include "util/bytes.hpp"
#include "util/non_copyable.hpp"

namespace tomeglot {

/// Why this thread's last call to the system failed: "No such file or directory".
std::string last_system_error();

/// Reads a whole regular file. One that is larger than `limit` bytes is refused unread.
std::string read_file(const fs::path& path, size_t limit);

/// For a part of a large file. The stream is in a failed state if the file cannot be opened.
std::unique_ptr<std::istream> open_to_read(const fs::path& path);

/// After a crash or a power cut, `path` holds either what it held before or all of `content`.
void write_file_atomically(const fs::path& path, std::string_view content);

class Descriptor;

/// For many small appends. On Windows a virus scanner looks at a file each time that it is closed.
class GrowingFile {
 public:
  explicit GrowingFile(const fs::path& path);

  /// Returns whether all of `content` was written.
  bool append(std::string_view content) const;

 private:
  std::shared_ptr<const Descriptor> m_file;
};

void append_to_file(const fs::path& path, std::string_view content);

/// For a file that is no reason to stop, such as a log. Returns whether all of `content` was written.
bool try_appending(const fs::path& path, std::string_view content);

/// Returns when the file is on the disk.
void sync_file(const fs::path& path);

/// Replaces what is at `to`. On Windows it waits out a virus scanner that has either file open.
void rename_file(const fs::path& from, const fs::path& to);

/// Throws if another program keeps the file from being replaced, as Word and Excel do on Windows.
void refuse_if_held_open(const fs::path& path);

/// Finer than mingw's fs::last_write_time, which counts in seconds.
fs::file_time_type changed_at(const fs::path& path);
void set_changed_at(const fs::path& path, fs::file_time_type time);

/// Throws now if writing `path` later is bound to fail.
void require_writable(const fs::path& path);

/// Sees through links, and works on files that do not exist yet.
bool is_same_file(const fs::path& first, const fs::path& second);

/// Also sees through links, and works on a file that does not exist yet.
bool lies_within(const fs::path& file, const fs::path& folder);

/// The extension with its dot, in lower case.
std::string extension_of(const fs::path& path);

/// A new folder among the temporary files, which only this user can enter. It is removed with all that is in it.
class ScratchFolder : public NonCopyable {
 public:
  ScratchFolder();
  ~ScratchFolder();

  fs::path file(std::string_view name) const { return m_path / to_path(name); }

 private:
  fs::path m_path;
};

}  // namespace tomeglot
