#include "project/remembered_settings.hpp"

#include "project/output.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_role_settings =
    "url model dialect context slots timeout thinking thinking_tokens temperature top_k top_p min_p repeat_penalty "
    "repeat_last_n presence_penalty extra_body";

bool is_about_style(std::string_view key) {
  return is_one_of(key, "style honorifics name_order prompts length_ratio format bilingual_layout") ||
         key.starts_with("typography.") || key.starts_with("credits.");
}

bool is_about_servers(std::string_view key) {
  const bool is_of_role =
      key.starts_with("translator.") || key.starts_with("proofreader.") || key.starts_with("stages.");
  return is_one_of(key, "rig.models rig.profile") ||
         (is_of_role && is_one_of(key.substr(key.rfind('.') + 1), k_role_settings));
}

/// The folder that the project lies in. A path within it is stored relative, so that a copy of it stands alone.
fs::path surroundings_of(const Project& project) {
  return real_path(project.folder()).parent_path();
}

std::string stored_path(const Project& project, const fs::path& path) {
  const fs::path whole = real_path(absolute_path(path).parent_path()) / path.filename();
  const fs::path around = surroundings_of(project);
  return path_text(lies_within(whole.parent_path(), around) ? whole.lexically_relative(around) : whole);
}

Json stored_setting(const Project& project, const std::string& key, const RawSetting& setting) {
  const auto stored = [&](const std::string& value) {
    return is_one_of(key, "prompts rig.models") ? stored_path(project, setting.folder / to_path(value)) : value;
  };
  return {{"values", array_of(setting.values, stored)}, {"is_from_file", setting.is_from_file}};
}

}  // namespace

RememberedSettings remembered_settings(Project& project) {
  const Json stored = parse_json(project.store().property(Property::settings));
  const fs::path around = surroundings_of(project);
  RememberedSettings remembered{.bilingual = member(stored, "bilingual") == true};
  if (const std::string output = text_of(member(stored, "output")); !output.empty()) {
    remembered.output = around / project.locate(output);
  }
  for (const Json& name : member(stored, "stages_left_out")) {
    if (const auto stage = k_stages.parse(text_of(name))) {
      remembered.stages_left_out.insert(*stage);
    }
  }
  for (const auto& [key, setting] : member(stored, "settings").items()) {
    // A profile's file can name a program to run.
    const bool is_profile_file = key == "rig.profile" && contains_any(to_text(setting), {".", "/", "\\"});
    if (is_about_style(key) || (is_about_servers(key) && !is_profile_file)) {
      (is_about_style(key) ? remembered.style : remembered.servers)[key] = {
          transformed(member(setting, "values"), [](const Json& value) { return text_of(value); }),
          std::string(k_remembered), around, member(setting, "is_from_file") == true};
    }
  }
  if (stored.is_null()) {  // an earlier release has kept just these
    for (const auto& [key, value] : remembered_output_options(project).typography) {
      remembered.style[key] = {{value}, std::string(k_remembered), {}, true};
    }
  }
  return remembered;
}

void remember_settings(Project& project, const Settings& settings, const fs::path& output) {
  Json kept = Json::object();
  for (const auto& [key, setting] : settings.given) {
    const bool is_cleared = !key.starts_with("typography.") && setting.values == std::vector<std::string>{""};
    if ((is_about_style(key) || is_about_servers(key)) && !is_cleared) {
      kept[key] = stored_setting(project, key, setting);
    }
  }
  Json left_out = Json::array();
  for (const Stage stage : k_stages.values()) {
    if (!settings.pipeline.runs(stage)) {
      left_out.push_back(k_stages[stage]);
    }
  }
  const Json stored{{"settings", kept},
                    {"stages_left_out", left_out},
                    {"bilingual", settings.output.bilingual},
                    {"output", output.empty() ? "" : stored_path(project, output)}};
  project.store().transaction([&] {
    project.store().set_property(Property::settings, to_text(stored));
    project.store().set_property(Property::typography, settings.output.typography_lines());
  });
}

void forget_setting(Project& project, const std::string& key) {
  if (Json stored = parse_json(project.store().property(Property::settings));
      member(stored, "settings").contains(key)) {
    stored["settings"].erase(key);
    project.store().set_property(Property::settings, to_text(stored));
  }
}

}  // namespace tomeglot
