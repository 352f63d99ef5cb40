#pragma once

#include "pipeline/scheduling/work_state.hpp"

namespace tomeglot {

/// For each chunk, whether it starts a *strand*: a run of chunks that are summarised and drafted one after the other.
///
/// A chapter is one strand, unless it would keep one of several `translators` at work while the others have nothing
/// left. Then it is cut, at a change of scene if one is near.
std::vector<bool> find_strands(const WorkState& work, size_t translators);

}  // namespace tomeglot
