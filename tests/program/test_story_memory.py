"""What a prompt is told of the story so far, within a book and through a series."""

import json
import shutil

import pytest

from support.books import chaptered, prose
from support.scripted_server import translate
from support.stories import drafts, forget_requests, scenes_of, work_of

PAIR = [{"name": "Morrin", "gender": "male", "speech": "curt"}, {"name": "Velda", "gender": "female", "speech": ""}]
FORMAL, INFORMAL = "Morrin addresses Velda formally (вы)", "Morrin addresses Velda informally (ты)"


def meeting(form, changed=False):
    address = {"speaker": "Morrin", "listener": "Velda", "form": form, "changed": changed}
    return {"summary": "They talk.", "people": PAIR, "addresses": [address]}


def test_the_narrator_s_gender_reaches_a_chunk_that_says_only_i(tomeglot, translator, proofreader):
    tomeglot.write(["Chapter 1", "My name is Velda, and I am a widow.", "Chapter 2", "I was tired."])
    proofreader.on("summary", {"summary": "-", "people": PAIR[1:], "narrator": "unknown", "narrator_name": "Velda"})
    translator.on("draft", then=drafts({"I was tired.": "Я устал."}))
    for server in (translator, proofreader):
        server.on("correct", "[1] Я устала.")
    tomeglot.translate()
    draft = translator.of("draft")[1]
    assert "the narrator (female)" in draft.user
    assert "The narrator is Velda" in draft.user
    assert tomeglot.result()[3] == "Я устала."


def test_a_form_of_address_holds_until_the_story_changes_it(tomeglot, translator, proofreader):
    tomeglot.write(chaptered(7, paragraphs=1))
    reports = [meeting("formal"), meeting("informal"), meeting("formal"), meeting("informal", changed=True)]
    proofreader.on("summary", *reports, meeting("formal"), meeting("formal"))
    tomeglot.translate()
    *together, apart = translator.of("draft")
    assert [INFORMAL in request.user for request in together] == [False, False, False, True, True, False]
    assert [FORMAL in request.user for request in together] == [True, True, True, False, False, True]
    assert "Morrin speaks: curt" in together[0].user
    assert "Morrin" not in apart.user
    assert INFORMAL in proofreader.of("review")[3].user

    morrin, _ = json.loads(tomeglot.run("cards", "book.ru.tomeglot", "--json").stdout)["cards"]
    history = [(fact["chapter"], fact["value"]) for fact in morrin["facts"] if fact["trait"] == "address"]
    assert history == [(1, "formal"), (4, "informal"), (6, "formal")]
    assert f"From chapter 4: {INFORMAL}" in tomeglot.run("cards", "book.ru.tomeglot").stdout


def write_cards(tomeglot, text):
    (tomeglot.folder / "book.ru.tomeglot").mkdir()
    (tomeglot.folder / "book.ru.tomeglot/cards.csv").write_text(text, encoding="utf-8-sig")


def test_a_person_s_card_outranks_the_model_from_its_chapter_on(tomeglot, translator, proofreader):
    tomeglot.write(chaptered(3, paragraphs=1))
    write_cards(tomeglot, "Character;Trait;Value;Whom;Chapter\r\nMorrin;address;Informal;Velda;2\r\n")
    proofreader.on("summary", then=meeting("formal", changed=True))
    tomeglot.translate("--mode", "draft")
    assert [INFORMAL in request.user for request in translator.of("draft")] == [False, True, True]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Morrin,age,40,,", "the trait must be"),
        ("Morrin,address,ты,Velda,", "formal or informal"),
        ("Morrin,address,formal,,", "needs 'whom'"),
        ("Morrin,gender,male,,two", "the chapter must be a whole number"),
    ],
)
def test_a_mistake_in_the_cards_is_named_with_its_line(tomeglot, translator, row, message):
    tomeglot.write(scenes_of("Morrin"))
    write_cards(tomeglot, f"character,trait,value,whom,chapter\n{row}\n")
    error = tomeglot.translate(code=2).stderr
    assert "cards.csv:2: " in error
    assert message in error
    assert translator.requests == []


@pytest.mark.parametrize("name", ["Osric", "NOT", "那美"])
def test_a_chunk_recalls_the_scenes_with_its_people_and_none_from_later(tomeglot, translator, proofreader, name):
    tomeglot.write(chaptered(8, paragraphs=1))
    summaries = [{"summary": f"Nothing happens on day {number}."} for number in range(1, 9)]
    summaries[1] = {"summary": f'{name} hides the "key".'}
    summaries[6] = {"summary": "He is back.", "people": [{"name": name, "gender": "male"}]}
    summaries[7] = {"summary": f"{name} dies."}
    proofreader.on("summary", *summaries)
    tomeglot.translate("--mode", "draft")
    prompts = [request.user for request in translator.of("draft")]
    assert f'Chapter 2: {name} hides the "key".' in prompts[6]
    assert "hides" not in prompts[5] + prompts[7]
    assert "day 3" not in prompts[6]
    assert "dies" not in "".join(prompts)


