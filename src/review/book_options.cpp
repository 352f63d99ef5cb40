#include "review/book_options.hpp"

#include <algorithm>
#include <array>

#include "project/remembered_settings.hpp"
#include "project/series.hpp"
#include "review/http_server.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

constexpr auto k_stored_options = std::to_array<const char*>({"style", "chapters", "honorifics", "name_order"});
constexpr size_t k_longest_option = 4000;
constexpr size_t k_longest_series_bytes = 160;

RawSettings settings_of_options(const Json& options) {
  RawSettings settings;
  for (const char* key : k_stored_options) {
    if (const std::string value = text_of(member(options, key)); !value.empty()) {
      settings[key] = {{value}, "this book's options"};
    }
  }
  return settings;
}

Json stored_options(Project& project) {
  return parse_json(project.store().property(Property::review_options));
}

/// The page's own folders end in their language, as in `saga.ru`, since a series has only one.
std::string series_name_of(Project& project) {
  const fs::path folder = to_path(project.store().property(Property::series)).filename();
  const bool has_language = path_text(folder.extension()) == "." + project.require_languages().target.tag;
  return path_text(has_language ? folder.stem() : folder);
}

Json with_changes(Json options, const Json& changes) {
  for (const auto& [key, value] : changes.items()) {
    if (!options.contains(key)) {
      throw InputError("a book has no option '{}'", keep_start(key, 40));
    }
    if (!value.is_string() || count_characters(text_of(value)) > k_longest_option) {
      throw InputError("'{}' must be a text of at most {} characters", key, k_longest_option);
    }
    options[key] = tidy_line(text_of(value));
  }
  return options;
}

void check_chosen_chapters(Project& project, const std::string& written) {
  const auto selection = ChapterSelection::parse(written);
  const auto count = static_cast<int>(project.store().chapter_titles().size());
  if (selection && std::ranges::min(selection->ranges).first > count) {
    throw InputError("the book has only chapters 1 to {}, so '{}' selects nothing", count, written);
  }
}

fs::path folder_of_series(Project& project, const std::string& name, const fs::path& series_library) {
  if (name.empty()) {
    throw InputError("{}", project.is_in_series() ? "a book cannot leave its series, which now holds its names"
                                                  : "a volume is a book's number in a series. Give the series a name");
  }
  if (name == series_name_of(project)) {
    return project.home();
  }
  if (name.size() > k_longest_series_bytes || name.starts_with('.') ||
      name.find_first_of(R"(/\:*?"<>|)") != std::string::npos) {
    throw InputError(
        R"(a series needs a short name that does not start with a dot, and has none of / \ : * ? " < > |)");
  }
  return series_library / to_path(fmt::format("{}.{}", name, project.require_languages().target.tag));
}

/// A book that has been deleted gives its number up to another.
void free_volume(Project& project, const fs::path& folder, int number) {
  if (!is_series(folder)) {
    return;
  }
  SeriesStore series(folder / to_path(k_series_file));
  for (const Volume& volume : series.volumes()) {
    if (volume.number != number || (!is_learned(volume) && is_same_file(to_path(volume.project), project.folder()))) {
      continue;
    }
    if (is_learned(volume) || fs::exists(to_path(volume.project))) {
      throw InputError("volume {} of this series is {}. Give this book another number", number,
                       path_text(to_path(volume.book).filename()));
    }
    series.transaction([&] { series.forget_volume(number); });
  }
}

void move_to_series(Project& project, const fs::path& folder, const std::string& volume) {
  if (!volume.empty()) {
    check_settings({{"volume", {{volume}, "this book's options"}}});
  }
  const auto lock = project.try_lock();
  if (!lock) {
    throw WebError(WebError::k_conflict, "pause the translation before you change its series");
  }
  const auto number = parse_number<int>(volume);
  if (number) {
    free_volume(project, folder, *number);
  }
  join_series(project, folder, number);
}

}  // namespace

Json book_options(Project& project) {
  const Json stored = stored_options(project);
  const RawSettings remembered = remembered_settings(project).style;
  Json options = Json::object();
  for (const char* key : k_stored_options) {
    const auto last = look_up(remembered, key);
    const bool is_from_flag = text_of(member(stored, key)).empty() && last && !last->is_from_file;
    options[key] = is_from_flag ? join(last->values, " ") : text_of(member(stored, key));
  }
  options["series"] = series_name_of(project);
  options["volume"] = project.is_in_series() ? std::to_string(project.volume()) : "";
  return options;
}

void change_book_options(Project& project, const Json& changes, const fs::path& series_library) {
  const Json before = book_options(project);
  Json after = with_changes(before, changes);
  check_settings(settings_of_options(after));
  check_chosen_chapters(project, text_of(after["chapters"]));
  const bool is_moved = after["series"] != member(before, "series") || after["volume"] != member(before, "volume");
  if (is_moved) {
    move_to_series(project, folder_of_series(project, text_of(after["series"]), series_library),
                   changes.contains("volume") ? text_of(after["volume"]) : "");
  }
  for (const char* key : k_stored_options) {
    if (after[key] != member(before, key)) {
      forget_setting(project, key);
    }
  }
  after.erase("series");
  after.erase("volume");
  after["has_own_series"] = is_moved || member(stored_options(project), "has_own_series") == true;
  project.store().set_property(Property::review_options, to_text(after));
}

GivenSettings with_book_options(GivenSettings given, Project& project) {
  given.remembered = remembered_settings(project).style;
  const Json options = stored_options(project);
  for (auto& [key, setting] : settings_of_options(options)) {
    given.flags[key] = std::move(setting);
  }
  // Or a series in the settings would take the book out of the one that it was given here.
  if (const auto series = member(options, "has_own_series") == true ? project.find_series() : std::nullopt) {
    given.flags["series"] = {{path_text(*series)}, "this book's options"};
    given.flags["volume"] = {{std::to_string(project.volume())}, "this book's options"};
  }
  return given;
}

std::set<std::string> series_in(const fs::path& series_library) {
  std::set<std::string> names;
  std::error_code unreadable;
  for (const fs::path& folder : fs::directory_iterator(series_library, unreadable)) {
    names.insert(path_text(folder.stem()));
  }
  return names;
}

}  // namespace tomeglot
