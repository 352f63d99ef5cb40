"""Kills, full disks, second runs and changed sources."""

import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import threading
import time
import zlib
from contextlib import closing

import pytest

from support.books import chaptered, prose, write_epub
from support.program import wait_until
from support.scripted_server import Reply, numbered, translate

SMALL_CHUNKS = ["--set", "chunk_tokens=200"]


def moody(request):
    """A model whose reply, and whose faults, depend on every byte of the request, so that any drift shows."""
    mood = zlib.crc32(repr(request.body).encode())
    mark = translate("".join(chr(ord("a") + int(digit)) for digit in str(mood)))
    if request.stage == "trial":
        return None
    if mood % 7 == 0 and request.body["repeat_penalty"] == 1:
        return Reply("[1] Обрыв", finish="length") if len(request.paragraphs) > 1 and mood % 2 else "No."
    if request.stage == "summary":
        return {"summary": mark, "people": [{"name": mark, "gender": "female"}], "narrator": "unknown"}
    if request.stage in ("draft", "correct"):
        lines = numbered(f"{translate(text)} {mark}" for text in request.paragraphs).split("\n")
        return "\n".join(lines[:1] + lines[2:] if mood % 5 == 0 and len(lines) > 3 else lines)
    fix = {"paragraph": 1, "problem": mark, "find": request.paragraphs[0].split()[-1], "replace": mark}
    return {"notes": [fix, {"paragraph": len(request.paragraphs), "problem": mark}], "edits": [fix]}


@pytest.fixture
def unbroken(tomeglot, translator, proofreader):
    """Writes a book, and gives the translation of a run that nothing disturbed."""
    chapters = [prose(14, length=150, seed=n) + prose(n % 2, length=1200) for n in range(14)]
    write_epub(tomeglot.folder / "book.epub", ["".join(f"<p>{text}</p>" for text in texts) for texts in chapters])
    translator.script = proofreader.script = moody
    tomeglot.translate("--project", "unbroken", "-o", "unbroken.epub", *SMALL_CHUNKS, book="book.epub")
    assert all(cost["retries"] for cost in tomeglot.status("unbroken")["stages"])
    return (tomeglot.folder / "unbroken.epub").read_bytes()


