"""A project in each format that was ever released must open whole, and go on."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from support.review import Review
from support.scripted_server import translate

FORMATS = Path(__file__).parent / "formats"


def unpack(stored, folder):
    project = folder / "book.ru.tomeglot"
    shutil.copytree(stored, project)
    shutil.copy(stored / "source.txt", folder / "book.txt")
    if (project / "saga").exists():
        shutil.move(project / "saga", folder)
    for dump in list(folder.rglob("*.sql")):
        with closing(sqlite3.connect(dump.with_suffix(".db"))) as database:
            database.executescript(dump.read_text())


@pytest.mark.parametrize("stored", sorted(FORMATS.iterdir()), ids=lambda path: path.name)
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
    assert tomeglot.query("SELECT kind FROM edit_findings") == [("numbers",)]
    assert review.findings(unit) == []
