#include "store/backups.hpp"

#include <algorithm>
#include <set>

#include "platform/file_lock.hpp"
#include "platform/files.hpp"
#include "platform/shell_words.hpp"
#include "store/database.hpp"

namespace tomeglot {
namespace {

fs::path backup_folder(const fs::path& store) {
  return store.parent_path() / "backups";
}

void thin_out_backups(const fs::path& store) {
  constexpr size_t k_newest = 3;
  constexpr size_t k_earlier_days = 3;
  const size_t day_end = path_text(store.stem()).size() + std::string_view("-2031-05-17").size();
  const std::vector<fs::path> backups = backups_of(store);
  std::set<std::string> days;
  size_t kept = 0;
  for (const fs::path& backup : backups) {
    const bool is_last_of_day = days.insert(path_text(backup.filename()).substr(0, day_end)).second;
    if (kept < k_newest || (is_last_of_day && kept < k_newest + k_earlier_days)) {
      ++kept;
    } else {
      fs::remove(backup);
    }
  }
}

/// It sorts after the newest, even within one second or after the clock has been put back.
fs::path name_of_next_backup(Database& database, const fs::path& store, const std::vector<fs::path>& backups) {
  const std::string start = path_text(store.stem()) + "-";
  const std::string newest = backups.empty() ? "" : path_text(backups[0].stem()).substr(start.size());
  std::string time;
  database.query(
      "SELECT strftime('%Y-%m-%d-%H%M%S', max(datetime(), coalesce(datetime(printf('%s %s:%s:%s', substr(?1, 1, 10), "
      "substr(?1, 12, 2), substr(?1, 14, 2), substr(?1, 16, 2)), '+1 second'), '')))",
      [&](Database::Row& row) { time = row.getColumn(0).getString(); }, newest);
  return backup_folder(store) / to_path(start + time + ".db");
}

void write_copy(Database& database, const fs::path& copy) {
  fs::remove(copy);
  try {
    database.execute("VACUUM INTO ?", path_text(absolute_path(copy)));
    sync_file(copy);
  } catch (const Error&) {
    fs::remove(copy);
    throw;
  }
}

bool is_missing_or_empty(const fs::path& file) {
  return !fs::is_regular_file(file) || fs::is_empty(file);
}

}  // namespace

std::vector<fs::path> backups_of(const fs::path& store) {
  const std::string start = path_text(store.stem()) + "-";
  std::vector<fs::path> backups;
  std::error_code missing;
  for (const fs::path& file : fs::directory_iterator(backup_folder(store), missing)) {
    const std::string name = path_text(file.filename());
    if (name.starts_with(start) && name.size() == start.size() + std::string_view("2031-05-17-093000.db").size()) {
      backups.push_back(file);
    }
  }
  std::ranges::sort(backups, std::greater());
  return backups;
}

void add_backup(Database& database, const fs::path& store) {
  fs::create_directories(backup_folder(store));
  const FileLock lock(backup_folder(store) / ".lock");
  const std::vector<fs::path> backups = backups_of(store);
  const auto changed = changed_at(store);
  if (!lock.acquired() || (!backups.empty() && changed_at(backups[0]) == changed)) {
    return;
  }
  const fs::path unfinished = backup_folder(store) / ".unfinished";
  write_copy(database, unfinished);
  set_changed_at(unfinished, changed);
  rename_file(unfinished, name_of_next_backup(database, store, backups));
  thin_out_backups(store);
}

std::string advice_to_restore(const fs::path& store) {
  return backups_of(store).empty() ? "It has no backup of its own, so take it from a copy of its folder"
                                   : fmt::format("To get its latest backup, run: tomeglot restore {}",
                                                 shell_word(path_text(store.parent_path())));
}

void refuse_lost_store(const fs::path& store) {
  if (!store.empty() && is_missing_or_empty(store) && !backups_of(store).empty()) {
    throw InputError("{}: the store is {}. {}", path_text(store), fs::exists(store) ? "empty" : "missing",
                     advice_to_restore(store));
  }
}

std::optional<StoredWork> work_in(const fs::path& file) {
  if (is_missing_or_empty(file)) {
    return std::nullopt;
  }
  try {
    const auto copy = Database::copy_of(file);
    if (copy->number("SELECT count(*) FROM pragma_quick_check WHERE quick_check <> 'ok'") > 0 ||
        copy->number("SELECT count(*) FROM facts") == 0) {
      return std::nullopt;
    }
    if (copy->number("SELECT count(*) FROM sqlite_schema WHERE name = 'revisions'") == 0) {
      return StoredWork{};
    }
    const std::string current =
        "SELECT count(*) FROM units JOIN revisions ON revisions.id = revision WHERE NOT retired";
    return StoredWork{copy->number(current), copy->number(current + " AND stage = 'edit'"),
                      copy->number("SELECT count(*) FROM revisions")};
  } catch (const Error&) {
    return std::nullopt;
  }
}

void copy_store(const fs::path& file, const fs::path& copy) {
  write_copy(*Database::copy_of(file), copy);
}

bool is_store_in_use(const fs::path& store) {
  return !is_missing_or_empty(store) && Database(store).is_open_elsewhere();
}

}  // namespace tomeglot
