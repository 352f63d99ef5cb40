#include "pipeline/scheduling/chunker.hpp"

#include <cmath>
#include <unordered_set>

#include "book/splitting.hpp"
#include "book/tags.hpp"

namespace tomeglot {
namespace {

// Models lose count in a longer list.
constexpr size_t k_most_segments = 80;

void add_parts(const Segment& segment, const Budget& budget, std::vector<Segment>& segments) {
  const double excess = budget.source_tokens(segment.source) / static_cast<double>(budget.largest_rewrite());
  const auto parts =
      excess > 1 ? split_segment(segment, static_cast<size_t>(std::ceil(excess * 1.2))) : std::vector<Segment>{};
  if (parts.size() <= 1) {
    segments.push_back(segment);
    return;
  }
  for (const Segment& part : parts) {
    add_parts(part, budget, segments);
  }
}

void pack(std::vector<Segment> segments, int chapter, const Budget& budget, const PipelineOptions& options,
          std::vector<Chunk>& chunks) {
  constexpr double k_nearly_full = 0.75;
  const auto limit = static_cast<double>(budget.chunk_tokens);
  double left = sum_of(segments, [&](const Segment& segment) { return budget.source_tokens(segment.source); });
  for (size_t next = 0; next < segments.size();) {
    const double share = left / std::max(1.0, std::ceil(left / limit));
    const double least_without_another_chunk = left - (std::ceil(left / limit) - 1) * limit;
    Chunk& chunk = chunks.emplace_back(Chunk{.chapter = chapter});
    for (double filled = 0; next < segments.size() && chunk.segments.size() < k_most_segments; ++next) {
      const double tokens = budget.source_tokens(segments[next].source);
      const double enough =
          options.starts_scene(segments[next]) ? std::max(k_nearly_full * share, least_without_another_chunk) : share;
      if (filled > 0 && (filled >= enough || filled + tokens > limit)) {
        break;
      }
      filled += tokens;
      left -= tokens;
      chunk.segments.push_back(std::move(segments[next]));
    }
  }
}

}  // namespace

std::vector<Chunk> plan_chunks(std::span<const StoredUnit> units, std::span<const Chunk> planned, const Budget& budget,
                               const PipelineOptions& options) {
  std::unordered_set<UnitId> taken;
  for (const Chunk& chunk : planned) {
    for (const Segment& segment : chunk.segments) {
      taken.insert(segment.unit);
    }
  }
  std::vector<Chunk> chunks;
  std::vector<Segment> run;
  for (size_t index = 0; index < units.size(); ++index) {
    const StoredUnit& unit = units[index];
    if (unit.skipped.empty() && !taken.contains(unit.id)) {
      add_parts({.unit = unit.id, .source = unit.source}, budget, run);
    }
    if (index + 1 == units.size() || units[index + 1].chapter != unit.chapter || taken.contains(units[index + 1].id)) {
      pack(std::move(run), unit.chapter, budget, options, chunks);
      run.clear();
    }
  }
  return chunks;
}

std::vector<Segment> split_segment(const Segment& segment, size_t count) {
  std::vector<Segment> parts;
  int64_t offset = segment.offset;
  for (const std::string& source : split_paragraph(segment.source, count)) {
    Segment& part = parts.emplace_back(segment);
    part.source = source;
    part.offset = offset;
    offset += static_cast<int64_t>(plain_length(source));
  }
  return parts;
}

}  // namespace tomeglot
