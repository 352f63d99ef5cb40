"""One request reviews and proofreads a draft."""

import pytest

from support.books import prose
from support.scripted_server import numbered, translate

SOURCE = [f"{text} The {word} was shut." for text, word in zip(prose(2, length=100), ("door", "gate"), strict=True)]
GOOD = [translate(text) for text in SOURCE]
EDITS = [{"paragraph": 1, "find": "доор", "replace": "дверь"}, {"paragraph": 2, "find": "гате", "replace": "калитка"}]


@pytest.fixture(autouse=True)
def book(tomeglot):
    tomeglot.write(SOURCE)


def stages(server):
    return [request.stage for request in server.requests if request.stage not in ("trial", "summary")]


def test_the_edits_of_a_review_are_made_and_count_as_proofreading(tomeglot, proofreader):
    proofreader.on("review", {"notes": [], "edits": EDITS})
    tomeglot.translate()
    assert tomeglot.result() == [GOOD[0].replace("доор", "дверь"), GOOD[1].replace("гате", "калитка")]
    assert (stages(proofreader), tomeglot.status()["paragraphs"]["proofread"]) == (["review"], 2)


def test_a_corrected_paragraph_is_proofread_afterwards(tomeglot, proofreader):
    corrected = GOOD[1].replace("гате", "ворота")
    proofreader.on("review", {"notes": [{"paragraph": 2, "problem": "Dull"}], "edits": EDITS})
    proofreader.on("correct", numbered([corrected]))
    tomeglot.translate()
    assert tomeglot.result() == [GOOD[0].replace("доор", "дверь"), corrected]
    assert [request.paragraphs for request in proofreader.of("proofread")] == [[corrected]]


def test_a_reply_without_edits_is_no_proofreading(tomeglot, proofreader):
    proofreader.on("review", {"notes": []})
    tomeglot.translate()
    assert [request.paragraphs for request in proofreader.of("proofread")] == [GOOD]


def test_a_note_that_changes_nothing_costs_no_request(tomeglot, proofreader):
    note = {"paragraph": 1, "problem": "Wrong word", "find": "доор", "replace": "доор"}
    proofreader.on("review", {"notes": [note], "edits": []})
    tomeglot.translate()
    assert (stages(proofreader), tomeglot.result(), tomeglot.findings()) == (["review"], GOOD, [])


@pytest.mark.parametrize(
    ("flags", "asked"),
    [
        (["--skip", "proofread"], {"review": ["notes"]}),
        (["--skip", "review"], {"proofread": ["edits"]}),
        (["--set", "proofread_in_review=false"], {"review": ["notes"], "proofread": ["edits"]}),
        (["--set", "stages.proofread.temperature=0.5"], {"review": ["notes"], "proofread": ["edits"]}),
        (["--prompts", "changed"], {"review": ["notes"], "proofread": ["edits"]}),
        (["--prompts", "unchanged"], {"review": ["notes", "edits"]}),
    ],
)
def test_each_stage_keeps_its_switch_its_settings_and_its_prompt(tomeglot, proofreader, flags, asked):
    for folder in ("changed", "unchanged"):
        tomeglot.run("prompts", folder)
    with (tomeglot.folder / "changed/proofread.system.txt").open("a") as prompt:
        prompt.write("\nPrefer ё.\n")
    tomeglot.translate(*flags)
    assert {stage: list(proofreader.of(stage)[0].schema["properties"]) for stage in stages(proofreader)} == asked
