#pragma once

#include <winsock2.h>
// After winsock2.h, which it would otherwise replace with an older one.
#include <windows.h>

#include "platform/files.hpp"

// This folder implements the headers of platform/ for Windows 10 and later.
namespace tomeglot {

/// Either replaces what is not valid with U+FFFD.
std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

/// Owns a handle, which child processes do not inherit.
class Descriptor : public NonCopyable {
 public:
  /// As on Linux, others may meanwhile write, rename and delete the file.
  Descriptor(const fs::path& path, DWORD access, DWORD disposition = OPEN_EXISTING)
      : m_handle(::CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                               disposition, disposition == OPEN_EXISTING ? FILE_FLAG_BACKUP_SEMANTICS : 0, nullptr)) {}
  explicit Descriptor(HANDLE handle) : m_handle(handle) {}
  ~Descriptor() {
    const DWORD error = ::GetLastError();  // for a message that is still to be made
    if (is_open()) {
      ::CloseHandle(m_handle);
    }
    ::SetLastError(error);
  }

  bool is_open() const { return m_handle != nullptr && m_handle != INVALID_HANDLE_VALUE; }
  HANDLE handle() const { return m_handle; }

 private:
  HANDLE m_handle;
};

/// For the many calls that take a buffer and its size, and return the length of their text, or 0 if they fail.
template <typename Fill>
std::wstring text_from(const Fill& fill) {
  constexpr DWORD k_longest_path = 32768;
  std::wstring text(k_longest_path, L'\0');
  const DWORD size = fill(text.data(), k_longest_path);
  return text.substr(0, size < k_longest_path ? size : 0);
}

/// Setting the event of this name is to a Tomeglot what SIGTERM is on Linux.
inline std::wstring stop_event_of(DWORD process_id) {
  return L"Local\\tomeglot-stop-" + std::to_wstring(process_id);
}

}  // namespace tomeglot
