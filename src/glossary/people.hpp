#pragma once

#include "glossary/entry.hpp"

// Several rows can be one person: `Lord Greystoke` names `John Clayton` under `same_as`. Unlike an alias, such a row
// has its own translation and forms, and a wrong link is undone by emptying one cell.
namespace tomeglot {

/// For each row, the place of its person's main row: the one that is linked to no other, or else the first. A link may
/// name an alias, go through other rows, or name a row that is gone.
std::vector<size_t> main_rows(const std::vector<GlossaryEntry>& rows);

/// Gives all of a person's rows one gender. One that the user has written comes first, and is never replaced.
void share_genders(std::vector<GlossaryEntry>& rows);

}  // namespace tomeglot
