-- Its series in format 2, with what volume 1 has taught. It never changes.
PRAGMA application_id = 1414483283;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE deleted_names (spelling TEXT PRIMARY KEY) STRICT;
INSERT INTO "deleted_names" VALUES('Tuck');
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO "facts" VALUES('languages','en to ru');
INSERT INTO "facts" VALUES('glossary','﻿source,target,category,gender,aliases,forms,reading,notes,mentions,origin
Morrin,Моррин,character,male,,,,,4,model
');
INSERT INTO "facts" VALUES('handed_on 2','13716384056618737128');
CREATE TABLE paragraphs (
  volume      INTEGER NOT NULL REFERENCES volumes ON DELETE CASCADE,
  source      TEXT NOT NULL,
  translation TEXT NOT NULL
, by_person INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO "paragraphs" VALUES(1,'"It is late," said Morrin, and he put on his coat.','"Ит ис лате," саид Моррин, анд хе пут он хис цоат.',1);
INSERT INTO "paragraphs" VALUES(1,'At the door Morrin stopped, for he had left his lamp behind.','Ат тхе доор Моррин стоппед, фор хе хад лефт хис ламп бехинд.',1);
INSERT INTO "paragraphs" VALUES(1,'Nobody saw Morrin when he crossed the yard with his dog.','Нободы саш Моррин шхен хе цроссед тхе ыард шитх хис дог.',1);
INSERT INTO "paragraphs" VALUES(1,'"Is anyone there?" asked Morrin, but he heard only his own voice.','"Ис аныоне тхере?" аскед Моррин, бут хе хеард онлы хис ошн воице.',1);
INSERT INTO "paragraphs" VALUES(1,'"It is late," said Tuck, and he put on his coat.','"Ит ис лате," саид Туцк, анд хе пут он хис цоат.',1);
INSERT INTO "paragraphs" VALUES(1,'At the door Tuck stopped, for he had left his lamp behind.','Ат тхе доор Туцк стоппед, фор хе хад лефт хис ламп бехинд.',0);
INSERT INTO "paragraphs" VALUES(1,'Nobody saw Tuck when he crossed the yard with his dog.','Нободы саш Туцк шхен хе цроссед тхе ыард шитх хис дог.',0);
INSERT INTO "paragraphs" VALUES(1,'"Is anyone there?" asked Tuck, but he heard only his own voice.','"Ис аныоне тхере?" аскед Туцк, бут хе хеард онлы хис ошн воице.',0);
INSERT INTO "paragraphs" VALUES(2,'Chapter 1','Цхаптер 1',0);
INSERT INTO "paragraphs" VALUES(2,'The sea rose in the night.','Тхе сеа росе ин тхе нигхт.',0);
INSERT INTO "paragraphs" VALUES(2,'Chapter 2','Цхаптер 2',0);
INSERT INTO "paragraphs" VALUES(2,'Nobody slept but Morrin.','Нободы слепт бут Моррин.',0);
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
INSERT INTO "story_facts" VALUES(1,1,1,'Morrin','gender','male','','passage');
INSERT INTO "story_facts" VALUES(1,1,1,'Morrin','speech','curt','','passage');
INSERT INTO "story_facts" VALUES(1,1,1,'Tuck','gender','male','','passage');
INSERT INTO "story_facts" VALUES(1,1,1,'Morrin','address','informal','Tuck','passage');
INSERT INTO "story_facts" VALUES(2,1,1,'Anna','gender','female','','passage');
INSERT INTO "story_facts" VALUES(2,2,2,'Anna','gender','female','','passage');
CREATE TABLE summaries (
  volume  INTEGER NOT NULL REFERENCES volumes ON DELETE CASCADE,
  chapter INTEGER NOT NULL,
  part    INTEGER NOT NULL,
  is_fold INTEGER NOT NULL,
  text    TEXT NOT NULL
) STRICT;
INSERT INTO "summaries" VALUES(1,1,1,0,'Two men meet.');
INSERT INTO "summaries" VALUES(2,1,1,0,'A storm.');
INSERT INTO "summaries" VALUES(2,2,2,0,'A storm.');
INSERT INTO "summaries" VALUES(2,0,3,1,'The saga so far.');
CREATE TABLE volumes (
  number      INTEGER PRIMARY KEY,
  book        TEXT NOT NULL,
  project     TEXT NOT NULL,
  source_hash TEXT NOT NULL,
  glossary    TEXT NOT NULL DEFAULT ''
) STRICT;
INSERT INTO "volumes" VALUES(1,'/books/one.txt','/books/one.ru.tomeglot','99381875f0474f3d','﻿source,target,category,gender,aliases,forms,reading,notes,mentions,origin
Morrin,Моррин,character,male,,,,,4,model
Tuck,Туцк,character,male,,,,,4,model
');
INSERT INTO "volumes" VALUES(2,'/books/book.txt','/books/book.ru.tomeglot','13bbddb861ced0e0','﻿source,target,category,gender,aliases,forms,reading,notes,mentions,origin
Morrin,Моррин,character,male,,,,,4,model
');
CREATE TABLE word_choices (
  volume     INTEGER NOT NULL REFERENCES volumes ON DELETE CASCADE,
  source     TEXT NOT NULL,
  instead_of TEXT NOT NULL,
  wanted     TEXT NOT NULL,
  count      INTEGER NOT NULL
) STRICT;
INSERT INTO "word_choices" VALUES(1,'carriage','экипаж','карета',6);
COMMIT;
