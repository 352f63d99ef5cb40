#pragma once

#include <optional>
#include <vector>

#include "platform/path.hpp"

// The rolling backups of a store lie in `backups/` beside it, as `project-2031-05-17-093000.db`, by UTC. Each is a
// whole SQLite file. The three newest are kept, and the last of each of three earlier days.
namespace tomeglot {

class Database;

/// The newest first.
std::vector<fs::path> backups_of(const fs::path& store);

/// Does nothing if the store has not changed since the newest. One that is damaged cannot be copied, so it never pushes
/// a good one out.
void add_backup(Database& database, const fs::path& store);

/// A sentence for the end of an error.
std::string advice_to_restore(const fs::path& store);

/// Throws if the store is missing or empty though it has backups. SQLite would take it for a new one.
void refuse_lost_store(const fs::path& store);

/// How much work a store's file holds. A series' has none of its own.
struct StoredWork {
  int64_t translated = 0;  ///< paragraphs
  int64_t edited = 0;
  int64_t revisions = 0;
};

/// Nothing if the file is missing, empty or damaged anywhere.
std::optional<StoredWork> work_in(const fs::path& file);

/// With what is in its log.
void copy_store(const fs::path& file, const fs::path& copy);

bool is_store_in_use(const fs::path& store);

}  // namespace tomeglot
