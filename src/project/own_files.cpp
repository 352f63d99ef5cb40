#include "project/own_files.hpp"

#include <algorithm>
#include <climits>

#include "project/cards_file.hpp"
#include "project/home_store.hpp"
#include "project/project_glossary.hpp"
#include "util/error.hpp"

namespace tomeglot {
namespace {

KeptFile cards_of(Project& project) {
  return kept_cards(project.cards_file(), project.series() != nullptr);
}

std::vector<KeptFile> files_of(Project& project) {
  std::vector<KeptFile> files = ProjectGlossary(project).files();
  files.erase(std::ranges::unique(files, is_same_file, &KeptFile::path).begin(), files.end());
  files.push_back(cards_of(project));
  return files;
}

/// A glossary that is missing is simply written again.
bool is_lost_glossary(Project& project, const KeptFile& file) {
  return file.path() == project.glossary_file() && !fs::exists(file.path());
}

/// Also tells of each stale save, if there is someone to tell.
std::vector<MassChange> look_at_saves(Project& project, Observer* observer) {
  const ProjectGlossary glossary(project);
  std::vector<MassChange> changes;
  for (const KeptFile& file : files_of(project)) {
    const FileState state = file.read();
    if (state.is_stale && observer != nullptr) {
      observer->notice(fmt::format(
          "{} was saved from an older version. Your changes ({}) are merged with what was written meanwhile, so open "
          "it again. To go back to an older version, see 'tomeglot history'",
          path_text(file.path()), summary_of_changes(state.changes)));
    }
    if (auto change = file.path() == project.cards_file() ? find_mass_change(file.path(), state)
                                                          : glossary.mass_change_in(file, state)) {
      changes.push_back(std::move(*change));
    }
  }
  return changes;
}

void add_versions(std::vector<HistoryItem>& items, const KeptFile& file) {
  KeyedRows before;
  for (const FileVersion& version : file.versions()) {
    if (version.cause == VersionCause::refused) {
      items.push_back({file.path(), version, {}, "it was damaged"});
    } else if (version.was_in_force()) {
      HistoryItem& item = items.emplace_back(HistoryItem{file.path(), version});
      try {
        KeyedRows rows = file.rows_of(version);
        item.changes = changes_between(before, rows);
        before = std::move(rows);
      } catch (const InputError& error) {
        item.problem = error.what();
      }
    }
  }
}

std::optional<FileVersion> good_version(const KeptFile& file, int number) {
  const std::vector<FileVersion> good = file.good_versions();
  const auto found = std::ranges::find(good, number, &FileVersion::number);
  return found == good.end() ? std::nullopt : std::optional(*found);
}

const KeptFile& file_with_version(const std::vector<KeptFile>& files, int number) {
  for (const KeptFile& file : files) {
    if (good_version(file, number)) {
      return file;
    }
  }
  throw InputError("there is no good version {}. 'tomeglot history' lists the versions", number);
}

/// The damaged one, or else the one whose new save changes the most, or else the one that changed last.
const KeptFile& file_to_take_back(Project& project, const std::vector<KeptFile>& files) {
  const KeptFile* chosen = &files.front();
  std::pair<size_t, int> highest;
  for (const KeptFile& file : files) {
    const std::vector<FileVersion> good = file.good_versions();
    std::pair<size_t, int> claim{0, good.size() > 1 ? good.back().number : 0};
    try {
      const FileState state = file.read();
      const bool has_forerunner = !good.empty() || !state.before.empty();
      claim.first = has_forerunner && !is_lost_glossary(project, file) ? state.changes.size() : 0;
    } catch (const InputError&) {
      return file;
    }
    if (claim > highest) {
      highest = claim;
      chosen = &file;
    }
  }
  return *chosen;
}

/// The last one that says something else than the file does. To save a file again is no change.
std::optional<FileVersion> version_before(const KeptFile& file) {
  const std::vector<FileVersion> good = file.good_versions();
  if (good.empty()) {
    return std::nullopt;
  }
  if (file.versions().back().cause == VersionCause::refused || !fs::exists(file.path())) {
    const auto last = std::find_if(good.rbegin(), good.rend(), [](const auto& each) { return !each.bytes().empty(); });
    return last == good.rend() ? good.back() : *last;
  }
  const KeyedRows rows = file.rows_of(good.back());
  const auto other = std::find_if(good.rbegin() + 1, good.rend(), [&](const FileVersion& version) {
    return !changes_between(file.rows_of(version), rows).empty();
  });
  return other == good.rend() ? std::nullopt : std::optional(*other);
}

}  // namespace

std::vector<MassChange> mass_changes_in(Project& project) {
  return look_at_saves(project, nullptr);
}

void take_in_saves(Project& project, const AgreedChanges& agreed) {
  ProjectGlossary(project, agreed).update(VersionCause::run, [](GlossaryState& /*state*/) {});
  update_cards(project, VersionCause::run, [](KeyedRows& /*rows*/) {}, agreed);
}

void take_in_saves(Project& project, Observer& observer) {
  take_in_saves(project, ask_about(look_at_saves(project, &observer), observer));
}

std::vector<HistoryItem> history_of_files(Project& project) {
  std::vector<HistoryItem> items;
  for (const KeptFile& file : files_of(project)) {
    add_versions(items, file);
    try {
      if (FileState state = file.read(); state.is_new && !is_lost_glossary(project, file)) {
        items.push_back({.file = file.path(), .changes = std::move(state.changes)});
      }
    } catch (const InputError& error) {
      items.push_back({.file = file.path(), .problem = error.what()});
    }
  }
  std::ranges::stable_sort(items, std::greater(),
                           [](const HistoryItem& item) { return item.version ? item.version->number : INT_MAX; });
  return items;
}

HistoryItem undo_change(Project& project, std::optional<int> number) {
  const std::vector<KeptFile> files = files_of(project);
  HistoryItem restored;
  home_store(project).transaction([&] {
    const KeptFile& file = number ? file_with_version(files, *number) : file_to_take_back(project, files);
    if (!is_lost_glossary(project, file)) {
      file.keep_present();
    }
    restored = {file.path(), number ? good_version(file, *number) : version_before(file)};
    if (!restored.version) {
      throw InputError("{}: there is no earlier version to go back to", path_text(file.path()));
    }
    restored.changes = changes_between(file.rows_of(file.good_versions().back()), file.rows_of(*restored.version));
    if (file.path() == project.cards_file()) {
      file.restore(*restored.version);
    } else {
      ProjectGlossary(project).restore(file, *restored.version);
    }
  });
  return restored;
}

}  // namespace tomeglot
