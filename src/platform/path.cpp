#include "platform/path.hpp"

#include "util/error.hpp"

namespace tomeglot {

void require_allowed_names(const fs::path& path) {
  for (const fs::path& part : path.relative_path()) {
    if (const std::string name = path_text(part); name != "." && name != ".." && allowed_name(name) != name) {
      throw InputError("{}: Windows does not allow the name '{}'. Take another, such as '{}'", path_text(path), name,
                       allowed_name(name));
    }
  }
}

}  // namespace tomeglot
