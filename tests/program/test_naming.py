"""The glossary that builds itself, and what a person does to it."""

import threading

import pytest

from support.books import write_epub
from support.program import wait_until
from support.scripted_server import Reply, ScriptedServer, entry_for, translate
from support.stories import drafts, follow_notes, forget_requests, scenes_of, work_of

CROWD = [
    start + end
    for start in ("Bal", "Dor", "Kel", "Mur", "Tar", "Vos")
    for end in ("dric", "mond", "wyn", "lak", "gast")
]


@pytest.fixture
def book(tomeglot):
    return tomeglot.write([*scenes_of("Morrin"), *scenes_of("Velda", "she"), *scenes_of("Tuck")])


def answers(**by_name):
    return lambda request: {"entries": [entry_for(name, **by_name.get(name, {})) for name in request.names]}


def asked(*servers):
    return [name for server in servers for request in server.of("glossary") for name in request.names]


def test_a_title_does_not_bring_a_capital_or_a_relation_into_a_name(tomeglot, translator):
    tomeglot.write([*scenes_of("Mr. Morrin"), *scenes_of("Velda", "she"), *["Then cousin Velda came in."] * 3])
    translator.on("glossary", answers(**{"Mr. Morrin": {"target": "Мистер Моррин"}}))
    tomeglot.translate("--mode", "glossary")
    rows = tomeglot.glossary()
    assert (rows["Mr. Morrin"]["target"], rows["Velda"]["aliases"]) == ("мистер Моррин", "cousin Velda")
    assert "also called" not in translator.of("glossary")[0].user


def test_names_are_weeded_and_translated_before_the_first_draft(tomeglot, translator, proofreader, book):
    translator.on("glossary", answers(Tuck={"category": "junk"}, Morrin={"forms": ["Моррину", "Стол"]}))
    tomeglot.translate()
    question, draft = work_of(translator)
    assert (question.stage, sorted(question.names)) == ("glossary", ["Morrin", "Tuck", "Velda"])
    assert "said Morrin" in question.user or "Morrin stopped" in question.user
    rows = tomeglot.glossary()
    assert {name: (row["target"], row["gender"]) for name, row in rows.items()} == {
        "Morrin": ("Моррин", "male"),
        "Velda": ("Велда", "female"),
    }
    assert rows["Morrin"]["forms"] == "Моррину"
    assert "Morrin = Моррин (male)\nVelda = Велда (female)\n" in draft.user

    forget_requests(translator, proofreader)
    tomeglot.translate()
    assert translator.requests + proofreader.requests == []


def test_a_person_can_stop_edit_and_go_on(tomeglot, translator, proofreader, book):
    assert "book.ru.tomeglot/glossary.csv" in tomeglot.translate("--mode", "glossary").stdout
    assert [request.stage for request in work_of(translator, proofreader)] == ["glossary"]
    assert not (tomeglot.folder / "book.ru.txt").exists()
    tomeglot.edit_glossary("Morrin", target="Моррен")
    tomeglot.edit_glossary("Velda", target="")
    tomeglot.edit_glossary("Tuck")
    tomeglot.translate("--mode", "draft")
    assert "Morrin = Моррен" in translator.of("draft")[0].user
    assert "Tuck =" not in translator.of("draft")[0].user

    tomeglot.write([*book, "Chapter 2", *scenes_of("Osric"), "Then Tuck and Morrin came back to Velda."])
    tomeglot.translate("--mode", "draft")
    assert asked(translator)[3:] == ["Osric"]
    targets = {name: row["target"] for name, row in tomeglot.glossary().items()}
    assert targets == {"Morrin": "Моррен", "Velda": "", "Osric": "Осриц"}


def test_an_edit_made_while_the_model_works_is_kept(tomeglot, translator, book):
    translator.on("glossary", lambda request: tomeglot.edit_glossary("Morrin", target="Моррен"))
    tomeglot.translate("--mode", "draft")
    assert tomeglot.glossary()["Morrin"]["target"] == "Моррен"
    assert "Morrin = Моррен" in translator.of("draft")[0].user


