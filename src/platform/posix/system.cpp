#include "platform/system.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <set>

#include "util/strings.hpp"

namespace tomeglot {
namespace {

/// The word after `label` in a file of /proc or /sys, whose size cannot be asked.
std::string word_in(const fs::path& path, std::string_view label = {}) {
  std::ifstream file(path);
  std::string word;
  while (!label.empty() && file >> word && word != label) {
  }
  return file >> word ? word : "";
}

}  // namespace

bool runs_on_windows() {
  return false;
}

void stay_awake() {}

Bytes installed_ram() {
  const Bytes installed = parse_number<Bytes>(word_in("/proc/meminfo", "MemTotal:")).value_or(0) * 1024;
  return std::min(installed, parse_number<Bytes>(word_in("/sys/fs/cgroup/memory.max")).value_or(installed));
}

Bytes lockable_ram() {
  constexpr uint64_t k_may_lock_anything = 1U << 14U;  // CAP_IPC_LOCK
  const uint64_t capabilities = std::strtoull(word_in("/proc/self/status", "CapEff:").c_str(), nullptr, 16);
  rlimit limit{};
  const bool is_limited = (capabilities & k_may_lock_anything) == 0 && ::getrlimit(RLIMIT_MEMLOCK, &limit) == 0;
  return is_limited ? static_cast<Bytes>(std::min<rlim_t>(limit.rlim_cur, k_no_limit)) : k_no_limit;
}

std::string_view processor_family() {
#if defined(__x86_64__)
  return "x64";
#elif defined(__aarch64__)
  return "arm64";
#else
  return "";
#endif
}

std::optional<int64_t> glibc_minor_version() {
  // The system is asked, as it is other programs that have to run on it. It says "glibc 2.36".
  const auto reply = capture({"getconf", {"GNU_LIBC_VERSION"}}, Seconds(30));
  const std::vector<std::string_view> parts = split(reply ? trim(reply->output) : "", '.');
  return parts.size() > 1 ? parse_number<int64_t>(parts[1]) : std::nullopt;
}

bool runs_in_wsl() {
  return current_environment().contains("WSL_DISTRO_NAME");
}

std::vector<BusGpu> gpus_on_the_bus() {
  using Maker = BusGpu::Maker;
  const std::map<std::string, Maker> makers{
      {"0x10de", Maker::nvidia}, {"0x1002", Maker::amd}, {"0x8086", Maker::intel}};
  const fs::path root = variable_or(current_environment(), "SYSFS_PATH", "/sys");
  std::vector<BusGpu> gpus;
  std::error_code ignored;
  for (const fs::path& device : std::set<fs::path>(fs::directory_iterator(root / "bus/pci/devices", ignored), {})) {
    const auto maker = makers.find(word_in(device / "vendor"));
    if (maker != makers.end() && word_in(device / "class").starts_with("0x03")) {
      gpus.push_back({maker->second, parse_number<Bytes>(word_in(device / "mem_info_vram_total")).value_or(0),
                      maker->second == Maker::intel && device.filename().string().starts_with("0000:00:02."),
                      device.filename()});
    }
  }
  return gpus;
}

void release_free_memory() {
  ::malloc_trim(0);
}

bool cpu_has_avx2() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2");
#else
  return false;
#endif
}

fs::path own_program() {
  std::error_code missing;
  return fs::read_symlink("/proc/self/exe", missing);
}

fs::path null_device() {
  return "/dev/null";
}

fs::path word_list_folder() {
  return "/usr/share/dict";
}

UserFolders user_folders(const Environment& environment) {
  const fs::path home = variable_or(environment, "HOME", ".");
  return {.data = variable_or(environment, "XDG_DATA_HOME", home / ".local/share"),
          .config = variable_or(environment, "XDG_CONFIG_HOME", home / ".config"),
          .cache = variable_or(environment, "XDG_CACHE_HOME", home / ".cache")};
}

fs::path trusted_certificates(const Environment& environment) {
  const std::array<fs::path, 4> places{"/etc/ssl/certs/ca-certificates.crt",  // Debian, Ubuntu, Arch, Gentoo
                                       "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, RHEL
                                       "/etc/ssl/ca-bundle.pem",                             // openSUSE
                                       "/etc/ssl/cert.pem"};
  std::error_code missing;
  const auto* found = std::ranges::find_if(places, [&](const fs::path& file) { return fs::exists(file, missing); });
  return variable_or(environment, "SSL_CERT_FILE", found != places.end() ? *found : fs::path());
}

}  // namespace tomeglot
