#pragma once

#include <fmt/core.h>

#include "platform/files.hpp"

namespace tomeglot {

/// Renames a file to the first free one of `book.old-1.epub`, `book.old-2.epub` and so on, and returns that name.
inline fs::path set_aside(const fs::path& file) {
  for (int number = 1;; ++number) {
    fs::path name =
        fs::path(file).replace_extension(to_path(fmt::format(".old-{}{}", number, path_text(file.extension()))));
    if (!fs::exists(name)) {
      rename_file(file, name);
      return name;
    }
  }
}

}  // namespace tomeglot
