#pragma once

#include <set>

#include "project/project.hpp"
#include "settings/settings.hpp"

// What a project's last run was told about the translation, so that the next one need not be told again. Keys and
// commands are never kept, as projects get passed around.
namespace tomeglot {

struct RememberedSettings {
  RawSettings style;    ///< what shapes the text. It holds for every later run, until it is given anew.
  RawSettings servers;  ///< they hold for `translate PROJECT`
  bool bilingual = false;
  std::set<Stage> stages_left_out;
  fs::path output;  ///< empty unless one was named
};

RememberedSettings remembered_settings(Project& project);
void remember_settings(Project& project, const Settings& settings, const fs::path& output);
void forget_setting(Project& project, const std::string& key);

}  // namespace tomeglot
