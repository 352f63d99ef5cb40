"""A stage that failed is not counted, is told of, and is tried again by the next run."""

import json
import sqlite3
from contextlib import closing

import pytest

from support.books import chaptered, prose
from support.program import wait_until
from support.scripted_server import HttpError, Reply, flawless, numbered, translate

SOURCE = prose(3, length=100)
GOOD = [translate(text) for text in SOURCE]
BROKEN = HttpError(500, "out of memory")
ONE_TRY = ["--set", "tries=1"]
NAMED = [f"Then Morrin said that he was {word}, and the captain saw Morrin go." for word in ("cold", "old", "slow")]


@pytest.fixture(autouse=True)
def book(tomeglot):
    tomeglot.write(SOURCE)


def note(find="", replace=""):
    return {"notes": [{"paragraph": 1, "problem": "Wrong tone", "find": find, "replace": replace}]}


def failed(status):
    return {each["stage"]: each["count"] for each in status["failed_stages"]}


def mend(*servers):
    for server in servers:
        server.script = lambda request: None
        server.requests.clear()


def work_of(*servers):
    requests = sorted((r for server in servers for r in server.requests), key=lambda request: request.started)
    return [request.stage for request in requests if request.stage != "trial"]


def test_a_proofreader_that_passes_only_its_trial_proofreads_nothing(tomeglot, translator, proofreader):
    proofreader.script = lambda request: None if request.stage == "trial" else BROKEN
    closing_lines = tomeglot.translate(*ONE_TRY).stdout
    status = tomeglot.status()
    assert (status["paragraphs"]["proofread"], failed(status)) == (0, {"summary": 1, "review": 3, "proofread": 3})
    assert status["chapters"][0]["paragraphs"]["proofread"] == 0
    assert status["failed_stages"][0]["cause"] == "HTTP 500: out of memory"
    assert "Run the same command again" in closing_lines
    for text in (closing_lines, tomeglot.run("status", "book.ru.tomeglot").stdout):
        assert "the proofread stage failed on 3 paragraphs (HTTP 500: out of memory)" in text

    mend(translator, proofreader)
    status = json.loads(tomeglot.translate("--json").stdout)
    assert sorted(work_of(translator, proofreader)) == ["review", "summary"]
    assert (status["paragraphs"]["proofread"], failed(status), status["findings"]) == (3, {}, [])
    assert tomeglot.query("SELECT summary FROM chunks") == [("Things happen.",)]


@pytest.mark.parametrize("mode", ["full", "classic"])
@pytest.mark.parametrize(("stage", "proofread"), [("summary", 3), ("review", 0), ("correct", 2), ("proofread", 0)])
def test_each_run_tries_just_the_stage_that_failed(tomeglot, translator, proofreader, mode, stage, proofread):
    servers, flags = (translator, proofreader), [*ONE_TRY, "--mode", mode]
    proofreader.on("review", note())
    for server in servers:
        server.on(stage, then=BROKEN)
    status = json.loads(tomeglot.translate(*flags, "--json").stdout)
    assert list(failed(status)) == [stage]
    assert status["paragraphs"]["proofread"] == (0 if (mode, stage) == ("classic", "correct") else proofread)

    seeds = {request.body["seed"] for server in servers for request in server.of(stage)}
    for server in servers:
        server.requests.clear()
    again = json.loads(tomeglot.translate(*flags, "--json").stdout)
    assert (again["failed_stages"], len(again["findings"])) == (status["failed_stages"], len(status["findings"]))
    assert work_of(*servers) == [stage]
    assert not seeds & {request.body["seed"] for server in servers for request in server.of(stage)}

    mend(*servers)
    status = json.loads(tomeglot.translate(*flags, "--json").stdout)
    assert (work_of(*servers), failed(status), status["paragraphs"]["proofread"]) == ([stage], {}, 3)


def test_what_a_late_review_finds_is_corrected_and_proofread(tomeglot, proofreader):
    proofreader.on("review", BROKEN, note())
    proofreader.on("correct", numbered([GOOD[0].upper()]))
    tomeglot.translate(*ONE_TRY)
    proofreader.requests.clear()
    tomeglot.translate()
    assert work_of(proofreader) == ["review", "correct", "proofread"]
    assert proofreader.of("proofread")[0].paragraphs == [GOOD[0].upper()]
    assert (tomeglot.result(), tomeglot.findings()) == ([GOOD[0].upper(), *GOOD[1:]], [])


