#include "store/schema.hpp"

#include "store/migrations.hpp"
#include "util/error.hpp"

namespace tomeglot {
namespace {

constexpr std::string_view k_project_tables = R"sql(
-- The record: what the book says, and what was made of it. Rows are retired or superseded, never deleted.

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;  -- see properties.hpp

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

-- The one home of a translation, with the structure that a person has given it: see book/own_marks.hpp.
CREATE TABLE revisions (
  id       INTEGER PRIMARY KEY,
  unit     INTEGER NOT NULL REFERENCES units,
  parent   INTEGER REFERENCES revisions,
  stage    TEXT NOT NULL,
  model    TEXT NOT NULL,
  text     TEXT NOT NULL,
  reason   TEXT NOT NULL,
  created  TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
  standing TEXT NOT NULL DEFAULT 'taken'
) STRICT;
CREATE INDEX revisions_by_unit ON revisions (unit);
CREATE INDEX proposals ON revisions (unit) WHERE standing = 'proposed';

-- The units whose text is a person's. It lies over their segments, which a run may be rewriting at the same time.
CREATE VIEW edits AS
  SELECT units.id AS unit, revision, source, text FROM units JOIN revisions ON revisions.id = revision
  WHERE stage = 'edit';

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

-- An 'open' row is about the segment at that offset, or about the edit if the unit has one, and is replaced with it.
-- An 'accepted' row is a person's decision. It stays, and hides each open row of its unit, kind and message.
-- A 'displaced' row shows an edit whose own paragraph is gone. These are made anew whenever a source is taken in.
CREATE TABLE findings (
  unit     INTEGER NOT NULL REFERENCES units,
  offset   INTEGER NOT NULL,
  kind     TEXT NOT NULL,
  message  TEXT NOT NULL,
  standing TEXT NOT NULL
) STRICT;
CREATE INDEX findings_by_unit ON findings (unit);

-- A paragraph that a person has read and is content with. Its text is theirs, so no model changes it.
CREATE TABLE approvals (unit INTEGER PRIMARY KEY REFERENCES units) STRICT;

CREATE TABLE comments (
  id       INTEGER PRIMARY KEY,
  unit     INTEGER NOT NULL REFERENCES units,
  author   TEXT NOT NULL,
  text     TEXT NOT NULL,
  quote    TEXT NOT NULL,
  created  TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
  standing TEXT NOT NULL DEFAULT 'open'
) STRICT;

-- The work: how far each piece has got. records.hpp and story.hpp explain the columns.

CREATE TABLE chunks (
  id            INTEGER PRIMARY KEY,
  round         INTEGER NOT NULL DEFAULT 0,
  summary       TEXT,
  summary_tries INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A whole unit refers to the revisions with its draft and its latest text. The last three columns are for text that is
-- in no revision: the parts of a split unit, and a draft in which a name was replaced after a later stage had run.
CREATE TABLE segments (
  chunk       INTEGER NOT NULL REFERENCES chunks ON DELETE CASCADE,
  unit        INTEGER NOT NULL REFERENCES units,
  offset      INTEGER NOT NULL,
  step        TEXT NOT NULL,
  tries       INTEGER NOT NULL,
  batch       INTEGER NOT NULL,
  sent_back   INTEGER NOT NULL,
  draft       INTEGER REFERENCES revisions,
  latest      INTEGER REFERENCES revisions,
  part_source TEXT,
  part_draft  TEXT NOT NULL,
  part_text   TEXT NOT NULL
) STRICT;
CREATE INDEX segments_by_chunk ON segments (chunk);
CREATE INDEX segments_by_unit ON segments (unit);

CREATE TABLE story_facts (
  chunk     INTEGER NOT NULL REFERENCES chunks ON DELETE CASCADE,
  who       TEXT NOT NULL,
  trait     TEXT NOT NULL,
  value     TEXT NOT NULL,
  whom      TEXT NOT NULL,
  authority TEXT NOT NULL
) STRICT;
CREATE INDEX story_facts_by_chunk ON story_facts (chunk);

CREATE TABLE book_summaries (last_chapter INTEGER PRIMARY KEY, text TEXT NOT NULL) STRICT;

-- Names.

CREATE TABLE deleted_names (spelling TEXT PRIMARY KEY) STRICT;

CREATE TABLE verdicts (
  name    TEXT PRIMARY KEY,
  outcome TEXT NOT NULL,
  tries   INTEGER NOT NULL,
  entry   TEXT NOT NULL
) STRICT;

CREATE TABLE narrator_hints (chapter INTEGER PRIMARY KEY, name TEXT NOT NULL, gender TEXT NOT NULL) STRICT;
)sql";

constexpr std::string_view k_series_tables = R"sql(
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
  translation TEXT NOT NULL,
  by_person   INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE word_choices (
  volume     INTEGER NOT NULL REFERENCES volumes ON DELETE CASCADE,
  source     TEXT NOT NULL,
  instead_of TEXT NOT NULL,
  wanted     TEXT NOT NULL,
  count      INTEGER NOT NULL
) STRICT;
)sql";

}  // namespace

Schema project_schema() {
  return {"project", 0x544F4D45, k_project_tables, k_project_migrations};  // "TOME"
}

Schema series_schema() {
  return {"series", 0x544F4D53, k_series_tables, k_series_migrations};  // "TOMS"
}

void migrate(Database& database, const Schema& schema) {
  const auto current = static_cast<int64_t>(schema.migrations.size()) + 1;
  if (database.number("PRAGMA application_id") != schema.application_id &&
      database.number("SELECT count(*) FROM sqlite_schema") > 0) {
    throw InputError("{}: this is not a Tomeglot {}", database.name(), schema.owner);
  }
  if (const int64_t version = database.number("PRAGMA user_version"); version > current) {
    throw InputError("{}: a newer Tomeglot wrote this {} (format {}; this one reads up to {}). Please upgrade",
                     database.name(), schema.owner, version, current);
  }
  // FULL syncs the log at each commit, which NORMAL would leave to the next checkpoint.
  database.run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
  while (database.number("PRAGMA user_version") < current) {
    database.run_script("BEGIN IMMEDIATE");
    if (const int64_t version = database.number("PRAGMA user_version"); version < current) {
      const bool is_new = version < 1;
      database.run_script(fmt::format("{}; PRAGMA application_id = {}; PRAGMA user_version = {}",
                                      is_new ? schema.tables : schema.migrations[version - 1], schema.application_id,
                                      is_new ? current : version + 1));
    }
    database.run_script("COMMIT");
  }
}

}  // namespace tomeglot
