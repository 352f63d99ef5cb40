"""Flags, settings, reports and hooks."""

import json
import os
import pty
import re
import time

import pytest

from support.books import chaptered, prose
from support.program import ROOT
from support.scripted_server import Reply, numbered, translate


@pytest.fixture(autouse=True)
def source(tomeglot):
    return tomeglot.write(chaptered(4))


def test_chapters_can_be_selected_and_the_rest_done_later(tomeglot, translator, source):
    tomeglot.translate("--chapters", "1,3-3")
    assert tomeglot.result() == [translate(text) if n // 3 in (0, 2) else text for n, text in enumerate(source)]
    assert not tomeglot.status()["complete"]
    tomeglot.translate("--chapters", "2-")
    assert (tomeglot.result(), len(translator.of("draft"))) == ([translate(text) for text in source], 4)


def test_a_dry_run_estimates_and_leaves_no_trace(tomeglot, translator, source):
    full, classic, part = (
        json.loads(tomeglot.translate("--dry-run", "--json", *flags).stdout)
        for flags in ([], ["--mode", "classic"], ["--chapters", "2"])
    )
    assert full["source_tokens"] == pytest.approx(len("".join(source)) / 4, abs=1)
    assert part["seconds"] < full["seconds"] < classic["seconds"]
    assert re.search(r"Time: about \d+ s", tomeglot.translate("--dry-run").stdout)
    assert (translator.requests, [path.name for path in tomeglot.folder.iterdir()]) == ([], ["book.txt"])


def test_one_bad_book_does_not_stop_a_queue(tomeglot):
    last = tomeglot.write(prose(1), "last.txt")
    (tomeglot.folder / "bad.epub").write_text("nonsense")
    result = tomeglot.translate("bad.epub", "missing.txt", "last.txt", "--json", code=2)
    reports = [json.loads(line) for line in result.stdout.splitlines()]
    assert [report.get("complete") for report in reports] == [True, None, None, True]
    assert "No such file" in reports[2]["error"]
    assert tomeglot.result("last.ru.txt") == [translate(last[0])]


def test_hooks_get_their_facts_as_text(tomeglot, translator, proofreader):
    name = "it's $(touch pwned).txt"
    tomeglot.write(prose(1), name)
    hook = tomeglot.hook('echo "$TOMEGLOT_EVENT|$TOMEGLOT_BOOK|$TOMEGLOT_MESSAGE" >> events; echo noise; exit 7')
    flags = ["--on-finish", hook, "--on-failure", hook]
    result = tomeglot.translate("gone.txt", *flags, book=name, code=2)
    tomeglot.write(prose(1))
    for server in (translator, proofreader):
        server.on("draft", then="")
    tomeglot.translate(*flags, code=3)
    assert (tomeglot.folder / "events").read_text().splitlines() == [
        f"finish|{name}|1 of 1 paragraph translated",
        "failure|gone.txt|gone.txt: cannot read it: No such file or directory",
        "failure|book.txt|0 of 1 paragraph translated",
    ]
    assert "noise" not in result.stdout
    assert "The on_finish command exited with code 7" in result.stderr
    assert not (tomeglot.folder / "pwned").exists()


def test_status_shows_chapters_and_findings(tomeglot, proofreader):
    proofreader.on("review", {"notes": [{"paragraph": 2, "problem": "Too \x1b[31mformal"}]})
    tomeglot.translate("--chapters", "1")
    text = tomeglot.run("status", "book.ru.tomeglot").stdout
    assert re.search(r"1 +3 +3 +3  Chapter 1\n +2 +3 +0 +0  Chapter 2", text)
    assert "3 of 12 translated, 9 not tried yet" in text
    assert re.search(r"chapter 1, line 3: .*\n +Too \[31mformal", text)


def test_progress_is_plain_lines_without_a_terminal(tomeglot, translator):
    translator.on("draft", then=lambda request: time.sleep(0.3))
    result = tomeglot.translate()
    assert re.search(r"^\d+%, \d+ s left \| .*ch \d/4 draft", result.stderr, re.MULTILINE)
    assert "\x1b" not in result.stderr
    assert "%," not in result.stdout.split("Length")[0]


@pytest.mark.slow
def test_progress_is_one_live_line_on_a_terminal(tomeglot, translator):
    tomeglot.write(prose(30))
    translator.on("draft", Reply(numbered(["Да"]), endless="и", pace=0.02))
    screen, terminal = pty.openpty()
    tomeglot.environment["TERM"] = "xterm"
    tomeglot.translate(stderr=terminal)
    os.close(terminal)
    shown = os.read(screen, 65536).decode()
    os.close(screen)
    assert re.search(r"\r\x1b\[K\d+%[^\n]*ch 1/\d draft \d+ tok/s", shown)
    assert shown.removesuffix("\x1b[?25h").endswith("\r\x1b[K")  # Wine shows the cursor again


def test_flags_win_over_the_environment_which_wins_over_the_file(tomeglot, translator):
    (tomeglot.folder / "conf").mkdir()
    (tomeglot.folder / "conf/names.dic").write_text("Chapter = Глава\n")
    settings = 'glossary = "names.dic"\n[translator]\ntop_k = 1\ntop_p = 0.1\nmin_p = 0.1\n'
    (tomeglot.folder / "conf/my.toml").write_bytes(settings.replace("\n", "\r\n").encode("utf-8-sig"))
    tomeglot.environment |= {"TOMEGLOT_TRANSLATOR_TOP_K": "2", "TOMEGLOT_TRANSLATOR_TOP_P": "0.2"}
    tomeglot.translate("--config", "conf/my.toml", "--set", "translator.top_k=3")
    draft = translator.of("draft")[0]
    assert [draft.body[name] for name in ("top_k", "top_p", "min_p")] == [3, 0.2, 0.1]
    assert "Chapter = Глава" in draft.user


def test_the_example_settings_are_valid(tomeglot, translator):
    tomeglot.translate("--config", ROOT / "examples/tomeglot.toml")
    assert "Set dialogue with dashes" in translator.of("draft")[0].system


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            "\n[translator]\ntemprature = 1",
            "toml:3: translator.temprature: unknown setting. Did you mean 'translator.temperature'",
        ),
        ("tries = 0", "toml:1: tries: expected a whole number from 1 to 20"),
        ("json_mode = 'perhaps'", "expected true or false"),
        ("[stages.review]\nthinking_tokens = 100", "from 4096"),
        ("mode = ['full', 'draft']", "not a list"),
        ("[translator]\nkey = topsecret", "toml:2: this is not valid TOML"),
    ],
)
def test_a_bad_setting_is_named_with_its_place(tomeglot, settings, message):
    (tomeglot.folder / "tomeglot.toml").write_text(settings)
    error = tomeglot.translate(code=2).stderr
    assert message in error
    assert "'to" not in error


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--to", "elvish"], "'elvish' is not a language"),
        (["--mode", "fast"], "expected one of full, draft, classic"),
        (["--chapters", "3-1"], "expected numbers and ranges"),
        (["--chapters", "9"], "chapters 1 to 4"),
        (["--skip", "reveiw"], "Did you mean 'stages.review.enabled'"),
        (["-o", "out.pdf"], "can be written as .epub, .fb2"),
        (["-o", "nowhere/out.txt"], "cannot write in its folder"),
        (["--log", "book.txt"], "the log cannot be the book"),
        (["--encoding", "klingon"], "the encoding 'klingon' is unknown"),
        (["other.txt", "-o", "out.txt"], "for one book"),
        (["--frobnicate"], "--frobnicate"),
    ],
)
def test_bad_usage_is_refused_before_anything_is_made(tomeglot, flags, message):
    assert message in tomeglot.translate(*flags, code=2).stderr
    assert [path.name for path in tomeglot.folder.iterdir()] == ["book.txt"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Usage"),
        (["translate", "book.txt"], "--to ru"),
        (["translate", "book.txt", "--to", "ru", "--set", "stages.draft.url=localhost:1"], "--translator http://"),
        (["translate", "book.txt", "--to", "English"], "seems to be in English already"),
        (["status", "book.txt"], "not a project"),
    ],
)
def test_what_is_missing_is_explained(tomeglot, arguments, message):
    assert message in tomeglot.run(*arguments, code=2).stderr
