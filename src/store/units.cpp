#include <algorithm>

#include "store/database.hpp"
#include "store/matching.hpp"
#include "store/scope.hpp"
#include "store/store.hpp"

namespace tomeglot {
namespace {

struct KnownUnit {
  UnitId id;
  bool retired;
  std::optional<std::string> translation;
  bool is_edited;
};

std::optional<std::string> text_or_null(const SQLite::Column& column) {
  return column.isNull() ? std::nullopt : std::optional(column.getString());
}

/// For each unit of the book, the stored one that it is. Retired ones count too: a paragraph may come back.
std::vector<std::optional<KnownUnit>> recognise(Database& database, const Book& book) {
  std::vector<KnownUnit> known;
  std::vector<std::string> known_texts;
  database.query(
      "SELECT units.id, retired, text, source, stage = 'edit' FROM units LEFT JOIN revisions ON revisions.id = "
      "revision "
      "ORDER BY retired, position, units.id",
      [&](Database::Row& row) {
        known.push_back({row.getColumn(0), row.getColumn(1).getInt() != 0, text_or_null(row.getColumn(2)),
                         row.getColumn(4).getInt() != 0});
        known_texts.push_back(row.getColumn(3));
      });
  std::vector<std::string> texts(book.units.size());
  std::ranges::transform(book.units, texts.begin(), &Unit::text);

  std::vector<std::optional<KnownUnit>> recognised;
  for (const auto& match : match_texts(known_texts, texts)) {
    recognised.push_back(match ? std::optional(std::move(known[*match])) : std::nullopt);
  }
  return recognised;
}

}  // namespace

UnitSync Store::sync_units(const Book& book) {
  const auto recognised = recognise(database(), book);
  UnitSync sync;
  database().query("SELECT count(*) FROM units WHERE NOT retired",
                   [&](Database::Row& row) { sync.retired = row.getColumn(0).getUInt(); });
  database().execute("UPDATE units SET retired = 1");
  for (size_t position = 0; position < book.units.size(); ++position) {
    const Unit& unit = book.units[position];
    const auto& known = recognised[position];
    if (known) {
      database().execute(
          "UPDATE units SET retired = 0, role = ?, position = ?, chapter = ?, place = ?, skipped = ? WHERE id = ?",
          k_unit_roles[unit.role], position, unit.chapter, unit.place, unit.skipped, known->id);
    } else {
      database().execute(
          "INSERT INTO units (role, position, chapter, place, skipped, source) VALUES (?, ?, ?, ?, ?, ?)",
          k_unit_roles[unit.role], position, unit.chapter, unit.place, unit.skipped, unit.text);
    }
    if (known && !known->retired) {
      --sync.retired;
    } else {
      ++sync.added;
    }
  }

  database().execute("DELETE FROM chapters");
  for (size_t index = 0; index < book.chapters.size(); ++index) {
    database().execute("INSERT INTO chapters VALUES (?, ?)", index + 1, book.chapters[index]);
  }
  return sync;
}

Translations Store::translations_for(const Book& book) const {
  Translations translations;
  for (auto& known : recognise(database(), book)) {
    const bool wanted = book.units[translations.size()].skipped.empty();
    translations.push_back(known && wanted ? std::move(known->translation) : std::nullopt);
  }
  return translations;
}

Translations Store::edits_for(const Book& book) const {
  Translations edits;
  for (auto& known : recognise(database(), book)) {
    const bool wanted = known && known->is_edited && book.units[edits.size()].skipped.empty();
    edits.push_back(wanted ? std::move(known->translation) : std::nullopt);
  }
  return edits;
}

std::vector<StoredUnit> Store::units(UnitScope scope) const {
  std::vector<StoredUnit> units;
  query_within(database(), scope,
               "SELECT units.id, chapter, place, source, skipped, text, role, position, revision, stage = 'edit' "
               "FROM units LEFT JOIN revisions ON revisions.id = revision WHERE {} ORDER BY position",
               [&](Database::Row& row) {
                 const UnitRole role = database().read_enum(k_unit_roles, row.getColumn(6));
                 units.push_back({row.getColumn(0), row.getColumn(1), row.getColumn(2), row.getColumn(3),
                                  row.getColumn(4), text_or_null(row.getColumn(5)), role == UnitRole::label, role,
                                  row.getColumn(7).getUInt(), row.getColumn(8), row.getColumn(9).getInt() != 0});
               });
  return units;
}

std::vector<std::string> Store::chapter_titles() const {
  std::vector<std::string> titles;
  database().query("SELECT title FROM chapters ORDER BY number",
                   [&](Database::Row& row) { titles.push_back(row.getColumn(0)); });
  return titles;
}

}  // namespace tomeglot