@pytest.mark.parametrize("flags", [["--no-model"], ["--to", "ru", "--translator"]], ids=["statistics", "model"])
def test_what_was_deleted_from_a_scan_does_not_return(tomeglot, translator, book, flags):
    (tomeglot.folder / "mine").mkdir()
    url = [translator.url] if "--translator" in flags else []
    tomeglot.run("glossary", "scan", "book.txt", "--from", "en", *flags, *url, "-o", "mine/glossary.csv")
    tomeglot.edit_glossary("Tuck", "mine")
    tomeglot.edit_glossary("Morrin", "mine", target="Моррен")
    forget_requests(translator)
    tomeglot.translate("--mode", "draft", "--glossary", "mine/glossary.csv")
    assert asked(translator) == ([] if url else ["Velda"])
    assert "Glossary:\nMorrin = Моррен (male)\nVelda = Велда (female)\n\n" in translator.of("draft")[0].user


def test_a_scan_of_another_book_keeps_no_name_out(tomeglot, translator, book):
    tomeglot.write([*scenes_of("Morrin"), "Then Morrin left."], "other.txt")
    tomeglot.run("glossary", "scan", "other.txt", "--from", "en", "--no-model", "-o", "other.csv")
    tomeglot.translate("--mode", "glossary", "--glossary", "other.csv")
    assert sorted(asked(translator)) == ["Morrin", "Tuck", "Velda"]


def test_a_lost_glossary_is_restored(tomeglot, book):
    tomeglot.translate("--mode", "glossary")
    rows = tomeglot.glossary()
    (tomeglot.folder / "book.ru.tomeglot/glossary.csv").unlink()
    tomeglot.translate("--mode", "glossary")
    assert (tomeglot.glossary(), len(rows)) == (rows, 3)


def test_only_the_names_of_the_selected_chapters_are_asked_about(tomeglot, translator):
    tomeglot.write(["Chapter 1", *scenes_of("Morrin"), "Chapter 2", *scenes_of("Velda", "she")])
    tomeglot.translate("--mode", "glossary", "--chapters", "1")
    assert asked(translator) == ["Morrin"]
    tomeglot.translate("--mode", "glossary")
    assert asked(translator) == ["Morrin", "Velda"]


def test_a_settled_name_is_shown_and_kept_inside_a_longer_one(tomeglot, translator):
    tomeglot.write(scenes_of("Jon Morrin"))
    (tomeglot.folder / "names.csv").write_text("source,target\nMorrin,Моррен\n")
    tomeglot.translate("--mode", "glossary", "--glossary", "names.csv")
    assert "Settled names:\nMorrin = Моррен" in translator.of("glossary")[0].user
    assert tomeglot.glossary()["Jon Morrin"]["target"] == "Йон Моррен"


def test_the_work_is_spread_over_servers_and_a_family_stays_together(tomeglot, translator):
    tomeglot.write([text for name in ["Anna Quill", *CROWD, "Peter Quill"] for text in scenes_of(name)])
    meeting = threading.Barrier(2, timeout=30)

    def meet(request):
        meeting.wait()

    with ScriptedServer() as second:
        for server in (translator, second):
            server.on("glossary", meet)
        tomeglot.translate("--mode", "glossary", "--translator", second.url)
    assert sorted(asked(translator, second)) == sorted([*CROWD, "Anna Quill", "Peter Quill"])
    assert any({"Anna Quill", "Peter Quill"} <= set(request.names) for request in work_of(translator, second))


def test_a_kill_costs_only_the_request_in_flight(tomeglot, translator):
    tomeglot.write([text for name in CROWD for text in scenes_of(name)])
    translator.on("glossary", None, Reply(then="silence"))
    process = tomeglot.start(*tomeglot.command("--mode", "glossary"))
    wait_until(lambda: len(translator.of("glossary")) == 2)
    process.kill()
    tomeglot.finish(process, code=None)
    tomeglot.translate("--mode", "glossary")
    _, lost, again, _ = translator.of("glossary")
    assert again.body == lost.body
    assert sorted(tomeglot.glossary()) == sorted(CROWD)


@pytest.mark.parametrize(
    "reply",
    ["I would rather not.", answers(Morrin={"target": "Morrin"}), answers(Morrin={"target": "Моррин (имя героя)"})],
    ids=["no-json", "untranslated", "talk"],
)
def test_a_name_that_the_model_fails_on_is_left_for_a_person(tomeglot, translator, reply):
    source = tomeglot.write(scenes_of("Morrin"))
    translator.on("glossary", then=reply)
    assert "1 left for you to translate" in tomeglot.translate("--set", "typography.enabled=false").stderr
    assert (tomeglot.glossary()["Morrin"]["target"], asked(translator)) == ("", ["Morrin"] * 3)
    assert "Morrin (male)" in translator.of("draft")[0].user
    assert tomeglot.result() == [translate(text) for text in source]

    translator.on("glossary")
    tomeglot.run("redo", "book.ru.tomeglot", "--stage", "glossary")
    tomeglot.translate()
    assert tomeglot.glossary()["Morrin"]["target"] == "Моррин"


