"""What a spreadsheet or a slip does to the glossary and the cards, and the way back."""

import json
import os
import pty
import shutil

import pytest

from support.program import wait_until
from support.review import Review
from support.stories import forget_requests, scenes_of
from support.terminal import answer_question

PROJECT = "book.ru.tomeglot"
NAMES = {"Morrin": "Моррин", "Velda": "Велда", "Tuck": "Тук", "Osric": "Осрик", "Brand": "Бранд", "Ilsa": "Ильза"}
TABLE = "source,target,gender,notes\n" + "".join(f"{name},{target},,of the crew\n" for name, target in NAMES.items())
CARDS = "character,trait,value,whom\nMorrin,speech,медленно,\nVelda,address,formal,Morrin\nTuck,gender,male,\n"
FILES = {
    "glossary": (f"{PROJECT}/glossary.csv", TABLE),
    "cards": (f"{PROJECT}/cards.csv", CARDS),
    "given": ("names.csv", TABLE),
}


def draft(tomeglot, *flags, **options):
    return tomeglot.translate("--mode", "draft", *flags, **options)


def versions(tomeglot):
    return json.loads(tomeglot.run("history", PROJECT, "--json").stdout)["versions"]


def targets(tomeglot, folder=PROJECT):
    return {source: row["target"] for source, row in tomeglot.glossary(folder).items()}


def drafted_with(tomeglot, which):
    """A short book, translated with a person's file. Returns that file."""
    tomeglot.environment["TOMEGLOT_STAGES_GLOSSARY_ENABLED"] = "false"
    tomeglot.write(["They all waited for Morrin."])
    (tomeglot.folder / PROJECT).mkdir()
    file = tomeglot.folder / FILES[which][0]
    file.write_text(FILES[which][1])
    draft(tomeglot, *(["--glossary", "names.csv"] if which == "given" else []))
    return file


class TestStaleSaves:
    @pytest.fixture
    def file(self, tomeglot):
        tomeglot.write([*scenes_of("Morrin"), *scenes_of("Tuck")])
        tomeglot.translate("--mode", "glossary")
        return tomeglot.folder / PROJECT / "glossary.csv"

    def add_velda(self, tomeglot):
        tomeglot.write([*scenes_of("Morrin"), *scenes_of("Tuck"), *scenes_of("Velda", "she")])
        tomeglot.translate("--mode", "glossary")
        assert "Velda" in targets(tomeglot)

    @pytest.mark.parametrize(("encoding", "delimiter"), [("utf-8", ","), ("utf-16", ";")])
    def test_the_change_and_the_new_name_are_both_kept(self, tomeglot, file, encoding, delimiter):
        sheet = file.read_text("utf-8-sig").replace(",", delimiter).replace("\n", "\r\n")
        self.add_velda(tomeglot)
        file.write_bytes(sheet.replace("Моррин", "Морган").encode(encoding))
        assert "saved from an older version" in tomeglot.translate("--mode", "glossary").stderr
        assert targets(tomeglot) == {"Morrin": "Морган", "Tuck": "Туцк", "Velda": "Велда"}
        assert [row["origin"] for row in tomeglot.glossary().values()] == ["", "model", "model"]

        # The spreadsheet is still open. It takes the change back, and deletes a name.
        file.write_bytes("".join(row for row in sheet.splitlines(True) if "Tuck" not in row).encode(encoding))
        tomeglot.translate("--mode", "glossary")
        assert targets(tomeglot) == {"Morrin": "Моррин", "Velda": "Велда"}

    def test_the_only_new_name_can_be_deleted(self, tomeglot, file):
        self.add_velda(tomeglot)
        tomeglot.edit_glossary("Velda")
        assert "older version" not in tomeglot.translate("--mode", "glossary").stderr
        assert list(targets(tomeglot)) == ["Morrin", "Tuck"]

    def test_a_file_that_a_person_made_has_no_stamp_yet(self, tomeglot):
        file = tomeglot.folder / PROJECT / "glossary.csv"
        file.parent.mkdir()
        file.write_text("source,target\nMorrin,Моррен\n")
        self.add_velda(tomeglot)
        file.write_text("source,target,mine\nMorrin,Морган,checked\n")
        tomeglot.translate("--mode", "glossary")
        assert targets(tomeglot) == {"Morrin": "Морган", "Tuck": "Туцк", "Velda": "Велда"}
        assert tomeglot.glossary()["Morrin"]["mine"] == "checked"

    def test_what_was_changed_on_the_page_meanwhile_stays(self, tomeglot, file):
        cards = file.with_name("cards.csv")
        cards.write_text(CARDS)
        sheet = file.read_text("utf-8-sig")
        review = Review(tomeglot, PROJECT)
        review.call("names", {"before": review.entry("Morrin"), "after": review.entry("Morrin") | {"note": "a pilot"}})
        review.call("names", {"before": review.entry("Tuck"), "after": None})
        review.call("cards", {"add": {"character": "Velda", "trait": "speech", "value": "curt"}})
        review.call("cards", {"remove": {"character": "Tuck", "trait": "gender", "volume": 1}})
        file.write_text(sheet.replace("Моррин", "Морган"))
        cards.write_text(CARDS.replace("formal", "informal"))
        for _ in ("as the page reads them", "after a run"):
            listed = review.call("names")
            assert [(name["entry"]["target"], name["entry"]["note"]) for name in listed["names"]] == [
                ("Морган", "a pilot")
            ]
            assert {fact["value"] for fact in listed["facts"]} == {"медленно", "informal", "curt"}
            tomeglot.translate("--mode", "glossary")
        assert "curt" in cards.read_text()

    def test_a_kill_just_before_the_file_is_written_loses_nothing(self, tomeglot, file):
        before, store = file.read_bytes(), (file.parent / "project.db").read_bytes()
        self.add_velda(tomeglot)
        file.write_bytes(before)
        (file.parent / "project.db").write_bytes(store)
        tomeglot.translate("--mode", "glossary", "--skip", "summary")
        assert "Velda" in targets(tomeglot)


