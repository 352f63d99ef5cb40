"""`audition`: models of known worth must come out as what they are."""

import json
import signal

import pytest

from support.audition import audition, counts, flags_everything, in_both_lists, parallel_story, perfect
from support.books import chaptered, prose
from support.program import wait_until
from support.scripted_server import HttpError, Reply, ScriptedServer, flawless, translate
from support.stories import forget_requests, work_of

ENGLISH, RUSSIAN = parallel_story()
ON_REFERENCE = ["--reference", "good.txt", "--skip", "draft"]
MEANING = {"dropped-sentence", "added-sentence", "negation", "number", "name", "gender"}
SLIPS = {"spelling", "doubled-word", "agreement"}


@pytest.fixture
def review(tomeglot, proofreader):
    """Tries the proofreader on the story's own translation, and returns its part of the report."""
    tomeglot.write(ENGLISH)
    tomeglot.write(RUSSIAN, "good.txt")

    def run(*flags, faults=48):
        flags = ("--proofreader", proofreader.url, *ON_REFERENCE, "--faults", faults, *flags)
        return audition(tomeglot, *flags)["models"][0]

    return run


def test_a_perfect_reviewer_finds_and_mends_every_kind_of_fault(review, proofreader):
    proofreader.on("review", then=perfect(ENGLISH, RUSSIAN))
    model = review()
    assert set(model["review"]["by_kind"]) == MEANING
    assert set(model["proofread"]["by_kind"]) == SLIPS
    for stage, faults in ("review", 32), ("proofread", 16):
        assert counts(model[stage]["found"]) == (faults, faults)
        assert counts(model[stage]["false_alarms"]) == counts(model[stage]["harmed"]) == (0, 48)
        assert model[stage]["verdict"] == "suits"
    assert counts(model["together"]["mended"]) == (48, 48)
    assert model["review"]["found"]["low"] == pytest.approx(0.8928, abs=1e-4)
    assert {request.stage for request in work_of(proofreader)} == {"review"}
    for paragraph in model["paragraphs"]:
        assert paragraph["good"] == RUSSIAN[ENGLISH.index(paragraph["source"])] == paragraph["after"]
        assert (paragraph["shown"] != paragraph["good"]) == (paragraph["fault"] is not None) == paragraph["flagged"]


def test_a_blind_reviewer_gets_no_credit_for_what_the_checks_catch(review, tomeglot, proofreader):
    (tomeglot.folder / "names.csv").write_text("source,target\nAnna,Анна\nMara,Мара\nBoris,Борис\nDenis,Денис\n")
    model = review("--glossary", "names.csv")
    names = model["review"]["by_kind"]["name"]
    assert names["caught_by_checks"]["share"] == 1
    assert counts(names["found_beyond_checks"]) == (0, 0)
    assert counts(model["review"]["found"]) == counts(model["review"]["mended"]) == (0, 32)
    assert model["review"]["verdict"] == "fails"
    assert "Anna = Анна" in proofreader.of("review")[0].user


def test_a_reviewer_that_flags_everything_is_useless(review, tomeglot, proofreader):
    proofreader.on("review", then=flags_everything)
    model = review()
    assert model["review"]["found"]["share"] == model["review"]["false_alarms"]["share"] == 1
    assert model["review"]["verdict"] == "fails"
    text = tomeglot.run("audition", "book.txt", "--to", "ru", "--proofreader", proofreader.url, *ON_REFERENCE).stdout
    assert "not worth its time with this model. Leave it out with --skip review" in text
    assert "Not reader: it flags most good paragraphs" in text
    assert "upper bound" not in text


def test_a_note_on_another_paragraph_finds_nothing(review, proofreader):
    def wrong_ones(request):
        faulty = {note["paragraph"] for note in perfect(ENGLISH, RUSSIAN)(request)["notes"]}
        numbers = set(range(1, len(request.paragraphs) + 1)) - faulty
        return {"notes": [{"paragraph": number, "problem": "Wrong"} for number in [*numbers, 0, 99]], "edits": []}

    proofreader.on("review", then=wrong_ones)
    model = review(faults=12)
    assert counts(model["review"]["found"]) == (0, 8)
    assert counts(model["review"]["false_alarms"]) == (12, 12)


