"""No edit changes the meaning unseen, and a note closes only when its fault is gone."""

import pytest

SOURCE = '"I do not cough for fun, and you know that he is right and has three sons," said the girl.'
GOOD = "— Я кашляю не для забавы, и ты знаешь, что он прав и растит трёх сыновей, — сказала девушка."
FACTS = [("кашляю не для", "кашляю для"), ("ты знаешь", "Вы знаете"), ("прав", "неправ"), ("трёх", "пятерых")]
FACTS += [("он прав", "она права")]
ALONE = ["--skip", "review"]


@pytest.fixture
def drafted(tomeglot, translator):
    def draft(text):
        tomeglot.write([SOURCE])
        translator.on("draft", f"[1] {text}")

    return draft


def fix(find, replace, **more):
    return {"paragraph": 1, "find": find, "replace": replace, **more}


def propose(proofreader, changes):
    """Whether the proofreading is part of the review or a request by itself."""
    for stage in ("review", "proofread"):
        proofreader.on(stage, {"notes": [], "edits": [fix(*change) for change in changes]})


@pytest.mark.parametrize("flags", [[], ALONE], ids=["with the source", "without"])
def test_a_proofreader_cannot_change_a_fact(tomeglot, proofreader, drafted, flags):
    drafted(GOOD)
    propose(proofreader, [*FACTS, ("девушка", "девчушка")])
    tomeglot.translate(*flags)
    assert tomeglot.result() == [GOOD.replace("девушка", "девчушка")]


@pytest.mark.parametrize(("flags", "is_made"), [([], True), (ALONE, False)])
@pytest.mark.parametrize(
    "change", [("забавы", "развлечения"), ("и растит трёх", "и трёх"), ("ты знаешь", "ты уже знаешь")]
)
def test_only_who_sees_the_source_may_reword(tomeglot, proofreader, drafted, change, flags, is_made):
    drafted(GOOD)
    propose(proofreader, [change])
    tomeglot.translate(*flags)
    assert tomeglot.result() == [GOOD.replace(*change) if is_made else GOOD]


@pytest.mark.parametrize(
    ("right", "slip"),
    [("сыновей", "сыновьями"), ("знаешь, что", "знаешь что"), ("растит", "растит растит"), ("не для", "недля")],
)
def test_spelling_and_grammar_are_mended_without_the_source(tomeglot, proofreader, drafted, right, slip):
    drafted(GOOD.replace(right, slip))
    proofreader.on("proofread", {"edits": [fix(slip, right)]})
    tomeglot.translate(*ALONE)
    assert tomeglot.result() == [GOOD]


def test_the_classic_proofreading_cannot_drop_a_denial(tomeglot, proofreader, drafted):
    drafted(GOOD)
    proofreader.on("proofread", f"[1] {GOOD.replace(*FACTS[0])}")
    tomeglot.translate("--mode", "classic")
    assert proofreader.of("proofread") and tomeglot.result() == [GOOD]


@pytest.mark.parametrize(("right", "wrong"), [FACTS[0], *FACTS[3:]])
def test_a_fix_that_the_source_bears_out_is_made(tomeglot, translator, proofreader, drafted, right, wrong):
    drafted(GOOD.replace(right, wrong))
    proofreader.on("review", {"notes": [fix(wrong, right, problem="Wrong meaning")]})
    tomeglot.translate()
    assert (tomeglot.result(), translator.of("correct") + proofreader.of("correct")) == ([GOOD], [])


def test_one_that_it_does_not_is_judged_by_the_correction(tomeglot, proofreader, drafted):
    drafted(GOOD)
    proofreader.on("review", {"notes": [fix(*FACTS[0], problem="Wrong meaning")]})
    tomeglot.translate()
    assert SOURCE in proofreader.of("correct")[0].user
    assert (tomeglot.result(), tomeglot.findings()) == ([GOOD], ["note"])


def test_half_a_fix_leaves_a_finding(tomeglot, translator, proofreader):
    tomeglot.write(['"You mistake me, my dear. I respect your nerves."'])
    translator.on("draft", "[1] — Ты ошибаешься, дорогая. Я уважаю твои нервы.")
    proofreader.on("review", {"notes": [fix("Ты ошибаешься", "Вы ошибаетесь", problem="They say вы")]})
    proofreader.on("correct", "[1] — Вы ошибаетесь, дорогая. Я уважаю твои нервы.")
    tomeglot.translate()
    assert tomeglot.findings() == ["note"]


@pytest.mark.parametrize(("corrected", "findings"), [("Кот спал. Пёс выл.", []), ("Кот дремал. Пёс пел.", ["note"])])
@pytest.mark.parametrize("note", [fix("пел", "", problem="Wrong verb"), fix("пел", "howled", problem="Wrong verb")])
def test_a_note_stays_if_the_correction_changes_something_else(
    tomeglot, translator, proofreader, note, corrected, findings
):
    tomeglot.write(["The cat slept. The dog howled."])
    translator.on("draft", "[1] Кот спал. Пёс пел.")
    proofreader.on("review", {"notes": [note]})
    proofreader.on("correct", f"[1] {corrected}")
    tomeglot.translate()
    assert (tomeglot.result(), tomeglot.findings()) == ([corrected], findings)


@pytest.mark.parametrize(
    "note", [fix("девушка", "девушка (female)", problem="Gender"), fix("", "", problem="The translation is correct.")]
)
def test_a_note_that_approves_or_copies_the_list_of_people_is_dropped(tomeglot, proofreader, drafted, note):
    drafted(GOOD)
    proofreader.on("review", {"notes": [note]})
    tomeglot.translate()
    assert (tomeglot.result(), tomeglot.findings(), proofreader.of("correct")) == ([GOOD], [], [])
