#pragma once

#include <span>

#include "store/database.hpp"
#include "store/records.hpp"

// The rows of the table `units`, for the files of this folder.
namespace tomeglot {

constexpr std::string_view k_select_units =
    "SELECT units.id, chapter, place, source, skipped, text, role, position, revision, stage = 'edit', "
    "units.id IN approvals "
    "FROM units LEFT JOIN revisions ON revisions.id = revision ";

/// From a row of that statement.
StoredUnit unit_in(const Database& database, const Database::Row& row);

/// A person's text that is not in the book, since its paragraph is gone from the source or is now left as it is.
struct DisplacedEdit {
  UnitId unit;
  size_t position;  ///< where the paragraph would be
  std::string message;
};

/// Those that nobody has dismissed.
std::vector<DisplacedEdit> displaced_edits(Database& database);

/// For an edit whose text has gone into another unit.
void dismiss_displaced_edit(Database& database, const StoredUnit& unit);

/// Makes each a finding of the paragraph that now stands in its place.
void raise_displaced_edits(Database& database, const Book& book, std::span<const UnitId> ids);

}  // namespace tomeglot
