#pragma once

#include "dispatch/observer.hpp"
#include "pipeline/prompting/story_memory.hpp"
#include "project/project.hpp"
#include "store/series_store.hpp"

// A series is a folder with `series.db`, and the `glossary.csv` and `cards.csv` of all its volumes.
namespace tomeglot {

/// A volume that was learned from a published translation has no project, and its `book` is that translation.
inline bool is_learned(const Volume& volume) {
  return volume.project.empty();
}

bool is_series(const fs::path& folder);

/// Refuses a folder that is something else, or has the old name of a series.
void check_series_folder(const fs::path& folder);

void require_same_languages(const SeriesStore& series, const fs::path& folder, const LanguagePair& languages);

/// Makes a series with no volume, unless it is there.
void start_series(const fs::path& folder, const LanguagePair& languages);

/// The number that is `wanted`, or else the book's `own`, or else the next. One that another book has is refused.
int choose_volume(const std::vector<Volume>& volumes, std::optional<int> own, std::optional<int> wanted,
                  const fs::path& folder);

/// Makes the project a volume of the series in `folder`, which is made if need be. Its own glossary and cards move
/// there. With no `number` it keeps the one that it has, or takes the next. The old name of a series is refused.
/// `observer` is asked if the series' files have a mass change.
void join_series(Project& project, const fs::path& folder, std::optional<int> number, Observer* observer = nullptr);

/// What the earlier volumes, the scan and `cards.csv` say, and what edits teach. The project must outlive it.
Backstory backstory_of(Project& project);

/// Hands what the project knows on to the later volumes.
void save_series_memory(Project& project, const Glossary& glossary);

/// The other volumes that name an entry which has changed since their last run.
std::vector<Volume> volumes_behind(Project& project, const Glossary& glossary);

}  // namespace tomeglot
