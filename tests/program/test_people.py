"""Which entries are one person, and which are not."""

import json

import pytest

from support.scripted_server import entry_for, translate
from support.stories import genders, scan, scenes_of

# The narration has him by his first name, and others speak to him by his surname.
SHOLTO = [
    "That night Tadeus Sholto came to the door, and he knocked. Everyone knew Tadeus Sholto.",
    *scenes_of("Tadeus"),
    '"Come in, Mr. Sholto, and sit down."',
    '"You are late, Mr. Sholto."',
]


def people(rows):
    """Each person's names, by the main entry."""
    names = {}
    for source, row in rows.items():
        names.setdefault(row.get("same_as") or source, set()).update(filter(None, [source, *row["aliases"].split("|")]))
    return names


def are_one(rows, first, second):
    (own,) = (names for names in people(rows).values() if first in names)
    assert any(second in names for names in people(rows).values())
    return second in own


def answers(by_name=None, **lists):
    def reply(request):
        return {"entries": [entry_for(name, **(by_name or {}).get(name, {})) for name in request.names], **lists}

    return reply


class TestTheScan:
    def test_two_brothers_are_two_people(self, tomeglot):
        both = "Few liked Mr. Peter Garland as they liked Mr. Garland."
        rows = scan(tomeglot, [*scenes_of("Mr. Garland") * 2, "Then Mr. Peter Garland, a lawyer, came.", both, both])
        assert people(rows) == {"Mr. Garland": {"Mr. Garland"}, "Mr. Peter Garland": {"Mr. Peter Garland"}}

    def test_a_man_who_is_introduced_in_full_is_one(self, tomeglot):
        rows = scan(tomeglot, [*["Then Mr. Peter Garland, a lawyer, came."] * 2, *scenes_of("Mr. Garland") * 2])
        assert people(rows) == {"Mr. Peter Garland": {"Mr. Peter Garland", "Mr. Garland"}}

    @pytest.mark.parametrize("wife", ["His wife, Nasrullah Zahra, stayed at home.", "They sat with Nasrullah Begum."])
    def test_a_man_is_not_filed_under_his_wife(self, tomeglot, wife):
        rows = scan(tomeglot, [wife, wife, *scenes_of("Nasrullah") * 2])
        assert (list(genders(rows).values()), len(people(rows))) == (["male", "female"], 2)

    def test_the_elder_sister_s_title_does_not_go_to_the_younger(self, tomeglot):
        both = ["In the morning Miss Garland walked out with Lucy.", "Then Lucy read aloud to Miss Garland."]
        book = ["There lived Lucy Garland.", *scenes_of("Lucy", "she"), *scenes_of("Miss Garland", "she"), *both]
        assert not are_one(scan(tomeglot, book), "Lucy", "Miss Garland")

    def test_a_servant_is_not_the_maid_who_has_his_surname(self, tomeglot):
        servant = ["They rang for Parkin.", "Then Parkin brought the tea, and he left.", "They paid Parkin."]
        rows = scan(tomeglot, [*scenes_of("Mary Parkin", "she"), *servant])
        assert not are_one(rows, "Parkin", "Mary Parkin")
        assert rows["Parkin"]["gender"] != "female"

    def test_a_father_is_not_his_son(self, tomeglot):
        rows = scan(tomeglot, [*SHOLTO[:5], *scenes_of("Mr. Sholto")])
        assert not are_one(rows, "Tadeus", "Mr. Sholto")

    def test_the_name_that_a_man_is_spoken_to_by_is_linked_to_his_own(self, tomeglot):
        assert scan(tomeglot, SHOLTO)["Mr. Sholto"]["same_as"] == "Tadeus Sholto"

    def test_a_boy_whose_name_ends_like_a_girl_s_is_male(self, tomeglot):
        book = ["У печки сидит Николка.", "Все ждут Николку.", "— Поздно, — сказал Тимошка.", "Все ждут Тимошку."]
        assert genders(scan(tomeglot, book, "ru")) == {"Николка": "male", "Тимошка": "male"}


