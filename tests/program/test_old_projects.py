"""A project in each format that was ever released must open whole, and go on."""

import re
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from support.program import wait_until
from support.review import Review
from support.scripted_server import translate

FORMATS = Path(__file__).parent / "formats"
EACH_FORMAT = pytest.mark.parametrize("stored", sorted(FORMATS.iterdir()), ids=lambda path: path.name)


def unpack(stored, folder):
    project = folder / "book.ru.tomeglot"
    shutil.copytree(stored, project)
    shutil.copy(stored / "source.txt", folder / "book.txt")
    if (project / "saga").exists():
        shutil.move(project / "saga", folder)
    for dump in list(folder.rglob("*.sql")):
        with closing(sqlite3.connect(dump.with_suffix(".db"))) as database:
            database.executescript(dump.read_text())


@EACH_FORMAT
def test_it_opens_and_resumes(tomeglot, translator, proofreader, stored):
    unpack(stored, tomeglot.folder)
    status = tomeglot.status()
    assert [status["paragraphs"][name] for name in ("translated", "proofread", "waiting", "skipped")] == [4, 2, 2, 1]
    assert [finding["message"] for finding in status["findings"]] == ["Too flat"]
    assert "Anna is female" in tomeglot.run("cards", "book.ru.tomeglot").stdout
    tomeglot.translate()
    assert tomeglot.result() == [translate(text) for text in tomeglot.result("book.txt")]
    (draft,) = translator.of("draft")
    assert "A storm." in draft.user
    assert len(proofreader.of("review")) == 2


def test_a_series_in_format_2_keeps_its_names_and_its_story(tomeglot, translator):
    unpack(FORMATS / "2", tomeglot.folder)
    assert (
        "From volume 1, chapter 1: Morrin addresses Tuck informally" in tomeglot.run("cards", "book.ru.tomeglot").stdout
    )
    tomeglot.edit_glossary("Morrin", "saga", target="Морган")
    assert "Names have changed since volume 1" in tomeglot.translate().stderr
    assert "Морган" in tomeglot.result()[4]
    assert "The saga so far." in translator.of("draft")[0].user
    assert (list(tomeglot.glossary("saga")), translator.of("glossary")) == (["Morrin"], [])


def test_format_3_keeps_an_edit_with_its_history_and_what_was_accepted(tomeglot):
    unpack(FORMATS / "3", tomeglot.folder)
    review = Review(tomeglot, "book.ru.tomeglot")
    unit = review.unit("The sea rose")
    assert unit["edited"]
    assert [each["standing"] for each in review.history(unit)] == ["taken", "taken", "declined", "taken"]
    review.edit(unit, "Море поднялось на 40 футов.")
    assert tomeglot.query("SELECT kind FROM findings WHERE standing = 'open' AND unit = 2") == [("numbers",)]
    assert review.findings(unit) == []


def test_format_5_keeps_an_editors_work_and_what_the_series_was_taught(tomeglot):
    unpack(FORMATS / "5", tomeglot.folder)
    review = Review(tomeglot, "book.ru.tomeglot")
    unit = review.unit("The sea rose")
    assert unit["approved"]
    assert "<i0>Море</i0><n0>Белое.</n0> <p0/>поднялось." in [each["text"] for each in review.history(unit)]
    assert [(each["author"], each["text"]) for each in review.call("comments")["comments"]] == [("Editor", "Какое?")]
    learned = review.call("learned")
    assert ([each["wanted"] for each in learned["choices"]], len(learned["examples"])) == (["карета"], 5)


@EACH_FORMAT
def test_a_migrated_file_has_the_schema_of_a_new_one(tomeglot, stored):
    def schema(project):
        rows = tomeglot.query("SELECT name, coalesce(sql, '') FROM sqlite_schema", project)
        version = tomeglot.query("PRAGMA user_version", project)
        return version, {name: re.sub(r"--.*|\s", "", sql) for name, sql in rows}

    unpack(stored, tomeglot.folder)
    tomeglot.status()
    tomeglot.translate("--project", "new", "--mode", "glossary")
    assert schema("book.ru.tomeglot") == schema("new")


def test_a_migrated_series_has_the_schema_of_a_new_one(tomeglot):
    def schema(series):
        with closing(sqlite3.connect(tomeglot.folder / series / "series.db")) as database:
            return {re.sub(r"--.*|\s", "", sql or "") for (sql,) in database.execute("SELECT sql FROM sqlite_schema")}

    unpack(FORMATS / "4", tomeglot.folder)
    tomeglot.translate()
    tomeglot.translate("--project", "new", "--mode", "glossary", "--series", "other")
    assert schema("saga") == schema("other")


@EACH_FORMAT
def test_a_translation_is_stored_in_the_revisions_alone(tomeglot, stored):
    unpack(stored, tomeglot.folder)
    copies = "SELECT * FROM segments WHERE part_source IS NOT NULL OR part_draft <> '' OR part_text <> ''"
    tomeglot.status()
    assert tomeglot.query(copies) == []
    tomeglot.translate()
    assert tomeglot.query(copies) == []


@pytest.mark.parametrize("version", ["1", "2", "3"])
@pytest.mark.slow
def test_a_kill_during_the_migration_loses_nothing(tomeglot, version):
    count = 20000
    unpack(FORMATS / version, tomeglot.folder)
    file = tomeglot.folder / "book.ru.tomeglot/project.db"
    with closing(sqlite3.connect(file)) as database:
        # So much that the migration writes to the log long before it commits.
        database.executescript(f"""
            WITH RECURSIVE ids(id) AS (SELECT 101 UNION SELECT id + 1 FROM ids LIMIT {count})
            INSERT INTO units SELECT id, 'source', 'paragraph', id, 1, '', '', 1, id FROM ids;
            INSERT INTO revisions (id, unit, stage, model, text, reason)
            SELECT id, id, 'draft', '', 'text ' || id, '' FROM units WHERE retired;
            INSERT INTO segments (id, chunk, unit, offset, source, draft, text, step, tries, batch, sent_back)
            SELECT id, 1, id, 0, 'source', 'draft ' || id, 'text ' || id, 'done', 0, 0, 0 FROM units WHERE retired;
            INSERT INTO findings SELECT id, 'note', printf('%500d', id) FROM units WHERE retired;
        """)
    log = file.with_name("project.db-wal")
    for mebibytes in (1, 4):
        process = tomeglot.start("status", "book.ru.tomeglot")
        wait_until(lambda mebibytes=mebibytes: log.exists() and log.stat().st_size > mebibytes << 20)
        process.kill()
        tomeglot.finish(process, code=-signal.SIGKILL)
        assert tomeglot.query("PRAGMA user_version") == [(3,)], "the kill missed the migration"

    assert tomeglot.findings() == ["note"]
    assert tomeglot.query("PRAGMA integrity_check") + tomeglot.query("PRAGMA foreign_key_check") == [("ok",)]
    assert tomeglot.query(
        "SELECT count(*) FROM segments JOIN revisions ON id = latest JOIN findings ON findings.unit = segments.unit "
        "WHERE text = 'text ' || id AND part_draft = 'draft ' || id AND message = printf('%500d', id)"
    ) == [(count,)]