def test_a_recurring_phrase_comes_with_its_earlier_rendering(tomeglot, translator):
    first = "The hall was cold. Salt remembers what stone forgets, said the keeper. Nobody answered."
    again = "She thought of how salt remembers what stone forgets."
    tomeglot.write(["Chapter 1", first, "Chapter 2", *prose(1), "Chapter 3", again])
    rendering = "Соль помнит то, что забыл камень, сказал смотритель."
    translator.on("draft", then=drafts({first: f"В зале было холодно. {rendering} Никто не ответил."}))
    tomeglot.translate("--mode", "draft")
    _, between, last = translator.of("draft")
    assert f"- Salt remembers what stone forgets, said the keeper. = {rendering}\n\n" in last.user
    assert "Соль" not in between.user


class TestSeries:
    MOTTO = "Salt remembers what stone forgets."

    @pytest.fixture(autouse=True)
    def first_volume(self, tomeglot, translator, proofreader):
        tomeglot.write([*scenes_of("Morrin"), *scenes_of("Tuck"), self.MOTTO], "one.txt")
        tomeglot.write(
            ["Later Morrin came back to see Velda.", *scenes_of("Velda", "she"), *scenes_of("Tuck")[::-1], self.MOTTO],
            "two.txt",
        )
        proofreader.on("summary", {**meeting("informal"), "summary": "Morrin leaves the island.", "narrator": "female"})
        translator.on("draft", drafts({self.MOTTO: "Соль помнит то, что забыл камень."}))
        tomeglot.translate("--series", "saga", book="one.txt")
        forget_requests(translator, proofreader)

    def test_names_cards_and_summaries_are_carried_on(self, tomeglot, translator, proofreader):
        tomeglot.edit_glossary("Tuck", "saga")
        shutil.rmtree(tomeglot.folder / "one.ru.tomeglot")
        proofreader.on("summary", {"summary": "The saga so far."})
        tomeglot.translate("--series", "saga", book="two.txt")

        assert [request.names for request in translator.of("glossary")] == [["Velda"]]
        assert list(tomeglot.glossary("saga")) == ["Morrin", "Velda"]
        assert not (tomeglot.folder / "two.ru.tomeglot/glossary.csv").exists()
        assert "Morrin leaves the island." in proofreader.of("summary")[0].user
        (draft,) = translator.of("draft")
        for known in (
            "Morrin = Моррин",
            INFORMAL,
            "the narrator (female)",
            "The saga so far. Morrin leaves",
            "Соль помнит",
        ):
            assert known in draft.user
        assert tomeglot.status("two.ru.tomeglot")["volume"] == 2

    def test_a_name_changed_later_reaches_the_earlier_volume(self, tomeglot, translator, proofreader):
        before = tomeglot.result("one.ru.txt")
        tomeglot.edit_glossary("Morrin", "saga", target="Морган")
        assert "Names have changed since volume 1" in tomeglot.translate("--series", "saga", book="two.txt").stderr
        assert "Моррин" not in translator.of("draft")[0].user
        forget_requests(translator, proofreader)
        tomeglot.translate(book="one.txt")
        assert tomeglot.result("one.ru.txt") == [text.replace("Моррин", "Морган") for text in before]
        assert "since volume 1" not in tomeglot.translate(book="two.txt").stderr
        assert translator.requests + proofreader.requests == []

    def test_an_earlier_volume_is_told_nothing_of_a_later_one(self, tomeglot, translator, proofreader):
        tomeglot.translate("--series", "saga", "--volume", "3", book="one.txt")
        tomeglot.translate("--series", "saga", "--volume", "1", book="two.txt")
        assert not any(
            "island" in request.user or INFORMAL in request.user for request in work_of(translator, proofreader)
        )
        assert "Morrin = Моррин" in translator.of("draft")[0].user
        assert "volume 3 is" in tomeglot.translate("--volume", "3", book="two.txt", code=2).stderr

    def test_a_finished_book_that_joins_takes_the_series_names(self, tomeglot):
        tomeglot.edit_glossary("Tuck", "saga", target="Тук")
        tomeglot.translate(book="two.txt")
        tomeglot.edit_glossary("Velda", "two.ru.tomeglot", target="Вельда")
        tomeglot.edit_glossary("Morrin", "two.ru.tomeglot", target="Морган")
        tomeglot.translate("--series", "saga", book="two.txt")
        assert [row["target"] for row in tomeglot.glossary("saga").values()] == ["Морган", "Тук", "Вельда"]
        text = "".join(tomeglot.result("two.ru.txt"))
        assert (text.count("Тук"), text.count(translate("Tuck")), text.count("Вельда")) == (4, 0, 5)

    def test_a_series_can_move_and_keeps_its_language(self, tomeglot, translator):
        assert (
            "goes from en to ru" in tomeglot.translate("--series", "saga", "--to", "de", book="two.txt", code=2).stderr
        )
        shutil.move(tomeglot.folder / "saga", tomeglot.folder / "moved")
        assert "its series is no longer in" in tomeglot.translate(book="one.txt", code=2).stderr
        assert "volume 1 of" in tomeglot.translate("--series", "moved", book="one.txt").stderr
        assert translator.requests == []
