#include "formats/format.hpp"

#include "util/strings.hpp"

namespace tomeglot {

std::optional<Format> format_named_by(const fs::path& file) {
  const std::string extension = extension_of(file);
  if (extension == ".fbz" || (extension == ".zip" && extension_of(file.stem()) == ".fb2")) {
    return Format::zipped_fb2;
  }
  if (is_one_of(extension, ".htm .xhtml")) {
    return Format::html;
  }
  return is_one_of(extension, ".markdown .mdown .mkd") ? Format::markdown : k_extensions.parse(extension);
}

fs::path without_extension(const fs::path& file) {
  const fs::path shorter = fs::path(file).replace_extension();
  return extension_of(file) == ".zip" && extension_of(shorter) == ".fb2" ? without_extension(shorter) : shorter;
}

bool can_write(Format wanted, Format source) {
  return wanted == source || wanted <= Format::text;
}

}  // namespace tomeglot
