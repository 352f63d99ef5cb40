#include "project/series.hpp"

#include <algorithm>

#include "book/tags.hpp"
#include "pipeline/renamer.hpp"
#include "project/cards_file.hpp"
#include "project/own_files.hpp"
#include "project/project_glossary.hpp"
#include "project/set_aside.hpp"
#include "project/teaching.hpp"
#include "util/error.hpp"

namespace tomeglot {
namespace {

std::string languages_text(const LanguagePair& languages) {
  return fmt::format("{} to {}", languages.source.code, languages.target.tag);
}

/// A project that was made afresh, or moved, is still the same volume.
int enrol(SeriesStore& series, Volume volume, std::optional<int> own, std::optional<int> wanted,
          const fs::path& folder) {
  const std::vector<Volume> volumes = series.volumes();
  auto same = std::ranges::find(volumes, volume.project, &Volume::project);
  same = same != volumes.end() ? same : std::ranges::find(volumes, volume.source_hash, &Volume::source_hash);
  own = own || same == volumes.end() || is_learned(*same) ? own : same->number;
  volume.number = choose_volume(volumes, own, wanted, folder);
  if (volume.number != own) {
    series.forget_volume(own.value_or(0));
  }
  series.save_volume(volume);
  return volume.number;
}

std::string name_of_folder(const fs::path& folder) {
  return path_text((real_path(folder) / "").parent_path().filename());
}

/// A series keeps every name that its folder has had.
bool was_once_called(const fs::path& folder, const std::string& name) {
  std::error_code unreadable;
  try {
    return fs::exists(folder / to_path(k_series_file), unreadable) &&
           SeriesStore(folder / to_path(k_series_file)).has_property(Property::series, name);
  } catch (const Error&) {
    return false;  // a fault in another series is none of this book's business
  }
}

constexpr std::string_view k_afresh = "To start a new series under this name, make the empty folder first";

/// A new, empty series under the old name would give the book a second spelling of every name.
void refuse_old_name(const fs::path& folder, const std::optional<fs::path>& home) {
  if (fs::exists(folder)) {
    return;
  }
  const std::string name = name_of_folder(folder);
  std::vector<fs::path> candidates;
  std::error_code unreadable;
  for (const fs::path& neighbour : fs::directory_iterator(real_path(folder / ".."), unreadable)) {
    candidates.push_back(neighbour);
  }
  if (home) {
    candidates.push_back(*home);
  }
  for (const fs::path& candidate : candidates) {
    if (was_once_called(candidate, name)) {
      throw InputError(
          "{}: there is no such folder, and the series that had this name is now in {}. Give that to "
          "--series. {}",
          path_text(folder), path_text(candidate), k_afresh);
    }
  }
}

void refuse_lost_series(Project& project, const fs::path& folder) {
  if (!fs::exists(folder) && project.is_in_series() && !project.find_series()) {
    throw InputError(
        "{}: there is no such folder, and this book's series is no longer in {}. Give --series the folder "
        "that it is in now. {}",
        path_text(folder), project.store().property(Property::series), k_afresh);
  }
}

void make_series_folder(const fs::path& folder) {
  require_allowed_names(folder);
  std::error_code error;
  if (fs::create_directories(folder, error); error) {
    throw InputError("{}: cannot make the series' folder: {}", path_text(folder), error.message());
  }
}

void note_series(SeriesStore& series, const fs::path& folder, const LanguagePair& languages) {
  require_same_languages(series, folder, languages);
  series.set_property(Property::languages, languages_text(languages));
  series.set_property(Property::series, "", name_of_folder(folder));
}

/// Where the series wins, this volume is then renamed to match.
void bring_along(Project& project, const GlossaryState& names, KeyedRows cards, Observer* observer) {
  if (observer != nullptr) {
    take_in_saves(project, *observer);
  }
  ProjectGlossary(project).update(VersionCause::imported, [&](GlossaryState& state) { merge_volume(state, names); });
  bring_cards_along(project, std::move(cards));
}

std::vector<StoryFact> narrators_of(const Store& store, int volume) {
  std::vector<StoryFact> facts;
  for (const auto& [chapter, name, gender] : store.narrator_hints()) {
    const std::string value(gender == Gender::unknown ? "" : k_genders[gender]);
    // A hint that has not changed must not undo what a summary has said since.
    if (facts.empty() || facts.back().who != name || facts.back().value != value) {
      facts.push_back({.who = name, .trait = Trait::narrator, .value = value, .since = {volume, chapter}});
    }
  }
  return facts;
}

}  // namespace

bool is_series(const fs::path& folder) {
  return fs::exists(folder / to_path(k_series_file));
}

void check_series_folder(const fs::path& folder) {
  if (is_project(folder) || (fs::exists(folder) && !fs::is_directory(folder))) {
    throw InputError("{}: this is a {}. Give the series a folder of its own", path_text(folder),
                     fs::is_directory(folder) ? "book's project" : "file");
  }
  refuse_old_name(folder, std::nullopt);
}

void require_same_languages(const SeriesStore& series, const fs::path& folder, const LanguagePair& languages) {
  const std::string pair = languages_text(languages);
  if (const std::string known = series.property(Property::languages); !known.empty() && known != pair) {
    throw InputError("{}: this series goes from {}. Use another --series for {}", path_text(folder), known, pair);
  }
}

void start_series(const fs::path& folder, const LanguagePair& languages) {
  make_series_folder(folder);
  SeriesStore series(folder / to_path(k_series_file));
  series.transaction([&] { note_series(series, folder, languages); });
}

int choose_volume(const std::vector<Volume>& volumes, std::optional<int> own, std::optional<int> wanted,
                  const fs::path& folder) {
  const int number = wanted.value_or(own.value_or(volumes.empty() ? 1 : volumes.back().number + 1));
  const auto holder = std::ranges::find(volumes, number, &Volume::number);
  if (number == own || holder == volumes.end()) {
    return number;
  }
  if (is_learned(*holder)) {
    throw InputError("{}: volume {} was learned from {}. Give another --volume", path_text(folder), number,
                     holder->book);
  }
  throw InputError("{}: volume {} is {}. Give another --volume, or that book's --project, which is {}",
                   path_text(folder), number, holder->book, holder->project);
}

void join_series(Project& project, const fs::path& folder, std::optional<int> number, Observer* observer) {
  if (is_same_file(folder, project.folder())) {
    throw InputError("{}: this is the book's own project. Give the series a folder of its own", path_text(folder));
  }
  refuse_old_name(folder, project.find_series());
  refuse_lost_series(project, folder);
  make_series_folder(folder);
  const bool was_alone = !project.is_in_series();
  const auto home = project.find_series();
  const bool is_member = home ? is_same_file(*home, folder) : !was_alone;  // the folder may have moved
  GlossaryState own = is_member ? GlossaryState{} : ProjectGlossary(project).read();
  KeyedRows own_cards = was_alone ? rows_of_cards(project.cards_file(), false) : KeyedRows{};
  const auto own_files =
      was_alone ? std::vector{project.glossary_file(), project.cards_file()} : std::vector<fs::path>{};
  std::ranges::for_each(own_files, refuse_if_held_open);

  SeriesStore series(folder / to_path(k_series_file));
  int volume = 0;
  series.transaction([&] {
    note_series(series, folder, project.require_languages());
    if (is_member && series.volumes().empty()) {  // its series is lost, so the new one starts with the book's names
      own.entries = project.store().applied_glossary().value_or(own.entries);
    }
    volume = enrol(series,
                   {.book = project.store().property(Property::source_path),
                    .project = path_text(real_path(project.folder())),
                    .source_hash = project.store().property(Property::source_hash)},
                   is_member ? std::optional(project.volume()) : std::nullopt, number, folder);
  });
  project.store().transaction([&] {
    if (!is_member || volume != project.volume()) {
      project.store().forget_book_summary(0);
    }
    project.set_series(folder, volume);
    if (own != GlossaryState{} || !own_cards.empty()) {
      bring_along(project, own, std::move(own_cards), observer);
    }
  });
  for (const fs::path& file : own_files) {
    if (fs::exists(file)) {
      set_aside(file);
    }
  }
}

Backstory backstory_of(Project& project) {
  Backstory backstory{.volume = project.volume(), .facts = narrators_of(project.store(), project.volume())};
  std::ranges::move(read_cards(project.cards_file(), project.series() != nullptr), std::back_inserter(backstory.facts));
  if (SeriesStore* series = project.series()) {
    series->snapshot([&] { backstory.memory = series->memory(0, backstory.volume - 1); });
  }
  backstory.lessons = [teacher = std::make_shared<Teacher>(project)]() -> const Lessons& { return teacher->lessons(); };
  return backstory;
}

void save_series_memory(Project& project, const Glossary& glossary) {
  SeriesStore* series = project.series();
  if (series == nullptr) {
    return;
  }
  const Store& store = project.store();
  const Backstory own{.volume = project.volume()};
  SeriesMemory memory{.facts = narrators_of(store, own.volume)};
  add_teachings(project, memory);
  std::set<int> told;  // the contents are no part of the story
  for (const StoredUnit& unit : store.units()) {
    if (unit.role != UnitRole::label) {
      told.insert(unit.chapter);
    }
  }
  const std::vector<Chunk> chunks = store.chunks();
  for (size_t index = 0; index < chunks.size(); ++index) {
    if (const auto& summary = chunks[index].summary; summary && told.contains(chunks[index].chapter)) {
      memory.episodes.push_back({own.moment_of(chunks[index], index), summary->text});
      for (const StoryFact& fact : credible_facts(*summary, glossary)) {
        memory.facts.emplace_back(fact).since = memory.episodes.back().until;
      }
    }
  }
  if (const auto folds = store.book_summaries(); !folds.empty()) {
    memory.fold = Episode{{own.volume, folds.rbegin()->first, chunks.size()}, folds.rbegin()->second};
  }
  series->transaction([&] { series->save_memory(own.volume, memory, glossary.entries()); });
}

std::vector<Volume> volumes_behind(Project& project, const Glossary& glossary) {
  const SeriesStore* series = project.series();
  std::vector<Volume> volumes = series != nullptr ? series->volumes() : std::vector<Volume>{};
  std::erase_if(volumes, is_learned);  // a published book cannot be brought in line
  std::erase_if(volumes, [&](const Volume& volume) {
    const Renamer renamer(series->glossary_of(volume.number), glossary, project.require_languages());
    return !renamer.has_changes() ||
           std::ranges::none_of(series->memory(volume.number, volume.number).precedents,
                                [&](const Precedent& paragraph) { return renamer.affects(paragraph.source); });
  });
  return volumes;
}

}  // namespace tomeglot
