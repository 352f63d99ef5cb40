#include "store/units.hpp"

#include "store/scope.hpp"
#include "store/store.hpp"

namespace tomeglot {

StoredUnit unit_in(const Database& database, const Database::Row& row) {
  return {row.getColumn(0),
          row.getColumn(1),
          row.getColumn(2),
          row.getColumn(3),
          row.getColumn(4),
          row.getColumn(5).isNull() ? std::nullopt : std::optional(row.getColumn(5).getString()),
          database.read_enum(k_unit_roles, row.getColumn(6)),
          row.getColumn(7).getUInt(),
          row.getColumn(8),
          row.getColumn(9).getInt() != 0,
          row.getColumn(10).getInt() != 0};
}

std::vector<StoredUnit> Store::units(UnitScope scope) const {
  std::vector<StoredUnit> units;
  query_within(database(), scope, std::string(k_select_units) + "WHERE {} ORDER BY position",
               [&](Database::Row& row) { units.push_back(unit_in(database(), row)); });
  return units;
}

std::optional<std::vector<UnitId>> Store::identify_units(const Book& book) const {
  std::vector<UnitId> ids;
  bool is_same = true;
  database().query("SELECT id, source FROM units WHERE NOT retired ORDER BY position", [&](Database::Row& row) {
    is_same = is_same && ids.size() < book.units.size() && book.units[ids.size()].text == Database::view(row, 1);
    ids.push_back(row.getColumn(0));
  });
  return is_same && ids.size() == book.units.size() ? std::optional(ids) : std::nullopt;
}

std::vector<std::string> Store::chapter_titles() const {
  std::vector<std::string> titles;
  database().query("SELECT title FROM chapters ORDER BY number",
                   [&](Database::Row& row) { titles.push_back(row.getColumn(0)); });
  return titles;
}

}  // namespace tomeglot
