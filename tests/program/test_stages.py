"""The pipeline: who does what, with which context, and what is kept."""

import itertools
import threading
import time

import pytest

from support.books import chaptered, prose
from support.scripted_server import ScriptedServer, numbered, translate

SMALL_CHUNKS = ["--set", "chunk_tokens=200"]


def stages(server):
    return [request.stage for request in server.requests if request.stage != "trial"]


def note(paragraph, find="", replace=""):
    return {"paragraph": paragraph, "problem": "Wrong tone", "find": find, "replace": replace}


class Meeting:
    """A reply that holds its request until a second one is in flight."""

    def __init__(self):
        self.barrier = threading.Barrier(2, timeout=30)
        self.happened = False

    def __call__(self, request):
        self.barrier.wait()
        self.happened = True


def shouted(request):
    return request.prose(text.upper() for text in request.paragraphs)


def test_each_stage_goes_to_its_role_and_leaves_a_revision(tomeglot, translator, proofreader):
    source = tomeglot.write(["The cat sat on the mat.", "The dog did not sit.", *prose(3)])
    proofreader.on("review", {"notes": [note(1, "цат", "кот"), note(2)]})
    translator.on("correct", "[1] Собака не села.")
    proofreader.on("proofread", {"edits": [{"paragraph": 2, "find": "села", "replace": "сидела"}]})
    tomeglot.translate()

    assert tomeglot.result() == ["Тхе кот сат он тхе мат.", "Собака не сидела.", *map(translate, source[2:])]
    assert (stages(translator), stages(proofreader)) == (["draft", "correct"], ["summary", "review", "proofread"])
    correction = translator.of("correct")[0]
    assert correction.paragraphs == [translate(source[1])]
    assert source[1] in correction.user
    assert "Wrong tone" in correction.user
    assert source[1] not in proofreader.of("proofread")[0].user
    history = tomeglot.query("SELECT id, parent, stage, model FROM revisions WHERE unit = 2")
    assert [row[2:] for row in history] == [("draft", "writer"), ("correct", "writer"), ("proofread", "reader")]
    assert [row[1] for row in history] == [None, history[0][0], history[1][0]]
    assert tomeglot.findings() == []


def test_the_translator_corrects_its_share_and_the_proofreader_the_rest(tomeglot, translator, proofreader):
    source = tomeglot.write(prose(30, length=200))
    proofreader.on("review", then=lambda request: {"notes": [note(n + 1) for n in range(len(request.paragraphs))]})
    for server in (translator, proofreader):
        server.on("correct", then=shouted)
    tomeglot.translate()
    sent_back = sum(len(text) for request in translator.of("correct") for text in request.paragraphs)
    assert 0.05 < sent_back / len("".join(source)) <= 0.08
    assert tomeglot.result() == [translate(text).upper() for text in source]


@pytest.mark.parametrize(
    ("find", "replace"),
    [
        ("цат", "кoт"),
        ("цат", "kitten"),
        ("анд тхе раин шент он", "and the rain went on"),
        ("цат", "кот [unused3]"),
        ("тхе", "а"),
        ("ат", "б"),
        ("нету", "есть"),
        ("ALL", "Всё."),
    ],
    ids=["mixed-alphabets", "foreign", "untranslated", "token", "ambiguous", "part-of-a-word", "absent", "length"],
)
def test_an_edit_that_is_unsafe_or_makes_a_check_worse_is_dropped(tomeglot, proofreader, find, replace):
    source = tomeglot.write(["A cat sat on the mat, and the rain went on all night."])
    find = find.replace("ALL", translate(source[0]))
    proofreader.on("proofread", {"edits": [{"paragraph": 1, "find": find, "replace": replace}]})
    tomeglot.translate()
    assert tomeglot.result() == [translate(source[0])]


def test_an_edit_with_the_wrong_number_goes_by_its_quotation(tomeglot, proofreader):
    source = tomeglot.write(["It was late.", "The captain opened the old door."])
    proofreader.on("review", {"notes": [note(1, "цаптаин опенед тхе олд", "капитан открыл старую")]})
    tomeglot.translate()
    assert tomeglot.result() == [translate(source[0]), "Тхе капитан открыл старую доор."]
    fields = proofreader.of("review")[0].schema["properties"]["notes"]["items"]["properties"]
    assert list(fields) == ["paragraph", "problem", "find", "replace"], "a model must quote before it can replace"