class TestOnePerson:
    def test_a_new_spelling_reaches_all_his_entries_but_not_his_brother_s(self, tomeglot):
        book = tomeglot.write([*SHOLTO, *scenes_of("Osric Sholto")])
        names = "source,target,same_as\nTadeus Sholto,Тадеус Схолто,\nMr. Sholto,Мр. Схолто,Tadeus Sholto\n"
        tomeglot.translate("--mode", "glossary")
        (tomeglot.folder / "links.csv").write_text(names)
        tomeglot.run("glossary", "import", "book.ru.tomeglot", "links.csv")
        tomeglot.translate("--mode", "draft")
        tomeglot.edit_glossary("Tadeus Sholto", target="Тадеус Схольто")
        tomeglot.translate("--mode", "draft")
        assert tomeglot.glossary()["Mr. Sholto"]["target"] == "Мр. Схольто"
        for source, text in zip(book, tomeglot.result(), strict=True):
            assert text.count("Схольто") == (0 if "Osric" in source else source.count("Sholto"))

    def test_a_new_spelling_in_a_lesser_entry_reaches_the_main_one(self, tomeglot):
        tomeglot.write(SHOLTO)
        tomeglot.translate("--mode", "draft")
        tomeglot.edit_glossary("Mr. Sholto", target="Мр. Схольто")
        tomeglot.translate("--mode", "draft")
        text = " ".join(tomeglot.result())
        assert (text.count("Схольто"), text.count("Схолто")) == (4, 0)

    def test_a_target_for_the_bare_surname_reaches_them_all(self, tomeglot):
        tomeglot.write([*SHOLTO, *["They waited for Sholto, and Sholto said that he was ready."] * 2])
        tomeglot.translate("--mode", "draft")
        tomeglot.edit_glossary("Sholto", target="Схольто")
        tomeglot.translate("--mode", "draft")
        text = " ".join(tomeglot.result())
        assert (text.count("Схольто"), text.count("Схолто")) == (8, 0)

    def test_a_gender_that_the_user_changes_is_changed_in_all(self, tomeglot):
        tomeglot.write(SHOLTO)
        tomeglot.translate("--mode", "glossary")
        for gender in ("female", "male"):
            tomeglot.edit_glossary("Tadeus Sholto", gender=gender)
            tomeglot.translate("--mode", "glossary")
            assert genders(tomeglot.glossary()) == {"Tadeus Sholto": gender, "Mr. Sholto": gender}

    @pytest.mark.parametrize("link", ["", "Grey"], ids=["plain", "circle"])
    def test_the_gender_and_the_card_are_shared(self, tomeglot, translator, proofreader, link):
        tomeglot.write(["That night Grey came home."])
        names = f"source,target,gender,same_as\nMorrin,Моррин,female,{link}\nGrey,Грей,,Morrin\n"
        (tomeglot.folder / "names.csv").write_text(names)
        proofreader.on("summary", {"summary": "Home.", "people": [{"name": "Grey", "speech": "slang"}]})
        tomeglot.translate("--mode", "draft", "--glossary", "names.csv")
        prompt = translator.of("draft")[0].user
        assert "Grey = Грей (female; the same person as Morrin)" in prompt
        assert "Morrin speaks: slang" in prompt
        (card,) = json.loads(tomeglot.run("cards", "book.ru.tomeglot", "--json").stdout)["cards"]
        assert (card["character"], card["aliases"], card["gender"]) == ("Morrin", ["Grey"], "female")

    def test_a_link_that_the_user_has_taken_out_stays_out(self, tomeglot):
        tomeglot.write(SHOLTO)
        tomeglot.translate("--mode", "glossary")
        tomeglot.edit_glossary("Mr. Sholto", same_as="")
        tomeglot.translate("--mode", "draft")
        assert len(people(tomeglot.glossary())) == 2

    def test_short_forms_reach_the_prompt_with_their_targets(self, tomeglot, translator):
        tomeglot.write(["Then Mara left, and they missed Captain Voss."])
        (tomeglot.folder / "names.csv").write_text("source,target,aliases\nMara Voss,Мара Восс,Mara|Captain Voss\n")
        tomeglot.translate("--mode", "draft", "--glossary", "names.csv")
        line = "Mara Voss = Мара Восс (also called Mara = Мара, Captain Voss, Voss = Восс)"
        assert line in translator.of("draft")[0].user


