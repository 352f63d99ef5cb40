#pragma once

#include "settings/settings.hpp"

namespace tomeglot {

struct ChosenServer {
  std::string url;  ///< with none, the settings decide
  std::string model;
  std::string key;
};

/// What a user has picked on the page to translate with.
struct EngineChoice {
  ChosenServer translator;
  ChosenServer proofreader;
  bool on_cpu = false;  ///< the rig is to do without a GPU
};

/// The settings that `review` was started with, which hold for all that it starts.
struct GivenSettings {
  RawSettings flags;
  fs::path config;
  RawSettings remembered;  ///< by the book that they are for

  Settings load() const;

  GivenSettings with(const EngineChoice& engine) const;
};

struct FoundServer {
  std::string url;
  std::string kind;  ///< for people: "Ollama"
  std::vector<std::string> models;
};

/// Asks the addresses in TOMEGLOT_REVIEW_SERVERS, or else the usual ones of Ollama, LM Studio and llama-server.
std::vector<FoundServer> find_running_servers();

}  // namespace tomeglot
