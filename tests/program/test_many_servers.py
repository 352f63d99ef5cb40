"""Keeping servers busy: slots, peers that fail, the order of chapters, and queues. No test looks at a clock."""

import json
import threading
import time
from xml.etree import ElementTree

import pytest

from support.books import chaptered, prose
from support.program import wait_until
from support.scripted_server import HttpError, Reply, ScriptedServer, numbered, translate
from support.stories import scenes_of

SMALL_CHUNKS = ["--set", "chunk_tokens=200"]


@pytest.fixture
def second(tomeglot):
    with ScriptedServer(models=["understudy"]) as server:
        tomeglot.servers += ["--translator", server.url]
        yield server


def until(condition):
    """A reply that is held back."""
    return lambda request: wait_until(condition)


def report_of(tomeglot, project="book.ru.tomeglot"):
    return json.loads(tomeglot.run("report", project, "--json").stdout)


def test_the_proofreader_reads_while_the_glossary_is_made_and_no_reply_is_wasted(tomeglot, translator, proofreader):
    tomeglot.write([*scenes_of("Morrin"), *chaptered(2)])
    glossary = tomeglot.folder / "book.ru.tomeglot/glossary.csv"
    address = {"speaker": "Morrin", "listener": "Tam", "form": "formal"}
    first = {"summary": "-", "people": [{"name": "Tam"}], "addresses": [address, address | {"speaker": "unknown"}]}
    translator.on("glossary", until(lambda: len(proofreader.of("summary")) == 2))
    proofreader.on("summary", first, until(lambda: translator.of("draft")))
    tomeglot.translate()
    assert "Morrin" in glossary.read_text()
    assert len(proofreader.of("summary")) == len(translator.of("draft"))
    assert "Morrin addresses Tam formally" in translator.of("draft")[0].user
    assert "unknown addresses" not in tomeglot.run("cards", "book.ru.tomeglot").stdout


@pytest.mark.parametrize("dialect", ["llama", "openai"])
def test_a_server_with_slots_gets_that_many_requests_at_once(tomeglot, translator, dialect):
    source = tomeglot.write(chaptered(4))
    translator.dialect, translator.slots = dialect, 3
    three = threading.Barrier(3, timeout=30)

    def meet(request):
        three.wait()

    translator.on("draft", *[meet] * 3)
    tomeglot.translate(*(["--set", "translator.slots=3"] if dialect == "openai" else []))
    assert (tomeglot.result(), three.broken) == ([translate(text) for text in source], False)
    assert report_of(tomeglot)["servers"][0]["slots"] == 3


def test_slots_that_overfill_a_shared_context_are_given_up(tomeglot, translator):
    source = tomeglot.write(chaptered(3))
    translator.slots = 2
    translator.on("draft", HttpError(500, "Context size has been exceeded."))
    assert "Using 1 of them" in tomeglot.translate("--set", "tries=1").stderr
    assert (tomeglot.result(), tomeglot.findings()) == ([translate(text) for text in source], [])


@pytest.mark.parametrize("trouble", [Reply("[1] Нач", then="pings"), Reply("[1] ", endless="я", pace=0.1)])
def test_a_silent_or_slow_request_is_taken_over(tomeglot, translator, second, trouble):
    source = tomeglot.write(chaptered(3))
    translator.on("draft", until(lambda: second.of("draft")))
    second.on("draft", then=trouble)
    assert "Others take over" in tomeglot.translate().stderr
    assert second.of("draft")[0].body["seed"] in [request.body["seed"] for request in translator.of("draft")]
    assert tomeglot.result() == [translate(text) for text in source]
    assert tomeglot.query("SELECT DISTINCT model FROM revisions") == [("writer",)]
    assert not any(stage["retries"] for stage in report_of(tomeglot)["stages"])


def test_a_server_that_was_silent_is_used_again(tomeglot, translator, second):
    source = tomeglot.write(chaptered(40, paragraphs=1))
    second.on("draft", Reply(then="silence"))
    translator.on("draft", then=lambda request: time.sleep(0.1 if len(second.of("draft")) < 2 else 0))
    tomeglot.translate("--mode", "draft")
    assert ("understudy",) in tomeglot.query("SELECT model FROM revisions")
    assert report_of(tomeglot)["servers"][1]["broken_off"] >= 1
    assert tomeglot.result() == [translate(text) for text in source]


