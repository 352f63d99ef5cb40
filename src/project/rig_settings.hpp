#pragma once

#include "project/setting_reader.hpp"
#include "rig/profile.hpp"

namespace tomeglot {

/// The [rig] section, over the profile that it names.
struct RigSettings {
  /// Named by the user; else one that has only their models and choices; else, with no model either, it has no
  /// translator and one is picked for the machine.
  Profile profile;
  RawSettings overrides;  ///< those choices as written, to lay over a picked profile

  std::optional<Hardware> hardware;  ///< described instead of probed
  fs::path llama_server;             ///< empty looks on PATH, then in `data_folder`/llama.cpp/bin
  fs::path data_folder;              ///< ~/.local/share/tomeglot
  fs::path models_folder;            ///< where downloads go
  fs::path profiles_folder;          ///< where a profile NAME is NAME.toml. "tuned" is picked before any built-in one

  std::string host = "127.0.0.1";
  int64_t translator_port = 0;  ///< 0 takes a free one
  int64_t proofreader_port = 0;
  std::string key;
  Sampling translator_sampling;
  Sampling proofreader_sampling;
};

RigSettings read_rig_settings(SettingReader& reader, const Environment& environment);

}  // namespace tomeglot
