#pragma once

#include "rig/plan/server_options.hpp"

namespace tomeglot {

constexpr std::string_view k_main_branch = "main";

/// A model file, and where to get it if it is not there.
struct ModelSource {
  fs::path file;
  std::string url;
  Bytes size = 0;  ///< roughly, with all its shards; 0 if unknown

  // The parts of `url`.
  std::string repository;  ///< OWNER/NAME
  std::string revision;    ///< a branch, a tag or a commit
  std::string path;

  std::string remark;  ///< why a file of the same name on this machine is not used
};

/// What a profile or the user has fixed for one server. The planner works out the rest.
struct ServerChoices {
  ModelSource model;
  ModelSource mtp_model;
  bool seeks_mtp_model = true;  ///< beside the model, if none is named
  fs::path chat_template;
  std::vector<int64_t> gpus;
  std::optional<int64_t> gpu_layers;
  std::optional<int64_t> n_cpu_moe;
  std::optional<LoadMode> load_mode;
  std::optional<int64_t> slots;
  std::optional<int64_t> context;
  std::optional<bool> unified_cache;
  std::optional<CacheType> cache_type;
  std::optional<int64_t> ubatch;
  std::optional<int64_t> mtp_depth;
  std::optional<double> mtp_gate;
  std::optional<bool> ngram;
  std::optional<int64_t> checkpoints;
  std::optional<int64_t> prompt_cache_mib;
  std::optional<bool> addon;
  std::optional<int64_t> mtp_window;
  PlainOptions plain;
  std::vector<std::string> extra_arguments;
};

/// What one server is used for.
enum class ServedRoles { translator, proofreader, both };
constexpr Names<ServedRoles, 3> k_served_roles{{"translator", "proofreader", "both"}};

/// Models and choices for one kind of machine.
struct Profile {
  std::string name;
  std::string description;

  /// The least that it is meant for. Of the `automatic` ones that a machine can run, the most demanding is picked.
  struct Needs {
    int64_t gpus = 0;
    double gpu_gib = 0;
    double ram_gib = 0;
  } needs;
  bool automatic = false;

  bool cpu_only = false;
  std::optional<int64_t> desktop_mib;  ///< left free on each GPU
  bool reading_order = false;  ///< finish the first chapter by itself and, where models take turns, every chapter
  ServerChoices translator;
  ServerChoices proofreader;  ///< with no model, the translator's server does both jobs

  ServerChoices& choices_for(ServedRoles roles) { return roles == ServedRoles::proofreader ? proofreader : translator; }
  const ServerChoices& choices_for(ServedRoles roles) const {
    return roles == ServedRoles::proofreader ? proofreader : translator;
  }

  Bytes download_size() const {
    return translator.model.size + translator.mtp_model.size + proofreader.model.size + proofreader.mtp_model.size;
  }
};

}  // namespace tomeglot
