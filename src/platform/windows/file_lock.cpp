#include "platform/file_lock.hpp"

#include "platform/windows/win32.hpp"
#include "util/error.hpp"

namespace tomeglot {
namespace {

// Windows cannot look at a lock without taking it. So the owner holds two bytes: the one that decides, and one that
// others may take for a moment to look. Both lie far past the content, which a lock would keep from being read.
constexpr DWORD k_deciding_byte = 0x7FFF'FFF0;
constexpr DWORD k_showing_byte = k_deciding_byte + 1;

bool lock_byte(const Descriptor& file, DWORD byte, DWORD flags) {
  OVERLAPPED place{};
  place.Offset = byte;
  return file.is_open() && ::LockFileEx(file.handle(), flags, 0, 1, 0, &place) != 0;
}

}  // namespace

FileLock::FileLock(const fs::path& path)
    : m_file(std::make_unique<Descriptor>(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS)) {
  m_acquired = lock_byte(*m_file, k_deciding_byte, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY) &&
               lock_byte(*m_file, k_showing_byte, LOCKFILE_EXCLUSIVE_LOCK);
  if (!m_acquired && ::GetLastError() != ERROR_LOCK_VIOLATION) {
    const std::string cause = last_system_error();
    throw Error("{}: cannot lock it: {}", path_text(path), cause);
  }
}

FileLock::~FileLock() = default;

bool FileLock::is_held(const fs::path& path) {
  const Descriptor file(path, GENERIC_READ);
  return !lock_byte(file, k_showing_byte, LOCKFILE_FAIL_IMMEDIATELY) && ::GetLastError() == ERROR_LOCK_VIOLATION;
}

}  // namespace tomeglot
