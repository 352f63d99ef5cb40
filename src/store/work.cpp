#include <unordered_map>
#include <utility>

#include "book/own_marks.hpp"
#include "store/findings.hpp"
#include "store/scope.hpp"
#include "store/store.hpp"

namespace tomeglot {

using Row = Database::Row;

namespace {

/// In reading order, each with its chunk and its chapter. An edited unit is one finished segment, whose chunk is 0 if
/// no run has planned it.
template <typename Visit>
void read_segments(Database& file, UnitScope scope, Visit visit) {
  FindingsByPart findings = read_findings(file, scope, "open");
  UnitId previous = 0;
  query_within(file, scope,
               "SELECT chunk, chapter, units.id, edit.id, iif(edit.id, source, coalesce(part_source, source)), "
               "coalesce(edit.text, drafts.text, part_draft), coalesce(edit.text, texts.text, part_text), "
               "offset, step, tries, batch, sent_back FROM units LEFT JOIN segments ON segments.unit = units.id "
               "LEFT JOIN revisions AS edit ON edit.id = revision AND edit.stage = 'edit' "
               "LEFT JOIN revisions AS drafts ON drafts.id = draft LEFT JOIN revisions AS texts ON texts.id = latest "
               "WHERE {} AND skipped = '' AND (chunk OR edit.id) ORDER BY position, offset",
               [&](Row& row) {
                 Segment segment{.unit = row.getColumn(2),
                                 .source = row.getColumn(4),
                                 .draft = row.getColumn(5),
                                 .text = row.getColumn(6),
                                 .step = Step::done,
                                 .edit = row.getColumn(3)};
                 if (std::exchange(previous, segment.unit) == segment.unit && segment.edit != 0) {
                   return;
                 }
                 if (segment.edit != 0) {
                   segment.draft = segment.text = is_left_out(segment.text) ? "" : without_own_marks(segment.text);
                 } else {
                   segment.offset = row.getColumn(7);
                   segment.step = file.read_enum(k_steps, row.getColumn(8));
                   segment.tries = row.getColumn(9);
                   segment.batch = row.getColumn(10);
                   segment.sent_back = row.getColumn(11).getInt() != 0;
                 }
                 if (auto found = findings.extract({segment.unit, segment.offset})) {
                   segment.findings = std::move(found.mapped());
                 }
                 visit(row.getColumn(0).getInt64(), row.getColumn(1).getInt(), std::move(segment));
               });
}

}  // namespace

std::vector<Segment> Store::translated_segments(UnitScope scope) const {
  std::vector<Segment> segments;
  read_segments(database(), scope, [&](int64_t /*chunk*/, int /*chapter*/, Segment segment) {
    if (!segment.text.empty()) {
      segments.push_back(std::move(segment));
    }
  });
  return segments;
}

std::vector<Chunk> Store::chunks() const {
  Database& file = database();
  std::vector<Chunk> chunks;
  std::unordered_map<int64_t, size_t> index_by_id;
  read_segments(file, {}, [&](int64_t id, int chapter, Segment segment) {
    if (id != 0) {
      const auto [entry, is_new] = index_by_id.emplace(id, chunks.size());
      if (is_new) {
        chunks.push_back({.id = id, .chapter = chapter});
      }
      chunks[entry->second].segments.push_back(std::move(segment));
    }
  });

  for (Chunk& chunk : chunks) {
    file.query(
        "SELECT round, summary_tries, summary FROM chunks WHERE id = ?",
        [&](Row& row) {
          chunk.round = row.getColumn(0);
          chunk.summary_tries = row.getColumn(1);
          if (!row.getColumn(2).isNull()) {
            chunk.summary = Summary{.text = row.getColumn(2)};
          }
        },
        chunk.id);
    file.query(
        "SELECT who, trait, value, whom, authority FROM story_facts WHERE chunk = ? ORDER BY rowid",
        [&](Row& row) {
          if (chunk.summary) {
            chunk.summary->facts.push_back({row.getColumn(0), file.read_enum(k_traits, row.getColumn(1)),
                                            row.getColumn(2), row.getColumn(3),
                                            file.read_enum(k_authorities, row.getColumn(4))});
          }
        },
        chunk.id);
  }
  drop_accepted_findings(chunks);
  return chunks;
}

std::set<UnitId> Store::unfinished_units() const {
  std::set<UnitId> units;
  database().query(
      "SELECT unit FROM segments WHERE step <> ? EXCEPT SELECT unit FROM edits",
      [&](Row& row) { units.insert(row.getColumn(0).getInt64()); }, k_steps[Step::done]);
  return units;
}

std::vector<RequestRecord> Store::latest_requests() const {
  std::vector<RequestRecord> requests;
  database().query(
      "SELECT stage, role, model, problem, max(id) AS last FROM requests GROUP BY stage, role, model ORDER BY last",
      [&](Row& row) {
        requests.push_back({.stage = row.getColumn(0),
                            .role = row.getColumn(1),
                            .model = row.getColumn(2),
                            .problem = row.getColumn(3)});
      });
  return requests;
}

void Store::forget_undrafted_chapters() {
  database().execute(
      "DELETE FROM segments WHERE unit IN (SELECT id FROM units WHERE chapter NOT IN "
      "(SELECT chapter FROM segments JOIN units ON units.id = unit WHERE latest OR part_text <> ''))");
  database().execute("DELETE FROM chunks WHERE id NOT IN (SELECT chunk FROM segments)");
  database().execute(
      "DELETE FROM findings WHERE standing = 'open' AND unit NOT IN "
      "(SELECT unit FROM segments UNION SELECT unit FROM edits)");
}

std::map<int, std::string> Store::book_summaries() const {
  std::map<int, std::string> summaries;
  database().query("SELECT last_chapter, text FROM book_summaries",
                   [&](Row& row) { summaries.emplace(row.getColumn(0).getInt(), row.getColumn(1).getString()); });
  return summaries;
}

void Store::save_book_summary(int last_chapter, std::string_view text) {
  database().execute("REPLACE INTO book_summaries VALUES (?, ?)", last_chapter, text);
}

void Store::forget_book_summary(int last_chapter) {
  database().execute("DELETE FROM book_summaries WHERE last_chapter = ?", last_chapter);
}

}  // namespace tomeglot