@pytest.mark.parametrize("reply", [None, "[1] Коротко."], ids=["unchanged", "worse"])
def test_a_correction_that_does_not_help_is_not_repeated(tomeglot, proofreader, reply):
    source = tomeglot.write(prose(1))
    proofreader.on("review", {"notes": [note(1), note(99), "junk"]})
    proofreader.on("correct", then=reply)
    tomeglot.translate()
    tomeglot.translate()
    assert (tomeglot.result(), len(proofreader.of("correct"))) == ([translate(source[0])], 1)
    assert tomeglot.findings() == ["note"]


@pytest.mark.parametrize("stage", ["summary", "review", "proofread"])
def test_a_side_stage_that_always_fails_costs_no_translation(tomeglot, proofreader, stage):
    source = tomeglot.write(prose(1))
    proofreader.on(stage, then="Looks fine to me!")
    tomeglot.translate("--set", "proofread_in_review=false")
    assert (tomeglot.result(), len(proofreader.of(stage))) == ([translate(source[0])], 3)
    assert tomeglot.findings() == ["stage-failed"]


def test_the_two_servers_work_at_the_same_time(tomeglot, translator, proofreader):
    tomeglot.write(prose(3, length=500))
    meet = Meeting()
    translator.on("draft", None, meet)
    proofreader.on("review", meet)
    tomeglot.translate(*SMALL_CHUNKS)
    assert meet.happened
    assert len(translator.of("draft")) == 3


def test_chapters_are_spread_over_several_translators(tomeglot, translator):
    source = tomeglot.write(chaptered(2))
    meet = Meeting()
    with ScriptedServer() as second:
        for server in (translator, second):
            server.on("draft", meet)
        tomeglot.translate("--translator", second.url)
    assert meet.happened
    assert tomeglot.result() == [translate(text) for text in source]


def test_a_draft_gets_its_glossary_people_story_and_the_last_lines(tomeglot, translator, proofreader):
    filler = prose(2, length=520)
    tomeglot.write(
        ["Morrin came to Greyhaven. " + filler[0], "I was tired. She rose from her tide-glasses. " + filler[1]]
    )
    (tomeglot.folder / "names.csv").write_text(
        "source,target,category,gender,aliases\nMorrin,Моррин,character,female,\nRose,Роуз,character,female,\n"
        "Greyhaven,Грейхейвен,location,,\ntide-glass,приливное стекло,item,,\n"
    )
    people = [{"name": "Morrin", "gender": "male"}, {"name": "Tam", "gender": "male"}]
    proofreader.on("summary", {"summary": "A traveller arrives.", "people": people, "narrator": "female"})
    tomeglot.translate("--glossary", "names.csv", *SMALL_CHUNKS)

    first, second = translator.of("draft")
    assert "Morrin = Моррин (female)\nGreyhaven = Грейхейвен\n" in first.user
    assert "Morrin came" in first.paragraphs[0]
    assert "tide-glass = приливное стекло" in second.user
    assert "Роуз" not in second.user
    assert "Грейхейвен" not in second.user
    assert "the narrator (female), Morrin (female), Tam (male)" in second.user
    assert "This chapter so far: A traveller arrives." in second.user
    assert translate(filler[0])[-100:] in second.user
    assert "A traveller arrives." in proofreader.of("summary")[1].user
    assert first.system == second.system
    assert second.user.endswith(numbered(second.paragraphs))


def test_summaries_are_folded_every_dozen_chapters_and_stay_bounded(tomeglot, translator, proofreader):
    tomeglot.write(chaptered(26, paragraphs=1))
    count = itertools.count(1)
    padding = " ".join(prose(1, length=1500))
    folds = []

    def summarise(request):
        if "people" in request.schema["properties"]:
            return {"summary": f"Part{next(count)}. {padding}"}
        folds.append(request.user)
        return {"summary": f"Fold{len(folds)}. {padding}"}

    proofreader.on("summary", then=summarise)
    tomeglot.translate("--mode", "draft")
    assert len(folds) == 2
    assert all(f"Part{n}." in folds[1] for n in range(13, 25))
    assert "Fold1." in folds[1]
    drafts = [request.user for request in translator.of("draft")]
    assert ["Fold1." in text for text in drafts] == [False] * 12 + [True] * 12 + [False] * 2
    assert "Fold2." in drafts[25]
    assert "Part25." in drafts[25]
    assert max(map(len, drafts)) < 3000


