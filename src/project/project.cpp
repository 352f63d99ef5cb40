#include "project/project.hpp"

#include <array>

#include "dispatch/observer.hpp"
#include "platform/files.hpp"
#include "store/backups.hpp"
#include "store/series_store.hpp"
#include "util/error.hpp"
#include "util/hash.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_lock_file = "run.lock";

std::unique_ptr<FileLock> enter(const fs::path& folder, Project::Access access) {
  if (access != Project::Access::run && !is_project(folder)) {
    throw InputError("{}: this is not a project. Give the folder that 'translate' made, such as book.ru.tomeglot",
                     path_text(folder));
  }
  if (access == Project::Access::look) {
    return nullptr;
  }
  require_allowed_names(folder);
  std::error_code error;
  if (fs::create_directories(folder, error); error) {
    throw Error("{}: cannot make the project's folder: {}", path_text(folder), error.message());
  }
  auto lock = std::make_unique<FileLock>(folder / to_path(k_lock_file));
  if (!lock->acquired()) {
    throw Error("{}: another run is already working on this project. 'tomeglot status' shows how far it is",
                path_text(folder));
  }
  return lock;
}

}  // namespace

bool is_project(const fs::path& folder) {
  const fs::path store = folder / to_path(k_store_file);
  return fs::exists(store) || !backups_of(store).empty();
}

std::string fingerprint(std::string_view bytes) {
  return fmt::format("{:016x}", stable_hash(bytes));
}

Project::Project(const fs::path& folder, Access access)
    : m_folder(folder), m_lock(enter(folder, access)), m_store(folder / to_path(k_store_file)) {
  if (access == Access::look) {
    m_store.checkpoint_every_commit();
  }
}

Project::~Project() = default;

fs::path Project::locate(std::string_view stored) const {
  const fs::path path = to_path(stored);
  return is_of_another_system(stored) && !fs::exists(path) ? real_path(m_folder).parent_path() / path.filename() : path;
}

bool Project::is_run_by_another() const {
  return !m_lock && FileLock::is_held(m_folder / to_path(k_lock_file));
}

std::unique_ptr<FileLock> Project::try_lock() const {
  try {
    auto lock = std::make_unique<FileLock>(m_folder / to_path(k_lock_file));
    return lock->acquired() ? std::move(lock) : nullptr;
  } catch (const Error&) {
    return nullptr;
  }
}

fs::path Project::home() const {
  const auto found = is_in_series() ? find_series() : m_folder;
  if (!found) {
    throw InputError(
        "{}: its series is no longer in {}. Run 'translate' with --series and the folder that it is in now",
        path_text(m_folder), m_store.property(Property::series));
  }
  return *found;
}

SeriesStore* Project::series() {
  if (!m_series && is_in_series()) {
    m_series = std::make_unique<SeriesStore>(home() / to_path(k_series_file));
  }
  return m_series.get();
}

/// The way from the project comes first, so that a copy of both folders is a series of its own.
std::optional<fs::path> Project::find_series() const {
  for (const Property way : {Property::series_from_here, Property::series}) {
    if (const fs::path folder = m_folder / to_path(m_store.property(way));
        is_in_series() && fs::exists(folder / to_path(k_series_file))) {
      return real_path(folder);
    }
  }
  return std::nullopt;
}

void Project::set_series(const fs::path& folder, int volume) {
  m_series.reset();
  m_store.set_property(Property::series, path_text(real_path(folder)));
  m_store.set_property(Property::series_from_here,
                       path_text(real_path(folder).lexically_relative(real_path(m_folder))));
  m_store.set_property(Property::volume, std::to_string(volume));
}

int Project::volume() const {
  return parse_number<int>(m_store.property(Property::volume)).value_or(1);
}

std::optional<LanguagePair> Project::languages() const {
  const auto from = Language::parse(m_store.property(Property::source_language));
  const auto to = Language::parse(m_store.property(Property::target_language));
  return from && to ? std::optional(LanguagePair{*from, *to}) : std::nullopt;
}

LanguagePair Project::require_languages() const {
  const auto pair = languages();
  if (!pair) {
    throw InputError("{}: this project has no book in it yet. Run 'translate' again", path_text(m_folder));
  }
  return *pair;
}

std::optional<double> Project::length_ratio() const {
  return parse_number<double>(m_store.property(Property::length_ratio));
}

void Project::back_up(Observer& observer) {
  if (!languages()) {
    return;
  }
  for (StoreFile* file : std::array<StoreFile*, 2>{&m_store, m_series.get()}) {
    if (const auto failure = file != nullptr ? file->back_up() : std::nullopt) {
      observer.notice(*failure);
    }
  }
}

}  // namespace tomeglot
