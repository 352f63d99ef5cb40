#include "store/scope.hpp"
#include "store/store.hpp"

namespace tomeglot {
namespace {

std::vector<StoredRevision> read_revisions(Database& database, UnitScope scope, const std::string& condition) {
  std::vector<StoredRevision> revisions;
  query_within(
      database, scope,
      "SELECT unit, stage, model, text, reason, revisions.id, parent, standing, created "
      "FROM revisions JOIN units ON units.id = unit WHERE {} AND " +
          condition + " ORDER BY revisions.id",
      [&](Database::Row& row) {
        revisions.push_back({{row.getColumn(0), row.getColumn(1), row.getColumn(2), row.getColumn(3), row.getColumn(4)},
                             row.getColumn(5),
                             row.getColumn(6),
                             database.read_enum(k_standings, row.getColumn(7)),
                             row.getColumn(8)});
      });
  return revisions;
}

}  // namespace

RevisionId Store::insert_revision(const StoredRevision& revision) {
  Database& file = database();
  if (revision.standing != Standing::late) {
    file.execute(
        "UPDATE revisions SET standing = 'declined' WHERE unit = ? AND standing = 'proposed' AND text = ? "
        "AND (? OR stage <> 'edit')",
        revision.unit, revision.text, revision.is_edit());
  }
  if (revision.standing == Standing::taken && file.changes() == 0) {
    file.execute(
        "UPDATE revisions SET standing = 'declined' WHERE unit = ? AND standing = 'proposed' AND stage <> 'edit'",
        revision.unit);
  }
  file.execute(
      "INSERT INTO revisions (unit, parent, stage, model, text, reason, standing) "
      "VALUES (?, nullif(?, 0), ?, ?, ?, ?, ?)",
      revision.unit, revision.parent, revision.stage, revision.model, revision.text, revision.reason,
      k_standings[revision.standing]);
  const RevisionId id = file.last_id();
  if (revision.standing == Standing::taken) {
    file.execute("UPDATE units SET revision = ? WHERE id = ?", id, revision.unit);
  }
  return id;
}

std::map<UnitId, Revision> Store::current_revisions() const {
  std::map<UnitId, Revision> current;
  database().query(
      "SELECT unit, stage, text FROM units JOIN revisions ON revisions.id = revision",
      [&](Database::Row& row) { current[row.getColumn(0)] = {.stage = row.getColumn(1), .text = row.getColumn(2)}; });
  return current;
}

std::vector<StoredRevision> Store::history(UnitScope scope) const {
  return read_revisions(database(), scope, "TRUE");
}

std::vector<StoredRevision> Store::proposals(UnitScope scope) const {
  return read_revisions(database(), scope, "standing = 'proposed'");
}

}  // namespace tomeglot
