#pragma once

#include "audition/audition.hpp"

// Where the text comes from that faults are planted in.
namespace tomeglot {

/// Plain text, by unit.
using TextsByUnit = std::map<UnitId, std::string>;

/// Throws unless the file has the book's paragraphs, one for one.
TextsByUnit read_reference(const fs::path& file, const Book& book);

/// For each paragraph, the draft of the best model that has one with no finding. Returns those models too.
std::pair<TextsByUnit, std::set<size_t>> best_drafts(std::span<const Performance> models, const Book& book);

/// The paragraphs of the excerpts that have a translation and room for a fault.
std::vector<TrialPassage> good_passages(std::span<const Chunk> excerpts, const TextsByUnit& texts, const Book& book,
                                        const LanguagePair& languages);

/// Sets each draft's chrF, on the paragraphs that all the drafts have.
void score_drafts(std::span<Performance> models, const TextsByUnit& reference, const Book& book);

}  // namespace tomeglot
