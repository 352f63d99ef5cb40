#pragma once

#include "rig/models/model_store.hpp"
#include "settings/setting_reader.hpp"

namespace tomeglot {

/// The [rig] section.
struct RigSettings {
  std::string profile;           ///< a name or a file. With none and no model, one is picked for the machine
  RawSettings choices;           ///< as written, to be laid over the profile
  std::vector<fs::path> models;  ///< the translator's, the proofreader's and their MTP files, in place of a profile's
  bool cpu_only = false;         ///< the user has asked for it
  bool reading_order = false;    ///< likewise
  bool slot_trial = true;        ///< time a model's slots at its first start

  // What the pipeline's settings ask of a server.
  int64_t slot_context = 0;
  bool is_serial = false;

  std::optional<Hardware> hardware;  ///< described instead of probed
  fs::path llama_server;             ///< empty looks in `data_folder`/llama.cpp, then on PATH
  std::string llama_mirror;          ///< of llama.cpp's releases. Empty for GitHub, "off" to fetch none
  fs::path addon_library;            ///< empty takes the one that came with this program
  fs::path data_folder;              ///< ~/.local/share/tomeglot
  fs::path profiles_folder;          ///< where a profile NAME is NAME.toml. "tuned" is picked before any built-in one
  ModelStore store;

  std::string host = "127.0.0.1";
  int64_t translator_port = 0;  ///< 0 takes a free one
  int64_t proofreader_port = 0;
  std::string key;
  Sampling translator_sampling;
  Sampling proofreader_sampling;

  /// Takes 8080 and 8081 in place of free ports, for servers that someone else has to find.
  void fix_ports();
};

RigSettings read_rig_settings(SettingReader& reader, const Environment& environment);

/// The keys that a profile and the [rig] section have in common. Those that are not set leave `profile` as it is.
void read_choices(SettingReader& reader, const std::string& section, const ModelStore& store, Profile& profile);

}  // namespace tomeglot
