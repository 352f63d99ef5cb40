#include "settings/settings.hpp"

#include "rig/plan/fitting.hpp"
#include "settings/roles.hpp"

namespace tomeglot {
namespace {

std::optional<Language> read_language(SettingReader& reader, const std::string& key) {
  const auto written = reader.text(key);
  if (!written || (key == "from" && *written == "auto")) {
    return std::nullopt;
  }
  auto language = Language::parse(*written);
  if (!language) {
    reader.reject(key,
                  fmt::format("'{}' is not a language. Use a code such as ru or pt-BR, or an English name", *written));
  }
  return language;
}

PipelineOptions read_pipeline_options(SettingReader& reader) {
  PipelineOptions options;
  reader.read("mode", options.mode, k_modes);
  reader.read("json_mode", options.json_mode);
  reader.read("proofread_in_review", options.proofread_in_review);
  reader.read("brief", options.asks_for_brief);
  reader.read("style", options.style);
  reader.read("honorifics", options.honorifics, k_honorific_styles);
  reader.read("name_order", options.name_order, k_name_orders);
  reader.read("chunk_tokens", options.chunk_tokens, 40, 1e5);
  reader.read("tries", options.tries, 1, 20);
  reader.read("send_back_share", options.send_back_share, 0, 1);
  reader.read("length_tolerance", options.length_tolerance, 0.01, 100);
  double ratio = 0;
  reader.read("length_ratio", ratio, 0.1, 10);
  options.length_ratio = ratio > 0 ? std::optional(ratio) : std::nullopt;

  if (const auto written = reader.text("chapters")) {
    const auto chapters = ChapterSelection::parse(*written);
    if (!chapters) {
      reader.reject("chapters", fmt::format("expected numbers and ranges such as 1-3,7,12-, not '{}'", *written));
    }
    options.chapters = *chapters;
  }
  for (const Stage stage : k_stages.values()) {
    bool enabled = true;
    reader.read(fmt::format("stages.{}.enabled", k_stages[stage]), enabled);
    if (!enabled) {
      options.switched_off.insert(stage);
    }
  }
  return options;
}

Settings read_settings(SettingReader& reader, const Environment& environment) {
  Settings settings{.to = read_language(reader, "to"),
                    .from = read_language(reader, "from"),
                    .pipeline = read_pipeline_options(reader)};
  reader.read("encoding", settings.encoding);
  reader.read("glossary", settings.glossary);
  reader.read("series", settings.series);
  int volume = 0;
  reader.read("volume", volume, 1, 1e4);
  settings.volume = volume > 0 ? std::optional(volume) : std::nullopt;
  reader.read("prompts", settings.prompts);
  reader.read("log", settings.log);
  reader.read("hooks.on_finish", settings.hooks.on_finish);
  reader.read("hooks.on_failure", settings.hooks.on_failure);
  reader.read("hooks.on_stall", settings.hooks.on_stall);
  settings.output = read_output_options(reader);
  settings.assignments = read_assignments(reader, settings.pipeline);
  settings.rig = read_rig_settings(reader, environment);
  settings.rig.is_serial = settings.pipeline.is_serial();
  size_t thoughts = 0;
  for (const Assignment& assignment : settings.assignments) {
    thoughts = std::max(thoughts, assignment.options.headroom());
  }
  settings.rig.slot_context = context_for(settings.pipeline.chunk_tokens, static_cast<int64_t>(thoughts));
  return settings;
}

std::vector<std::string> all_keys() {
  SettingReader nothing({});
  read_settings(nothing, {});
  return nothing.known_keys();
}

}  // namespace

Settings load_settings(RawSettings flags, const Environment& environment, const fs::path& config,
                       const RawSettings& remembered) {
  const fs::path file = config.empty() ? "tomeglot.toml" : config;
  const bool has_file = !config.empty() || fs::exists(file);
  RawSettings raw = std::move(flags);
  raw.merge(read_environment(environment, all_keys()));
  for (const auto& [key, setting] : remembered) {
    if (!has_file || !setting.is_from_file) {
      raw.emplace(key, setting);
    }
  }
  if (has_file) {
    raw.merge(read_config_file(file));
  }
  SettingReader reader(raw);
  Settings settings = read_settings(reader, environment);
  settings.given = std::move(raw);
  reader.reject_unknown_keys();
  return settings;
}

void check_settings(RawSettings raw) {
  SettingReader reader(std::move(raw));
  read_settings(reader, {});
  reader.reject_unknown_keys();
}

}  // namespace tomeglot
