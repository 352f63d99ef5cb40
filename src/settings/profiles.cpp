#include "settings/profiles.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "platform/shell_words.hpp"
#include "rig/plan/option_table.hpp"
#include "util/error.hpp"

namespace tomeglot {
namespace {

constexpr auto k_profile_files = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "profile_files.inc"
});

Profile read_profile(RawSettings raw, const fs::path& file, const ModelStore& store) {
  SettingReader reader(std::move(raw));
  Profile profile{.name = path_text(file.stem())};
  reader.read("description", profile.description);
  reader.read("automatic", profile.automatic);
  reader.read("needs.cards", profile.needs.gpus, 0, 16);
  reader.read("needs.card_gib", profile.needs.gpu_gib, 0, 1e4);
  reader.read("needs.ram_gib", profile.needs.ram_gib, 0, 1e5);
  read_choices(reader, "", store, profile);
  reader.reject_unknown_keys();
  return profile;
}

std::vector<Profile> built_in_profiles(const ModelStore& store) {
  return transformed(k_profile_files, [&](const auto& file) {
    return read_profile(parse_config(file.second, to_path(file.first)), to_path(file.first), store);
  });
}

Profile find_profile(const RigSettings& settings) {
  const fs::path name = to_path(settings.profile);
  const fs::path file = name.is_absolute() ? name : settings.profiles_folder / to_path(settings.profile + ".toml");
  if (name.is_absolute() || fs::exists(file)) {
    return read_profile(read_config_file(file), file, settings.store);
  }
  std::vector<std::string> names;
  for (const Profile& profile : built_in_profiles(settings.store)) {
    if (profile.name == ascii_lower(settings.profile)) {
      return profile;
    }
    names.push_back(profile.name);
  }
  throw InputError("there is no profile '{}' in {}. The built-in ones are {}", settings.profile,
                   path_text(settings.profiles_folder), join(names, ", "));
}

bool can_run(const Hardware& hardware, const Profile& profile) {
  const auto is_large_enough = [&](const Gpu& gpu) {
    return static_cast<double>(gpu.memory) >= profile.needs.gpu_gib * k_gibibyte;
  };
  return std::ranges::count_if(hardware.gpus, is_large_enough) >= profile.needs.gpus &&
         static_cast<double>(hardware.unshared_ram()) >= profile.needs.ram_gib * k_gibibyte &&
         profile.cpu_only == hardware.gpus.empty();
}

Profile pick_profile(const RigSettings& settings, const Hardware& hardware) {
  if (const fs::path file = settings.profiles_folder / "tuned.toml"; !hardware.described && fs::exists(file)) {
    if (Profile tuned = read_profile(read_config_file(file), file, settings.store); can_run(hardware, tuned)) {
      return tuned;
    }
  }
  return std::ranges::max(built_in_profiles(settings.store), {}, [&](const Profile& profile) {
    return std::tuple(profile.automatic && can_run(hardware, profile), profile.needs.gpus, profile.needs.gpu_gib);
  });
}

void write(std::string& toml, std::string_view key, std::string_view text) {
  toml += text.empty() ? "" : fmt::format("{} = {}\n", key, toml_string(text));
}

void write_value(std::string& toml, std::string_view key, const std::optional<OptionValue>& value) {
  if (value) {
    const bool is_bare = std::visit([]<typename Value>(const Value&) { return std::is_arithmetic_v<Value>; }, *value);
    toml += fmt::format("{} = {}\n", key, is_bare ? option_text(*value) : toml_string(option_text(*value)));
  }
}

void write_server_choices(std::string& toml, std::string_view section, const ServerChoices& choices) {
  if (choices.model.file.empty()) {
    return;
  }
  const auto whole = [](const fs::path& path) { return path.empty() ? "" : path_text(absolute_path(path)); };
  toml += fmt::format("\n[{}]\n", section);
  write(toml, "model", whole(choices.model.file));
  write(toml, "mtp_model", whole(choices.mtp_model.file));
  write(toml, "chat_template", whole(choices.chat_template));
  toml += choices.gpus.empty() ? "" : fmt::format("cards = [{}]\n", fmt::join(choices.gpus, ", "));
  for (const OptionRow& row : option_table()) {
    write_value(toml, row.key, row.chosen(choices));
  }
  write(toml, "arguments", portable_words(choices.extra_arguments));
}

}  // namespace

std::vector<Profile> all_profiles(const RigSettings& settings) {
  std::vector<Profile> profiles = built_in_profiles(settings.store);
  std::error_code ignored;
  const std::set<fs::path> files(fs::directory_iterator(settings.profiles_folder, ignored), {});
  for (const fs::path& file : files) {
    if (file.extension() == ".toml") {
      profiles.push_back(read_profile(read_config_file(file), file, settings.store));
    }
  }
  return profiles;
}

Profile choose_profile(const RigSettings& settings, const Hardware& hardware) {
  SettingReader choices(settings.choices);
  Profile profile;
  read_choices(choices, "rig.", settings.store, profile);
  if (!settings.profile.empty()) {
    profile = find_profile(settings);
  } else if (settings.models.empty() && profile.translator.model.file.empty()) {
    Hardware usable = hardware;
    const auto is_left_out = [](const ServerChoices& own, const Gpu& gpu) {
      return !own.gpus.empty() && std::ranges::count(own.gpus, gpu.index) == 0;
    };
    std::erase_if(usable.gpus, [&](const Gpu& gpu) {
      return profile.cpu_only || (is_left_out(profile.translator, gpu) && is_left_out(profile.proofreader, gpu));
    });
    profile = pick_profile(settings, usable);
  }
  read_choices(choices, "rig.", settings.store, profile);
  return profile;
}

void save_profile(const Profile& profile, const fs::path& path) {
  std::string toml;
  write(toml, "description", profile.description);
  toml += fmt::format("cpu_only = {}\nreading_order = {}\n", profile.cpu_only, profile.reading_order);
  write_value(toml, "desktop_mib", profile.desktop_mib);
  toml += fmt::format("\n[needs]\ncards = {}\ncard_gib = {}\nram_gib = {}\n", profile.needs.gpus, profile.needs.gpu_gib,
                      profile.needs.ram_gib);
  write_server_choices(toml, "translator", profile.translator);
  write_server_choices(toml, "proofreader", profile.proofreader);
  std::error_code shows_when_writing;
  fs::create_directories(path.parent_path(), shows_when_writing);
  write_file_atomically(path, toml);
}

}  // namespace tomeglot
