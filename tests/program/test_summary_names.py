"""The people and things that the summaries add to the glossary."""

import pytest

from support.program import wait_until
from support.scripted_server import Reply, entry_for
from support.stories import drafts, forget_requests, genders, scenes_of, work_of


def reads(people=None, things=()):
    """A reader who lists those whose first letters the passage has."""

    def reply(request):
        passage = request.user.split("New passage:")[1]
        found = [{"name": name, "gender": gender} for name, gender in (people or {}).items() if name[:2] in passage]
        return {"summary": "Things happen.", "people": found, "things": [each for each in things if each in passage]}

    return reply


def names_as(targets, **fields):
    def reply(request):
        return {"entries": [entry_for(name, target=targets[name], **fields) for name in request.names]}

    return reply


def says(text):
    return lambda request: request.prose(text for _ in request.paragraphs)


KOREAN = [
    "김민준은 창문을 열었다.",
    "서연이 방으로 들어왔다.",
    "민준은 서연에게 편지를 주었다.",
    "그날 김민준이 떠났고, 서연은 민준을 기다렸다.",
]


def test_a_korean_book_has_its_cast_before_the_first_draft(tomeglot, translator, proofreader):
    tomeglot.write(KOREAN)
    listed = {"김민준": "male", "민준": "male", "서연이": "female", "그날": "unknown"}
    proofreader.on("summary", then=reads(listed))
    translator.on("glossary", then=names_as({"김민준": "Ким Минджун", "민준": "Минджун", "서연": "Соён"}))
    translator.on("draft", then=says("Ким Минджун и Соён дома."))
    result = tomeglot.translate("--from", "ko", "--mode", "draft", code=None)
    assert "The scan can find no names in Korean. They are taken from the summaries" in result.stderr
    rows = tomeglot.glossary()
    assert genders(rows) == {"김민준": "male", "민준": "male", "서연": "female"}
    assert rows["민준"]["same_as"] == "김민준"
    assert "서연 = Соён (female)" in translator.of("draft")[0].user
    assert len(proofreader.of("summary")) == 1


@pytest.mark.parametrize(
    "command",
    [["glossary", "scan", "book.txt", "--no-model", "-o", "names.csv"], ["--mode", "glossary"], ["--skip", "summary"]],
)
def test_a_run_that_can_find_no_names_says_so(tomeglot, command):
    tomeglot.write(KOREAN)
    arguments = command if command[0] == "glossary" else tomeglot.command(*command)
    result = tomeglot.run(*arguments, "--from", "ko", code=None)
    assert "The scan can find no names in Korean. List them" in result.stderr


def test_a_chinese_serial_gets_those_whom_the_scan_misses(tomeglot, translator, proofreader):
    chapter = ["大家都在等墨尘。", "雨里只剩墨尘一个。", "没人认得墨尘。"]
    tomeglot.write(chapter)
    proofreader.on("summary", then=reads({"墨尘": "male", "青鸾": "female"}))
    translator.on("glossary", then=names_as({"墨尘": "Мочэнь", "青鸾": "Цинлуань"}))
    translator.on("draft", then=says("Все ждали Мочэня."))
    tomeglot.translate("--from", "zh", "--mode", "glossary")
    assert tomeglot.glossary() == {}
    tomeglot.translate("--from", "zh", "--mode", "draft", code=None)
    tomeglot.write([*chapter, "第二章", "门外站着青鸾。", "谁也留不住青鸾。"])
    tomeglot.translate("--from", "zh", "--mode", "draft", code=None)
    assert genders(tomeglot.glossary()) == {"墨尘": "male", "青鸾": "female"}
    assert "青鸾 = Цинлуань (female)" in next(
        each.user for each in translator.of("draft") if "[" in each.user and "门外" in each.user
    )


class TestRussian:
    @staticmethod
    def translate(tomeglot, translator, *flags):
        translator.on("draft", then=says("They waited."))
        tomeglot.translate("--from", "ru", "--to", "en", *flags, code=None)
        return tomeglot.glossary("book.en.tomeglot")

    def test_the_summaries_give_dictionary_forms_and_genders(self, tomeglot, translator, proofreader):
        tomeglot.write(["Все ждали Лариосика.", "Никто не видел Лариосика.", "У окна стоит Прошка.", "Зовут Прошку."])
        proofreader.on("summary", then=reads({"Лариосик": "male", "Прошка": "male", "Прошку": "male"}))
        translator.on("glossary", then=names_as({"Лариосик": "Lariosik", "Прошка": "Proshka"}))
        assert genders(self.translate(tomeglot, translator, "--mode", "draft")) == {
            "Лариосик": "male",
            "Прошка": "male",
        }

    @pytest.mark.parametrize(("given", "entered"), [("Житомир", "Житомир"), ("Киев", "Житомире")])
    def test_the_model_gives_a_dictionary_form_that_fits(self, tomeglot, translator, given, entered):
        tomeglot.write(["Они жили в Житомире.", "Зимой в Житомире холодно."])
        translator.on("glossary", then=names_as({"Житомире": "Zhitomir"}, dictionary_form=given))
        for _ in range(2):
            assert list(self.translate(tomeglot, translator, "--mode", "glossary")) == [entered]


