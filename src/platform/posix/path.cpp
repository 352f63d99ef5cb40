#include "platform/path.hpp"

namespace tomeglot {

fs::path to_path(std::string_view text) {
  return text;
}

std::string path_text(const fs::path& path) {
  return path.native();
}

std::string native_text(const fs::path& path) {
  return path.native();
}

fs::path absolute_path(const fs::path& path) {
  return fs::absolute(path);
}

fs::path real_path(const fs::path& path) {
  return fs::weakly_canonical(fs::absolute(path));
}

bool is_of_another_system(std::string_view path) {
  return path.find(":/") == 1 || path.starts_with("//");
}

std::string allowed_name(std::string_view name) {
  return std::string(name);
}

}  // namespace tomeglot
