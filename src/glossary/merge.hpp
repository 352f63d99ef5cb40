#pragma once

#include <set>

#include "glossary/entry.hpp"

// The CSV file is the glossary's one home, and both we and a person write to it. What we wrote last tells the two
// apart. So a write is: read the file, `notice_edits`, `propose`, write the file, and remember the result.
namespace tomeglot {

struct GlossaryState {
  std::vector<GlossaryEntry> entries;
  std::set<std::string> deleted;  ///< the spellings that a person has taken out

  bool operator==(const GlossaryState&) const = default;
};

/// The rows of the file, in its order. Those that differ from `remembered` are now a person's, and those that are gone
/// are deleted.
GlossaryState notice_edits(const GlossaryState& remembered, std::vector<GlossaryEntry> in_file);

/// Adds what the scan or a model has found, unless it was deleted. A row that shares a spelling with a proposal keeps
/// all that it has, and gains what it lacks: a person's row only a missing target. A row of the scan's that has no
/// target yet is replaced by the model's.
void propose(GlossaryState& state, const std::vector<GlossaryEntry>& proposals);

/// Takes out the rows of the scan's that the model calls junk.
void withdraw(GlossaryState& state, const std::set<std::string>& sources);

/// Adds the glossary of a book that joins a series. A person's row outranks a model's. Between equals the series wins.
void merge_volume(GlossaryState& series, const GlossaryState& volume);

/// What became of a row that was learned.
enum class LearnedRow { added, changed, same, overruled, deleted };
constexpr Names<LearnedRow, 5> k_learned_rows{{"added", "changed", "same", "overruled", "deleted"}};

/// Adds what a published translation shows. It outranks every row but a person's, and what a person has deleted stays
/// out. A row that was learned before goes if it is among the `outdated` and is not learned again.
std::vector<LearnedRow> enter_learned(GlossaryState& state, const std::vector<GlossaryEntry>& entries,
                                      std::set<std::string> outdated);

struct ImportCounts {
  size_t added = 0;
  size_t changed = 0;
};

/// Adds a person's entries, which outrank the rows that are there. What they leave blank is kept.
ImportCounts import_entries(std::vector<GlossaryEntry>& entries, const std::vector<GlossaryEntry>& imported);

}  // namespace tomeglot