@pytest.mark.parametrize(
    "note", [{"problem": "Check", "find": "и", "replace": "и"}, {"problem": "Pun: on the road"}, {}]
)
def test_some_notes_are_no_alarm(review, proofreader, note):
    proofreader.on("review", then={"notes": [{"paragraph": number} | note for number in (1, 2, 3)], "edits": []})
    assert [paragraph["flagged"] for paragraph in review(faults=3)["paragraphs"]] == [False] * 6


@pytest.mark.parametrize("together", ["true", "false"])
def test_a_harmful_proofreader_is_told_from_a_good_reviewer(review, proofreader, together):
    def spoil(request):
        numbers = range(1, len(request.paragraphs) + 1)
        return {"edits": [{"paragraph": number, "find": "тёмной", "replace": "тёмною"} for number in numbers]}

    notes = perfect(ENGLISH, RUSSIAN)
    proofreader.on("review", then=lambda request: notes(request) | spoil(request))
    proofreader.on("proofread", then=spoil)
    model = review("--set", f"proofread_in_review={together}")
    assert counts(model["proofread"]["harmed"]) == (48, 48)
    assert counts(model["review"]["harmed"]) == (0, 48)
    assert (model["review"]["verdict"], model["proofread"]["verdict"]) == ("suits", "fails")
    assert bool(proofreader.of("proofread")) == (together == "false") == (model["together"] is None)


def test_a_small_sample_gets_no_verdict(review, proofreader):
    proofreader.on("review", then=perfect(ENGLISH, RUSSIAN))
    model = review(faults=6)
    assert model["review"]["found"]["share"] == 1
    assert (model["review"]["verdict"], model["review"]["reason"]) == ("unsure", "the sample is too small to tell")


@pytest.mark.parametrize(
    ("skipped", "stage", "kinds"), [("proofread", "review", MEANING), ("review", "proofread", SLIPS)]
)
def test_a_stage_that_is_left_out_gets_no_faults(review, proofreader, skipped, stage, kinds):
    model = review("--skip", skipped, faults=12)
    assert {paragraph["fault"] for paragraph in model["paragraphs"]} == kinds | {None}
    assert {request.stage for request in work_of(proofreader)} == {stage}
    assert model[skipped] is None


def test_a_short_text_is_shown_again_with_the_faults_in_the_other_paragraphs(review, tomeglot):
    tomeglot.write(ENGLISH[:20])
    tomeglot.write(RUSSIAN[:20], "good.txt")
    paragraphs = review(faults=17)["paragraphs"]
    for is_faulty in True, False:
        sources = [paragraph["source"] for paragraph in paragraphs if bool(paragraph["fault"]) == is_faulty]
        assert len(sources) == len(set(sources)) == 17


def test_a_run_repeats_exactly_with_any_number_of_slots(review, proofreader):
    def requests(*flags):
        forget_requests(proofreader)
        paragraphs = review(*flags, faults=20)["paragraphs"]
        return paragraphs, sorted((request.user, request.body["seed"]) for request in work_of(proofreader))

    first = requests()
    proofreader.slots = 4
    assert requests() == first
    assert requests("--seed", 2)[0] != first[0]


def test_own_prompts_are_sent_and_logged(review, tomeglot, proofreader):
    (tomeglot.folder / "mine").mkdir()
    (tomeglot.folder / "mine/review-and-proofread.system.txt").write_text("Be strict with the {{target_language}}.")
    proofreader.on("review", "Not JSON", then=in_both_lists([]))
    model = review("--prompts", "mine", "--log", "log.jsonl", faults=4)
    log = [json.loads(line) for line in (tomeglot.folder / "log.jsonl").read_text().splitlines()]
    assert [entry["user"] for entry in log] == [request.user for request in proofreader.of("review")]
    assert {entry["system"] for entry in log} == {"Be strict with the Russian."}
    assert (log[0]["reply"], log[1]["retry"], model["review"]["refused"]) == ("Not JSON", True, 1)
    assert [paragraph["answered"] for paragraph in model["paragraphs"]] == [True] * 8


