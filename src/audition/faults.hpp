#pragma once

#include <set>

#include "dispatch/route.hpp"
#include "glossary/glossary.hpp"

// The faults that code can plant in a good translation. All text here is plain, with no tags.
namespace tomeglot {

/// From `spelling` on they are slips, which show without the source.
enum class FaultKind { dropped, added, negation, number, name, gender, spelling, doubled, agreement };
constexpr Names<FaultKind, 9> k_fault_kinds{{"dropped-sentence", "added-sentence", "negation", "number", "name",
                                             "gender", "spelling", "doubled-word", "agreement"}};

/// Whose job it is to find it.
constexpr Stage stage_for(FaultKind kind) {
  return kind < FaultKind::spelling ? Stage::review : Stage::proofread;
}

/// Whether the language has the word lists that the fault needs.
bool can_plant(FaultKind kind, const Language& language);

/// What the whole good text has to offer. Faults are made of its words, so that they do not stand out by their style.
struct SpareWords {
  std::vector<std::string> sentences;
  std::set<std::string> names;
  std::set<std::string, std::less<>> words;  ///< case-folded
};

/// A paragraph that is to get a fault.
struct FaultSite {
  std::string_view source;
  std::string_view text;
  const LanguagePair& languages;
  const Glossary& glossary;
  uint64_t lot = 0;  ///< settles every choice

  /// The text, with something else in the place of a view into it.
  std::string with(std::string_view part, std::string_view other) const;
};

void gather_spares(const FaultSite& site, SpareWords& spares);

/// The text with one fault of that kind, if it has a place for one.
std::optional<std::string> plant_fault(FaultKind kind, const FaultSite& site, const SpareWords& spares);

/// Whether most of the words that the fault took are back, and most that it brought are gone.
bool is_fault_undone(std::string_view good, std::string_view faulty, std::string_view after);

}  // namespace tomeglot
