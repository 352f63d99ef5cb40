#pragma once

#include <array>

namespace tomeglot {

/// The first takes a project from format 1 to 2. Once released, an entry never changes. schema.cpp has the result.
constexpr std::array k_project_migrations{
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
    R"sql(
-- Segments refer to revisions, and findings have one table.

ALTER TABLE findings RENAME TO old_findings;
ALTER TABLE segments RENAME TO old_segments;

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
INSERT INTO segments
  SELECT chunk, old.unit, offset, step, tries, batch, sent_back, drafts.id, texts.id, nullif(old.source, units.source),
         iif(drafts.id, '', draft), iif(texts.id, '', old.text)
  FROM old_segments AS old JOIN units ON units.id = old.unit
  LEFT JOIN revisions AS drafts ON old.source = units.source AND draft <> ''
    AND drafts.id = (SELECT max(id) FROM revisions WHERE unit = old.unit AND text = draft)
  LEFT JOIN revisions AS texts ON old.source = units.source AND old.text <> ''
    AND texts.id = (SELECT max(id) FROM revisions WHERE unit = old.unit AND text = old.text)
  ORDER BY old.id;

CREATE TABLE findings (
  unit     INTEGER NOT NULL REFERENCES units,
  offset   INTEGER NOT NULL,
  kind     TEXT NOT NULL,
  message  TEXT NOT NULL,
  standing TEXT NOT NULL
) STRICT;
CREATE INDEX findings_by_unit ON findings (unit);
INSERT INTO findings
  SELECT unit, offset, kind, message, 'open' FROM old_findings JOIN old_segments ON id = segment
  WHERE unit NOT IN (SELECT unit FROM edits) ORDER BY old_findings.rowid;
INSERT INTO findings SELECT unit, 0, kind, message, 'open' FROM edit_findings ORDER BY rowid;
INSERT INTO findings SELECT unit, 0, kind, message, 'accepted' FROM accepted_findings;

DROP TABLE accepted_findings;
DROP TABLE edit_findings;
DROP TABLE old_findings;
DROP TABLE old_segments;
CREATE INDEX segments_by_chunk ON segments (chunk);
CREATE INDEX segments_by_unit ON segments (unit);
)sql",
    R"sql(
-- An editor's work. From this format on, a revision may hold a person's own marks.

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
)sql",
};

constexpr std::array k_series_migrations{
    R"sql(
-- What people have taught it.

ALTER TABLE paragraphs ADD COLUMN by_person INTEGER NOT NULL DEFAULT 0;

CREATE TABLE word_choices (
  volume     INTEGER NOT NULL REFERENCES volumes ON DELETE CASCADE,
  source     TEXT NOT NULL,
  instead_of TEXT NOT NULL,
  wanted     TEXT NOT NULL,
  count      INTEGER NOT NULL
) STRICT;
)sql",
};

}  // namespace tomeglot