def test_faults_that_need_word_lists_are_left_out_of_a_language_without_them(tomeglot, translator):
    tomeglot.write(prose(30))
    flags = ["--translator", translator.url, "--from", "en"]
    assert audition(tomeglot, *flags, to="bg")["faults_left_out"] == ["negation", "gender", "agreement"]
    text = tomeglot.run("audition", "book.txt", "--to", "bg", *flags).stdout
    assert "Left out, as Bulgarian has no word lists for them: negation, gender, agreement." in text
    assert "A draft may have real errors" in text


def test_faults_are_planted_in_a_script_without_spaces(tomeglot, translator):
    years = range(1900, 1930)
    tomeglot.write([f"In {year} he came back to the old town. Nobody there knew him any more." for year in years])
    tomeglot.write(
        [f"{year}年，他终于回到了那座古老的小城。那里再也没有一个人认得出这位老人了。" for year in years], "good.txt"
    )
    report = audition(tomeglot, "--translator", translator.url, *ON_REFERENCE, to="zh")
    shown = {paragraph["fault"]: paragraph["shown"] for paragraph in report["models"][0]["paragraphs"]}
    assert set(shown) == {None, "dropped-sentence", "added-sentence", "number", "gender", "doubled-word"}
    assert "她终于" in shown["gender"]
    assert not any(" " in text for text in shown.values())


def test_each_role_goes_to_the_model_that_suits_it(tomeglot, translator, proofreader):
    source = tomeglot.write(chaptered(6, paragraphs=14, length=200))
    proofreader.on("draft", then=lambda request: request.prose(translate(text) + " «" for text in request.paragraphs))
    proofreader.on("review", then=perfect(source))
    report = audition(tomeglot, "--from", "en", *tomeglot.servers)
    assert report["advice"] == {
        "draft": {"verdict": "suits", "model": "writer", "clear": True},
        "review": {"verdict": "suits", "model": "reader", "clear": True},
        "proofread": {"verdict": "suits", "model": "reader", "clear": True},
    }
    writer, reader = report["models"]
    assert (writer["draft"]["findings"], list(reader["draft"]["findings"])) == ({}, ["quotes"])
    for stage in "draft", "review":
        assert [request.user for request in translator.of(stage)] == [request.user for request in proofreader.of(stage)]
    assert all(paragraph["good"] == translate(paragraph["source"]) for paragraph in reader["paragraphs"])
    assert sorted(path.name for path in tomeglot.folder.iterdir()) == ["book.ru.audition.html", "book.txt"]


def test_drafts_are_scored_against_a_reference(tomeglot, translator, proofreader):
    tomeglot.write(ENGLISH[:20])
    tomeglot.write(RUSSIAN[:20], "good.txt")
    translator.on(
        "draft", then=lambda request: request.prose(RUSSIAN[ENGLISH.index(text)] for text in request.paragraphs)
    )
    report = audition(tomeglot, *tomeglot.servers, "--reference", "good.txt", "--skip", "review,proofread")
    writer, reader = (model["draft"]["chrf"] for model in report["models"])
    assert (writer, reader < 30, list(report["advice"])) == (100, True, ["draft"])


def test_passages_come_only_from_the_selected_chapters(tomeglot, translator):
    tomeglot.write(chaptered(4, paragraphs=6))
    report = audition(tomeglot, "--from", "en", "--translator", translator.url, "--chapters", "3")
    assert {paragraph["source"] for paragraph in report["models"][0]["paragraphs"]} == set(prose(6, seed=3))


