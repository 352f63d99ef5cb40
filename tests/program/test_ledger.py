"""Text that a reader passes over is reported, and keeps the book from being called complete."""

import json
import sqlite3
from contextlib import closing

import pytest

from support.books import write_epub
from support.other_books import paragraph, run, write_docx, write_docx_with_diagram

PROJECT = "book.ru.tomeglot"
LISTED = "word/diagrams/data1.xml:1: Chain of command [14 letters]"


@pytest.fixture
def diagram(tomeglot):
    return write_docx_with_diagram(tomeglot.folder / "book.docx", "Chain of command").name


def change_store(tomeglot, sql, *values):
    with closing(sqlite3.connect(tomeglot.folder / PROJECT / "project.db")) as database, database:
        assert database.execute(sql, values).rowcount > 0


def forget_ledger(tomeglot):
    change_store(tomeglot, "DELETE FROM facts WHERE name = 'ledger'")


def test_a_book_that_is_all_read_is_complete(tomeglot):
    tomeglot.write(["The ferry came in.", "Yes."])
    assert "Not read" not in tomeglot.translate().stdout
    status = tomeglot.status()
    assert status["complete"]
    assert status["ledger"] == {"letters": 17, "unread": []}


def test_unread_text_is_listed_by_a_run_by_status_and_by_export(tomeglot, diagram):
    said = tomeglot.translate(
        "--on-failure", tomeglot.hook('echo "$TOMEGLOT_MESSAGE" > hook'), book=diagram, code=3
    ).stdout
    assert "but it is incomplete" in said
    assert LISTED in said
    assert (tomeglot.folder / "hook").read_text() == "1 of 1 paragraph translated; 14 letters not read\n"
    assert LISTED in tomeglot.run("export", PROJECT, "-o", "out.txt", code=3).stdout

    (tomeglot.folder / PROJECT / "source.docx").unlink()
    assert LISTED in tomeglot.run("status", PROJECT).stdout
    status = tomeglot.status()
    assert not status["complete"]
    assert status["ledger"]["unread"] == [
        {
            "place": "word/diagrams/data1.xml:1",
            "excerpt": "Chain of command",
            "letters": 14,
            "first_chapter": 1,
            "last_chapter": 1,
        }
    ]


@pytest.mark.parametrize(("flag", "code"), [("--dry-run", 0), ("--pseudo", 3)])
def test_it_is_listed_before_any_model_is_asked(tomeglot, diagram, flag, code):
    assert LISTED in tomeglot.translate(flag, book=diagram, code=code).stdout
    report = json.loads(tomeglot.translate(flag, "--json", book=diagram, code=code).stdout)
    assert [each["excerpt"] for each in report["ledger"]["unread"]] == ["Chain of command"]


def test_it_counts_only_against_the_chapters_that_it_can_lie_in(tomeglot):
    """The reader takes what the file calls a note's mark for one, however long it is."""
    mark = '<a epub:type="noteref" href="#n">as the whole harbour knew</a>'
    bodies = ["<p>The ferry came in.</p>", f"<p>The fog lifted, {mark}.</p>", "<p>Nobody spoke.</p>"]
    book = write_epub(tomeglot.folder / "book.epub", bodies).name
    assert "(the selected chapters)" in tomeglot.translate("--chapters", "1,3", book=book).stdout
    assert "ch 2.xhtml:3: as the whole harbour knew" in tomeglot.translate("--chapters", "2", book=book, code=3).stdout


def test_a_mended_source_clears_it(tomeglot, diagram):
    tomeglot.translate(book=diagram, code=3)
    write_docx(tomeglot.folder / diagram, paragraph(run("The ferry came in late that evening.")))
    tomeglot.translate(book=diagram)
    assert tomeglot.status()["ledger"]["unread"] == []


def test_an_older_project_is_counted_at_its_next_export(tomeglot, diagram):
    tomeglot.translate(book=diagram, code=3)
    forget_ledger(tomeglot)
    assert tomeglot.status()["ledger"] is None
    assert LISTED in tomeglot.run("export", PROJECT, "-o", "out.txt", code=3).stdout
    assert not tomeglot.status()["complete"]


def test_what_an_older_reader_passed_over_is_untranslated_until_the_next_run(tomeglot):
    tomeglot.write(["The ferry came in.", "The fog lifted.", "Nobody spoke."])
    tomeglot.translate()
    forget_ledger(tomeglot)
    change_store(tomeglot, "UPDATE units SET retired = 1, source = '?' WHERE source = 'The fog lifted.'")
    assert "2 of 3 paragraphs translated" in tomeglot.run("export", PROJECT, "-o", "out.txt", code=3).stdout
    tomeglot.translate()
    assert tomeglot.status()["complete"]
