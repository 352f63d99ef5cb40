"""Name consistency, chrF, and what each stage earned."""

import json

import pytest

from support.books import as_text
from support.stories import drafts, follow_notes

SOURCE = ["They gave the lamp to Morrin.", "She walked home with Morrin.", "Nobody waited for Morrin."]
DRAFT = ["Они отдали лампу Моррину.", "Она пошла домой с Морином.", "Никто его не ждал."]
REFERENCE = ["Они отдали лампу Моррину.", "Она пошла домой с Моррином.", "Моррина никто не ждал."]


def evaluate(tomeglot, *arguments):
    return json.loads(tomeglot.run("eval", *arguments, "--json").stdout)


@pytest.fixture
def files(tomeglot):
    for name, paragraphs in {"book.txt": SOURCE, "draft.txt": DRAFT, "reference.txt": REFERENCE}.items():
        tomeglot.write(paragraphs, name)
    (tomeglot.folder / "names.csv").write_text("source,target\nMorrin,Моррин\n")


def test_each_stage_shows_what_it_changed_and_cost(tomeglot, translator, proofreader, files):
    for server in (translator, proofreader):
        server.on("correct", then=follow_notes)
    translator.on("draft", drafts(dict(zip(SOURCE, DRAFT, strict=True))))
    tomeglot.translate("--glossary", "names.csv")
    result = evaluate(tomeglot, "book.ru.tomeglot", "--reference", "reference.txt")

    assert (result["names"]["matching"], result["names"]["mentions"]) == (2, 3)
    assert result["names"]["inconsistent"][0]["wrong"] == [{"word": None, "count": 1}]
    stages = {stage["stage"]: stage for stage in result["stages"]}
    changed = {name: (stage["paragraphs_changed"], stage["words_changed"]) for name, stage in stages.items()}
    assert (changed["draft"], changed["correct"], changed["proofread"]) == ((3, 13), (1, 1), (0, 0))
    assert [stages[name]["name_consistency"] for name in ("draft", "correct")] == pytest.approx([1 / 3, 2 / 3])
    assert stages["draft"]["chrf"] == evaluate(tomeglot, "draft.txt", "--reference", "reference.txt")["chrf"]
    assert stages["draft"]["chrf"] < stages["correct"]["chrf"] == result["chrf"]
    assert (stages["summary"]["requests"], stages["summary"]["chrf"]) == (1, None)
    assert "Name consistency: 66.7% (2 of 3 mentions)" in tomeglot.run("eval", "book.ru.tomeglot").stdout


def test_the_names_of_another_program_s_translation_are_scored(tomeglot, files):
    flags = ["--source", "book.txt", "--glossary", "names.csv", "--from", "en", "--to", "ru"]
    assert evaluate(tomeglot, "draft.txt", *flags)["names"]["consistency"] == pytest.approx(1 / 3)
    assert "a file needs --reference" in tomeglot.run("eval", "draft.txt", code=2).stderr
    tomeglot.write(DRAFT[:2], "draft.txt")
    assert "does not have as many" in tomeglot.run("eval", "draft.txt", *flags, code=2).stderr


# The scores are those of sacreBLEU 2.6.0's corpus_chrf.
@pytest.mark.parametrize(
    ("translation", "reference", "score"),
    [
        (DRAFT, REFERENCE, 79.51569177099815),
        (["Да", "Oh no!", "雨が降る。"], ["Нет, да", "No", "雨が 降った。"], 15.657631435328362),
        (["one two", "", "three", "4"], ["one too", "lost line", "three", "four"], 28.895193612678472),
    ],
)
def test_chrf_is_sacrebleu_s(tomeglot, translation, reference, score):
    for name, lines in (("a.txt", translation), ("b.txt", reference)):
        (tomeglot.folder / name).write_text("\n".join(lines) + "\n")
    assert evaluate(tomeglot, "a.txt", "--reference", "b.txt")["chrf"] == pytest.approx(score, abs=1e-9)


def test_a_reference_with_other_paragraphs_is_compared_by_chapter(tomeglot):
    (tomeglot.folder / "a.txt").write_text(as_text(["Chapter 1", "It rained.", "We ran.", "Chapter 2", "It stopped."]))
    (tomeglot.folder / "b.txt").write_text(as_text(["Chapter 1", "It rained. We ran.", "Chapter 2", "It stopped."]))
    result = evaluate(tomeglot, "a.txt", "--reference", "b.txt")
    assert (result["chrf"], result["aligned_by"]) == (100, "chapter")
