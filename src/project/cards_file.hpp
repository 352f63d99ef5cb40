#pragma once

#include <vector>

#include "project/mass_change.hpp"
#include "project/project.hpp"
#include "store/story.hpp"

// `cards.csv` holds a person's own facts about the characters. No run adds to it, and it need not exist.
namespace tomeglot {

std::vector<StoryFact> read_cards(const fs::path& file, bool in_series);

KeptFile kept_cards(const fs::path& file, bool in_series);

KeyedRows rows_of_cards(const fs::path& file, bool in_series);

/// Throws with the rule that the row breaks, and no place.
StoryFact fact_in_card(const KeyedRow& row, bool in_series);

/// Takes in the file as it was saved, changes its rows, and writes it if need be. A person's own columns stay.
void update_cards(Project& project, VersionCause cause, const std::function<void(KeyedRows&)>& change,
                  const AgreedChanges& agreed = {});

/// Adds the cards that a book had while it stood alone to those of its series.
void bring_cards_along(Project& project, KeyedRows own);

}  // namespace tomeglot
