#include "project/file_history.hpp"

#include <algorithm>
#include <chrono>
#include <map>

#include "util/error.hpp"

namespace tomeglot {
namespace {

/// Windows allows no colon in a name.
std::string time_for_a_name() {
  using namespace std::chrono;
  const auto now = floor<seconds>(system_clock::now());
  const year_month_day date(floor<days>(now));
  const hh_mm_ss clock(now - floor<days>(now));
  return fmt::format("{}-{:02}-{:02}T{:02}-{:02}-{:02}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count());
}

/// By the stem of their file. Whatever else a person keeps in the folder is passed over.
std::map<std::string, std::vector<FileVersion>> versions_in(const fs::path& folder) {
  constexpr size_t k_date_size = 10;
  std::map<std::string, std::vector<FileVersion>> versions;
  std::error_code missing;
  for (const fs::path& copy : fs::directory_iterator(folder, missing)) {
    const std::string name = path_text(copy.filename());
    const std::vector<std::string_view> parts = split(name, '.');
    if (parts.size() < 4 || !parts[3].ends_with('Z') || parts[3].size() < k_date_size) {
      continue;
    }
    const auto number = parse_number<int>(parts[1]);
    if (const auto cause = k_version_causes.parse(parts[2]); cause && number) {
      const std::string time =
          std::string(parts[3].substr(0, k_date_size)) + replace_all(parts[3].substr(k_date_size), "-", ":");
      versions[std::string(parts[0])].push_back({*number, *cause, time, copy});
    }
  }
  for (auto& [stem, list] : versions) {
    std::ranges::sort(list, {}, &FileVersion::number);
  }
  return versions;
}

}  // namespace

FileHistory::FileHistory(const fs::path& home, const fs::path& name)
    : m_folder(home / "history"), m_stem(path_text(name.stem())), m_extension(extension_of(name)) {}

std::vector<FileVersion> FileHistory::versions() const {
  return versions_in(m_folder)[m_stem];
}

void FileHistory::add(std::string_view bytes, VersionCause cause) const {
  std::error_code error;
  if (fs::create_directories(m_folder, error); error) {
    throw Error("{}: cannot make the folder: {}", path_text(m_folder), error.message());
  }
  auto all = versions_in(m_folder);
  int last = 0;
  for (const auto& [stem, list] : all) {
    last = std::max(last, list.back().number);
  }
  const std::string name =
      fmt::format("{}.{:04}.{}.{}{}", m_stem, last + 1, k_version_causes[cause], time_for_a_name(), m_extension);
  write_file_atomically(m_folder / to_path(name), bytes);
  const std::vector<FileVersion>& earlier = all[m_stem];
  for (size_t index = 0; index + k_most_versions <= earlier.size(); ++index) {
    fs::remove(earlier[index].copy, error);
  }
}

}  // namespace tomeglot