@pytest.mark.parametrize("characters_per_token", [1, 4])
def test_chunks_fit_the_smaller_context_by_its_own_tokenizer(tomeglot, translator, proofreader, characters_per_token):
    source = tomeglot.write(prose(60, length=150))
    proofreader.context = 4096
    proofreader.characters_per_token = characters_per_token
    tomeglot.translate("--mode", "classic")
    chunks = [request.paragraphs for request in translator.of("draft")]
    assert list(itertools.chain(*chunks)) == source
    assert 300 < max(len("".join(chunk)) for chunk in chunks) / characters_per_token < 1000
    assert not any(cost["retries"] for cost in tomeglot.status()["stages"])


def test_a_paragraph_too_long_for_a_chunk_is_split_and_joined(tomeglot, translator):
    source = tomeglot.write(["It began.", *prose(1, length=5000), "It ended."])
    tomeglot.translate(*SMALL_CHUNKS)
    parts = [text for request in translator.of("draft") for text in request.paragraphs]
    assert all(len(part) <= 800 and part.endswith(".") for part in parts)
    assert tomeglot.result() == [translate(text) for text in source]


def terse(text, share):
    """A translation that is shorter all through, and lacks no sentence."""
    whole = translate(text)
    inner = [at for at in range(1, len(whole)) if whole[at].islower() and whole[at - 1].isalpha()]
    lost = round(len(whole) * (1 - share))
    dropped = {inner[step * len(inner) // lost] for step in range(lost)}
    return "".join(character for at, character in enumerate(whole) if at not in dropped)


def shortened(share):
    return lambda request: numbered(terse(text, share) for text in request.paragraphs)


@pytest.mark.parametrize(("second_try", "kept"), [(1, 1), (0.76, 0.8)])
def test_a_block_of_the_wrong_length_is_redone_in_halves_once(tomeglot, translator, second_try, kept):
    source = tomeglot.write(prose(16))
    translator.on("draft", shortened(0.8), then=shortened(second_try))
    result = tomeglot.translate()
    whole, first, second = (request.paragraphs for request in translator.of("draft"))
    assert whole == first + second == source
    assert abs(len(first) - len(second)) <= 2
    assert tomeglot.result() == [terse(text, kept) for text in source]
    assert ("UNUSUAL" in result.stdout) == (kept < 0.85) != ("as usual" in result.stdout)


def test_short_blocks_and_the_pair_s_usual_length_are_not_redone(tomeglot, translator):
    tomeglot.write(prose(8))
    translator.on("draft", then=shortened(0.8))
    tomeglot.translate()
    tomeglot.write(prose(16), "long.txt")
    assert "length: as usual" in tomeglot.translate("--set", "length_ratio=0.8", book="long.txt").stdout
    assert len(translator.of("draft")) == 2


def test_the_expected_length_follows_the_book(tomeglot, translator):
    tomeglot.write(chaptered(4, paragraphs=20))
    translator.on("draft", then=shortened(0.86))
    tomeglot.translate("--mode", "draft")
    assert len(translator.of("draft")) == 4 + 2


def test_a_paragraph_of_suspect_length_is_corrected_and_never_lost(tomeglot, translator, proofreader):
    tomeglot.write(prose(1))
    translator.on("draft", then="[1] Было холодно.")
    tomeglot.translate()
    assert "expected length" in proofreader.of("correct")[0].user
    assert (tomeglot.result(), tomeglot.findings()) == (["Было холодно."], ["length"])


def test_draft_mode_stops_and_a_full_run_goes_on(tomeglot, translator, proofreader):
    source = tomeglot.write(prose(2))
    tomeglot.translate("--mode", "draft")
    assert (stages(translator), stages(proofreader)) == (["draft"], ["summary"])
    assert tomeglot.result() == [translate(text) for text in source]
    tomeglot.translate()
    assert (stages(translator), stages(proofreader)) == (["draft"], ["summary", "review"])


@pytest.mark.parametrize("skipped", ["summary", "review", "correct", "proofread"])
def test_each_stage_has_a_switch(tomeglot, translator, proofreader, skipped):
    tomeglot.write(prose(2))
    proofreader.on("review", {"notes": [note(1)]})
    tomeglot.translate("--skip", skipped)
    left_out = {skipped, "correct"} if skipped == "review" else {skipped}
    assert (
        set(stages(translator) + stages(proofreader))
        == {"summary", "draft", "review", "correct", "proofread"} - left_out
    )


def test_classic_is_the_reference_pipeline(tomeglot, translator, proofreader):
    source = tomeglot.write(prose(4, length=250))
    translator.script = lambda request: time.sleep(0.02)
    proofreader.on("review", then={"notes": [note(1, "тхе", "эта")]})
    proofreader.on("correct", then=shouted)
    proofreader.on("proofread", then=lambda request: numbered(text + "!" for text in request.paragraphs))
    tomeglot.translate("--mode", "classic", *SMALL_CHUNKS)

    log = sorted((r for r in translator.requests + proofreader.requests if r.stage != "trial"), key=lambda r: r.started)
    assert [request.stage for request in log] == ["draft", "review", "correct", "proofread", "summary"] * 2
    assert stages(translator) == ["draft", "summary"] * 2
    assert all(before.ended < after.started for before, after in itertools.pairwise(log))
    _, _, correction, proofreading, summary, second_draft = log[:6]
    assert len(correction.paragraphs) == len(proofreading.paragraphs) == 2
    assert source[0] not in correction.user + proofreading.user
    assert source[0] in summary.user
    assert tomeglot.result()[0] in summary.user
    assert "Things happen." in second_draft.user
    assert tomeglot.result() == [translate(text).upper() + "!" for text in source]


@pytest.mark.parametrize("mode", ["full", "classic"])
def test_json_mode_sends_prose_as_json(tomeglot, translator, mode):
    source = tomeglot.write(['She said "back\\slash" to the captain.', *prose(1)])
    tomeglot.translate("--mode", mode, "--set", "json_mode=true")
    draft = translator.of("draft")[0]
    assert draft.in_json
    assert "paragraphs" in draft.schema["properties"]
    assert tomeglot.result() == ["Схе саид «бацк\\сласх» то тхе цаптаин.", translate(source[1])]


def test_prompts_style_and_regional_variant_reach_the_model(tomeglot, translator):
    tomeglot.write(prose(1))
    tomeglot.run("prompts", "mine")
    (tomeglot.folder / "mine/draft.system.txt").write_bytes(
        b"\xef\xbb\xbfInto {{target_language}}.\r\n\r\n{{style}}\r\n"
    )
    tomeglot.run("prompts", "mine")
    translator.on("draft", then=lambda request: numbered(text[::-1] for text in request.paragraphs))
    tomeglot.translate("--to", "pt_br", "--prompts", "mine", "--style", "Be {{dry}}.")
    assert translator.of("draft")[0].system == "Into Portuguese (Brazil).\n\nBe {{dry}}."
    assert (tomeglot.folder / "book.pt-BR.txt").exists()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("draft.user.txt", "Go.\n{{glosary}}\n{{paragraphs}}", "draft.user.txt:2: {{glosary}} is unknown"),
        ("draft.user.txt", "Go.", "needs {{paragraphs}}"),
        ("draft.system.txt", "{{glossary}}", "{{glossary}} is unknown"),
        ("drat.user.txt", "", "no prompt has this name"),
    ],
)
def test_a_mistake_in_a_prompt_is_caught_before_any_request(tomeglot, translator, name, text, message):
    tomeglot.write(prose(1))
    (tomeglot.folder / "mine").mkdir()
    (tomeglot.folder / "mine" / name).write_text(text)
    assert message in tomeglot.translate("--prompts", "mine", code=2).stderr
    assert translator.requests == []
