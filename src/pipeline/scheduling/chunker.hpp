#pragma once

#include <span>

#include "pipeline/scheduling/budget.hpp"
#include "store/records.hpp"

namespace tomeglot {

/// Cuts the units that are in no chunk yet into chunks. A chunk stays within a chapter, and those of a chapter are
/// about equal, so that none is a stub without context. One ends a little early if a scene does.
std::vector<Chunk> plan_chunks(std::span<const StoredUnit> units, std::span<const Chunk> planned, const Budget& budget,
                               const PipelineOptions& options);

/// An undrafted segment as about `count` shorter ones.
std::vector<Segment> split_segment(const Segment& segment, size_t count);

}  // namespace tomeglot
