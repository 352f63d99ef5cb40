#include "platform/system_files.hpp"

#include <atomic>

#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {

void fail_to_write(const fs::path& path) {
  const std::string cause = last_system_error();
  throw Error("{}: cannot write it: {}", path_text(path), cause);
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : fs::path(".");
}

fs::path temporary_beside(const fs::path& path) {
  constexpr std::string_view k_prefix = ".tomeglot-writing-";
  static std::atomic<uint64_t> writes;  // threads share the process id
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder_of(path), ignored)) {
    const std::string name = path_text(entry.path().filename());
    if (name.starts_with(k_prefix)) {
      const auto writer = parse_number<int32_t>(split(std::string_view(name).substr(k_prefix.size()), '-')[0]);
      if (writer && *writer > 0 && has_ended(*writer)) {
        fs::remove(entry.path(), ignored);
      }
    }
  }
  return folder_of(path) / to_path(fmt::format("{}{}-{}", k_prefix, own_process_id(), ++writes));
}

}  // namespace tomeglot