def test_a_reply_that_stops_short_or_repeats_itself_is_made_good(tomeglot, translator, book):
    def lazy(request):
        return {"entries": [entry_for(name, target=translate(request.names[0])) for name in request.names[:2]]}

    translator.on("glossary", then=lazy)
    tomeglot.translate("--mode", "glossary", "--set", "tries=1")
    assert [row["target"] == translate(name) for name, row in tomeglot.glossary().items()] == [True] * 3


def test_a_reading_and_the_settings_for_names_reach_the_model(tomeglot, translator):
    name = "<ruby>那美<rt>なみ</rt></ruby>さん"
    lines = ["は静かに笑った。", "が部屋に入ってきた。", "は「おはよう」と言った。", "の声が聞こえる。", "を見た。"]
    write_epub(tomeglot.folder / "book.epub", ["".join(f"<p>その時、{name}{line}</p>" for line in lines)])
    translator.on("glossary", then=lambda request: {"entries": [entry_for(n, target="Нами") for n in request.names]})
    translator.on("draft", then=lambda request: request.prose("Нами-сан тихо улыбнулась." for _ in request.paragraphs))
    flags = ["--from", "ja", "--mode", "draft", "--honorifics", "keep", "--name-order", "family-first"]
    tomeglot.translate(*flags, book="book.epub", code=None)
    assert "- 那美 (read なみ" in translator.of("glossary")[0].user
    for request in (translator.of("glossary")[0], translator.of("draft")[0]):
        assert "Keep the honorifics" in request.system
        assert "family name before the given name" in request.system


def test_the_stage_has_a_switch(tomeglot, translator, book):
    tomeglot.translate("--skip", "glossary")
    assert (translator.of("glossary"), tomeglot.glossary()) == ([], {})


class TestWrongNames:
    GIFT, WALK = "They gave the old lamp to Morrin.", "She walked home with Morrin and Velda."

    @pytest.fixture(autouse=True)
    def one_name_misspelt(self, tomeglot, translator):
        tomeglot.write([self.GIFT, self.WALK])
        (tomeglot.folder / "names.csv").write_text("source,target\nMorrin,Моррин\nVelda,Вельда\n")
        texts = {self.GIFT: "Они отдали старую лампу Моррину.", self.WALK: "Она пошла домой с Морином и Вельдой."}
        translator.on("draft", drafts(texts))

    def test_it_goes_to_correction_with_the_right_form(self, tomeglot, proofreader):
        proofreader.on("correct", follow_notes)
        tomeglot.translate("--glossary", "names.csv")
        (correction,) = proofreader.of("correct")
        assert correction.paragraphs == ["Она пошла домой с Морином и Вельдой."]
        assert (tomeglot.result()[1], tomeglot.findings()) == ("Она пошла домой с Моррином и Вельдой.", [])

    def test_a_correction_cannot_spoil_another_name(self, tomeglot, proofreader):
        proofreader.on("correct", "[1] Она пошла домой с Моррином и Велдой.")
        proofreader.on("proofread", {"edits": [{"paragraph": 1, "find": "Моррину", "replace": "Морину"}]})
        tomeglot.translate("--glossary", "names.csv")
        assert tomeglot.result() == ["Они отдали старую лампу Моррину.", "Она пошла домой с Моррином и Вельдой."]

    def test_a_new_misspelling_gets_another_try(self, tomeglot, proofreader):
        proofreader.on("correct", "[1] Она пошла домой с Морреном и Вельдой.", follow_notes)
        tomeglot.translate("--glossary", "names.csv")
        assert (tomeglot.result()[1], tomeglot.findings()) == ("Она пошла домой с Моррином и Вельдой.", [])

    def test_what_remains_is_a_finding_with_its_place(self, tomeglot, proofreader):
        tomeglot.translate("--glossary", "names.csv")
        (finding,) = tomeglot.status()["findings"]
        assert (finding["kind"], finding["place"], len(proofreader.of("correct"))) == ("name", "line 3", 1)
        assert "Моррином" in finding["message"]
