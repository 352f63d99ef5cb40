#pragma once

#include "dispatch/observer.hpp"
#include "pipeline/prompting/story_memory.hpp"
#include "project/project.hpp"
#include "store/series_store.hpp"

// A series is a folder with `series.db`, and the `glossary.csv` and `cards.csv` of all its volumes.
namespace tomeglot {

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
