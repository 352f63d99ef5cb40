#pragma once

#include "pipeline/pipeline.hpp"
#include "project/project.hpp"
#include "project/source.hpp"

namespace tomeglot {

/// Has the model of the glossary stage write the authors' names in the target's script, once for a series.
void spell_authors(Project& project, const Source& source, const OutputOptions& options, const Pipeline& pipeline);

}  // namespace tomeglot
