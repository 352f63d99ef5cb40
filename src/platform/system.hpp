#pragma once

#include "platform/process.hpp"
#include "util/bytes.hpp"

namespace tomeglot {

/// For what the user is told, and what is fetched for them.
bool runs_on_windows();

/// Windows does not go to sleep before the calling thread ends. Linux is left to its own settings.
void stay_awake();

/// The machine's, or a container's share of it.
Bytes installed_ram();

/// How much of it one process may lock, or `k_no_limit`.
Bytes lockable_ram();

/// Hands freed memory back to the system. The allocator would keep it for the thread that freed it.
void release_free_memory();

bool cpu_has_avx2();

/// "x64" or "arm64". Empty for any other.
std::string_view processor_family();

/// 36 for glibc 2.36. Nothing on a system with another C library.
std::optional<int64_t> glibc_minor_version();

/// Whether this is Linux inside Windows.
bool runs_in_wsl();

/// A GPU as the system knows it, whether or not it has a driver.
struct BusGpu {
  enum class Maker { nvidia, amd, intel };

  Maker maker = Maker::nvidia;
  Bytes memory = 0;            ///< its own. On Linux only AMD's driver tells
  bool is_integrated = false;  ///< only Intel's can be told
  std::string address;         ///< "0000:03:00.0"
};

/// On Linux, SYSFS_PATH takes the place of /sys.
std::vector<BusGpu> gpus_on_the_bus();

/// The file that this process runs. Empty if the system does not tell.
fs::path own_program();

/// A file that exists everywhere, and is empty.
fs::path null_device();

/// Where lists of a language's words are, such as `american-english`.
fs::path word_list_folder();

/// Where programs keep a user's files. Each has its own folder inside these.
struct UserFolders {
  fs::path data;
  fs::path config;
  fs::path cache;
};

UserFolders user_folders(const Environment& environment);

/// The file that SSL_CERT_FILE names, or else the system's own. Empty if there is none, as on Windows, whose own
/// store libcurl asks.
fs::path trusted_certificates(const Environment& environment);

}  // namespace tomeglot
