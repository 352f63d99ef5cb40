#include "platform/system.hpp"

#include <malloc.h>

#include "platform/windows/win32.hpp"

namespace tomeglot {

bool runs_on_windows() {
  return true;
}

void stay_awake() {
  ::SetThreadExecutionState(ES_CONTINUOUS | ES_SYSTEM_REQUIRED);
}

Bytes installed_ram() {
  MEMORYSTATUSEX memory{.dwLength = sizeof memory};
  ::GlobalMemoryStatusEx(&memory);
  return static_cast<Bytes>(memory.ullTotalPhys);
}

Bytes lockable_ram() {
  return k_no_limit;  // llama.cpp raises its own
}

void release_free_memory() {
  ::_heapmin();
}

bool cpu_has_avx2() {
  return __builtin_cpu_supports("avx2");
}

std::string_view processor_family() {
  return "x64";
}

std::optional<int64_t> glibc_minor_version() {
  return std::nullopt;
}

bool runs_in_wsl() {
  return false;
}

fs::path own_program() {
  return to_path(
      narrow(text_from([](wchar_t* text, DWORD size) { return ::GetModuleFileNameW(nullptr, text, size); })));
}

fs::path null_device() {
  return "NUL";
}

fs::path word_list_folder() {
  return own_program().parent_path() / "words";
}

/// The XDG variables move them here too, as for a small drive C. The cache is where Hugging Face's tools have it.
UserFolders user_folders(const Environment& environment) {
  const fs::path home = to_path(variable_or(environment, "USERPROFILE", "."));
  const auto folder = [&](const char* chosen, const char* usual, const fs::path& otherwise) {
    return to_path(variable_or(environment, chosen, variable_or(environment, usual, path_text(otherwise))));
  };
  return {.data = folder("XDG_DATA_HOME", "LOCALAPPDATA", home / "AppData/Local"),
          .config = folder("XDG_CONFIG_HOME", "APPDATA", home / "AppData/Roaming"),
          .cache = to_path(variable_or(environment, "XDG_CACHE_HOME", path_text(home / ".cache")))};
}

fs::path trusted_certificates(const Environment& environment) {
  return to_path(variable_or(environment, "SSL_CERT_FILE", ""));
}

}  // namespace tomeglot
