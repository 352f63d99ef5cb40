#pragma once

#include "pipeline/pipeline.hpp"
#include "project/project.hpp"

namespace tomeglot {

/// The project's brief. If it has none, and nothing is drafted yet, the translator is asked for one.
std::string make_brief(Project& project, const Pipeline& pipeline);

}  // namespace tomeglot
