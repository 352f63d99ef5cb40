"""A change in the glossary reaches every row that holds the name, and can be taken back without a trace."""

import pytest

from support.review import Review
from support.scripted_server import entry_for, translate
from support.stories import drafts, forget_requests, scenes_of

PROJECT = "book.ru.tomeglot"
TEXTS = {
    "She walked home with Morrin after dark.": "Она затемно шла домой с Моррином.",
    "Morrin was tired, and he told Velda so.": "Моррин устал, и он сказал это Велде.",
    "I gave the old lamp to Morrin at last.": "Я наконец отдал старую лампу Моррину.",
}
WALK, TIRED, LAMP = TEXTS.values()


def change(tomeglot, source="Morrin", **cells):
    tomeglot.edit_glossary(source, **cells)
    tomeglot.translate("--mode", "draft")


@pytest.fixture
def finished(tomeglot, translator):
    tomeglot.write(list(TEXTS))
    (tomeglot.folder / PROJECT).mkdir()
    rows = "source,target,gender\nMorrin,Моррин,male\nVelda,Велда,female\n"
    (tomeglot.folder / PROJECT / "glossary.csv").write_text(rows)
    translator.on("draft", drafts(TEXTS))
    tomeglot.environment["TOMEGLOT_STAGES_GLOSSARY_ENABLED"] = "false"
    tomeglot.translate("--mode", "draft")


@pytest.mark.parametrize("detour", [["Морри"], ["Морри", "Илья"], ["Морри", "Моррин", "Морри"]], ids="-".join)
def test_the_cases_return_with_the_old_name(tomeglot, translator, finished, detour):
    for target in detour:
        change(tomeglot, target=target)
    assert tomeglot.result()[0] == f"Она затемно шла домой с {detour[-1]}."
    forget_requests(translator)
    change(tomeglot, target="Моррин")
    assert (tomeglot.result(), tomeglot.findings(), translator.requests) == ([WALK, TIRED, LAMP], [], [])


def test_a_gender_that_is_changed_back_needs_no_model(tomeglot, translator, finished):
    amended = [
        WALK.replace("Моррином", "Моррин"),
        "Моррин устала, и она сказала это Велде.",
        LAMP.replace("Моррину", "Моррин"),
    ]
    translator.on("correct", lambda request: request.prose(amended))
    change(tomeglot, gender="female")
    assert tomeglot.result() == amended
    forget_requests(translator)
    for gender, texts in (("male", [WALK, TIRED, LAMP]), ("female", amended)):
        change(tomeglot, gender=gender)
        assert (tomeglot.result(), tomeglot.findings(), translator.requests) == (texts, [], [])


def test_another_name_that_changed_in_between_stays_changed(tomeglot, finished):
    change(tomeglot, target="Морри")
    change(tomeglot, "Velda", target="Вельда")
    change(tomeglot, target="Моррин")
    assert tomeglot.result() == [WALK, TIRED.replace("Велде", "Вельде"), LAMP]


def test_edits_from_before_and_between_are_kept(tomeglot, finished):
    review = Review(tomeglot, PROJECT)
    before, between = "Я в конце концов отдал лампу Моррину.", "Она шла в сумерках к дому с Морри."
    review.edit(review.unit("lamp"), before)
    change(tomeglot, target="Морри")
    review.edit(review.unit("walked"), between)
    change(tomeglot, target="Моррин")
    assert tomeglot.result() == [between, TIRED, before]
    assert review.findings(review.unit("walked"))[0]["text"] == between.replace("Морри", "Моррином")
    assert review.findings(review.unit("lamp")) == []


def test_the_parts_of_a_long_paragraph_return_too(tomeglot, translator):
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
    source = " ".join(f"On {day} {number} she met Morrin." for number in range(20, 32) for day in days)
    tomeglot.write([source])
    (tomeglot.folder / "names.csv").write_text("source,target\nMorrin,Моррин\n")
    translator.on(
        "draft",
        then=lambda request: request.prose(translate(text).replace("Моррин", "Моррина") for text in request.paragraphs),
    )
    flags = ["--mode", "draft", "--skip", "glossary", "--glossary", "names.csv", "--set", "chunk_tokens=200"]
    tomeglot.translate(*flags)
    first = tomeglot.result()
    assert tomeglot.query("SELECT count(*) FROM segments")[0][0] > 1
    for target in ("Морри", "Моррин"):
        (tomeglot.folder / "names.csv").write_text(f"source,target\nMorrin,{target}\n")
        tomeglot.translate(*flags)
        assert (tomeglot.result() == first) == (target == "Моррин")


@pytest.mark.parametrize("way", ["file", "page", "import", "given"])
def test_a_change_reaches_the_model_s_rows_that_hold_the_name(tomeglot, translator, way):
    texts = {"They waited for Jon Watson all day long.": "Они целый день ждали доктора Уотсона."}
    tomeglot.write([*scenes_of("Jon Watson"), *texts, "Then Watson came.", "So did Mary Watson."])
    (tomeglot.folder / PROJECT).mkdir()
    (tomeglot.folder / PROJECT / "glossary.csv").write_text("source,target\nWatson,Уотсон\nMary Watson,Мэри Уотсон\n")
    translator.on("glossary", {"entries": [entry_for("Jon Watson", target="доктор Уотсон", forms=["доктора Уотсона"])]})
    translator.on(
        "draft",
        lambda request: request.prose(
            texts.get(text) or translate(text.replace("Watson", "Уотсон")) for text in request.paragraphs
        ),
    )
    tomeglot.translate("--mode", "draft")
    before = tomeglot.result()
    assert tomeglot.glossary()["Jon Watson"]["origin"] == "model"

    (tomeglot.folder / "new.csv").write_text("source,target\nWatson,Ватсон\n")
    if way == "file":
        tomeglot.edit_glossary("Watson", target="Ватсон")
    elif way == "import":
        tomeglot.run("glossary", "import", PROJECT, "new.csv")
    elif way == "page":
        review = Review(tomeglot, PROJECT)
        request = {"before": review.entry("Watson"), "after": review.entry("Watson") | {"target": "Ватсон"}}
        assert len(review.call("names", request | {"preview": True})["changes"]) == 6
        review.call("names", request)
    tomeglot.translate("--mode", "draft", *(["--glossary", "new.csv"] if way == "given" else []))
    assert tomeglot.result() == [text.replace("Уотсон", "Ватсон") for text in before[:-1]] + before[-1:]
    row = tomeglot.glossary()["Jon Watson"]
    assert (row["target"], row["forms"], row["origin"]) == ("доктор Ватсон", "доктора Ватсона", "model")

    tomeglot.run("undo", PROJECT)
    (tomeglot.folder / "new.csv").unlink()
    tomeglot.translate("--mode", "draft")
    assert tomeglot.result() == before