@pytest.mark.slow
def test_fifty_kills_give_the_same_book(tomeglot, translator, proofreader, unbroken):
    def work():
        return sum(request.stage != "trial" for request in translator.requests + proofreader.requests)

    needed = work()
    command = tomeglot.command(*SMALL_CHUNKS, book="book.epub")
    rng = random.Random(2)
    translator.script = proofreader.script = lambda request: time.sleep(0.004) or moody(request)
    for kill in range(50):
        # Some kills land in the start-up, and the rest at any point of a request or a commit.
        goal = work() + (0 if kill % 5 == 0 else rng.randint(1, needed // 70))
        process = tomeglot.start(*command, stderr=subprocess.DEVNULL)
        wait_until(lambda goal=goal: work() >= goal)
        time.sleep(rng.uniform(0, 0.04 if kill % 5 == 0 else 0.006))
        process.kill()
        tomeglot.finish(process, code=-signal.SIGKILL)
    tomeglot.run(*command)

    assert (tomeglot.folder / "book.ru.epub").read_bytes() == unbroken
    assert work() - 2 * needed <= 50 * 2, "a kill cost more than the requests in flight"
    assert tomeglot.query("PRAGMA integrity_check") == [("ok",)]
    assert tomeglot.status()["findings"] == tomeglot.status("unbroken")["findings"]


@pytest.mark.slow
def test_a_full_disk_costs_nothing(tomeglot, unbroken):
    disk = tomeglot.folder / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16k", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root; the next test fails the same writes another way")
    command = tomeglot.command("--project", "disk/project", "-o", "disk/out.epub", *SMALL_CHUNKS, book="book.epub")
    try:
        for size in ("64k", "200k", "600k", "1200k", "100m"):
            message = tomeglot.run(*command, code=1).stderr.splitlines()[-1]
            assert "disk/project" in message
            assert "disk has room" in message or "No space left" in message
            assert not (disk / "out.epub").exists()
            subprocess.run(["mount", "-o", f"remount,size={size}", disk], check=True)
        assert tomeglot.status("disk/project")["paragraphs"]["translated"] > 0
        tomeglot.run(*command)
        assert (disk / "out.epub").read_bytes() == unbroken
    finally:
        subprocess.run(["umount", disk], check=True)


def limited_to(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


@pytest.mark.slow
def test_writes_that_fail_half_way_cost_nothing(tomeglot, unbroken):
    for size in (5_000, 100_000, 500_000, 900_000):
        tomeglot.translate(*SMALL_CHUNKS, book="book.epub", code=1, **limited_to(size))
    assert tomeglot.status()["paragraphs"]["translated"] > 0
    tomeglot.translate(*SMALL_CHUNKS, book="book.epub")
    assert (tomeglot.folder / "book.ru.epub").read_bytes() == unbroken


@pytest.mark.slow
def test_a_failed_write_leaves_the_earlier_output_whole(tomeglot):
    tomeglot.write(prose(700))
    tomeglot.translate("--mode", "draft")
    before = tomeglot.result()
    files = set(tomeglot.folder.iterdir())
    result = tomeglot.run("export", "book.ru.tomeglot", "-o", "book.ru.txt", code=1, **limited_to(100_000))
    assert "book.ru.txt: cannot write it" in result.stderr
    assert (tomeglot.result(), set(tomeglot.folder.iterdir())) == (before, files)


@pytest.fixture
def half_done(tomeglot, translator):
    """A run that has drafted one of two chapters, and is waiting for the other."""
    source = tomeglot.write(chaptered(2))
    waiting = threading.Event()
    translator.on("draft", None, lambda request: waiting.set() or Reply(then="silence"))
    process = tomeglot.start(*tomeglot.command())
    assert waiting.wait(60)
    return source, process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_costs_only_the_request_in_flight(tomeglot, translator, half_done, number):
    source, process = half_done
    process.send_signal(number)
    assert "Run the same command" in tomeglot.finish(process, code=-number).stderr
    tomeglot.translate()
    assert [request.paragraphs for request in translator.of("draft")] == [source[:3], source[3:], source[3:]]
    assert tomeglot.result() == [translate(text) for text in source]


def test_a_second_run_is_refused_while_status_and_export_work(tomeglot, half_done):
    source, process = half_done
    assert "another run is already working on this project" in tomeglot.translate(code=1).stderr
    status = tomeglot.status()
    assert (status["running"], status["paragraphs"]["translated"], status["paragraphs"]["waiting"]) == (True, 3, 3)
    assert "3 of 6" in tomeglot.run("export", "book.ru.tomeglot", "-o", "half.txt", code=3).stdout
    assert tomeglot.result("half.txt") == [*map(translate, source[:3]), *source[3:]]
    assert process.poll() is None


def test_a_changed_source_is_noticed_and_only_the_change_is_translated(tomeglot, translator):
    original = tomeglot.write(chaptered(2, paragraphs=3))
    tomeglot.translate()
    changed = tomeglot.write([*original[:2], "A paragraph that is new.", *original[3:-1]])
    assert "1 paragraph new or edited, 2 gone" in tomeglot.translate().stderr
    assert [request.paragraphs for request in translator.of("draft")[2:]] == [["A paragraph that is new."]]
    assert tomeglot.result() == [translate(text) for text in changed]

    tomeglot.write(original)
    tomeglot.translate()
    assert len(translator.of("draft")) == 3
    assert tomeglot.result() == [translate(text) for text in original]


def test_a_run_resumes_on_a_server_with_a_smaller_context(tomeglot, translator, proofreader):
    source = tomeglot.write(chaptered(2, paragraphs=25))
    tomeglot.translate("--mode", "draft", "--chapters", "1")
    translator.context = proofreader.context = 2048
    tomeglot.translate()
    assert (tomeglot.result(), tomeglot.findings()) == ([translate(text) for text in source], [])


def test_a_project_needs_neither_its_place_nor_the_original(tomeglot):
    source = tomeglot.write(prose(2))
    tomeglot.translate()
    (tomeglot.folder / "book.txt").unlink()
    shutil.move(tomeglot.folder / "book.ru.tomeglot", tomeglot.folder / "мой проект")
    tomeglot.run("export", "мой проект", "-o", "out.txt")
    assert tomeglot.result("out.txt") == [translate(text) for text in source]


@pytest.mark.parametrize("output", ["book.txt", "./book.txt", "link.txt", "hard.txt", "book.ru.tomeglot/source.txt"])
def test_the_source_is_never_overwritten(tomeglot, output):
    source = tomeglot.write(prose(1))
    tomeglot.translate()
    (tomeglot.folder / "link.txt").symlink_to("book.txt")
    (tomeglot.folder / "hard.txt").hardlink_to(tomeglot.folder / "book.txt")
    assert "this is the source" in tomeglot.translate("-o", output, code=2).stderr
    assert "this is the source" in tomeglot.run("export", "book.ru.tomeglot", "-o", output, code=2).stderr
    assert tomeglot.result("book.txt") == tomeglot.result(output) == source


def test_an_output_that_a_person_has_edited_is_kept(tomeglot):
    tomeglot.write(chaptered(2))
    tomeglot.translate("--chapters", "1")
    tomeglot.translate()
    assert not list(tomeglot.folder.glob("*.old-*"))
    polished = tomeglot.write(["Отредактировано."], "book.ru.txt")
    assert "kept as book.ru.old-1.txt" in tomeglot.translate().stderr
    assert tomeglot.result("book.ru.old-1.txt") == polished


def test_a_project_of_another_language_or_a_newer_format_is_refused(tomeglot):
    tomeglot.write(prose(1))
    tomeglot.translate()
    assert "translates into Russian" in tomeglot.translate("--to", "de", "--project", "book.ru.tomeglot", code=2).stderr
    assert tomeglot.query("PRAGMA user_version") == [(5,)]
    with closing(sqlite3.connect(tomeglot.folder / "book.ru.tomeglot/project.db")) as database:
        database.execute("PRAGMA user_version = 99")
    assert "a newer Tomeglot" in tomeglot.translate(code=2).stderr