class TestTheModel:
    def test_it_corrects_a_gender_unless_the_book_or_the_user_is_sure(self, tomeglot, translator):
        names = ["Morrin", "Mr. Tuck", "Osric", "Velda"]
        tomeglot.write([text for name in names for text in scenes_of(name)] + scenes_of("Osric") * 6)
        (tomeglot.folder / "names.csv").write_text("source,target,gender\nVelda,,male\n")
        translator.on("glossary", answers({name: {"gender": "female"} for name in names}))
        tomeglot.translate("--mode", "draft", "--glossary", "names.csv")
        for name, gender in zip(names, ["female", "male", "male", "male"], strict=True):
            assert f"{name} ({gender})" in translator.of("draft")[0].user

    def test_an_alias_that_is_someone_else_gets_an_entry(self, tomeglot, translator):
        book = tomeglot.write([*["Then Mr. Peter Garland came."] * 2, *scenes_of("Mr. Garland")])
        translator.on("glossary", answers(someone_else=["Mr. Garland"]))
        tomeglot.translate("--mode", "draft")
        assert "also called: Mr. Garland" in translator.of("glossary")[0].user
        tomeglot.write([*book, "Chapter 2", *scenes_of("Mr. Garland")])
        tomeglot.translate("--mode", "draft")
        rows = tomeglot.glossary()
        assert not are_one(rows, "Mr. Garland", "Mr. Peter Garland")
        assert rows["Mr. Garland"]["target"] == translate("Mr. Garland")

    def test_it_takes_out_a_link_for_good(self, tomeglot, translator):
        tomeglot.write(SHOLTO)
        translator.on("glossary", answers(someone_else=["Mr. Sholto"]))
        for _ in range(2):
            tomeglot.translate("--mode", "glossary")
            assert len(people(tomeglot.glossary())) == 2

    def test_it_links_only_those_whom_the_book_does_not_tell_apart(self, tomeglot, translator):
        men = [text for name in ("Morrin", "Morrin", "Lord Grey", "Tuck") for text in scenes_of(name)]
        tomeglot.write([*men, *scenes_of("Velda", "she"), *["Then Tuck rode out with Morrin."] * 2])
        pairs = [{"name": "Morrin", "other": other} for other in ("Lord Grey", "Tuck", "Velda", "Nobody", "Morrin")]
        translator.on("glossary", answers(same_person=pairs))
        tomeglot.translate("--mode", "glossary")
        assert people(tomeglot.glossary()) == {"Morrin": {"Morrin", "Lord Grey"}, "Tuck": {"Tuck"}, "Velda": {"Velda"}}

    def test_it_leaves_the_user_s_row_as_it_is(self, tomeglot, translator):
        tomeglot.write([*scenes_of("Morrin") * 2, *scenes_of("Tuck")])
        tomeglot.translate("--mode", "glossary", "--skip", "glossary")
        tomeglot.edit_glossary("Tuck", gender="male", aliases="Friar")
        corrections = {"someone_else": ["Friar"], "same_person": [{"name": "Tuck", "other": "Morrin"}]}
        translator.on("glossary", answers({"Tuck": {"gender": "female"}}, **corrections))
        tomeglot.translate("--mode", "glossary")
        rows = tomeglot.glossary()
        assert (people(rows)["Tuck"], rows["Tuck"]["gender"], rows["Tuck"]["target"]) == (
            {"Tuck", "Friar"},
            "male",
            "Туцк",
        )
