#pragma once

#include "dispatch/observer.hpp"
#include "store/backups.hpp"

// `folder` is that of a project or of a series.
namespace tomeglot {

struct Backup {
  fs::path file;
  std::optional<StoredWork> work;  ///< nothing if it is damaged
};

/// The newest first.
std::vector<Backup> list_backups(const fs::path& folder);

struct Restored {
  Backup backup;
  fs::path replaced;  ///< where the store that was there is kept, if there was one
};

/// Puts a backup in the place of the store: the one that is named, or else the newest sound one. If a sound store has
/// work that the backup lacks, it asks first.
Restored restore_store(const fs::path& folder, const fs::path& named, Observer& observer);

/// "120 paragraphs translated, 7 of them edited"
std::string describe(const StoredWork& work);

}  // namespace tomeglot