DAMAGE = {
    "western": (lambda text: text.encode("windows-1252", "replace"), "has lost its letters"),
    "empty": (lambda _: b"", "the file is empty"),
    "zeros": (lambda text: bytes(len(text)), "the file is empty"),
    "cut": (lambda text: text[: text.index("Velda") + 9].encode(), "cut off"),
    "cut-in-a-letter": (lambda text: text.encode()[: text.encode().index(b"\xd0") + 3], "cut off"),
}


@pytest.mark.parametrize("which", FILES)
def test_a_damaged_save_is_refused_and_undone(tomeglot, translator, which):
    file = drafted_with(tomeglot, which)
    good = file.read_text()
    forget_requests(translator)
    for damage, cause in DAMAGE.values():
        file.write_bytes(damage(good))
        error = draft(tomeglot, "--yes", code=2).stderr
        assert (file.name in error, cause in error, "tomeglot undo" in error) == (True, True, True), error
        if which == "given":
            assert "tomeglot undo" in draft(tomeglot, "--glossary", "names.csv", code=2).stderr
        tomeglot.run("undo", PROJECT)
        assert file.read_text() == good
    assert [each["cause"] for each in versions(tomeglot)].count("refused") == len(DAMAGE)
    draft(tomeglot)
    assert translator.requests == []


def test_one_lost_letter_is_noticed_and_an_open_last_line_is_no_damage(tomeglot):
    file = drafted_with(tomeglot, "glossary")
    for text in (TABLE + "Who,???,,a riddle?\nRoe,Роу", TABLE + "Roe,Ро", TABLE.replace("of the crew", "Łódź").strip()):
        file.write_text(text)
        draft(tomeglot, "--yes")
    file.write_bytes(file.read_text().replace("Łódź", "?ód?", 1).encode())
    assert "'Morrin = ?ód?' has lost its letters" in draft(tomeglot, code=2).stderr


def test_a_project_from_before_the_history_has_its_last_good_glossary(tomeglot):
    file = drafted_with(tomeglot, "glossary")
    shutil.rmtree(file.parent / "history")
    file.write_bytes(b"")
    assert "the file is empty" in draft(tomeglot, code=2).stderr
    tomeglot.run("undo", PROJECT)
    assert targets(tomeglot) == NAMES


@pytest.mark.parametrize("rows", ["Morrin,Моррин", "Greyhaven,Грейхейвен", "Emma,Эмма", "Holmes,Холмс\nIan,Ян"])
@pytest.mark.parametrize("flags", [[], ["--to", "ru"]])
def test_a_short_file_in_a_code_page_is_never_misread(tomeglot, rows, flags):
    (tomeglot.folder / "names.csv").write_bytes(f"source,target\n{rows}\n".encode("windows-1251"))
    result = tomeglot.run("glossary", "export", "names.csv", "-o", "out.csv", *flags, code=None)
    if result.returncode == 0:
        assert all(row in (tomeglot.folder / "out.csv").read_text() for row in rows.splitlines())
    else:
        assert (result.returncode, "encoding" in result.stderr, "UTF-8" in result.stderr) == (2, True, True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TABLE.encode("windows-1252", "replace"), "lost its letters"),
        (TABLE.encode().decode("latin-1").encode(), "not in the script of Russian"),
    ],
    ids=["western", "read-as-western"],
)
def test_a_garbled_file_is_refused_with_no_earlier_version_to_go_by(tomeglot, content, cause):
    tomeglot.write(["They all waited for Morrin."])
    (tomeglot.folder / "names.csv").write_bytes(content)
    assert cause in draft(tomeglot, "--glossary", "names.csv", code=2).stderr
    (tomeglot.folder / "names.csv").write_text("source,target\nNASA,NASA\nThe Black Cat,Café Noir\n???,???\n")
    draft(tomeglot, "--glossary", "names.csv")


