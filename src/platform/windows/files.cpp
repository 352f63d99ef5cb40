#include "platform/files.hpp"

#include <random>
#include <thread>

#include "platform/cancellation.hpp"
#include "platform/system_files.hpp"
#include "platform/windows/win32.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_held_open =
    "another program has it open, such as Word or Excel. Close it there, and try again";

/// FILETIME counts these from 1601.
using Ticks = std::chrono::duration<int64_t, std::ratio<1, 10'000'000>>;
constexpr std::chrono::seconds k_ticks_to_1970(11'644'473'600);

bool write_all(const Descriptor& file, std::string_view content) {
  for (DWORD written = 0; !content.empty(); content.remove_prefix(written)) {
    const auto size = static_cast<DWORD>(std::min<size_t>(content.size(), 16 * k_mebibyte));
    if (::WriteFile(file.handle(), content.data(), size, &written, nullptr) == 0) {
      return false;
    }
  }
  return true;
}

/// Virus scanners, the indexer and cloud folders open each new file for a moment.
template <typename Attempt>
bool with_patience(const Attempt& attempt) {
  for (const auto deadline = Clock::now() + Seconds(2); !attempt(); std::this_thread::sleep_for(Seconds(0.02))) {
    const DWORD error = ::GetLastError();
    if ((error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED) || Clock::now() > deadline) {
      return false;
    }
  }
  return true;
}

bool try_renaming(const fs::path& from, const fs::path& to) {
  return with_patience(
      [&] { return ::MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0; });
}

/// Why `path` could not be renamed or replaced. Windows says only that access is denied.
[[noreturn]] void fail_to_replace(const fs::path& path, const std::string& cause) {
  refuse_if_held_open(path);
  throw Error("{}: cannot write it: {}", path_text(path), cause);
}

}  // namespace

int64_t own_process_id() {
  return ::GetCurrentProcessId();
}

bool has_ended(int32_t process_id) {
  const Descriptor process(::OpenProcess(SYNCHRONIZE, FALSE, process_id));
  return process.is_open() ? ::WaitForSingleObject(process.handle(), 0) == WAIT_OBJECT_0
                           : ::GetLastError() == ERROR_INVALID_PARAMETER;
}

std::string last_system_error() {
  const DWORD error = ::GetLastError();
  switch (error) {  // the usual ones in the manual's words, whatever the language of Windows
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
      return "No such file or directory";
    case ERROR_ACCESS_DENIED:
      return "Permission denied";
    case ERROR_DISK_FULL:
      return "No space left on device";
    case WSAEADDRINUSE:
      return "Address already in use";
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
      return std::string(k_held_open);
    default:
      const std::wstring message = text_from([&](wchar_t* text, DWORD size) {
        return ::FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, error, 0, text,
                                size / 2, nullptr);
      });
      return fmt::format("{} (error {})", trim(narrow(message), ". \r\n"), error);
  }
}

