"""Only what has changed is redone: after an edit of the glossary or the book, or by `redo`."""

import json

import pytest

from support.books import chaptered, write_epub
from support.scripted_server import translate
from support.stories import drafts, forget_requests, scenes_of, work_of

TEXTS = {
    "Morrin was tired, so he went home early.": "Моррин устал, поэтому он рано ушёл домой.",
    "The rain did not stop until the morning.": "Дождь не прекращался до самого утра.",
    "They spoke about Morrin for a long time.": "Они очень долго говорили о Моррине.",
    "The boat reached Greyhaven after dark.": "Лодка пришла в Серую Гавань затемно.",
}
TIRED, RAIN, SPOKE, BOAT = TEXTS.values()


@pytest.fixture
def finished(tomeglot, translator, proofreader):
    tomeglot.write(list(TEXTS))
    (tomeglot.folder / "book.ru.tomeglot").mkdir()
    (tomeglot.folder / "book.ru.tomeglot/glossary.csv").write_text("source,target,gender\nMorrin,Моррин,male\n")
    translator.on("draft", drafts(TEXTS))
    tomeglot.environment["TOMEGLOT_STAGES_GLOSSARY_ENABLED"] = "false"
    tomeglot.translate()
    forget_requests(translator, proofreader)


def test_a_respelling_keeps_each_case_and_needs_no_model(tomeglot, translator, proofreader, finished):
    tomeglot.edit_glossary("Morrin", target="Морган")
    assert "names are replaced in 2 paragraphs" in tomeglot.translate().stderr
    assert tomeglot.result() == [TIRED.replace("Моррин", "Морган"), RAIN, SPOKE.replace("Моррине", "Моргане"), BOAT]
    assert (translator.requests + proofreader.requests, tomeglot.findings()) == ([], [])
    assert tomeglot.query("SELECT unit FROM revisions WHERE stage = 'rename'") == [(1,), (3,)]


@pytest.mark.parametrize("mode", ["full", "draft", "classic"])
def test_a_rename_takes_the_name_and_its_agreement_but_no_rewording(tomeglot, translator, proofreader, finished, mode):
    tomeglot.edit_glossary("Morrin", target="Илья")
    translator.on(
        "correct", "[1] Илья утомился, поэтому он рано отправился домой.\n[2] Мы весьма долго говорили об Илье!"
    )
    tomeglot.translate("--mode", mode)
    (request,) = work_of(translator, proofreader)
    assert (request.stage, len(request.paragraphs)) == ("correct", 2)
    assert "Morrin is now Илья, not Моррин" in request.user
    assert tomeglot.result() == [TIRED.replace("Моррин", "Илья"), RAIN, "Они очень долго говорили об Илье.", BOAT]
    tomeglot.translate("--mode", mode)
    assert len(work_of(translator, proofreader)) == 1


def test_a_new_gender_changes_the_agreement_alone(tomeglot, translator, finished):
    tomeglot.edit_glossary("Morrin", gender="female")
    translator.on(
        "correct", "[1] Моррин устала, следовательно она рано ушла домой.\n[2] Они очень долго говорили о Моррин."
    )
    tomeglot.translate()
    assert tomeglot.result() == [
        "Моррин устала, поэтому она рано ушла домой.",
        RAIN,
        SPOKE.replace("Моррине", "Моррин"),
        BOAT,
    ]
    assert tomeglot.findings() == []


def test_a_narrator_s_new_gender_reaches_a_paragraph_that_says_only_i(tomeglot, translator, proofreader):
    tomeglot.write([*scenes_of("Morrin"), "I was tired.", "It was dark."])
    proofreader.on("summary", {"summary": "-", "narrator_name": "Morrin"})
    translator.on("draft", drafts({"I was tired.": "Я устал."}))
    tomeglot.translate()
    tomeglot.edit_glossary("Morrin", gender="female")
    translator.on("correct", lambda request: request.prose(t.replace("устал", "устала") for t in request.paragraphs))
    tomeglot.translate()
    assert tomeglot.result()[4] == "Я устала."
    assert len(translator.of("correct")[0].paragraphs) == 5


def test_a_new_entry_redoes_the_paragraphs_that_render_it_otherwise(tomeglot, translator, finished):
    tomeglot.edit_glossary("Greyhaven", target="Грейхейвен")
    tomeglot.edit_glossary("rain", target="дождь")
    translator.on("correct", "[1] Корабль пришла в Грейхейвен затемно.")
    tomeglot.translate()
    assert [request.paragraphs for request in work_of(translator)] == [[BOAT]]
    assert tomeglot.result() == [TIRED, RAIN, SPOKE, "Лодка пришла в Грейхейвен затемно."]


def test_an_amendment_that_fails_leaves_the_new_name_and_a_finding(tomeglot, translator, finished):
    tomeglot.edit_glossary("Morrin", target="Илья")
    translator.on("correct", then="No.")
    tomeglot.translate()
    assert "Моррин" not in "".join(tomeglot.result())
    assert tomeglot.findings() == ["agreement"] * 2
    forget_requests(translator)
    tomeglot.translate()
    assert translator.requests == []


def test_a_paragraph_that_returns_from_before_a_rename_is_a_finding(tomeglot, finished):
    tomeglot.write(list(TEXTS)[1:])
    tomeglot.edit_glossary("Morrin", target="Морган")
    tomeglot.translate()
    tomeglot.write(list(TEXTS))
    tomeglot.translate()
    assert tomeglot.findings() == ["name"]


