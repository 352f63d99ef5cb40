#include "platform/files.hpp"

#include <fstream>

#include "platform/system_files.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {

std::unique_ptr<std::istream> open_to_read(const fs::path& path) {
  return std::make_unique<std::ifstream>(path, std::ios::binary);
}

void append_to_file(const fs::path& path, std::string_view content) {
  if (!try_appending(path, content)) {
    fail_to_write(path);
  }
}

bool try_appending(const fs::path& path, std::string_view content) {
  return GrowingFile(path).append(content);
}

bool is_same_file(const fs::path& first, const fs::path& second) {
  std::error_code missing;
  return fs::equivalent(first, second, missing) || real_path(first) == real_path(second);
}

bool lies_within(const fs::path& file, const fs::path& folder) try {
  const fs::path outer = real_path(folder);
  const fs::path inner = real_path(file);
  return fs::exists(outer) && std::ranges::mismatch(outer, inner).in1 == outer.end();
} catch (const fs::filesystem_error&) {
  return false;
}

std::string extension_of(const fs::path& path) {
  return ascii_lower(path_text(path.extension()));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(m_path, ignored);
}

}  // namespace tomeglot
