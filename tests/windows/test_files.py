"""Paths and files as people have them on Windows."""

import shutil
from pathlib import Path

import pytest

from support import wine
from support.books import prose
from support.program import BINARY, ROOT
from support.review import Review
from support.scripted_server import translate
from support.stories import forget_requests, scenes_of, work_of

PROJECT = "book.ru.tomeglot"
HELD = "another program has it open, such as Word or Excel"


def names_in(folder):
    return sorted(file.name for file in folder.iterdir())


def test_names_and_arguments_keep_their_letters(tomeglot, translator):
    (tomeglot.folder / "Книги и 本").mkdir()
    paragraphs = tomeglot.write(prose(2), "Книги и 本/吾輩は猫 😀.txt")
    style = 'Сухо, «по-японски»: 簡潔に "C:\\x\\" 100%'
    said = tomeglot.translate("--set", f"style={style}", book="Книги и 本\\吾輩は猫 😀.txt").stdout
    assert "Книги и 本/吾輩は猫 😀.ru.txt" in said
    assert names_in(tomeglot.folder / "Книги и 本") == [
        "吾輩は猫 😀.ru.tomeglot",
        "吾輩は猫 😀.ru.txt",
        "吾輩は猫 😀.txt",
    ]
    assert tomeglot.result("Книги и 本/吾輩は猫 😀.ru.txt") == [translate(text) for text in paragraphs]
    assert style in translator.of("draft")[0].system


@pytest.mark.parametrize("start", ["Q:\\", "q:/", "\\\\?\\Q:\\", "\\\\nas\\books\\", "\\\\?\\UNC\\nas\\books\\"])
def test_a_long_path_on_another_drive_or_a_share(tomeglot, start):
    disk = tomeglot.folder / "disk"
    deep = Path(*["Очень длинное имя папки, каких много"] * 16)
    (disk / deep).mkdir(parents=True)
    link = wine.PREFIX / "dosdevices" / ("unc/nas/books" if "nas" in start else "q:")
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(disk)
    tomeglot.write(scenes_of("Morrin"), disk / deep / "book.txt")
    folder = start + "\\".join(deep.parts)
    tomeglot.translate("--series", f"{folder}\\saga", book=f"{folder}\\book.txt")
    assert ["Моррин" in text for text in tomeglot.result(disk / deep / "book.ru.txt")] == [True] * 4
    assert "Morrin" in tomeglot.glossary(disk / deep / "saga")
    (disk / deep / "book.ru.txt").unlink()
    tomeglot.run("translate", f"{folder}\\{PROJECT}")
    assert names_in(disk / deep) == [PROJECT, "book.ru.txt", "book.txt", "saga"]
    assert "4 paragraphs translated" in tomeglot.run("restore", f"{folder}\\{PROJECT}", "--list").stdout
    link.unlink()


@pytest.mark.parametrize(
    ("flag", "name", "offered"),
    [
        ("-o", "Part one: dawn.txt", "Part one_ dawn.txt"),  # it would be a hidden stream of "Part one"
        ("-o", "why?.txt", "why_.txt"),
        ("-o", "Aux.ru.txt", "Aux_.ru.txt"),
        ("--project", "vol 1.", "vol 1"),
        ("--series", "COM1", "COM1_"),
    ],
)
def test_a_forbidden_name_is_refused_before_any_work(tomeglot, translator, flag, name, offered):
    tomeglot.write(prose(1))
    errors = tomeglot.translate(flag, name, code=2).stderr
    assert f"Windows does not allow the name '{name}'. Take another, such as '{offered}'" in errors
    assert work_of(translator) == []


@pytest.mark.parametrize(("name", "kept"), [("Con.txt", "Con_"), ('Re: "Who?".txt', "Re_ _Who__"), ("C:a.txt", "C_a")])
def test_a_dropped_book_gets_a_name_that_is_allowed(tomeglot, name, kept):
    review = Review(tomeglot, *tomeglot.servers)
    review.drop(name, prose(3), **{"from": "en"})
    review.run()
    assert f"{kept}.ru.txt" in names_in(tomeglot.folder / "data/tomeglot/books" / kept)


def test_a_book_dropped_again_in_other_capitals_is_the_same_book(tomeglot):
    review = Review(tomeglot)
    assert review.drop("storm.txt", prose(3))["id"] == review.drop("Storm.TXT", prose(3))["id"]


