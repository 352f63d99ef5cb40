#include "audition/excerpts.hpp"

#include <algorithm>

#include "audition/lots.hpp"
#include "book/tags.hpp"
#include "pipeline/scheduling/chunker.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

constexpr size_t k_opening_paragraphs = 4;  // a fault for each stage, and as many good paragraphs

size_t count_fault_holders(const Book& book, const Chunk& chunk) {
  return std::ranges::count_if(chunk.segments,
                               [&](const Segment& segment) { return can_hold_a_fault(unit_of(book, segment.unit)); });
}

double tokens_of(std::span<const Segment> segments) {
  return sum_of(segments, [](const Segment& segment) { return Budget().source_tokens(segment.source); });
}

/// All of it, if it has too few paragraphs.
std::span<const Segment> opening_of(const Book& book, const Chunk& chunk) {
  size_t end = 0;
  for (size_t found = 0; end < chunk.segments.size() && found < k_opening_paragraphs; ++end) {
    found += can_hold_a_fault(unit_of(book, chunk.segments[end].unit)) ? 1 : 0;
  }
  return std::span(chunk.segments).first(end);
}

void start_with_a_short_one(const Book& book, std::vector<Chunk>& chunks) {
  constexpr ptrdiff_t k_most_looked_at = 20;
  const auto rank = [&](const Chunk& chunk) {
    return std::pair(k_opening_paragraphs - std::min(count_fault_holders(book, chunk), k_opening_paragraphs),
                     tokens_of(opening_of(book, chunk)));
  };
  const auto best = std::ranges::min_element(chunks.begin(),
                                             chunks.begin() + std::min(k_most_looked_at, std::ssize(chunks)), {}, rank);
  const std::span<const Segment> head = opening_of(book, *best);
  Chunk opening{.chapter = best->chapter, .segments = {head.begin(), head.end()}};
  best->segments.erase(best->segments.begin(), best->segments.begin() + std::ssize(opening.segments));
  if (best->segments.empty()) {
    chunks.erase(best);
  }
  chunks.insert(chunks.begin(), std::move(opening));
}

}  // namespace

bool can_hold_a_fault(const Unit& unit) {
  constexpr size_t k_fewest_columns = 40;
  return unit.role == UnitRole::paragraph && count_columns(plain_text(unit.text)) >= k_fewest_columns;
}

std::vector<Chunk> pick_excerpts(const Book& book, const PipelineOptions& options, size_t tokens, uint64_t seed) {
  const Budget budget{.chunk_tokens = tokens};
  std::vector<StoredUnit> units;
  for (const Unit& unit : book.units) {
    // A paragraph that would be split has no counterpart in a reference.
    const bool is_tried = unit.skipped.empty() && unit.role != UnitRole::label &&
                          options.chapters.contains(unit.chapter) &&
                          budget.source_tokens(unit.text) <= static_cast<double>(tokens);
    units.push_back(
        {.id = std::ssize(units) + 1, .chapter = unit.chapter, .source = unit.text, .skipped = is_tried ? "" : "no"});
  }
  std::vector<Chunk> chunks = plan_chunks(units, {}, budget, options);
  std::erase_if(chunks, [&](const Chunk& chunk) { return count_fault_holders(book, chunk) == 0; });
  // A title page or a dedication comes last.
  std::ranges::stable_sort(chunks, {}, [&](const Chunk& chunk) {
    return std::pair(tokens_of(chunk.segments) < static_cast<double>(tokens) / 3,
                     lot_of(chunk.segments.front().source, seed));
  });
  if (!chunks.empty()) {
    start_with_a_short_one(book, chunks);
  }
  return chunks;
}

std::vector<Chunk> first_excerpts(const Book& book, std::span<const Chunk> excerpts, size_t paragraphs) {
  std::vector<Chunk> first;
  for (size_t found = 0; first.size() < excerpts.size() && found < paragraphs;) {
    found += count_fault_holders(book, first.emplace_back(excerpts[first.size()]));
  }
  return first;
}

}  // namespace tomeglot