def test_a_failure_outlasts_runs_that_do_not_mend_it(tomeglot, proofreader):
    tomeglot.write(chaptered(2, paragraphs=1, length=50))
    proofreader.on("review", BROKEN, None, Reply(then="silence"))
    tomeglot.translate(*ONE_TRY)
    tomeglot.translate("--skip", "review")
    tomeglot.translate("--skip", "summary", "--chapters", "2")
    assert len(proofreader.of("review")) == 2
    killed = tomeglot.start(*tomeglot.command("--skip", "summary", "--chapters", "1-"))
    wait_until(lambda: len(proofreader.of("review")) == 3)
    killed.kill()
    tomeglot.finish(killed, None)
    assert failed(tomeglot.status()) == {"review": 2}
    tomeglot.translate("--skip", "summary", "--chapters", "1-")
    assert proofreader.of("review")[3].body == proofreader.of("review")[2].body
    assert failed(tomeglot.status()) == {}


def test_a_summary_of_the_book_so_far_is_made_again(tomeglot, proofreader):
    tomeglot.write(chaptered(13, paragraphs=1, length=30))
    proofreader.on("summary", then=lambda request: None if "people" in request.schema["properties"] else BROKEN)
    tomeglot.translate(*ONE_TRY, "--mode", "draft")
    assert failed(tomeglot.status()) == {"summary": 1}
    mend(proofreader)
    proofreader.on("summary", {"summary": "Twelve chapters."})
    tomeglot.translate("--mode", "draft")
    assert (work_of(proofreader), failed(tomeglot.status())) == (["summary"], {})
    assert tomeglot.query("SELECT * FROM book_summaries") == [(12, "Twelve chapters.")]


def test_a_name_is_asked_for_again_when_the_book_is_done(tomeglot, translator):
    tomeglot.write(NAMED)
    translator.on("glossary", BROKEN)
    assert "the glossary stage failed on 1 name (HTTP 500: out of memory)" in tomeglot.translate(*ONE_TRY).stdout
    tomeglot.translate(*ONE_TRY)
    first, second = translator.of("glossary")
    assert first.body["seed"] != second.body["seed"]
    assert (tomeglot.glossary()["Morrin"]["target"], failed(tomeglot.status())) == ("Моррин", {})


def test_a_name_that_a_person_has_filled_in_has_not_failed(tomeglot, translator):
    tomeglot.write(NAMED)
    translator.on("glossary", BROKEN)
    tomeglot.translate(*ONE_TRY)
    tomeglot.edit_glossary("Morrin", target="Моррин")
    assert failed(tomeglot.status()) == {}


def change_store(tomeglot, sql):
    with closing(sqlite3.connect(tomeglot.folder / "book.ru.tomeglot/project.db")) as database, database:
        assert database.execute(sql).rowcount > 0


@pytest.mark.parametrize("is_old", [False, True], ids=["today", "as-an-earlier-release-left-it"])
def test_an_amendment_that_the_server_failed_is_asked_for_again(tomeglot, translator, is_old):
    tomeglot.write(NAMED)
    tomeglot.translate()
    tomeglot.edit_glossary("Morrin", gender="female")
    translator.on("correct", BROKEN)
    assert "the amend stage failed on 3 paragraphs (HTTP 500: out of memory)" in tomeglot.translate(*ONE_TRY).stdout
    if is_old:
        change_store(tomeglot, "UPDATE findings SET message = replace(message, 'the request failed: ', '')")
    assert failed(tomeglot.status()) == {"amend": 3}
    tomeglot.translate(*ONE_TRY)
    first, second = translator.of("correct")
    assert (second.user, tomeglot.findings()) == (first.user, [])


def test_failures_that_an_earlier_release_left_are_tried_again(tomeglot, proofreader):
    tomeglot.translate()
    message = "the proofread stage failed here: HTTP 500: out of memory"
    change_store(tomeglot, f"INSERT INTO findings VALUES (2, 0, 'stage-failed', '{message}', 'open')")
    assert tomeglot.status()["paragraphs"]["proofread"] == 2
    tomeglot.translate()
    assert proofreader.of("proofread")[0].paragraphs == [GOOD[1]]
    assert tomeglot.status()["paragraphs"]["proofread"] == 3


