#pragma once

#include "project/rig_settings.hpp"

namespace tomeglot {

/// `plan_rig` finds it again by its path, or by its name if it is in the profiles folder.
void save_profile(const Profile& profile, const fs::path& path);

}  // namespace tomeglot
