#include <algorithm>

#include "book/own_marks.hpp"
#include "book/splitting.hpp"
#include "store/findings.hpp"
#include "store/store.hpp"

// A stage holds its texts in memory. Here they become revisions, and a segment's row refers to those.
namespace tomeglot {
namespace {

/// What the store has of a segment's unit.
struct StoredState {
  bool is_whole = false;  ///< the segment is all of it
  RevisionId current = 0;
  bool is_edited = false;
  std::string edit;       ///< its text, if it is
  RevisionId draft = 0;   ///< one that has the segment's draft
  RevisionId latest = 0;  ///< one that has its text
};

StoredState state_of(Database& file, const Segment& segment) {
  StoredState state;
  file.query(
      "SELECT source, revision, revisions.id, stage = 'edit', text FROM units LEFT JOIN revisions ON unit = units.id "
      "WHERE units.id = ?",
      [&](Database::Row& row) {
        state.is_whole = Database::view(row, 0) == segment.source;
        state.current = row.getColumn(1);
        const RevisionId id = row.getColumn(2);
        if (id == state.current && row.getColumn(3).getInt() != 0) {
          state.is_edited = true;
          state.edit = Database::view(row, 4);
        }
        if (const std::string_view text = Database::view(row, 4); state.is_whole && !text.empty()) {
          state.draft = text == segment.draft ? id : state.draft;
          state.latest = text == segment.text ? id : state.latest;
        }
      },
      segment.unit);
  return state;
}

/// It never takes the place of a person's edit: it is a proposal if the stage had that edit before it, or else late.
RevisionId append_revision(Store& store, Database& file, const Segment& segment, const StoredState& state,
                           const Changes& changes, const std::string& text) {
  StoredRevision revision{{segment.unit, changes.stage, changes.model, text, changes.reasons.at(segment.unit)}};
  revision.parent = state.current;
  if (state.is_edited) {
    revision.standing = segment.edit == state.current ? Standing::proposed : Standing::late;
    revision.text = with_own_marks_of(segment.edit == state.current ? state.edit : "", text);
    revision.parent =
        segment.edit != 0
            ? segment.edit
            : file.number("SELECT max(id) FROM revisions WHERE unit = ? AND stage <> 'edit'", segment.unit);
  }
  return store.insert_revision(revision);
}

void insert_segment(Database& file, int64_t chunk, const Segment& segment, const StoredState& state) {
  const auto unless = [](bool is_elsewhere, std::string_view text) { return is_elsewhere ? std::string_view() : text; };
  file.execute("INSERT INTO segments VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, 0), nullif(?, 0), nullif(?, ''), ?, ?)",
               chunk, segment.unit, segment.offset, k_steps[segment.step], segment.tries, segment.batch,
               segment.sent_back, state.draft, state.latest, unless(state.is_whole, segment.source),
               unless(state.draft != 0, segment.draft), unless(state.latest != 0, segment.text));
}

/// The checks' findings stay as they are stored: the segment may hold a proposal in place of the person's text.
void save_stage_findings_of_edit(Store& store, Database& file, Segment segment) {
  std::erase_if(segment.findings, is_doubt);
  FindingsByPart stored = read_findings(file, {.unit = segment.unit}, "open");
  std::ranges::copy_if(stored[{segment.unit, 0}], std::back_inserter(segment.findings), is_doubt);
  store.save_findings(segment);
}

/// Leaves it without segments, but for those of retired and skipped units, which are not loaded.
void start_chunk(Database& file, Chunk& chunk) {
  if (chunk.id == 0) {
    file.execute("INSERT INTO chunks DEFAULT VALUES");
    chunk.id = file.last_id();
  }
  file.execute("UPDATE chunks SET round = ?, summary_tries = ?, summary = iif(?, ?, NULL) WHERE id = ?", chunk.round,
               chunk.summary_tries, chunk.summary.has_value(), chunk.summary ? chunk.summary->text : "", chunk.id);
  file.execute("DELETE FROM story_facts WHERE chunk = ?", chunk.id);
  if (chunk.summary) {
    for (const StoryFact& fact : chunk.summary->facts) {
      file.execute("INSERT INTO story_facts VALUES (?, ?, ?, ?, ?, ?)", chunk.id, fact.who, k_traits[fact.trait],
                   fact.value, fact.whom, k_authorities[fact.authority]);
    }
  }
  file.execute(
      "DELETE FROM findings WHERE rowid IN (SELECT findings.rowid FROM segments JOIN findings USING (unit, offset) "
      "JOIN units ON id = unit WHERE chunk = ? AND standing = 'open' AND NOT retired AND skipped = '' "
      "AND NOT EXISTS (SELECT 1 FROM edits WHERE unit = segments.unit))",
      chunk.id);
  file.execute(
      "DELETE FROM segments WHERE chunk = ? AND (SELECT NOT retired AND skipped = '' FROM units WHERE id = unit)",
      chunk.id);
}

}  // namespace

void Store::save_chunks(std::span<Chunk> chunks, const Changes& changes) {
  Database& file = database();
  std::map<UnitId, const Segment*> changed_in_parts;
  for (Chunk& chunk : chunks) {
    start_chunk(file, chunk);
    for (const Segment& segment : chunk.segments) {
      StoredState state = state_of(file, segment);
      if (changes.reasons.contains(segment.unit) && !state.is_whole) {
        changed_in_parts.emplace(segment.unit, &segment);
      } else if (changes.reasons.contains(segment.unit) && !segment.text.empty()) {
        state.latest = append_revision(*this, file, segment, state, changes, segment.text);
        state.draft = segment.draft == segment.text ? state.latest : state.draft;
      }
      if (segment.edit != 0) {
        state.draft = state.latest = segment.edit;
        file.execute("DELETE FROM segments WHERE unit = ?", segment.unit);  // its parts in other chunks
        save_stage_findings_of_edit(*this, file, segment);
      } else if (!state.is_edited) {
        insert_findings(file, segment);
      }
      insert_segment(file, chunk.id, segment, state);
    }
  }
  // The parts of a unit can be in several chunks, and make a revision once all of them are translated.
  for (const auto& [unit, segment] : changed_in_parts) {
    std::vector<std::string> parts;
    file.query(
        "SELECT part_text FROM segments WHERE unit = ? ORDER BY offset",
        [&](Database::Row& row) { parts.push_back(row.getColumn(0)); }, unit);
    if (std::ranges::none_of(parts, &std::string::empty)) {
      append_revision(*this, file, *segment, state_of(file, *segment), changes,
                      join_parts(parts, changes.has_spaces ? " " : ""));
    }
  }
}

}  // namespace tomeglot