def test_cards_are_read_as_spreadsheets_and_chats_leave_them(tomeglot):
    rows = [
        "```csv",
        "My cards, so far",
        "Character:;TRAIT;value;whom;chapter",
        "Velda.;Address;Formal.;Tuck;1,0",
        "Zoe\u0308;speech;slow;;",
        "Total;;;;1",
    ]
    drafted_with(tomeglot, "cards").write_text("\n".join([*rows, "```"]))
    tomeglot.edit_glossary("Velda", target="Вельда")
    cards = tomeglot.run("cards", PROJECT).stdout
    assert "From chapter 1: Velda addresses Tuck formally" in cards and "Zoë" in cards


class TestMassChanges:
    SORTED = "source,target\n" + "".join(
        f"{name},{target}\n" for name, target in zip(NAMES, sorted(NAMES.values()), strict=True)
    )

    @pytest.mark.parametrize(
        ("which", "text", "listed"),
        [
            ("glossary", SORTED, "Morrin: target Моррин → Бранд"),
            ("given", "source,target\nMorrin,Моррин\n", "deleted Velda = Велда"),
            ("cards", "character,trait,value\n", "deleted Velda, address to Morrin = formal"),
        ],
        ids=["glossary", "given", "cards"],
    )
    def test_it_is_listed_and_waits_for_a_yes(self, tomeglot, which, text, listed):
        file = drafted_with(tomeglot, which)
        before = tomeglot.result()
        file.write_text(text)
        error = draft(tomeglot, code=2).stderr
        assert (listed in error, "--yes" in error, tomeglot.result(), file.read_text()) == (True, True, before, text)
        assert (versions(tomeglot)[0]["version"], listed in "".join(versions(tomeglot)[0]["changes"])) == (None, True)
        assert listed in draft(tomeglot, "--yes").stderr
        draft(tomeglot)
        tomeglot.run("undo", PROJECT)
        draft(tomeglot)
        assert (file.read_text(), tomeglot.result()) == (FILES[which][1], before)

    @pytest.mark.parametrize(("answer", "code"), [("n", 2), ("y", 0)])
    def test_a_terminal_is_asked(self, tomeglot, answer, code):
        drafted_with(tomeglot, "glossary").write_text(self.SORTED)
        keyboard, terminal = pty.openpty()
        process = tomeglot.start(*tomeglot.command("--mode", "draft"), stdin=terminal, stderr=terminal)
        assert b"Apply these changes?" in answer_question(keyboard, answer)
        assert process.wait(60) == code
        assert ("Бранд" in tomeglot.result()[0]) == (answer == "y")
        os.close(keyboard)
        os.close(terminal)

    def test_the_page_can_agree_or_go_back(self, tomeglot):
        file = drafted_with(tomeglot, "glossary")
        review = Review(tomeglot, PROJECT, *tomeglot.servers)
        file.write_text(self.SORTED)
        entry = review.entry("Tuck")
        assert "needs your yes" in review.call("names", {"before": entry, "after": None}, 400)["error"]
        review.call("saves", {"agree": ["another"]}, 400)
        review.call("saves", {"agree": [change["id"] for change in review.call("names")["mass_changes"]]})
        assert "Бранд" in review.unit("waited")["text"]
        review.call("saves", {"undo": True})
        assert "Моррин" in review.unit("waited")["text"]

        file.write_text(self.SORTED)
        review.call("run", {"may_ask": True, "draft": True})
        wait_until(lambda: review.call("state")["question"])
        question = review.call("state")["question"]
        assert any("Моррин → Бранд" in line for line in question["details"])
        review.call("agree", {"question": question["id"]})
        assert (review.wait_for_run()["failure"], "Бранд" in tomeglot.result()[0]) == ("", True)

    def test_a_fresh_glossary_is_weeded_unasked(self, tomeglot):
        tomeglot.write([text for name in NAMES for text in scenes_of(name)])
        tomeglot.translate("--mode", "glossary")
        for name in list(NAMES)[1:]:
            tomeglot.edit_glossary(name)
        tomeglot.translate("--mode", "glossary")
        assert list(targets(tomeglot)) == ["Morrin"]


