-- A half-done project in format 1, made with scripted servers. It never changes.
PRAGMA application_id = 1414483269;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO facts VALUES('chunk_tokens','2400');
INSERT INTO facts VALUES('output 97ecaaa889383d0a','');
INSERT INTO facts VALUES('source_name','book.txt');
INSERT INTO facts VALUES('source_path','/books/book.txt');
INSERT INTO facts VALUES('source_copy','source.txt');
INSERT INTO facts VALUES('source_hash','bc364b8fe1686fe0');
INSERT INTO facts VALUES('source_encoding','');
INSERT INTO facts VALUES('source_language','en');
INSERT INTO facts VALUES('target_language','ru');
INSERT INTO facts VALUES('length_ratio','1');
INSERT INTO facts VALUES('output 28df635066cb7ba5','');
CREATE TABLE chapters (number INTEGER PRIMARY KEY, title TEXT NOT NULL) STRICT;
INSERT INTO chapters VALUES(1,'Chapter 1');
INSERT INTO chapters VALUES(2,'Chapter 2');
INSERT INTO chapters VALUES(3,'Chapter 3');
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
INSERT INTO units VALUES(1,'Chapter 1','heading',0,1,'line 1','',0,1);
INSERT INTO units VALUES(2,'The sea rose in the night.','paragraph',1,1,'line 3','',0,2);
INSERT INTO units VALUES(3,'* * *','paragraph',2,1,'line 5','no words',0,NULL);
INSERT INTO units VALUES(4,'Chapter 2','heading',3,2,'line 7','',0,3);
INSERT INTO units VALUES(5,'Nobody slept at all.','paragraph',4,2,'line 9','',0,4);
INSERT INTO units VALUES(6,'Chapter 3','heading',5,3,'line 11','',0,NULL);
INSERT INTO units VALUES(7,'The boat came at dawn.','paragraph',6,3,'line 13','',0,NULL);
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
INSERT INTO revisions VALUES(1,1,NULL,'draft','writer','Цхаптер 1','','2026-12-25T13:18:01Z');
INSERT INTO revisions VALUES(2,2,NULL,'draft','writer','Тхе сеа росе ин тхе нигхт.','','2026-12-25T13:18:01Z');
INSERT INTO revisions VALUES(3,4,NULL,'draft','writer','Цхаптер 2','','2026-12-25T13:18:01Z');
INSERT INTO revisions VALUES(4,5,NULL,'draft','writer','Нободы слепт ат алл.','','2026-12-25T13:18:01Z');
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
INSERT INTO requests VALUES(1,'summary','proofreader','reader',1,0,133,0,24,0.009411707000000000059,'','2026-12-25T13:18:01.514Z');
INSERT INTO requests VALUES(2,'draft','translator','writer',1,0,187,0,11,0.0040118599999999999053,'','2026-12-25T13:18:01.520Z');
INSERT INTO requests VALUES(3,'review','proofreader','reader',1,0,186,0,13,0.0064305769999999998209,'','2026-12-25T13:18:01.528Z');
INSERT INTO requests VALUES(4,'correct','proofreader','reader',1,0,147,0,8,0.0059485839999999998162,'','2026-12-25T13:18:01.539Z');
INSERT INTO requests VALUES(5,'proofread','proofreader','reader',1,0,120,0,4,0.0053884759999999996826,'','2026-12-25T13:18:01.551Z');
INSERT INTO requests VALUES(6,'summary','proofreader','reader',2,0,131,0,24,0.0032602619999999998823,'','2026-12-25T13:18:01.662Z');
INSERT INTO requests VALUES(7,'draft','translator','writer',2,0,192,0,10,0.0047674029999999999185,'','2026-12-25T13:18:01.671Z');
CREATE TABLE chunks (
  id            INTEGER PRIMARY KEY,
  round         INTEGER NOT NULL DEFAULT 0,
  summary       TEXT,
  narrator      TEXT NOT NULL DEFAULT 'unknown',
  summary_tries INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO chunks VALUES(1,0,'A storm.','unknown',0);
INSERT INTO chunks VALUES(2,0,'A storm.','unknown',0);
INSERT INTO chunks VALUES(3,0,NULL,'unknown',0);
CREATE TABLE people (
  chunk  INTEGER NOT NULL REFERENCES chunks ON DELETE CASCADE,
  name   TEXT NOT NULL,
  gender TEXT NOT NULL
) STRICT;
INSERT INTO people VALUES(1,'Anna','female');
INSERT INTO people VALUES(2,'Anna','female');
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
INSERT INTO segments VALUES(5,3,6,0,'Chapter 3','','','draft',0,0,0);
INSERT INTO segments VALUES(6,3,7,0,'The boat came at dawn.','','','draft',0,0,0);
INSERT INTO segments VALUES(7,1,1,0,'Chapter 1','Цхаптер 1','Цхаптер 1','done',0,0,0);
INSERT INTO segments VALUES(8,1,2,0,'The sea rose in the night.','Тхе сеа росе ин тхе нигхт.','Тхе сеа росе ин тхе нигхт.','done',0,0,0);
INSERT INTO segments VALUES(9,2,4,0,'Chapter 2','Цхаптер 2','Цхаптер 2','review',0,0,0);
INSERT INTO segments VALUES(10,2,5,0,'Nobody slept at all.','Нободы слепт ат алл.','Нободы слепт ат алл.','review',0,0,0);
CREATE TABLE findings (
  segment INTEGER NOT NULL REFERENCES segments ON DELETE CASCADE,
  kind    TEXT NOT NULL,
  message TEXT NOT NULL
) STRICT;
INSERT INTO findings VALUES(8,'note','Too flat');
CREATE TABLE book_summaries (last_chapter INTEGER PRIMARY KEY, text TEXT NOT NULL) STRICT;
CREATE INDEX people_by_chunk ON people (chunk);
CREATE INDEX segments_by_chunk ON segments (chunk);
CREATE INDEX segments_by_unit ON segments (unit);
CREATE INDEX findings_by_segment ON findings (segment);
COMMIT;