def test_several_models_of_one_server(tomeglot):
    tomeglot.write(prose(8))
    with ScriptedServer("ollama", models=["small", "large", "other"]) as server:
        names = ["--translator-model", "small", "--translator-model", "large"]
        report = audition(tomeglot, "--from", "en", "--translator", server.url, *names)
    assert [model["name"] for model in report["models"]] == ["small", "large"]
    asked = [(request.body["model"], request.stage) for request in work_of(server)]
    assert list(dict.fromkeys(asked)) == [
        ("small", "draft"),
        ("large", "draft"),
        ("large", "review"),
        ("small", "review"),
    ]


def test_servers_come_from_the_settings_unless_flags_name_some(tomeglot, translator, proofreader):
    tomeglot.write(prose(8))
    proofreader.models, proofreader.key = ["writer"], "secret"
    settings = (
        f'from = "en"\ntranslator.url = "{translator.url}"\n[proofreader]\nurl = "{proofreader.url}"\nkey = "secret"'
    )
    (tomeglot.folder / "tomeglot.toml").write_text(settings)
    names = [model["name"] for model in audition(tomeglot)["models"]]
    assert names == [f"writer ({translator.url})", f"writer ({proofreader.url})"]
    assert not any("secret" in str(request.headers) for request in translator.requests)
    assert [model["place"] for model in audition(tomeglot, "--translator", translator.url)["models"]] == [
        translator.url
    ]


def test_a_model_that_refuses_loses_only_its_own_results(tomeglot, translator, proofreader):
    tomeglot.write(prose(36, length=100))
    for stage in "draft", "review":
        translator.on(stage, then="I'm sorry, but I can't help with that.")
    report = audition(tomeglot, "--from", "en", *tomeglot.servers)
    refuser, other = report["models"]
    for stage in "draft", "review":
        assert refuser[stage]["refused"] == refuser[stage]["requests"] > 0
        assert refuser[stage]["verdict"] == "fails"
    assert refuser["draft"]["findings"] == {"untranslated": 36}
    assert counts(other["draft"]["flawed"]) == (0, 36)
    assert report["advice"]["draft"]["model"] == "reader"


@pytest.mark.parametrize("when", ["from the start", "in the midst"])
def test_a_server_that_fails_loses_only_its_own_results(tomeglot, translator, proofreader, when):
    def go_down(request):
        translator.outage = HttpError(500, "out of order")
        return translator.outage

    tomeglot.write(prose(20))
    translator.on("draft", None, then=go_down)
    translator.key = "unknown" if when == "from the start" else ""
    broken, sound = audition(tomeglot, "--from", "en", *tomeglot.servers, code=3)["models"]
    assert broken["error"]
    assert broken["review"] is None
    assert broken["draft"] is None if when == "from the start" else counts(broken["draft"]["flawed"]) == (0, 4)
    assert (sound["error"], len(sound["paragraphs"])) == (None, 40)


def test_the_only_model_failing_is_an_error(tomeglot, translator):
    tomeglot.write(prose(8))
    translator.key = "unknown"
    result = tomeglot.run("audition", "book.txt", "--from", "en", "--to", "ru", "--translator", translator.url, code=1)
    assert (result.stdout, f"cannot use the translator at {translator.url}" in result.stderr) == ("", True)


def test_a_slow_model_with_many_slots_has_a_result_for_each_role(tomeglot, translator):
    """At 10 tokens a second the book would take an hour."""
    tomeglot.write(chaptered(40, paragraphs=40, length=30))
    translator.slots = 8
    translator.on("draft", then=lambda request: Reply(flawless(request), token_seconds=0.1))
    translator.on("review", then=Reply(json.dumps(in_both_lists([])), token_seconds=0.1))
    model = audition(tomeglot, "--from", "en", "--translator", translator.url, "--minutes", 0.4)["models"][0]
    assert len(translator.of("draft")) == model["draft"]["requests"] == 1
    assert model["review"]["found"]["total"] > 0
    assert model["proofread"]["found"]["total"] > 0