def test_a_note_or_a_deleted_entry_redoes_nothing(tomeglot, translator, proofreader, finished):
    for text in ("source,target,gender,notes\nMorrin,Моррин,male,A sailor\n", "source,target\n"):
        (tomeglot.folder / "book.ru.tomeglot/glossary.csv").write_text(text)
        tomeglot.translate()
    assert (tomeglot.result(), translator.requests + proofreader.requests) == (list(TEXTS.values()), [])


def test_a_rename_reaches_into_markup_and_spares_a_relative(tomeglot, translator):
    write_epub(tomeglot.folder / "book.epub", ["<p>At last <em>Mara Voss</em> came.</p><p>So did old Tam Voss.</p>"])
    names = tomeglot.folder / "names.csv"
    names.write_text("source,target\nMara Voss,Мара Восс\nTam Voss,Там Восс\n")
    tomeglot.translate("--glossary", "names.csv", book="book.epub")
    names.write_text("source,target\nMara Voss,Мара Вест\nTam Voss,Там Восс\n")
    tomeglot.translate(book="book.epub")
    assert tomeglot.query("SELECT text FROM revisions WHERE stage = 'rename'") == [
        ("Ат ласт <i1>Мара Вест</i1> цаме.",)
    ]


def test_a_new_download_of_a_serial_costs_only_its_new_chapters(tomeglot, translator, proofreader):
    old = [[*scenes_of("Morrin"), "A man called Osric went by."], scenes_of("Velda", "she")]
    new = scenes_of("Osric")
    for name, chapters in (("march.epub", old), ("april.epub", [*old, new])):
        write_epub(tomeglot.folder / name, ["".join(f"<p>{text}</p>" for text in texts) for texts in chapters])
    translator.on("glossary", None, {"entries": [{"source": "Osric", "category": "character", "target": "Осрик"}]})
    tomeglot.translate("--project", "serial", book="march.epub")
    forget_requests(translator, proofreader)
    tomeglot.translate("--project", "serial", book="april.epub")
    assert [request.names for request in translator.of("glossary")] == [["Osric"]]
    sent = {text for request in work_of(translator, proofreader) for text in request.paragraphs}
    assert sent == {*new, *map(translate, new)}
    assert len(proofreader.of("summary")) == 1


class TestRedo:
    @pytest.fixture(autouse=True)
    def source(self, tomeglot, translator, proofreader):
        source = tomeglot.write(chaptered(2))
        proofreader.on("review", {"notes": [{"paragraph": 2, "problem": "Too flat"}]})
        tomeglot.translate()
        return source

    @pytest.mark.parametrize(
        ("flags", "picked"),
        [
            (["--chapters", "2"], [3, 4, 5]),
            (["--finding", "note"], [1]),
            (["--finding", "any", "--chapters", "1"], [1]),
            (["--finding", "name"], []),
            (["--text", "CHAPTER 2"], [3]),
            (["--text", "цхаптер"], [0, 3]),
            (["--text", "%"], []),
        ],
    )
    def test_it_picks(self, tomeglot, translator, source, flags, picked):
        listed = json.loads(tomeglot.run("redo", "book.ru.tomeglot", *flags, "--dry-run", "--json").stdout)
        assert [each["place"] for each in listed["paragraphs"]] == [f"line {2 * index + 1}" for index in picked]
        tomeglot.run("redo", "book.ru.tomeglot", *flags)
        translator.on("draft", then=lambda request: request.prose(translate(text) + "!" for text in request.paragraphs))
        tomeglot.translate()
        assert tomeglot.result() == [translate(text) + "!" * (index in picked) for index, text in enumerate(source)]

    @pytest.mark.parametrize(
        ("stage", "stages"),
        [
            ("summary", "summary draft review"),
            ("review", "review"),
            ("correct", "correct proofread"),
            ("proofread", "proofread"),
        ],
    )
    def test_it_goes_on_from_a_stage_with_a_new_seed(self, tomeglot, translator, proofreader, stage, stages):
        seeds = {request.body["seed"] for request in work_of(translator, proofreader)}
        forget_requests(translator, proofreader)
        tomeglot.run("redo", "book.ru.tomeglot", "--stage", stage, "--chapters", "1")
        tomeglot.translate()
        requests = sorted(work_of(translator, proofreader), key=lambda request: request.started)
        assert [request.stage for request in requests] == stages.split()
        assert not seeds & {request.body["seed"] for request in requests}

    def test_a_dry_run_changes_nothing(self, tomeglot, translator):
        assert (
            "6 paragraphs would be" in tomeglot.run("redo", "book.ru.tomeglot", "--stage", "draft", "--dry-run").stdout
        )
        forget_requests(translator)
        tomeglot.translate()
        assert translator.requests == []

    def test_a_paragraph_keeps_its_translation_if_redoing_it_fails(self, tomeglot, translator, proofreader, source):
        tomeglot.run("redo", "book.ru.tomeglot", "--finding", "note")
        for server in (translator, proofreader):
            server.on("draft", then="")
        tomeglot.translate()
        assert (tomeglot.result(), tomeglot.findings()) == ([translate(text) for text in source], ["stage-failed"])

    def test_mistakes_are_named(self, tomeglot):
        for flags, message in (
            ([], "say what to redo"),
            (["--stage", "drat"], "expected one of glossary, summary"),
            (["--finding", "notes"], "Did you mean 'note'?"),
            (["--chapters", "x"], "expected numbers and ranges"),
        ):
            assert message in tomeglot.run("redo", "book.ru.tomeglot", *flags, code=2).stderr
        assert "not a project" in tomeglot.run("redo", "nothing", "--chapters", "1", code=2).stderr
        assert not (tomeglot.folder / "nothing").exists()
