-- The project of format 4 in format 5, with own marks, an approval and a comment. It never changes.
PRAGMA application_id = 1414483269;
PRAGMA user_version = 5;
BEGIN TRANSACTION;
CREATE TABLE approvals (unit INTEGER PRIMARY KEY REFERENCES units) STRICT;
INSERT INTO "approvals" VALUES(2);
CREATE TABLE book_summaries (last_chapter INTEGER PRIMARY KEY, text TEXT NOT NULL) STRICT;
INSERT INTO "book_summaries" VALUES(0,'The saga so far.');
CREATE TABLE chapters (number INTEGER PRIMARY KEY, title TEXT NOT NULL) STRICT;
INSERT INTO "chapters" VALUES(1,'Chapter 1');
INSERT INTO "chapters" VALUES(2,'Chapter 2');
INSERT INTO "chapters" VALUES(3,'Chapter 3');
CREATE TABLE chunks (
  id            INTEGER PRIMARY KEY,
  round         INTEGER NOT NULL DEFAULT 0,
  summary       TEXT,
  summary_tries INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO "chunks" VALUES(1,0,'A storm.',0);
INSERT INTO "chunks" VALUES(2,0,'A storm.',0);
INSERT INTO "chunks" VALUES(3,0,NULL,0);
CREATE TABLE comments (
  id       INTEGER PRIMARY KEY,
  unit     INTEGER NOT NULL REFERENCES units,
  author   TEXT NOT NULL,
  text     TEXT NOT NULL,
  quote    TEXT NOT NULL,
  created  TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
  standing TEXT NOT NULL DEFAULT 'open'
) STRICT;
INSERT INTO "comments" VALUES(1,2,'Editor','Какое?','Море','2026-12-31T15:42:47Z','open');
CREATE TABLE deleted_names (spelling TEXT PRIMARY KEY) STRICT;
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO "facts" VALUES('applied_glossary','﻿source,target,category,gender,aliases,forms,reading,notes,mentions,origin
Morrin,Моррин,character,male,,,,,4,model
');
INSERT INTO "facts" VALUES('chunk_tokens','2400');
INSERT INTO "facts" VALUES('output 0edd1863e44d8a56','');
INSERT INTO "facts" VALUES('typography','');
INSERT INTO "facts" VALUES('source_name','book.txt');
INSERT INTO "facts" VALUES('source_path','/books/book.txt');
INSERT INTO "facts" VALUES('source_copy','source.txt');
INSERT INTO "facts" VALUES('source_hash','13bbddb861ced0e0');
INSERT INTO "facts" VALUES('source_encoding','');
INSERT INTO "facts" VALUES('source_language','en');
INSERT INTO "facts" VALUES('target_language','ru');
INSERT INTO "facts" VALUES('length_ratio','1');
INSERT INTO "facts" VALUES('series','/books/saga');
INSERT INTO "facts" VALUES('series_from_here','../saga');
INSERT INTO "facts" VALUES('volume','2');
INSERT INTO "facts" VALUES('scanned','');
INSERT INTO "facts" VALUES('output cce4379f4afde939','');
INSERT INTO "facts" VALUES('checked_against','');
CREATE TABLE findings (
  unit     INTEGER NOT NULL REFERENCES units,
  offset   INTEGER NOT NULL,
  kind     TEXT NOT NULL,
  message  TEXT NOT NULL,
  standing TEXT NOT NULL
) STRICT;
INSERT INTO "findings" VALUES(1,0,'note','Too flat','open');
INSERT INTO "findings" VALUES(2,0,'numbers','the number 40 is not in the source','accepted');
CREATE TABLE narrator_hints (chapter INTEGER PRIMARY KEY, name TEXT NOT NULL, gender TEXT NOT NULL) STRICT;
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
INSERT INTO "requests" VALUES(1,'summary','proofreader','reader',1,0,81,0,8,0.002819397,'','2026-12-25T19:32:57.320Z');
INSERT INTO "requests" VALUES(2,'summary','proofreader','reader',1,0,190,0,19,0.008657014,'','2026-12-25T19:32:57.336Z');
INSERT INTO "requests" VALUES(3,'draft','translator','writer',1,0,199,0,11,0.006316323,'','2026-12-25T19:32:57.355Z');
INSERT INTO "requests" VALUES(4,'review','proofreader','reader',1,0,190,0,13,0.006462106,'','2026-12-25T19:32:57.364Z');
INSERT INTO "requests" VALUES(5,'correct','proofreader','reader',1,0,147,0,8,0.008021946,'','2026-12-25T19:32:57.378Z');
INSERT INTO "requests" VALUES(6,'proofread','proofreader','reader',1,0,120,0,4,0.001852557,'','2026-12-25T19:32:57.385Z');
INSERT INTO "requests" VALUES(7,'summary','proofreader','reader',2,0,189,0,19,0.002923001,'','2026-12-25T19:32:57.784Z');
INSERT INTO "requests" VALUES(8,'draft','translator','writer',2,0,218,0,11,0.004524229,'','2026-12-25T19:32:57.804Z');
CREATE TABLE revisions (
  id      INTEGER PRIMARY KEY,
  unit    INTEGER NOT NULL REFERENCES units,
  parent  INTEGER REFERENCES revisions,
  stage   TEXT NOT NULL,
  model   TEXT NOT NULL,
  text    TEXT NOT NULL,
  reason  TEXT NOT NULL,
  created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
, standing TEXT NOT NULL DEFAULT 'taken') STRICT;
INSERT INTO "revisions" VALUES(1,1,NULL,'draft','writer','Цхаптер 1','','2026-12-25T19:32:57Z','taken');
INSERT INTO "revisions" VALUES(2,2,NULL,'draft','writer','Тхе сеа росе ин тхе нигхт.','','2026-12-25T19:32:57Z','taken');
INSERT INTO "revisions" VALUES(3,4,NULL,'draft','writer','Цхаптер 2','','2026-12-25T19:32:57Z','taken');
INSERT INTO "revisions" VALUES(4,5,NULL,'draft','writer','Нободы слепт бут Моррин.','','2026-12-25T19:32:57Z','taken');
INSERT INTO "revisions" VALUES(5,2,2,'edit','','Море поднялось на 40 футов.','','2026-12-25T22:01:51Z','taken');
INSERT INTO "revisions" VALUES(6,2,2,'edit','','Ночью море поднялось.','another edit was made at the same time','2026-12-25T22:01:51Z','declined');
INSERT INTO "revisions" VALUES(7,2,5,'edit','','Тхе сеа росе ин тхе нигхт.','','2026-12-25T22:01:51Z','taken');
INSERT INTO "revisions" VALUES(8,2,7,'edit','','<i0>Море</i0><n0>Белое.</n0> <p0/>поднялось.','','2026-12-31T15:42:47Z','taken');
INSERT INTO "revisions" VALUES(9,2,8,'edit','','Тхе сеа росе ин тхе нигхт.','','2026-12-31T15:42:47Z','taken');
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
INSERT INTO "segments" VALUES(3,6,0,'draft',0,0,0,NULL,NULL,NULL,'','');
INSERT INTO "segments" VALUES(3,7,0,'draft',0,0,0,NULL,NULL,NULL,'','');
INSERT INTO "segments" VALUES(1,1,0,'done',0,0,0,1,1,NULL,'','');
INSERT INTO "segments" VALUES(1,2,0,'done',0,0,0,7,7,NULL,'','');
INSERT INTO "segments" VALUES(2,4,0,'review',0,0,0,3,3,NULL,'','');
INSERT INTO "segments" VALUES(2,5,0,'review',0,0,0,4,4,NULL,'','');
CREATE TABLE story_facts (
  chunk     INTEGER NOT NULL REFERENCES chunks ON DELETE CASCADE,
  who       TEXT NOT NULL,
  trait     TEXT NOT NULL,
  value     TEXT NOT NULL,
  whom      TEXT NOT NULL,
  authority TEXT NOT NULL
) STRICT;
INSERT INTO "story_facts" VALUES(1,'Anna','gender','female','','passage');
INSERT INTO "story_facts" VALUES(2,'Anna','gender','female','','passage');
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
INSERT INTO "units" VALUES(1,'Chapter 1','heading',0,1,'line 1','',0,1);
INSERT INTO "units" VALUES(2,'The sea rose in the night.','paragraph',1,1,'line 3','',0,9);
INSERT INTO "units" VALUES(3,'* * *','paragraph',2,1,'line 5','no words',0,NULL);
INSERT INTO "units" VALUES(4,'Chapter 2','heading',3,2,'line 7','',0,3);
INSERT INTO "units" VALUES(5,'Nobody slept but Morrin.','paragraph',4,2,'line 9','',0,4);
INSERT INTO "units" VALUES(6,'Chapter 3','heading',5,3,'line 11','',0,NULL);
INSERT INTO "units" VALUES(7,'The boat came at dawn.','paragraph',6,3,'line 13','',0,NULL);
CREATE TABLE verdicts (
  name    TEXT PRIMARY KEY,
  outcome TEXT NOT NULL,
  tries   INTEGER NOT NULL,
  entry   TEXT NOT NULL
) STRICT;
CREATE INDEX story_facts_by_chunk ON story_facts (chunk);
CREATE INDEX revisions_by_unit ON revisions (unit);
CREATE INDEX proposals ON revisions (unit) WHERE standing = 'proposed';
CREATE VIEW edits AS
  SELECT units.id AS unit, revision, source, text FROM units JOIN revisions ON revisions.id = revision
  WHERE stage = 'edit';
CREATE INDEX findings_by_unit ON findings (unit);
CREATE INDEX segments_by_chunk ON segments (chunk);
CREATE INDEX segments_by_unit ON segments (unit);
COMMIT;
