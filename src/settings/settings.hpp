#pragma once

#include "dispatch/servers.hpp"
#include "pipeline/options.hpp"
#include "settings/output_options.hpp"
#include "settings/rig_settings.hpp"
#include "text/language.hpp"

namespace tomeglot {

/// Shell commands. An empty one is not run.
struct Hooks {
  std::string on_finish;
  std::string on_failure;
  std::string on_stall;
};

/// docs/settings.md describes each.
struct Settings {
  std::optional<Language> to;
  std::optional<Language> from;
  std::string encoding;
  fs::path glossary;
  fs::path series;
  std::optional<int> volume;
  fs::path prompts;
  fs::path log;
  PipelineOptions pipeline;
  std::vector<Assignment> assignments;
  OutputOptions output;
  Hooks hooks;
  RigSettings rig;
  RawSettings given;  ///< what all these were read from
};

/// Flags win over the environment, which wins over the file. With no `config`, that is ./tomeglot.toml, if it exists.
/// A `remembered` setting still wins over the file, unless it came from one: then it counts only if there is no file.
Settings load_settings(RawSettings flags, const Environment& environment, const fs::path& config,
                       const RawSettings& remembered = {});

/// Throws what `load_settings` would throw for these alone.
void check_settings(RawSettings raw);

}  // namespace tomeglot
