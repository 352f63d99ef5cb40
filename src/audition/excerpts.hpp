#pragma once

#include "book/book.hpp"
#include "pipeline/options.hpp"

namespace tomeglot {

/// The unit that a segment of an excerpt stands for.
inline const Unit& unit_of(const Book& book, UnitId id) {
  return book.units.at(static_cast<size_t>(id) - 1);
}

/// A heading or a bare "Yes." has no room for a fault.
bool can_hold_a_fault(const Unit& unit);

/// Passages from all over the selected chapters, in the order in which to try them. They depend on the book and the
/// seed alone, so every model gets the same ones, and a slow model gets the first few of a fast one's.
/// The first is only a few short paragraphs, which any model can finish.
std::vector<Chunk> pick_excerpts(const Book& book, const PipelineOptions& options, size_t tokens, uint64_t seed);

/// The first ones, until they have so many paragraphs that can hold a fault.
std::vector<Chunk> first_excerpts(const Book& book, std::span<const Chunk> excerpts, size_t paragraphs);

}  // namespace tomeglot