def test_an_english_draft_does_not_wait_for_the_last_summary(tomeglot, translator, proofreader):
    tomeglot.write([text for number in range(1, 5) for text in (f"Chapter {number}", *scenes_of("Morrin"))])
    proofreader.on("summary", None, None, None, lambda request: wait_until(lambda: translator.of("draft"), 20))
    tomeglot.translate("--mode", "draft")
    assert translator.of("draft")[0].started < proofreader.of("summary")[-1].ended


CAT = {
    "A black cat sat on the wall.": "Чёрный кот сидел на стене.",
    "Then the black cat came in.": "Потом вошла чёрная кошка.",
    "They fed the cat at night.": "Ночью они кормили кота.",
    "Nobody saw the cat leave.": "Никто не видел, как ушёл кот.",
}


class TestNamelessThings:
    @pytest.fixture(autouse=True)
    def book(self, tomeglot, translator, proofreader):
        tomeglot.write(list(CAT))
        proofreader.on("summary", then=reads(things=["black cat", "wall", "green parrot"]))
        translator.on("glossary", then=names_as({"black cat": "Чёрный кот"}, gender="male"))
        translator.on("draft", then=drafts(CAT))

    def test_another_word_for_it_is_mended(self, tomeglot, translator, proofreader):
        for server in (translator, proofreader):
            server.on("correct", then=says("Потом вошёл чёрный кот."))
        tomeglot.translate()
        (row,) = tomeglot.glossary().values()
        assert (row["source"], row["target"], row["category"], row["aliases"]) == (
            "black cat",
            "чёрный кот",
            "term",
            "cat",
        )
        assert "In the translation so far: Чёрный кот" in translator.of("glossary")[0].user
        assert tomeglot.result() == list((CAT | {"Then the black cat came in.": "Потом вошёл чёрный кот."}).values())
        assert tomeglot.findings() == []

        forget_requests(translator, proofreader)
        tomeglot.translate()
        assert work_of(translator, proofreader) == []

    def test_what_is_not_mended_is_a_finding(self, tomeglot):
        tomeglot.translate()
        assert [(each["kind"], each["place"]) for each in tomeglot.status()["findings"]] == [("name", "line 3")]

    def test_a_run_that_is_killed_after_its_drafts_still_gets_to_it(self, tomeglot, translator):
        translator.on("glossary", Reply(then="silence"), then=names_as({"black cat": "чёрный кот"}))
        process = tomeglot.start(*tomeglot.command())
        wait_until(lambda: translator.of("glossary"))
        process.kill()
        tomeglot.finish(process, code=None)
        tomeglot.translate()
        assert list(tomeglot.glossary()) == ["black cat"]

    def test_one_that_the_user_has_deleted_does_not_return(self, tomeglot):
        tomeglot.translate()
        tomeglot.edit_glossary("black cat")
        tomeglot.write([*CAT, "Chapter 2", "The black cat slept.", "The black cat woke."])
        tomeglot.translate("--yes")
        assert tomeglot.glossary() == {}

    def test_a_failure_of_the_model_or_a_bad_save_does_not_cost_the_book(self, tomeglot, translator):
        translator.on("glossary", then="I would rather not.")
        tomeglot.translate()
        assert (tomeglot.glossary(), tomeglot.result()) == ({}, list(CAT.values()))

        def spoil(request):
            (tomeglot.folder / "book.ru.tomeglot/glossary.csv").write_text('source,target\n"black')

        translator.on("draft", spoil)
        tomeglot.write([*CAT, "Chapter 2", "The black cat slept."])
        assert "wait for the next run" in tomeglot.translate().stderr
        assert len(tomeglot.result()) == 6


def test_an_ordinary_word_that_one_summary_lists_is_no_term(tomeglot, translator, proofreader):
    chapter = ["She lit a lamp for her mother.", "Her mother put the lamp out."]
    tomeglot.write([text for number in range(1, 5) for text in (f"Chapter {number}", *chapter)])
    proofreader.on("summary", reads(things=["lamp"]), then=reads({"mother": "female", "She": "female"}))
    tomeglot.translate()
    assert (translator.of("glossary"), tomeglot.findings()) == ([], [])


def test_an_ordinary_manner_of_speech_makes_no_card(tomeglot, translator, proofreader):
    tomeglot.write([*scenes_of("Morrin"), *scenes_of("Tuck")])
    listed = [{"name": "Morrin", "speech": "ordinary"}, {"name": "Tuck", "speech": "dialect"}]
    proofreader.on("summary", {"summary": "They talk.", "people": listed})
    tomeglot.translate("--mode", "draft")
    assert (
        "dialect"
        in proofreader.of("summary")[0].schema["properties"]["people"]["items"]["properties"]["speech"]["enum"]
    )
    assert "Tuck speaks: dialect" in translator.of("draft")[0].user
    assert "Morrin speaks" not in translator.of("draft")[0].user
