#include "store/findings.hpp"

#include <algorithm>

#include "store/scope.hpp"
#include "store/store.hpp"

namespace tomeglot {
namespace {

bool is_accepted(const FindingsByPart& accepted, UnitId unit, const Finding& finding) {
  const auto found = accepted.find({unit, 0});
  return found != accepted.end() && std::ranges::count(found->second, finding) > 0;
}

bool is_translated(Database& database, UnitId unit) {
  return database.number("SELECT revision FROM units WHERE id = ?", unit) != 0;
}

}  // namespace

FindingsByPart read_findings(Database& database, UnitScope scope, std::string_view standing) {
  FindingsByPart findings;
  query_within(
      database, scope,
      "SELECT unit, offset, kind, message FROM findings CROSS JOIN units ON id = unit "
      "WHERE {} AND skipped = '' AND standing = ?4 ORDER BY findings.rowid",
      [&](Database::Row& row) {
        findings[{row.getColumn(0).getInt64(), row.getColumn(1).getInt64()}].push_back(
            {finding_kind_named(row.getColumn(2).getText()), row.getColumn(3)});
      },
      standing);
  return findings;
}

void insert_findings(Database& database, const Segment& segment) {
  for (const Finding& finding : segment.findings) {
    database.execute("INSERT INTO findings VALUES (?, ?, ?, ?, 'open')", segment.unit, segment.offset,
                     finding.row().name, finding.message);
  }
}

FindingsByUnit Store::open_findings(UnitScope scope, std::span<const Segment> rechecked) const {
  FindingsByUnit open;
  for (const StoredRevision& proposal : proposals(scope)) {
    std::vector<Finding>& findings = open[proposal.unit];
    findings.insert(findings.begin(), {FindingKind::proposal, proposal.reason, proposal.id});
  }
  FindingsByPart raised = read_findings(database(), scope, "open");
  for (const Segment& segment : rechecked) {
    raised[{segment.unit, segment.offset}] = segment.findings;
  }
  const FindingsByPart accepted = read_findings(database(), scope, "accepted");
  for (const auto& [part, findings] : read_findings(database(), scope, "displaced")) {
    const UnitId unit = part.first;
    std::ranges::copy_if(findings, std::back_inserter(open[unit]),
                         [&](const Finding& finding) { return !is_accepted(accepted, unit, finding); });
  }
  for (auto& [part, findings] : raised) {
    const UnitId unit = part.first;
    const bool has_text = is_translated(database(), unit);
    for (Finding& finding : findings) {
      if (is_accepted(accepted, unit, finding) || (!has_text && finding.kind != FindingKind::untranslated)) {
        continue;
      }
      if (has_text && finding.kind == FindingKind::untranslated) {
        finding = {FindingKind::stage_failed, std::string(k_redo_failed) + finding.message};
      }
      if (!is_accepted(accepted, unit, finding) && std::ranges::count(open[unit], finding) == 0) {
        open[unit].push_back(std::move(finding));
      }
    }
  }
  return open;
}

void Store::save_findings(const Segment& segment) {
  if (database().number("SELECT revision FROM edits WHERE unit = ?", segment.unit) == segment.edit) {
    // An edit stands for all the parts of its unit.
    database().execute("DELETE FROM findings WHERE unit = ? AND (? OR offset = ?) AND standing = 'open'", segment.unit,
                       segment.edit != 0, segment.offset);
    insert_findings(database(), segment);
  }
}

void Store::accept_finding(UnitId unit, const Finding& finding) {
  if (finding.kind == FindingKind::proposal) {
    database().execute(
        "UPDATE revisions SET standing = 'declined' WHERE unit = ?1 AND standing = 'proposed' "
        "AND iif(?2, id = ?2, reason = ?3)",
        unit, finding.proposal, finding.message);
  } else {
    reopen_finding(unit, finding);  // so that it is not there twice
    database().execute("INSERT INTO findings VALUES (?, 0, ?, ?, 'accepted')", unit, finding.row().name,
                       finding.message);
  }
}

void Store::reopen_finding(UnitId unit, const Finding& finding) {
  if (finding.kind == FindingKind::proposal) {
    database().execute(
        "UPDATE revisions SET standing = 'proposed' WHERE unit = ?1 AND standing = 'declined' AND iif(?2, id = ?2, "
        "id = (SELECT max(id) FROM revisions WHERE unit = ?1 AND (standing = 'taken' OR reason = ?3)))",
        unit, finding.proposal, finding.message);
  } else {
    database().execute("DELETE FROM findings WHERE unit = ? AND kind = ? AND message = ? AND standing = 'accepted'",
                       unit, finding.row().name, finding.message);
  }
}

void Store::drop_accepted_findings(std::span<Chunk> chunks) const {
  const FindingsByPart accepted = read_findings(database(), {}, "accepted");
  for (Chunk& chunk : chunks) {
    for (Segment& segment : chunk.segments) {
      std::erase_if(segment.findings, [&](const Finding& each) { return is_accepted(accepted, segment.unit, each); });
    }
  }
}

}  // namespace tomeglot