class TestBusyServers:
    HOOK = 'echo "$TOMEGLOT_MESSAGE" >> stalls'

    @pytest.mark.parametrize("status", [429, 503])
    def test_a_long_wait_is_shown_with_its_cause(self, tomeglot, translator, status):
        translator.on("draft", HttpError(status, "slow down", headers={"Retry-After": 3600}))
        run = tomeglot.start(*tomeglot.command("--on-stall", tomeglot.hook(self.HOOK)))
        notice = next(line for line in run.stderr if "asks for a wait" in line)
        assert f"(HTTP {status}: slow down). Its work is paused for 3600 seconds" in notice
        progress = tomeglot.folder / "book.ru.tomeglot/progress.json"
        wait_until(lambda: any(wait["seconds"] > 3500 for wait in json.loads(progress.read_text())["waits"]))
        assert json.loads(progress.read_text())["waits"][0]["cause"] == f"HTTP {status}: slow down"
        assert (tomeglot.folder / "stalls").read_text() == f"HTTP {status}: slow down\n"
        assert work_of(translator) == ["draft"]

    @pytest.mark.slow
    def test_a_request_that_is_too_large_for_the_limit_is_split(self, tomeglot, translator):
        translator.on("draft", then=lambda request: HttpError(429) if len(request.paragraphs) > 2 else None)
        tomeglot.translate(*ONE_TRY, "--on-stall", tomeglot.hook(self.HOOK))
        assert (tomeglot.result(), tomeglot.findings()) == (GOOD, [])
        assert (tomeglot.folder / "stalls").exists()

    @pytest.mark.slow
    def test_a_paragraph_that_is_always_refused_is_reported(self, tomeglot, translator):
        tomeglot.servers = ["--translator", translator.url]
        translator.on("draft", then=lambda r: HttpError(503, "no") if SOURCE[2] in r.paragraphs else None)
        assert "HTTP 503: no" in tomeglot.translate(*ONE_TRY, code=3).stdout
        assert tomeglot.result() == [*GOOD[:2], SOURCE[2]]

    @pytest.mark.slow
    def test_a_review_that_is_always_refused_is_reported(self, tomeglot, proofreader):
        proofreader.on("review", then=HttpError(429))
        tomeglot.translate(*ONE_TRY)
        assert failed(tomeglot.status()) == {"review": 3}


class TestSwappedModels:
    def drafters(self, tomeglot):
        return [model for (model,) in tomeglot.query("SELECT model FROM revisions WHERE stage = 'draft'")]

    def test_within_a_run(self, tomeglot, translator):
        tomeglot.write(prose(3, length=500))
        translator.on("draft", None, lambda request: setattr(translator, "reported_model", "other.gguf"))
        result = tomeglot.translate("--set", "chunk_tokens=200")
        assert result.stderr.count(f"{translator.url} has changed from writer to other.gguf") == 1
        assert "the translator has been writer and other.gguf" in result.stdout
        assert self.drafters(tomeglot) == ["writer", "other.gguf", "other.gguf"]
        assert tomeglot.status()["models"] == {"translator": ["writer", "other.gguf"], "proofreader": ["reader"]}

    def test_during_an_outage_by_a_server_whose_replies_do_not_show_it(self, tomeglot, translator):
        def restart(request):
            translator.models = ["other"]
            return Reply(then="drop")

        translator.on("draft", restart)
        assert "has changed from writer to other" in tomeglot.translate().stderr
        assert self.drafters(tomeglot) == ["other"] * 3

    def test_between_runs(self, tomeglot, translator):
        tomeglot.write(chaptered(3, paragraphs=1, length=50))
        assert "has changed" not in tomeglot.translate("--chapters", "1").stderr
        translator.models = ["other"]
        told = tomeglot.translate("--chapters", "2").stderr
        assert told.count("has changed") == told.count("translator's model has changed from writer to other") == 1
        assert "has changed" not in tomeglot.translate("--chapters", "3").stderr
        assert self.drafters(tomeglot) == ["writer"] * 2 + ["other"] * 4


class TestNoFinishReason:
    @staticmethod
    def without_reason(request):
        reply = flawless(request)
        return Reply(reply if isinstance(reply, str) else json.dumps(reply), finish=None)

    @pytest.mark.parametrize("end", [-12, numbered(GOOD).rindex(". ") + 1], ids=["mid-sentence", "between-sentences"])
    def test_a_stream_that_ends_early_is_asked_for_again(self, tomeglot, translator, end):
        translator.on("draft", Reply(numbered(GOOD)[:end], finish=None))
        tomeglot.translate(*ONE_TRY)
        assert (tomeglot.result(), tomeglot.findings(), len(translator.of("draft"))) == (GOOD, [], 2)

    def test_a_server_that_never_gives_one_is_judged_by_the_text(self, tomeglot, translator, proofreader):
        translator.script = proofreader.script = self.without_reason
        translator.on("draft", Reply(numbered(GOOD)[:-12], finish=None), then=self.without_reason)
        assert "ends in mid-sentence" in tomeglot.translate().stderr
        assert work_of(translator, proofreader) == ["summary", "draft", "draft", "review"]
        assert (tomeglot.result(), tomeglot.findings()) == (GOOD, [])

    def test_a_server_that_gives_one_only_at_times_is_believed_the_second_time(self, tomeglot, translator):
        translator.on("draft", then=self.without_reason)
        tomeglot.translate()
        assert (tomeglot.result(), tomeglot.findings(), len(translator.of("draft"))) == (GOOD, [], 2)
