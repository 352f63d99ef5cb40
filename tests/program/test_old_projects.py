"""A project in each format that was ever released must open whole, and go on."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from support.scripted_server import translate


@pytest.mark.parametrize("stored", sorted((Path(__file__).parent / "formats").iterdir()), ids=lambda path: path.name)
def test_it_opens_and_resumes(tomeglot, translator, proofreader, stored):
    project = tomeglot.folder / "book.ru.tomeglot"
    project.mkdir()
    shutil.copy(stored / "source.txt", project)
    shutil.copy(stored / "source.txt", tomeglot.folder / "book.txt")
    with closing(sqlite3.connect(project / "project.db")) as database:
        database.executescript((stored / "project.sql").read_text())

    status = tomeglot.status()
    assert [status["paragraphs"][name] for name in ("translated", "proofread", "waiting", "skipped")] == [4, 2, 2, 1]
    assert [finding["message"] for finding in status["findings"]] == ["Too flat"]
    tomeglot.translate()
    assert tomeglot.result() == [translate(text) for text in tomeglot.result("book.txt")]
    (draft,) = translator.of("draft")
    assert "A storm." in draft.user
    assert len(proofreader.of("review")) == 2
