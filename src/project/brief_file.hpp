#pragma once

#include "project/project.hpp"

// `brief.txt` in a project's folder says what kind of book it is. A model writes it once, and then it is the user's.
namespace tomeglot {

fs::path brief_file(const Project& project);

/// Empty if there is none. Throws if it is too long for a prompt.
std::string read_brief(const Project& project);

}  // namespace tomeglot
