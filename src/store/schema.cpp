#include "store/schema.hpp"

#include <array>

#include "util/error.hpp"

namespace tomeglot {
namespace {

constexpr std::array k_project_migrations{
    R"sql(
-- The record: what the book says, and what was made of it. Rows are retired or superseded, never deleted.

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE chapters (number INTEGER PRIMARY KEY, title TEXT NOT NULL) STRICT;

CREATE TABLE units (
  id       INTEGER PRIMARY KEY,
  source   TEXT NOT NULL,
  role     TEXT NOT NULL,
  position INTEGER NOT NULL,
  chapter  INTEGER NOT NULL,
  place    TEXT NOT NULL,
  skipped  TEXT NOT NULL,
  retired  INTEGER NOT NULL DEFAULT 0,
  revision INTEGER REFERENCES revisions  -- the current one
) STRICT;

CREATE TABLE revisions (
  id      INTEGER PRIMARY KEY,
  unit    INTEGER NOT NULL REFERENCES units,
  parent  INTEGER REFERENCES revisions,
  stage   TEXT NOT NULL,
  model   TEXT NOT NULL,
  text    TEXT NOT NULL,
  reason  TEXT NOT NULL,
  created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
) STRICT;

CREATE TABLE requests (
  id            INTEGER PRIMARY KEY,
  stage         TEXT NOT NULL,
  role          TEXT NOT NULL,
  model         TEXT NOT NULL,
  chapter       INTEGER NOT NULL,
  retry         INTEGER NOT NULL,
  prompt_tokens INTEGER NOT NULL,
  cached_tokens INTEGER NOT NULL,
  reply_tokens  INTEGER NOT NULL,
  seconds       REAL NOT NULL,
  problem       TEXT NOT NULL,
  finished      TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;

-- The work: how far each piece has got. records.hpp explains the columns.

CREATE TABLE chunks (
  id            INTEGER PRIMARY KEY,
  round         INTEGER NOT NULL DEFAULT 0,
  summary       TEXT,
  narrator      TEXT NOT NULL DEFAULT 'unknown',
  summary_tries INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE people (
  chunk  INTEGER NOT NULL REFERENCES chunks ON DELETE CASCADE,
  name   TEXT NOT NULL,
  gender TEXT NOT NULL
) STRICT;
CREATE INDEX people_by_chunk ON people (chunk);

CREATE TABLE segments (
  id        INTEGER PRIMARY KEY,
  chunk     INTEGER NOT NULL REFERENCES chunks ON DELETE CASCADE,
  unit      INTEGER NOT NULL REFERENCES units,
  offset    INTEGER NOT NULL,
  source    TEXT NOT NULL,
  draft     TEXT NOT NULL,
  text      TEXT NOT NULL,
  step      TEXT NOT NULL,
  tries     INTEGER NOT NULL,
  batch     INTEGER NOT NULL,
  sent_back INTEGER NOT NULL
) STRICT;
CREATE INDEX segments_by_chunk ON segments (chunk);
CREATE INDEX segments_by_unit ON segments (unit);

CREATE TABLE findings (
  segment INTEGER NOT NULL REFERENCES segments ON DELETE CASCADE,
  kind    TEXT NOT NULL,
  message TEXT NOT NULL
) STRICT;
CREATE INDEX findings_by_segment ON findings (segment);

CREATE TABLE book_summaries (last_chapter INTEGER PRIMARY KEY, text TEXT NOT NULL) STRICT;
)sql",
    R"sql(
-- Names. The remembered and the applied glossary are facts.

CREATE TABLE deleted_names (spelling TEXT PRIMARY KEY) STRICT;

CREATE TABLE verdicts (
  name    TEXT PRIMARY KEY,
  outcome TEXT NOT NULL,
  tries   INTEGER NOT NULL,
  entry   TEXT NOT NULL
) STRICT;

CREATE TABLE narrator_hints (chapter INTEGER PRIMARY KEY, name TEXT NOT NULL, gender TEXT NOT NULL) STRICT;

-- What the summaries say about people. story.hpp explains the columns.

CREATE TABLE story_facts (
  chunk     INTEGER NOT NULL REFERENCES chunks ON DELETE CASCADE,
  who       TEXT NOT NULL,
  trait     TEXT NOT NULL,
  value     TEXT NOT NULL,
  whom      TEXT NOT NULL,
  authority TEXT NOT NULL
) STRICT;
CREATE INDEX story_facts_by_chunk ON story_facts (chunk);

INSERT INTO story_facts SELECT chunk, name, 'gender', replace(gender, 'unknown', ''), '', 'passage' FROM people ORDER BY rowid;
INSERT INTO story_facts SELECT id, '', 'narrator', narrator, '', 'passage' FROM chunks WHERE narrator <> 'unknown';
DROP TABLE people;
ALTER TABLE chunks DROP COLUMN narrator;
)sql",
    R"sql(
-- A person's edits. They are revisions, and lie over the segments, which a run may be rewriting at the same time.

ALTER TABLE revisions ADD COLUMN standing TEXT NOT NULL DEFAULT 'taken';
CREATE INDEX revisions_by_unit ON revisions (unit);
CREATE INDEX proposals ON revisions (unit) WHERE standing = 'proposed';

ALTER TABLE segments ADD COLUMN edit INTEGER NOT NULL DEFAULT 0;

CREATE VIEW edits AS
  SELECT units.id AS unit, revision, source, text FROM units JOIN revisions ON revisions.id = revision
  WHERE stage = 'edit';

CREATE TABLE edit_findings (unit INTEGER NOT NULL REFERENCES units, kind TEXT NOT NULL, message TEXT NOT NULL) STRICT;
CREATE INDEX edit_findings_by_unit ON edit_findings (unit);

CREATE TABLE accepted_findings (
  unit    INTEGER NOT NULL REFERENCES units,
  kind    TEXT NOT NULL,
  message TEXT NOT NULL,
  PRIMARY KEY (unit, kind, message)
) STRICT;
)sql",
};

constexpr std::array k_series_migrations{
    R"sql(
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE deleted_names (spelling TEXT PRIMARY KEY) STRICT;

CREATE TABLE volumes (
  number      INTEGER PRIMARY KEY,
  book        TEXT NOT NULL,
  project     TEXT NOT NULL,
  source_hash TEXT NOT NULL,
  glossary    TEXT NOT NULL DEFAULT ''
) STRICT;

-- What each volume hands on. story.hpp explains the columns.

CREATE TABLE story_facts (
  volume    INTEGER NOT NULL REFERENCES volumes ON DELETE CASCADE,
  chapter   INTEGER NOT NULL,
  part      INTEGER NOT NULL,
  who       TEXT NOT NULL,
  trait     TEXT NOT NULL,
  value     TEXT NOT NULL,
  whom      TEXT NOT NULL,
  authority TEXT NOT NULL
) STRICT;

CREATE TABLE summaries (
  volume  INTEGER NOT NULL REFERENCES volumes ON DELETE CASCADE,
  chapter INTEGER NOT NULL,
  part    INTEGER NOT NULL,
  is_fold INTEGER NOT NULL,
  text    TEXT NOT NULL
) STRICT;

CREATE TABLE paragraphs (
  volume      INTEGER NOT NULL REFERENCES volumes ON DELETE CASCADE,
  source      TEXT NOT NULL,
  translation TEXT NOT NULL
) STRICT;
)sql",
};