def test_a_pattern_names_a_queue_of_books(tomeglot):
    for name in ("vol2.txt", "vol1.txt", "notes.md"):
        tomeglot.write(prose(1), name)
    said = tomeglot.translate(book="VOL?.txt").stdout
    assert said.index("vol1.ru.txt") < said.index("vol2.ru.txt") and "notes" not in said


def test_a_book_that_word_has_open_is_read(tomeglot, open_in_office):
    paragraphs = tomeglot.write(prose(2))
    with open_in_office("book.txt"):
        tomeglot.translate()
    assert tomeglot.result() == [translate(text) for text in paragraphs]


def test_an_open_translation_is_left_alone_and_no_work_is_lost(tomeglot, translator, proofreader, open_in_office):
    paragraphs = tomeglot.write(prose(2))
    (tomeglot.folder / "book.ru.txt").write_text("Мой черновик")
    with open_in_office("book.ru.txt"):
        assert f"book.ru.txt: {HELD}" in tomeglot.translate(code=2).stderr
    assert work_of(translator) == []

    office = open_in_office("book.ru.txt")
    translator.on("draft", lambda request: office.__enter__())  # she opens it during the run
    assert f"book.ru.txt: {HELD}" in tomeglot.translate(code=2).stderr
    office.__exit__(None, None, None)
    assert tomeglot.result() == ["Мой черновик"] and not list(tomeglot.folder.glob(".tomeglot*"))

    forget_requests(translator, proofreader)
    tomeglot.translate()
    assert tomeglot.result() == [translate(text) for text in paragraphs] and work_of(translator, proofreader) == []
    assert tomeglot.result("book.ru.old-1.txt") == ["Мой черновик"]


def test_a_glossary_that_excel_has_open(tomeglot, open_in_office):
    tomeglot.write(scenes_of("Morrin"))
    tomeglot.translate()
    (tomeglot.folder / "more.dic").write_text("Morrin = Морган\n")
    history = names_in(tomeglot.folder / PROJECT / "history")
    with open_in_office(f"{PROJECT}/glossary.csv"):
        tomeglot.translate()  # it only has to read it
        assert f"glossary.csv: {HELD}" in tomeglot.run("glossary", "import", PROJECT, "more.dic", code=2).stderr
    assert names_in(tomeglot.folder / PROJECT / "history") == history
    tomeglot.translate()
    assert tomeglot.glossary()["Morrin"]["target"] == "Моррин"

    tomeglot.edit_glossary("Morrin", target="Мэррин")
    with open_in_office(f"{PROJECT}/glossary.csv"):
        tomeglot.translate()
    assert "Мэррин" in tomeglot.result()[0]


@pytest.mark.parametrize("first", ["windows", "linux"])
def test_a_project_and_its_series_move_to_the_other_system(tomeglot, translator, proofreader, first):
    programs = [BINARY, ROOT / "build/tomeglot"][:: 1 if first == "windows" else -1]
    here, there = tomeglot.folder / "Полка", tomeglot.folder / "shelf"
    (here / "out").mkdir(parents=True)
    paragraphs = tomeglot.write(["Chapter 1", *scenes_of("Morrin"), "Chapter 2", *scenes_of("Tavi")], "Полка/book.txt")
    (here / "names.dic").write_text("Tavi = Тэйви\n")
    tomeglot.binary = programs[0]
    flags = ["--series", "Полка/saga", "--glossary", "Полка/names.dic", "-o", "Полка/out/ru.txt"]
    tomeglot.translate("--chapters", "1", *flags, book="Полка/book.txt")
    review = Review(tomeglot, f"Полка/{PROJECT}")
    review.edit(review.unit("At the door Morrin"), "У двери Моррин замер.")
    tomeglot.stop_all()  # so the edit is still in the store's log

    shutil.move(here, there)
    tomeglot.binary = programs[1]
    (there / "names.dic").rename(tomeglot.folder / "names.dic")
    assert "Copy it to" in tomeglot.run("translate", f"shelf/{PROJECT}", code=2).stderr
    (tomeglot.folder / "names.dic").rename(there / "names.dic")
    forget_requests(translator, proofreader)
    assert "volume 1 of the series" in tomeglot.run("translate", f"shelf/{PROJECT}").stderr
    result = tomeglot.result("shelf/out/ru.txt")
    assert len(result) == len(paragraphs) and result[2] == "У двери Моррин замер."
    (draft,) = translator.of("draft")
    assert "Tavi = Тэйви" in draft.user and not any("Morrin" in text for text in draft.paragraphs)
