#include "platform/files.hpp"

#include <sys/stat.h>

#include <csignal>
#include <cstdlib>

#include "platform/posix/descriptor.hpp"
#include "platform/system_files.hpp"
#include "util/error.hpp"

namespace tomeglot {
namespace {

bool write_all(const Descriptor& file, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = ::write(file.number(), content.data(), content.size());
    if (written < 0 && errno != EINTR) {
      return false;
    }
    content.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

}  // namespace

int64_t own_process_id() {
  return ::getpid();
}

bool has_ended(int32_t process_id) {
  return ::kill(process_id, 0) != 0 && errno == ESRCH;
}

std::string last_system_error() {
  return std::generic_category().message(errno);
}

std::string read_file(const fs::path& path, size_t limit) {
  const Descriptor file(path, O_RDONLY | O_NONBLOCK);
  struct stat status{};
  if (!file.is_open() || ::fstat(file.number(), &status) != 0) {
    throw InputError("{}: cannot read it: {}", path_text(path), last_system_error());
  }
  if (!S_ISREG(status.st_mode)) {
    throw InputError("{}: this is {}", path_text(path),
                     S_ISDIR(status.st_mode) ? "a folder, not a file" : "not a file");
  }
  if (static_cast<size_t>(status.st_size) > limit) {
    throw InputError("{}: the file is larger than the limit of {} MiB", path_text(path), limit / k_mebibyte);
  }
  std::string content(status.st_size, '\0');
  for (size_t filled = 0; filled < content.size();) {
    const ssize_t count = ::read(file.number(), &content[filled], content.size() - filled);
    if (count == 0) {
      throw InputError("{}: the file shrank while it was being read", path_text(path));
    }
    if (count < 0 && errno != EINTR) {
      throw InputError("{}: cannot read it: {}", path_text(path), last_system_error());
    }
    filled += std::max<ssize_t>(count, 0);
  }
  return content;
}

void write_file_atomically(const fs::path& path, std::string_view content) {
  const fs::path temporary = temporary_beside(path);
  const Descriptor file(temporary, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
  if (!file.is_open() || !write_all(file, content) || ::fsync(file.number()) != 0 ||
      ::rename(temporary.c_str(), path.c_str()) != 0) {
    const std::string cause = last_system_error();
    ::unlink(temporary.c_str());
    throw Error("{}: cannot write it: {}", path_text(path), cause);
  }
  // Makes the rename durable. Some file systems cannot sync a folder, and the file is whole either way.
  if (const Descriptor directory(folder_of(path), O_RDONLY | O_DIRECTORY); directory.is_open()) {
    ::fsync(directory.number());
  }
}

GrowingFile::GrowingFile(const fs::path& path)
    : m_file(std::make_shared<Descriptor>(path, O_WRONLY | O_CREAT | O_APPEND)) {}

bool GrowingFile::append(std::string_view content) const {
  return m_file->is_open() && write_all(*m_file, content);
}

void sync_file(const fs::path& path) {
  if (::fsync(Descriptor(path, O_RDONLY).number()) != 0) {
    fail_to_write(path);
  }
}

void rename_file(const fs::path& from, const fs::path& to) {
  if (::rename(from.c_str(), to.c_str()) != 0) {
    fail_to_write(to);
  }
}

void refuse_if_held_open(const fs::path& /*path*/) {}

fs::file_time_type changed_at(const fs::path& path) {
  return fs::last_write_time(path);
}

void set_changed_at(const fs::path& path, fs::file_time_type time) {
  fs::last_write_time(path, time);
}

void require_writable(const fs::path& path) {
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    throw InputError("{}: this exists and is not a file; name a file to write", path_text(path));
  }
  if (::access(folder_of(path).c_str(), W_OK) != 0) {
    throw InputError("{}: cannot write in its folder: {}", path_text(path), last_system_error());
  }
}

ScratchFolder::ScratchFolder() {
  std::string pattern = fs::absolute(fs::temp_directory_path() / "tomeglot-XXXXXX");
  if (::mkdtemp(pattern.data()) == nullptr) {
    throw Error("{}: cannot make a temporary folder: {}", pattern, last_system_error());
  }
  m_path = pattern;
}

}  // namespace tomeglot
