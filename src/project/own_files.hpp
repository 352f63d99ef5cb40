#pragma once

#include "project/mass_change.hpp"
#include "project/project.hpp"

// The tables that a person owns, taken together: the glossary, the file given with --glossary, and the cards.
namespace tomeglot {

/// The saves that wait for a person's yes. Throws if one is damaged.
std::vector<MassChange> mass_changes_in(Project& project);

/// Makes each new save the latest version of its file.
void take_in_saves(Project& project, const AgreedChanges& agreed);

/// The same, after asking about any mass change.
void take_in_saves(Project& project, Observer& observer);

struct HistoryItem {
  fs::path file;
  std::optional<FileVersion> version;  ///< nothing for a save that has not been taken in yet
  std::vector<RowChange> changes;
  std::string problem;  ///< why it cannot be used
};

/// The newest first.
std::vector<HistoryItem> history_of_files(Project& project);

/// Goes back to the version with this number. Without one it replaces a damaged file with its last good version, or
/// else takes back the latest change. Returns the version that came back, with what that changed.
HistoryItem undo_change(Project& project, std::optional<int> number);

}  // namespace tomeglot
