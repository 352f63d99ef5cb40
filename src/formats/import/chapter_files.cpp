#include "formats/import/chapter_files.hpp"

#include <algorithm>
#include <map>

#include "container/limits.hpp"
#include "container/zip.hpp"
#include "formats/format.hpp"
#include "text/natural_order.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_container_entry = "META-INF/container.xml";

bool is_hidden(const fs::path& path) {
  return std::ranges::any_of(path, [](const fs::path& part) {
    const std::string name = path_text(part);
    return (name.starts_with('.') && name != ".") || name.starts_with("~$") || name == "__MACOSX" ||
           extension_of(part) == ".tomeglot";
  });
}

/// ".draft.txt" is worth naming, as ".DS_Store" and what is in ".git" are not.
bool is_hidden_chapter(const fs::path& path) {
  const std::string name = path_text(path.filename());
  return !is_hidden(path.parent_path()) && name.starts_with('.') && !name.starts_with("._") && format_named_by(path);
}

bool has_extension(const std::string& path) {
  constexpr size_t k_longest_extension = 5;
  const fs::path file = to_path(path);
  const std::string extension = path_text(file.extension());
  // "Ch.3" and "3.Rain" have none either.
  const bool is_word = extension.size() > 2 && extension[1] < 'a' && extension.back() >= 'a';
  return format_named_by(file) ||
         (extension.size() <= k_longest_extension + 1 && !is_word && std::ranges::any_of(extension, is_ascii_letter) &&
          std::all_of(extension.begin() + 1, extension.end(), is_ascii_alphanumeric));
}

/// For a file whose name says nothing. Text in UTF-16 has zeros, and so has a zipped document.
bool may_be_chapter(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") || bytes.starts_with("PK\x03\x04") ||
         bytes.find('\0') == std::string_view::npos;
}

std::string read_within_limit(const FileTree& files, const std::string& path) {
  auto bytes = files.read(path);
  if (!bytes) {
    throw InputError("{}: this is past the limit of {} MiB, or is a link that leads out of the folder",
                     path_text(files.name / to_path(path)), k_largest_text / k_mebibyte);
  }
  return std::move(*bytes);
}

/// Takes the files of each unzipped EPUB out of `paths`, which are sorted.
std::vector<ChapterFiles::File> pack_unzipped_epubs(const FileTree& files, std::vector<std::string>& paths) {
  std::map<std::string, std::vector<ZipEntry>> books;
  for (const std::string& path : paths) {
    if (path == k_container_entry || path.ends_with(fmt::format("/{}", k_container_entry))) {
      books[path.substr(0, path.size() - k_container_entry.size())] = {{"mimetype", "application/epub+zip"}};
    }
  }
  std::vector<ChapterFiles::File> packed;
  std::vector<bool> is_taken(paths.size());
  size_t size = 0;
  for (auto& [folder, entries] : books) {
    auto index = static_cast<size_t>(std::ranges::lower_bound(paths, folder) - paths.begin());
    if (is_taken[index]) {
      continue;  // it lies within another
    }
    for (; index < paths.size() && paths[index].starts_with(folder); is_taken[index++] = true) {
      if (std::string entry = paths[index].substr(folder.size()); entry != "mimetype") {
        size += entries.emplace_back(ZipEntry{std::move(entry), read_within_limit(files, paths[index])}).content.size();
      }
      if (size > k_largest_book) {
        throw InputError("{}: it is larger than the limit of {} MiB", path_text(files.name),
                         k_largest_book / k_mebibyte);
      }
    }
    packed.push_back({std::string(trim(folder, "/")), pack_zip(std::exchange(entries, {}))});
  }
  std::vector<std::string> rest;
  for (size_t index = 0; index < paths.size(); ++index) {
    rest.insert(rest.end(), is_taken[index] ? 0 : 1, paths[index]);
  }
  paths = std::move(rest);
  return packed;
}

}  // namespace

ChapterFiles find_chapter_files(const FileTree& files) {
  ChapterFiles found;
  std::vector<std::string> paths;
  for (const std::string& path : files.paths) {
    if (!is_hidden(to_path(path))) {
      paths.push_back(path);
    } else if (is_hidden_chapter(to_path(path))) {
      found.others.push_back(path);
    }
  }
  std::ranges::sort(paths);
  std::vector<ChapterFiles::File> chapters = pack_unzipped_epubs(files, paths);
  found.has_unzipped_epub = !chapters.empty();

  TextAllowance allowance(path_text(files.name));
  for (const std::string& path : paths) {
    const bool is_named = is_named_as_chapter(path);
    auto bytes = is_named ? read_within_limit(files, path) : has_extension(path) ? std::nullopt : files.read(path);
    if (!bytes || !(is_named || may_be_chapter(*bytes))) {
      found.others.push_back(path);
      continue;
    }
    const Format format = format_named_by(to_path(path)).value_or(Format::text);
    format == Format::text || format == Format::markdown ? allowance.spend_on_lines(*bytes)
                                                         : allowance.spend_on_markup(*bytes);
    chapters.push_back({path, std::move(*bytes)});
  }
  const auto stem_of = [](const ChapterFiles::File& file) { return stem_of_entry(file.path); };
  for (const size_t index : in_reading_order(transformed(chapters, stem_of))) {
    found.chapters.push_back(std::move(chapters[index]));
  }
  std::ranges::sort(found.others);
  return found;
}

bool is_named_as_chapter(const std::string& path) {
  const fs::path file = to_path(path);
  return !is_hidden(file) &&
         (format_named_by(file) || is_one_of(extension_of(file), ".azw3 .doc .mobi .odt .pdf .rtf .text"));
}

std::string stem_of_entry(const std::string& path) {
  return has_extension(path) ? path_text(without_extension(to_path(path))) : path;
}

}  // namespace tomeglot