def test_a_server_that_is_down_at_the_start_joins_later(tomeglot, translator, second):
    source = tomeglot.write(chaptered(3))
    second.stop()
    translator.on("draft", lambda request: second.start() or wait_until(lambda: second.of("draft")))
    assert f"Starting without {second.url}" in tomeglot.translate().stderr
    assert tomeglot.result() == [translate(text) for text in source]


def test_with_several_translators_the_longest_chapter_starts_first(tomeglot, translator, proofreader, second):
    longest = ["Chapter 6", *prose(4, length=600)]
    tomeglot.write([*scenes_of("Morrin"), *chaptered(5, paragraphs=1), *longest])
    timeline = tomeglot.folder / "book.ru.tomeglot/timeline.jsonl"

    def all_is_read():
        return timeline.read_text().count('"summary"') == len(tomeglot.query("SELECT id FROM chunks"))

    for server in (translator, second):
        server.on("glossary", then=until(all_is_read))
    tomeglot.translate(*SMALL_CHUNKS)
    assert any(server.of("draft")[0].paragraphs[0] in " ".join(longest) for server in (translator, second))


def test_two_models_behind_one_slot_work_in_phases(tomeglot, translator):
    tomeglot.write(chaptered(3))
    translator.dialect, translator.models = "ollama", ["big", "small"]
    tomeglot.servers = ["--translator", translator.url, "--translator-model", "big", "--proofreader-model", "small"]
    tomeglot.translate()
    models = [request.body["model"] for request in translator.requests if request.stage != "trial"]
    assert models == ["small"] * 3 + ["big"] * 3 + ["small"] * 3


def test_the_next_book_of_a_queue_is_drafted_while_the_last_is_proofread(tomeglot, translator, proofreader):
    first, next_one = tomeglot.write(prose(2)), tomeglot.write(prose(2, seed=5), "next.txt")
    proofreader.on("review", until(lambda: len(translator.of("draft")) == 2))
    result = tomeglot.translate("next.txt", "--json", "--skip", "summary")
    assert [json.loads(line)["book"] for line in result.stdout.splitlines()] == ["book.txt", "next.txt"]
    assert tomeglot.result() + tomeglot.result("next.ru.txt") == [translate(text) for text in first + next_one]
    assert [stage["requests"] for stage in report_of(tomeglot)["stages"]] == [1, 1]


def test_a_queue_may_name_a_book_twice(tomeglot, translator):
    tomeglot.write(chaptered(1))
    assert tomeglot.translate("./book.txt").stdout.count("Wrote") == 2
    assert len(translator.of("draft")) == 1


def test_the_report_adds_up_a_run_and_draws_it(tomeglot, translator):
    source = tomeglot.write(chaptered(2))
    translator.on(
        "draft", "No.", Reply(numbered(map(translate, source[:3])), timings={"draft_n": 8, "draft_n_accepted": 6})
    )
    delivered = json.loads(tomeglot.translate("--json").stdout)
    report = report_of(tomeglot)
    assert report == delivered["run"]
    for field in ("stage", "requests", "retries", "prompt_tokens", "reply_tokens"):
        assert sorted(stage[field] for stage in report["stages"]) == sorted(cost[field] for cost in delivered["stages"])
    assert report["books_per_day"] == pytest.approx(86400 / report["seconds"])
    for server in report["servers"]:
        assert server["seconds"] + server["idle_seconds"] == pytest.approx(report["seconds"])

    tomeglot.translate()
    with (tomeglot.folder / "book.ru.tomeglot/timeline.jsonl").open("a") as timeline:
        timeline.write('{"server":9,"stage":"draft","ending":"taken"}\n{"server":0,"sta')
    assert report_of(tomeglot) == report, "a run with nothing to do, and damaged lines, change nothing"
    text = tomeglot.run("report", "book.ru.tomeglot", "--timeline", "run.svg").stdout
    assert "100% of the book" in text and "75%" in text
    assert translator.url in "".join(ElementTree.parse(tomeglot.folder / "run.svg").getroot().itertext())
    assert ".svg" in tomeglot.run("report", "book.ru.tomeglot", "--timeline", "book.txt", code=2).stderr