int read_number(Database& database, std::string_view sql) {
  int number = 0;
  database.query(sql, [&](Database::Row& row) { number = row.getColumn(0); });
  return number;
}

}  // namespace

Schema project_schema() {
  return {"project", 0x544F4D45, k_project_migrations};  // "TOME"
}

Schema series_schema() {
  return {"series", 0x544F4D53, k_series_migrations};  // "TOMS"
}

void migrate(Database& database, const Schema& schema) {
  const auto current = static_cast<int>(schema.migrations.size());
  if (read_number(database, "PRAGMA application_id") != schema.application_id &&
      read_number(database, "SELECT count(*) FROM sqlite_schema") > 0) {
    throw InputError("{}: this is not a Tomeglot {}", database.name(), schema.owner);
  }
  if (const int version = read_number(database, "PRAGMA user_version"); version > current) {
    throw InputError("{}: a newer Tomeglot wrote this {} (format {}; this one reads up to {}). Please upgrade",
                     database.name(), schema.owner, version, current);
  }
  // FULL syncs the log at each commit, which NORMAL would leave to the next checkpoint.
  database.run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
  while (read_number(database, "PRAGMA user_version") < current) {
    database.run_script("BEGIN IMMEDIATE");
    if (const int version = read_number(database, "PRAGMA user_version"); version < current) {
      database.run_script(fmt::format("{}; PRAGMA application_id = {}; PRAGMA user_version = {}",
                                      schema.migrations[version], schema.application_id, version + 1));
    }
    database.run_script("COMMIT");
  }
}

}  // namespace tomeglot
