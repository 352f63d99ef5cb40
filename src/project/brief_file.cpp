#include "project/brief_file.hpp"

#include "text/charset.hpp"
#include "text/unicode.hpp"
#include "util/strings.hpp"

namespace tomeglot {

fs::path brief_file(const Project& project) {
  return project.folder() / "brief.txt";
}

std::string read_brief(const Project& project) {
  constexpr size_t k_longest_brief = 2000;
  const fs::path file = brief_file(project);
  const std::string saved = fs::exists(file) ? decode_text(read_file(file, k_mebibyte), path_text(file)) : "";
  std::vector<std::string> lines = transformed(split_lines(without_bom(saved)), tidy_line);
  std::erase(lines, "");
  std::string brief = join(lines, "\n");
  if (count_characters(brief) > k_longest_brief) {
    throw InputError("{}: the brief has {} characters. It goes into every request, so it may have {} at most",
                     path_text(file), count_characters(brief), k_longest_brief);
  }
  return brief;
}

}  // namespace tomeglot
