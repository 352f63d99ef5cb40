"""A server with several slots gets a full batch, in its lowest slots, and the book is as good as with one."""

import json
import random
import threading
import time

import pytest

from support.books import chaptered, prose
from support.program import wait_until
from support.scripted_server import Reply, flawless, translate

SMALL_CHUNKS = ["--set", "chunk_tokens=100"]
DRAFT = ["--mode", "draft", "--skip", "summary"]


@pytest.fixture(autouse=True)
def four_slots(translator, proofreader):
    translator.slots = proofreader.slots = 4


def in_groups_of(count):
    """The first requests are answered only when so many are there."""
    barrier, left = threading.Barrier(count, timeout=30), list(range(count))

    def script(request):
        if left and left.pop() >= 0:
            barrier.wait()

    return script


def test_only_the_lowest_slots_are_used(tomeglot, translator):
    translator.slots = 8
    tomeglot.write(chaptered(3))
    translator.on("draft", then=in_groups_of(3))
    tomeglot.translate(*DRAFT)
    assert sorted(request.body["id_slot"] for request in translator.of("draft")) == [0, 1, 2]


def test_a_server_that_is_shared_with_others_picks_the_slots_itself(tomeglot, translator):
    tomeglot.write(chaptered(3))
    tomeglot.translate(*DRAFT, "--set", "translator.slots=2")
    assert not any("id_slot" in request.body for request in translator.requests)


def test_one_long_chapter_keeps_every_slot_busy(tomeglot, translator, proofreader):
    source = tomeglot.write(prose(24, length=300))
    proofreader.on("summary", then=in_groups_of(4))
    translator.on("draft", then=in_groups_of(4))
    tomeglot.translate(*SMALL_CHUNKS)
    assert (tomeglot.result(), tomeglot.findings()) == ([translate(text) for text in source], [])


@pytest.mark.parametrize(("name", "rule"), [("book.txt", "* * *"), ("book.md", "---")])
def test_a_chapter_is_cut_where_its_scene_changes(tomeglot, translator, name, rule):
    translator.slots = 2
    scenes = [prose(count, length=300, seed=count + at) for at, count in enumerate((4, 7, 6, 7))]
    tomeglot.write([text for scene in scenes for text in (*scene, rule)][:-1], name)
    tomeglot.translate(*DRAFT, *SMALL_CHUNKS, "--set", "length_tolerance=9", book=name)
    without_lead = [each.paragraphs[0] for each in translator.of("draft") if "translation so far" not in each.user]
    assert len(without_lead) > 1 and set(without_lead) <= {scene[0] for scene in scenes}


def test_a_phrase_that_recurs_waits_for_its_first_translation(tomeglot, translator):
    motto = "Salt keeps what silver squanders, as every drowned quartermaster knows."
    book = chaptered(4)
    book[1] += f" {motto}"
    book[-1] += f" {motto}"
    tomeglot.write(book)
    translator.on("draft", then=lambda request: time.sleep(0.3) if "Chapter 1" in request.paragraphs else None)
    tomeglot.translate(*DRAFT)
    (last,) = [request for request in translator.of("draft") if "Chapter 4" in request.paragraphs]
    assert f"{motto} = {translate(motto)}" in last.user


def test_a_reader_can_have_the_first_chapter_first(tomeglot, translator, proofreader):
    tomeglot.write(["Chapter 1", *prose(8, length=500), *chaptered(5)[3:]])
    tomeglot.translate("--set", "rig.reading_order=true")
    assert proofreader.of("review")[0].ended <= translator.of("draft")[1].started
    assert len({request.body["id_slot"] for request in proofreader.requests if request.stage != "trial"}) > 1


def test_a_request_that_waits_for_its_turn_has_not_stalled(tomeglot, translator):
    tomeglot.write(chaptered(2, paragraphs=2, length=250))
    translator.on(
        "draft", lambda request: Reply(flawless(request), token_seconds=0.02), lambda request: time.sleep(1.5)
    )
    assert "has stalled" not in tomeglot.translate(*DRAFT, "--set", "translator.timeout=0.7").stderr


@pytest.mark.parametrize("seed", [1, 2])
def test_a_kill_loses_only_the_requests_in_flight(tomeglot, translator, proofreader, seed):
    chance = random.Random(seed)
    source = tomeglot.write(chaptered(16))
    translator.script = proofreader.script = lambda request: time.sleep(chance.uniform(0, 0.03))

    def work():
        return [each for server in (translator, proofreader) for each in server.requests if each.stage != "trial"]

    kills = 0
    while not (tomeglot.folder / "book.ru.txt").exists():
        enough = len(work()) + chance.randint(9, 16)
        run = tomeglot.start(*tomeglot.command())
        wait_until(lambda: len(work()) >= enough or run.poll() is not None)  # noqa: B023
        kills += run.poll() is None
        tomeglot.stop_all()
    tomeglot.translate()
    assert (tomeglot.result(), tomeglot.findings()) == ([translate(text) for text in source], [])
    recorded = sum(stage["requests"] for stage in tomeglot.status()["stages"])
    assert kills >= 2 and recorded == 16 * 3 + 1
    assert len(work()) <= recorded + kills * (translator.slots + proofreader.slots)


def test_summaries_that_outlast_the_glossary_are_not_asked_for_twice(tomeglot, translator, proofreader):
    names = [f"Then Morrin said that he was {word}, and the captain saw Morrin go." for word in ("cold", "old", "slow")]
    tomeglot.write([*chaptered(4), *names])
    translator.on("glossary", then=lambda request: wait_until(lambda: len(proofreader.of("summary")) == 4))
    proofreader.on("summary", then=lambda request: time.sleep(0.9 - 0.2 * request.body["id_slot"]))
    tomeglot.translate("--mode", "draft")
    assert len(proofreader.of("summary")) == 4


@pytest.mark.slow
def test_a_server_that_does_not_say_how_many_it_takes_is_tried_with_more(tomeglot, translator):
    """How the search goes on and ends is tested without a clock, in the unit tests."""
    translator.dialect = "openai"
    source = tomeglot.write(chaptered(8, paragraphs=2, length=1200))
    translator.on("draft", then=lambda request: Reply(flawless(request), token_seconds=0.001))
    tomeglot.translate(*DRAFT)
    assert tomeglot.result() == [translate(text) for text in source]
    report = json.loads(tomeglot.run("report", "book.ru.tomeglot", "--json").stdout)
    assert report["servers"][0]["slots"] > 1 and report["servers"][0]["requests"] == 8