def test_a_model_that_never_answers_spends_only_its_own_time(tomeglot, translator, proofreader):
    tomeglot.write(prose(8))
    for stage in "draft", "review":
        translator.on(stage, then=Reply(then="pings"))
    result = tomeglot.run(
        "audition", "book.txt", "--from", "en", "--to", "ru", *tomeglot.servers, "--minutes", 0.15, code=3
    )
    assert result.stdout.count("writer finished nothing in its time") == 3
    assert proofreader.of("review")


def test_an_interrupted_audition_tells_what_it_has(tomeglot, translator):
    tomeglot.write(prose(8))
    translator.on("review", then=Reply(then="pings"))
    process = tomeglot.start(
        "audition", "book.txt", "--from", "en", "--to", "ru", "--json", "--translator", translator.url
    )
    wait_until(lambda: translator.of("review"))
    process.terminate()
    report = json.loads(tomeglot.finish(process, code=-signal.SIGTERM).stdout)
    assert counts(report["models"][0]["draft"]["flawed"]) == (0, 8)
    assert report["models"][0]["error"] == "the audition was interrupted"
    assert (tomeglot.folder / report["page"]).exists()


@pytest.mark.parametrize("given", ["files", "profile"])
def test_the_rig_starts_one_model_at_a_time(tomeglot, rig, given):
    tomeglot.write(prose(8))
    (tomeglot.folder / "two.toml").write_text('translator.model = "writer.gguf"\nproofreader.model = "reader.gguf"\n')
    flags = ["--model", "writer.gguf", "--model", "reader.gguf"] if given == "files" else ["--profile", "two.toml"]
    report = audition(tomeglot, "--from", "en", *flags)
    assert [(model["name"], len(model["paragraphs"])) for model in report["models"]] == [
        ("writer.gguf", 16),
        ("reader.gguf", 16),
    ]
    loaded = [launch["flags"]["--model"].rpartition("/")[2] for launch in rig.launches]
    assert loaded == ["writer.gguf", "reader.gguf", "writer.gguf"]
    work = [f"{model} {stage}" for model, stage, *_ in rig.requests if stage != "trial"]
    assert list(dict.fromkeys(work)) == [
        "writer.gguf draft",
        "reader.gguf draft",
        "reader.gguf review",
        "writer.gguf review",
    ]


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--model", "book.txt"], "book.txt"),
        (["--model", "missing.gguf"], "missing.gguf"),
        (["--minutes", "0"], "--minutes: expected a number above 0"),
        (["--minutes", "nan"], "--minutes: expected a number above 0"),
        (["--faults", "0"], "--faults"),
        (["--skip", "draft"], "--reference FILE"),
        (["--skip", "draft,review,proofread"], "nothing to try"),
        (
            ["--reference", "short.txt"],
            "short.txt: a reference needs the book's paragraphs, one for one. The book has 8",
        ),
        (["--reference", "book.txt"], "book.txt: too little of it is a translation into Russian"),
        (["--reference", "missing.txt"], "missing.txt"),
        (["--glossary", "missing.csv"], "missing.csv"),
        (["--prompts", "missing"], "missing"),
        (["--chapters", "9"], "--chapters selects nothing"),
        (["--set", "chunk_tokens=40"], "book.txt: it has no paragraph to try a model on"),
        (["-o", "book.txt"], "book.txt: the drafts are written as a web page"),
        (["-o", "missing/drafts.html"], "missing/drafts.html: cannot write"),
        (["--log", "book.txt"], "book.txt: writing this would spoil book.txt"),
        (["--translator-model", "name"], "--translator-model names a model on a server"),
    ],
)
def test_bad_input_is_refused_before_any_model_is_loaded(tomeglot, rig, flags, complaint):
    tomeglot.write(prose(8))
    tomeglot.write(RUSSIAN[:3], "short.txt")
    result = tomeglot.run(
        "audition", "book.txt", "--from", "en", "--to", "ru", "--model", "writer.gguf", *flags, code=2
    )
    assert complaint in result.stderr
    assert rig.launches == []
