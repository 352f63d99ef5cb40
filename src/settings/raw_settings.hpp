#pragma once

#include <map>
#include <string>
#include <vector>

#include "platform/shell.hpp"

namespace tomeglot {

/// A setting as the user wrote it.
struct RawSetting {
  std::vector<std::string> values;  ///< only a list has more than one
  std::string origin;               ///< for errors: "tomeglot.toml:7", "--mode"
  fs::path folder;                  ///< what a relative path starts from
  bool is_from_file = false;
};

/// The origin of a setting that a project has kept from its last run.
constexpr std::string_view k_remembered = "the project's last run";

/// By dotted key: "stages.draft.temperature".
using RawSettings = std::map<std::string, RawSetting>;

RawSettings read_config_file(const fs::path& path);
RawSettings parse_config(std::string_view text, const fs::path& path);

/// With its quotation marks.
std::string toml_string(std::string_view text);

/// For `translator.key` it is TOMEGLOT_TRANSLATOR_KEY.
std::string variable_for(std::string_view key);

/// An empty variable counts as not set.
RawSettings read_environment(const Environment& environment, const std::vector<std::string>& keys);

}  // namespace tomeglot