std::string read_file(const fs::path& path, size_t limit) {
  const auto fail = [&] {
    const std::string cause = last_system_error();
    return InputError("{}: cannot read it: {}", path_text(path), cause);
  };
  std::optional<Descriptor> file;
  if (!with_patience([&] { return file.emplace(path, GENERIC_READ).is_open(); })) {
    throw fail();
  }
  BY_HANDLE_FILE_INFORMATION status{};
  if (::GetFileType(file->handle()) != FILE_TYPE_DISK || ::GetFileInformationByHandle(file->handle(), &status) == 0) {
    throw InputError("{}: this is not a file", path_text(path));
  }
  if ((status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
    throw InputError("{}: this is a folder, not a file", path_text(path));
  }
  const uint64_t size = (uint64_t{status.nFileSizeHigh} << 32U) | status.nFileSizeLow;
  if (size > limit) {
    throw InputError("{}: the file is larger than the limit of {} MiB", path_text(path), limit / k_mebibyte);
  }
  std::string content(size, '\0');
  DWORD count = 0;
  for (size_t filled = 0; filled < size; filled += count) {
    const auto wanted = static_cast<DWORD>(std::min<size_t>(size - filled, 16 * k_mebibyte));
    if (::ReadFile(file->handle(), &content[filled], wanted, &count, nullptr) == 0) {
      throw fail();
    }
    if (count == 0) {
      throw InputError("{}: the file shrank while it was being read", path_text(path));
    }
  }
  return content;
}

void write_file_atomically(const fs::path& path, std::string_view content) {
  require_allowed_names(path);
  const fs::path temporary = temporary_beside(path);
  const auto write = [&] {
    const Descriptor file(temporary, GENERIC_WRITE, CREATE_ALWAYS);
    return file.is_open() && write_all(file, content) && ::FlushFileBuffers(file.handle()) != 0;
  };
  if (!write() || !try_renaming(temporary, path)) {
    const std::string cause = last_system_error();
    ::DeleteFileW(temporary.c_str());
    fail_to_replace(path, cause);
  }
}

GrowingFile::GrowingFile(const fs::path& path) {
  with_patience([&] {
    m_file = std::make_shared<Descriptor>(path, FILE_APPEND_DATA, OPEN_ALWAYS);
    return m_file->is_open();
  });
}

bool GrowingFile::append(std::string_view content) const {
  return m_file->is_open() && write_all(*m_file, content);
}

void sync_file(const fs::path& path) {
  if (!with_patience([&] {
        const Descriptor file(path, GENERIC_WRITE);
        return file.is_open() && ::FlushFileBuffers(file.handle()) != 0;
      })) {
    fail_to_write(path);
  }
}

void rename_file(const fs::path& from, const fs::path& to) {
  if (!try_renaming(from, to)) {
    const std::string cause = last_system_error();
    refuse_if_held_open(from);
    fail_to_replace(to, cause);
  }
}

void refuse_if_held_open(const fs::path& path) {
  if (!with_patience(
          [&] { return Descriptor(path, DELETE).is_open() || ::GetLastError() != ERROR_SHARING_VIOLATION; })) {
    throw InputError("{}: {}. Nothing is lost", path_text(path), k_held_open);
  }
}

fs::file_time_type changed_at(const fs::path& path) {
  const Descriptor file(path, FILE_READ_ATTRIBUTES);
  FILE_BASIC_INFO times{};
  if (!file.is_open() || ::GetFileInformationByHandleEx(file.handle(), FileBasicInfo, &times, sizeof times) == 0) {
    const std::string cause = last_system_error();
    throw Error("{}: cannot read it: {}", path_text(path), cause);
  }
  return std::chrono::file_clock::from_sys(
      std::chrono::sys_time<Ticks>(Ticks(times.LastWriteTime.QuadPart) - k_ticks_to_1970));
}

void set_changed_at(const fs::path& path, fs::file_time_type time) {
  const Descriptor file(path, FILE_WRITE_ATTRIBUTES);
  FILE_BASIC_INFO times{};  // those that are 0 stay as they are
  times.LastWriteTime.QuadPart =
      (floor<Ticks>(std::chrono::file_clock::to_sys(time).time_since_epoch()) + k_ticks_to_1970).count();
  if (!file.is_open() || ::SetFileInformationByHandle(file.handle(), FileBasicInfo, &times, sizeof times) == 0) {
    fail_to_write(path);
  }
}

void require_writable(const fs::path& path) {
  require_allowed_names(path);
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    throw InputError("{}: this exists and is not a file; name a file to write", path_text(path));
  }
  if (!Descriptor(folder_of(path), FILE_ADD_FILE).is_open()) {
    const std::string cause = last_system_error();
    throw InputError("{}: cannot write in its folder: {}", path_text(path), cause);
  }
  refuse_if_held_open(path);
}

ScratchFolder::ScratchFolder() {
  std::random_device random;
  const fs::path temporaries = text_from([](wchar_t* text, DWORD size) { return ::GetTempPathW(size, text); });
  const fs::path path = temporaries / fmt::format("tomeglot-{:08x}{:08x}", random(), random());
  if (::CreateDirectoryW(path.c_str(), nullptr) == 0) {  // each user has their own temporary files
    const std::string cause = last_system_error();
    throw Error("{}: cannot make a temporary folder: {}", path_text(path), cause);
  }
  m_path = path;
}

}  // namespace tomeglot
