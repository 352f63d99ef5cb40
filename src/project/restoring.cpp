#include "project/restoring.hpp"

#include <algorithm>

#include "platform/files.hpp"
#include "project/project.hpp"
#include "project/set_aside.hpp"
#include "util/error.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

fs::path store_within(const fs::path& folder) {
  for (const std::string_view name : {k_store_file, k_series_file}) {
    if (fs::path store = folder / to_path(name); fs::exists(store) || !backups_of(store).empty()) {
      return store;
    }
  }
  throw InputError("{}: this is not a project or a series. Give the folder that 'translate' made", path_text(folder));
}

Backup choose_backup(const fs::path& folder, const fs::path& named) {
  if (named.empty()) {
    for (const fs::path& file : backups_of(store_within(folder))) {
      if (const auto work = work_in(file)) {
        return {file, work};
      }
    }
    throw InputError("{}: it has no sound backup", path_text(folder));
  }
  for (const fs::path& file : {folder / "backups" / named, folder / named, named}) {
    if (fs::is_regular_file(file)) {
      const auto work = work_in(file);
      if (!work || is_same_file(file, store_within(folder)) ||
          !path_text(file.filename()).starts_with(path_text(store_within(folder).stem()))) {
        throw InputError("{}: this is not a sound backup of {}", path_text(file), path_text(store_within(folder)));
      }
      return {file, work};
    }
  }
  throw InputError("{}: there is no such backup. --list shows them", path_text(named));
}

void confirm_going_back(const fs::path& store, const Backup& backup, Observer& observer) {
  const auto present = work_in(store);
  if (!present || (present->revisions > 0 && present->revisions <= backup.work->revisions)) {
    return;
  }
  observer.notice(
      fmt::format("{} is sound{}.", path_text(store),
                  present->revisions == 0
                      ? ""
                      : fmt::format(", and has {} that {} lacks. It has {}; the backup has {}",
                                    count_of(present->revisions - backup.work->revisions, "revision"),
                                    path_text(backup.file.filename()), describe(*present), describe(*backup.work))));
  if (!observer.agrees("Go back to the backup all the same?").value_or(false)) {
    throw InputError("nothing was changed. Add --yes to go back to the backup");
  }
}

/// With its log, which may hold the latest work. The index of the log is made anew.
fs::path set_store_aside(const fs::path& store) {
  const fs::path log = fs::path(store) += "-wal";
  if (!fs::exists(store)) {
    write_file_atomically(store, "");
  }
  fs::path kept = set_aside(store);
  if (fs::exists(log)) {
    rename_file(log, fs::path(kept) += "-wal");
  }
  fs::remove(fs::path(store) += "-shm");
  return fs::is_empty(kept) && fs::remove(kept) ? fs::path() : kept;
}

}  // namespace

std::vector<Backup> list_backups(const fs::path& folder) {
  return transformed(backups_of(store_within(folder)),
                     [](const fs::path& file) { return Backup{file, work_in(file)}; });
}

Restored restore_store(const fs::path& folder, const fs::path& named, Observer& observer) {
  const fs::path store = store_within(folder);
  const Backup backup = choose_backup(folder, named);
  confirm_going_back(store, backup, observer);
  if (is_store_in_use(store)) {
    throw Error("{}: a run or a review page is using it. End that first", path_text(store));
  }
  const fs::path copy = fs::path(store) += ".restoring";
  copy_store(backup.file, copy);
  const fs::path replaced = set_store_aside(store);
  rename_file(copy, store);
  return {backup, replaced};
}

std::string describe(const StoredWork& work) {
  return fmt::format("{} translated, {} of them edited", count_of(work.translated, "paragraph"), work.edited);
}

}  // namespace tomeglot
