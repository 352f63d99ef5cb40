#pragma once

#include <array>
#include <span>

#include "cli/flags.hpp"
#include "settings/raw_settings.hpp"

namespace tomeglot {

struct SettingFlag {
  const char* flag;
  const char* key;
  const char* type;
  const char* help;
};

/// For every command that plans servers.
constexpr auto k_rig_flags = std::to_array<SettingFlag>({
    {"--model", "rig.models", "FILE", "A GGUF file for the translator; a second one for the proofreader"},
    {"--profile", "rig.profile", "NAME", "Models and choices, by name or file (default: picked for the machine)"},
    {"--llama-server", "rig.llama_server", "FILE", "The program to run (default: the one on PATH)"},
    {"--models-folder", "rig.models_folder", "DIR", "Where a profile's models are kept"},
    {"--cards", "rig.cards", "LIST", "Use only these cards: 0,2"},
    {"--context", "rig.context", "TOKENS", "Of each slot (default: what a chunk needs)"},
});

/// Adds flags that stand for settings.
class SettingFlags {
 public:
  SettingFlags(CliCommand command, RawSettings& settings) : m_command(command), m_settings(settings) {}

  void add(const std::string& flag, const std::string& key, const std::string& type, const std::string& help);
  void add(std::span<const SettingFlag> flags);

  /// One that takes no value, and sets `key` to true.
  void add_switch(const std::string& flag, const std::string& key, const std::string& help);

  void add_skip(const std::string& help);

  /// `--config` and `--set`, whose help shows `example`.
  void add_config(fs::path& file, const std::string& example);

 private:
  CliCommand m_command;
  RawSettings& m_settings;
};

void add_yes(CliCommand& command, bool& yes);

}  // namespace tomeglot
