#include <algorithm>
#include <set>

#include "book/own_marks.hpp"
#include "store/units.hpp"
#include "text/unicode.hpp"

namespace tomeglot {
namespace {

std::string displaced_message(std::string_view source, std::string_view text) {
  constexpr size_t k_excerpt = 60;
  return fmt::format("{}“{}”. The edit was: {}", k_edit_displaced, keep_start(plain_text(source), k_excerpt),
                     plain_text(with_notes_in_brackets(text)));
}

void insert_displaced(Database& database, UnitId unit, const std::string& message, std::string_view standing) {
  database.execute("INSERT INTO findings VALUES (?, 0, ?, ?, ?)", unit, row_of(FindingKind::source_changed).name,
                   message, standing);
}

}  // namespace

std::vector<DisplacedEdit> displaced_edits(Database& database) {
  // By message alone, as the paragraph that showed one may be gone too.
  std::set<std::string> dismissed;
  database.query("SELECT message FROM findings WHERE standing = 'accepted'",
                 [&](Database::Row& row) { dismissed.insert(row.getColumn(0).getString()); });
  std::vector<DisplacedEdit> edits;
  database.query(
      "SELECT unit, position, source, text FROM units CROSS JOIN revisions ON unit = units.id "
      "WHERE (retired OR skipped <> '') AND stage = 'edit' AND text <> '' "
      "AND (revisions.id = revision OR standing = 'proposed') ORDER BY position, revisions.id",
      [&](Database::Row& row) {
        if (std::string message = displaced_message(Database::view(row, 2), Database::view(row, 3));
            !dismissed.contains(message) && !is_left_out(Database::view(row, 3))) {
          edits.push_back({row.getColumn(0), row.getColumn(1).getUInt(), std::move(message)});
        }
      });
  return edits;
}

void dismiss_displaced_edit(Database& database, const StoredUnit& unit) {
  insert_displaced(database, unit.id, displaced_message(unit.source, unit.translation.value_or("")), "accepted");
}

void raise_displaced_edits(Database& database, const Book& book, std::span<const UnitId> ids) {
  std::vector<size_t> shown;
  for (size_t position = 0; position < book.units.size(); ++position) {
    if (book.units[position].skipped.empty()) {
      shown.push_back(position);
    }
  }
  database.execute("DELETE FROM findings WHERE standing = 'displaced'");
  for (const DisplacedEdit& edit : shown.empty() ? std::vector<DisplacedEdit>{} : displaced_edits(database)) {
    const size_t position = *std::min(std::ranges::lower_bound(shown, edit.position), shown.end() - 1);
    insert_displaced(database, ids[position], edit.message, "displaced");
  }
}

}  // namespace tomeglot