def test_the_history_says_what_each_version_changed_and_any_can_come_back(tomeglot):
    tomeglot.write([*scenes_of("Morrin"), *scenes_of("Tuck")])
    tomeglot.translate("--mode", "glossary")
    first = tomeglot.glossary()
    tomeglot.edit_glossary("Morrin", target="Морган")
    tomeglot.edit_glossary("Tuck")
    tomeglot.translate("--mode", "glossary")
    saved, named, _ = versions(tomeglot)
    assert (saved["cause"], saved["changed"], saved["deleted"], named["added"]) == ("save", 1, 1, 2)
    assert "Моррин" in (tomeglot.folder / named["copy"]).read_text()
    assert "Morrin: target Моррин → Морган" in tomeglot.run("history", PROJECT).stdout

    assert "added Tuck" in tomeglot.run("undo", PROJECT, named["version"]).stdout
    tomeglot.edit_glossary("Osric", target="Осрик")
    (tomeglot.folder / "more.csv").write_text("source,target\nRoe,Роу\n")
    tomeglot.run("glossary", "import", PROJECT, "more.csv")
    assert [row["origin"] for row in tomeglot.glossary().values()] == ["model", "model", "", ""]
    tomeglot.run("undo", PROJECT)
    assert list(targets(tomeglot)) == [*first, "Osric"]
    tomeglot.run("undo", PROJECT)
    assert "Roe" in targets(tomeglot)
    assert "no good version 99" in tomeglot.run("undo", PROJECT, 99, code=2).stderr
    assert "not a version" in tomeglot.run("undo", PROJECT, "last", code=2).stderr


def test_the_history_is_bounded_and_spares_a_person_s_files(tomeglot):
    folder = drafted_with(tomeglot, "glossary").parent / "history"
    assert "no earlier version" in tomeglot.run("undo", PROJECT, code=2).stderr
    (only,) = folder.iterdir()
    for number in range(2, 120):
        shutil.copy(only, folder / only.name.replace("0001", f"{number:04}"))
    (folder / "glossary.mine.csv").write_text(TABLE)
    tomeglot.edit_glossary("Tuck")
    draft(tomeglot)
    assert [each["version"] for each in versions(tomeglot)] == list(range(120, 20, -1))
    assert (folder / "glossary.mine.csv").exists()


class TestSeries:
    @pytest.fixture(autouse=True)
    def first_volume(self, tomeglot):
        for book in ("book.txt", "two.txt"):
            tomeglot.write([*scenes_of("Morrin"), f"The end of {book}."], book)
        draft(tomeglot, "--series", "saga")
        tomeglot.edit_glossary("Morrin", "saga", target="Морган")
        draft(tomeglot)

    def test_its_old_name_is_refused(self, tomeglot):
        (tomeglot.folder / "saga").rename(tomeglot.folder / "epic")
        for book in ("book.txt", "two.txt"):
            assert "is now in" in draft(tomeglot, "--series", "saga/", book=book, code=2).stderr
        assert "is no longer in" in draft(tomeglot, "--series", "epik", code=2).stderr
        draft(tomeglot, "--series", "epic")
        draft(tomeglot, "--series", "saga", code=2)
        assert not (tomeglot.folder / "saga").exists()
        assert versions(tomeglot)[0]["changes"] == ["Morrin: target Моррин → Морган"]

    def test_a_lost_one_is_started_anew_with_the_book_s_names(self, tomeglot):
        shutil.rmtree(tomeglot.folder / "saga")
        assert "make the empty folder" in draft(tomeglot, "--series", "saga", code=2).stderr
        (tomeglot.folder / "saga").mkdir()
        draft(tomeglot, "--series", "saga")
        assert targets(tomeglot, "saga") == {"Morrin": "Морган"}

    def test_a_book_that_joins_brings_its_cards(self, tomeglot):
        (tomeglot.folder / "two.ru.tomeglot").mkdir()
        (tomeglot.folder / "two.ru.tomeglot/cards.csv").write_text(
            "character,trait,value,chapter\nMorrin,speech,slow,1\n"
        )
        tomeglot.translate("--mode", "glossary", "--series", "saga", book="two.txt")
        assert "From volume 2, chapter 1: Morrin speaks: slow" in tomeglot.run("cards", "two.ru.tomeglot").stdout
