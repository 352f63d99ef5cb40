#pragma once

#include "settings/settings.hpp"

namespace tomeglot {

/// The stages that a model can be tried at.
constexpr std::array k_auditioned_stages{Stage::draft, Stage::review, Stage::proofread};

/// A model that is to be tried.
struct Contender {
  std::string place;  ///< its file or its server
  std::string name;   ///< as far as it is known before the server is asked
  Settings settings;  ///< which give this model every stage that is tried, and start no other
};

/// What the user has typed. A setting holds only one model's name for each role, so those come apart.
struct ContenderFlags {
  RawSettings flags;
  fs::path config;
  std::map<Role, std::vector<std::string>> model_names;

  /// With each role's model of that number, or else its last.
  Settings load(size_t number = 0) const;
};

/// The models that the flags name. If they name none, those of the settings or the profile.
/// A file that is no model is refused now.
std::vector<Contender> list_contenders(const ContenderFlags& given);

}  // namespace tomeglot
