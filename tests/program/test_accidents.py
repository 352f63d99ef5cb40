"""Copies, damage, full disks and forgotten flags."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.books import chaptered, prose
from support.program import quoted, wait_until
from support.review import Review
from support.scripted_server import translate
from support.stories import forget_requests, scenes_of, work_of

PROJECT = "book.ru.tomeglot"
QUICK = ("--mode", "draft", "--skip", "glossary,summary")


@pytest.fixture
def edited(tomeglot):
    """A translated book of three paragraphs, the first of them edited on a page that is still open."""
    source = tomeglot.write(prose(3))
    tomeglot.translate(*QUICK)
    review = Review(tomeglot, PROJECT)
    review.edit(review.unit(""), "Моя правка.")
    return review, ["Моя правка.", *map(translate, source[1:])]


def exported(tomeglot, project=PROJECT):
    tomeglot.run("export", project, "-o", "out.txt")
    return tomeglot.result("out.txt")


def quit_page(tomeglot, review):
    review.call("/api/quit", {})
    tomeglot.finish(review.process)


def test_a_copy_without_the_log_has_every_edit(tomeglot, edited):
    shutil.copytree(
        tomeglot.folder / PROJECT, tomeglot.folder / "copy", ignore=shutil.ignore_patterns("*-wal", "*-shm", "backups")
    )
    assert exported(tomeglot, "copy") == edited[1]


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b""),
        lambda file: file.unlink(),
        lambda file: os.truncate(file, file.stat().st_size // 2),
        lambda file: file.write_bytes(b"\xff" * 4096 + file.read_bytes()[4096:]),
    ],
)
def test_a_damaged_store_is_named_and_restored(tomeglot, translator, edited, damage):
    quit_page(tomeglot, edited[0])
    damage(tomeglot.folder / PROJECT / "project.db")
    forget_requests(translator)
    for command in (["status", PROJECT], tomeglot.command(), ["translate", PROJECT]):
        assert f"tomeglot restore {PROJECT}" in tomeglot.run(*command, code=2).stderr
    assert "3 paragraphs translated, 1 of them edited" in tomeglot.run("restore", PROJECT).stdout
    tomeglot.translate(*QUICK)
    assert (tomeglot.result(), work_of(translator)) == (edited[1], [])


def test_an_open_page_keeps_a_backup_and_going_back_is_asked_about_and_can_be_undone(tomeglot, edited):
    review, book = edited
    wait_until(lambda: "1 of them edited" in tomeglot.run("restore", PROJECT, "--list").stdout)
    oldest = tomeglot.run("restore", PROJECT, "--list").stdout.splitlines()[-1].split(":")[0]
    assert "review page is using it" in tomeglot.run("restore", PROJECT, oldest, "--yes", code=1).stderr
    quit_page(tomeglot, review)
    assert f"1 revision that {oldest} lacks" in tomeglot.run("restore", PROJECT, oldest, code=2).stderr
    assert exported(tomeglot) == book
    assert "project.old-1.db" in tomeglot.run("restore", PROJECT, oldest, "--yes").stdout
    assert exported(tomeglot)[0] != book[0]
    tomeglot.run("restore", PROJECT, "project.old-1.db")
    assert exported(tomeglot) == book


def test_backups_roll_and_a_damaged_one_is_passed_over(tomeglot):
    def backups():
        return sorted((tomeglot.folder / PROJECT / "backups").glob("*.db"))

    source = tomeglot.write(chaptered(5, paragraphs=1))
    tomeglot.translate(*QUICK, "--chapters", "1")
    for day in range(1, 6):
        shutil.copy(backups()[-1], backups()[-1].with_name(f"project-2020-01-0{day}-120000.db"))
    for chapter in "2345":
        tomeglot.translate(*QUICK, "--chapters", chapter)
    kept = backups()
    assert (len(kept), kept[0].name) == (6, "project-2020-01-03-120000.db")
    tomeglot.translate(*QUICK)
    assert backups() == kept

    os.truncate(kept[-1], 5000)
    (tomeglot.folder / PROJECT / "project.db").unlink()
    assert "8 paragraphs translated" in tomeglot.run("restore", PROJECT).stdout
    tomeglot.translate(*QUICK)
    assert tomeglot.result() == [translate(text) for text in source]


def test_a_series_is_restored_too(tomeglot):
    tomeglot.write(scenes_of("Morrin"))
    tomeglot.translate("--series", "saga")
    (tomeglot.folder / "saga/series.db").write_bytes(b"")
    assert "tomeglot restore" in tomeglot.translate(code=2).stderr
    tomeglot.run("restore", "saga")
    assert "volume 1 of the series" in tomeglot.translate().stderr


def test_a_copy_of_the_source_that_is_cut_short_is_noticed(tomeglot, edited):
    copy, book = tomeglot.folder / PROJECT / "source.txt", tomeglot.folder / "book.txt"
    os.truncate(copy, 200)
    assert "source.txt is damaged" in tomeglot.run("export", PROJECT, "-o", "book.ru.txt").stderr
    assert tomeglot.result() == edited[1]
    book.rename(tomeglot.folder / "away.txt")
    for command in (["export", PROJECT, "-o", "book.ru.txt"], ["translate", PROJECT]):
        assert "copy of the book is damaged" in tomeglot.run(*command, code=2).stderr
    assert tomeglot.result() == edited[1]
    tomeglot.translate(*QUICK, "--project", PROJECT, book="away.txt")
    assert copy.read_bytes() == (tomeglot.folder / "away.txt").read_bytes()


@pytest.mark.parametrize("has_log", [False, True])
@pytest.mark.parametrize("fault", ["read-only", "full"])
def test_reading_needs_no_write(tomeglot, edited, fault, has_log):
    disk = tomeglot.folder / "disk #1"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root")
    try:
        left_out = ("*-shm", "run.lock") if has_log else ("*-shm", "*-wal", "run.lock")
        project = shutil.copytree(tomeglot.folder / PROJECT, disk / "project", ignore=shutil.ignore_patterns(*left_out))
        if fault == "full":
            subprocess.run(["dd", "if=/dev/zero", f"of={disk}/filler"], capture_output=True)
        else:
            subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
        assert exported(tomeglot, project) == edited[1]
        assert "no record of this file" in tomeglot.run("export", project, "-o", "out.docx").stderr
        assert tomeglot.status(project)["complete"]
        tomeglot.run("check", project)
        review = Review(tomeglot, project)
        unit = review.unit("")
        edit = {"unit": unit["id"], "parent": unit["revision"], "text": "Ещё."}
        assert "disk #1" in review.call("edits", {"edits": [edit]}, status=500)["error"]
    finally:
        tomeglot.stop_all()
        subprocess.run(["umount", disk], check=True)


def test_a_project_away_from_its_series_can_be_read_and_edited(tomeglot):
    tomeglot.write(scenes_of("Morrin"))
    tomeglot.translate("--series", "saga")
    (tomeglot.folder / "saga").rename(tomeglot.folder / "renamed")
    review = Review(tomeglot, PROJECT)
    for route in ("state", "report"):
        review.call(route)
    assert review.edit(review.unit(""), "Моя правка.")["outcome"] == "stored"
    assert exported(tomeglot)[0] == "Моя правка."
    tomeglot.run("export", PROJECT, "-o", "out.xlf")
    file = tomeglot.folder / "out.xlf"
    file.write_text(file.read_text().replace("Моя", "Наша"))
    assert tomeglot.take_in(file)["changed"] == 1
    assert tomeglot.status()["complete"]


def test_names_and_cards_that_are_saved_at_once_are_all_stored(tomeglot):
    tomeglot.write(scenes_of("Morrin"))
    tomeglot.translate("--series", "saga")
    review = Review(tomeglot, PROJECT)
    names = [f"Name{letter}" for letter in "abcdefghijkl"]
    with ThreadPoolExecutor(4) as pool:
        calls = []
        for name in names:
            calls.append(pool.submit(review.call, "names", {"after": {"source": name, "target": translate(name)}}))
            calls.append(
                pool.submit(review.call, "cards", {"add": {"character": name, "trait": "speech", "value": "dry"}})
            )
        for call in calls:
            call.result()
    assert set(tomeglot.glossary("saga")) == {"Morrin", *names}
    assert (tomeglot.folder / "saga/cards.csv").read_text().count("dry") == len(names)


@pytest.mark.parametrize("by_project", [False, True])
def test_a_run_goes_on_with_the_style_and_the_output_that_it_had(tomeglot, translator, by_project):
    tomeglot.write(chaptered(2))
    tomeglot.translate("--style", "Like a saga.", "--honorifics", "drop", "-o", "book.fb2", "--chapters", "1")
    first = translator.of("draft")[0]
    forget_requests(translator)
    result = tomeglot.run(*(["translate", PROJECT] if by_project else tomeglot.command()))
    assert f"style {quoted('Like a saga.')}" in result.stderr and "output book.fb2" in result.stderr
    assert "Like a saga." in first.system
    assert [request.system for request in translator.of("draft")] == [first.system]
    assert translate("Chapter 2") in (tomeglot.folder / "book.fb2").read_text()
    assert sorted(path.name for path in tomeglot.folder.glob("book*")) == ["book.fb2", PROJECT, "book.txt"]


def test_what_is_given_anew_wins_and_all_can_be_forgotten(tomeglot, translator):
    def style_of(chapter, *flags):
        tomeglot.translate(*QUICK, "--chapters", chapter, *flags)
        return [word for word in ("Flag.", "File.") if word in translator.of("draft")[-1].system]

    tomeglot.write(chaptered(7))
    config = tomeglot.folder / "tomeglot.toml"
    config.write_text('style = "File."')
    assert (style_of(1, "--style", "Flag.", "-o", "x.fb2"), style_of(2)) == (["Flag."], ["Flag."])
    assert style_of(3, "--forget-settings") == ["File."]
    assert (tomeglot.folder / "book.ru.txt").exists()
    config.unlink()
    assert style_of(4) == ["File."]
    config.write_text("tries = 3")
    assert style_of(5) == []
    assert (style_of(6, "--style", "Flag."), style_of(7, "--style", "")) == (["Flag."], [])


def test_a_project_is_resumed_without_its_book_and_a_copy_writes_beside_itself(tomeglot):
    source = tomeglot.write(chaptered(2))
    tomeglot.translate("--chapters", "1")
    shutil.copytree(tomeglot.folder / PROJECT, tomeglot.folder / "other" / PROJECT)
    (tomeglot.folder / "book.txt").unlink()
    tomeglot.run("translate", f"other/{PROJECT}")
    assert tomeglot.result("other/book.ru.txt") == [translate(text) for text in source]
    assert tomeglot.result()[-1] == source[-1]
    assert tomeglot.status(f"other/{PROJECT}")["book"] == "book.txt"


def test_a_project_keeps_no_key_and_no_command_and_is_sent_no_key(tomeglot, translator):
    tomeglot.write(chaptered(2))
    tomeglot.environment["TOMEGLOT_TRANSLATOR_KEY"] = "secret-word"
    tomeglot.translate("--chapters", "1", "--on-finish", "true secret-word", "--set", "translator.restart=secret-word")
    assert b"secret-word" not in (tomeglot.folder / PROJECT / "project.db").read_bytes()
    forget_requests(translator)
    assert tomeglot.run("translate", PROJECT, code=None).returncode != 0
    assert translator.requests == []
