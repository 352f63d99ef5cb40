"""What the page's server offers of the command line: options, series, keys, glossaries, Word files and removal."""

import json
import threading

import pytest

from support.books import as_text, chaptered, prose
from support.processes import descendants, read_proc
from support.program import ON_WINDOWS, wait_until
from support.review import Review
from support.scripted_server import ScriptedServer, translate
from support.stories import scenes_of
from support.word_editing import WordFile

BOOK = prose(2, 100)
SCENES = scenes_of("Morrin")


@pytest.fixture
def review(tomeglot, translator):
    return Review(tomeglot, "--translator", translator.url)


def test_a_book_keeps_its_own_style_and_chapters(tomeglot, translator):
    review = Review(tomeglot, "--translator", translator.url, "--set", "style=ornate")
    review.drop("book.txt", chaptered(3, 1, 80))
    style = "--terse; $(exit) 'and' \"plain\""
    review.call("options", {"style": style, "chapters": "2"})
    for wrong, cause in [
        ({"chapters": "two"}, "such as 1-3"),
        ({"chapters": "9-"}, "only chapters 1 to 3"),
        ({"honorifics": "shout"}, "expected one of"),
        ({"hooks.on_finish": "true"}, "no option 'hooks.on_finish'"),
        ({"style": "x" * 4001}, "at most 4000"),
        ({"style": ["x"]}, "must be a text"),
        ({"volume": "2"}, "Give the series a name"),
        ({"series": "../saga"}, "short name"),
        ({"series": "saga", "volume": "0"}, "from 1 to"),
    ]:
        assert cause in review.call("options", {"style": "lost"} | wrong, 400)["error"]
    assert review.run()["chapter_ranges"] == [[2, 2]]
    assert {unit["chapter"] for unit in review.call("units")["units"] if unit["text"]} == {2}
    review.call("ask", {"unit": review.unit("Chapter 2")["id"], "instruction": ""})
    assert [style in request.system for request in translator.of("draft")] == [True, True]

    review.drop("other.txt", BOOK)
    review.run()
    assert "ornate" in translator.of("draft")[-1].system


def test_volumes_share_their_names_and_a_deleted_one_gives_up_its_number(tomeglot, translator):
    review = Review(tomeglot, "--translator", translator.url, "--set", "series=another")
    first = review.drop("one.txt", SCENES)["id"]
    assert review.call("options", {"series": "Сага 1.5"})["volume"] == "1"
    review.call("glossary", "source,target\nMorrin,Морган\n".encode(), name="names.csv")
    review.drop("one.txt", SCENES, to="de")
    assert review.call("options", {"series": "Сага 1.5"})["volume"] == "1"
    assert review.call("names")["names"] == []

    review.drop("two.txt", SCENES[:3])
    assert "is one.txt" in review.call("options", {"series": "Сага 1.5", "volume": "1"}, 400)["error"]
    assert review.call("options", {"series": "Сага 1.5"})["volume"] == "2"
    assert (review.entry("Morrin")["target"], review.call("/api/books")["series"]) == ("Морган", ["Сага 1.5"])
    assert "cannot leave" in review.call("options", {"series": ""}, 400)["error"]
    for step in ("remove", "delete"):
        review.call(f"/api/books/{first}/{step}", {})
    review.call("options", {"volume": "1"})
    assert [review.run()["options"][key] for key in ("series", "volume")] == ["Сага 1.5", "1"]


def test_each_key_goes_to_its_own_server_and_nowhere_else(tomeglot, translator, proofreader):
    translator.key, proofreader.key, released = "first-secret", "second-secret", threading.Event()
    translator.on("draft", lambda request: released.wait(60) and None)
    review = Review(tomeglot, "--set", "log=requests.jsonl")
    review.drop("book.txt", BOOK)
    assert "needs the address" in review.call("engine", {"key": "first-secret"}, 400)["error"]
    said = [review.call("engine", {"url": translator.url, "key": "first-secret\nHost: x"}, 400)]
    review.call("engine", {"url": translator.url, "key": "wrong-secret"})
    said += [review.run(), review.call("report")]
    assert "key is wrong" in said[1]["failure"]

    second = {"url": proofreader.url, "key": "second-secret"}
    review.call("engine", {"url": translator.url, "key": "first-secret", "proofreader": second})
    review.call("run", {})
    wait_until(lambda: translator.of("draft"))
    commands = [read_proc(pid, "cmdline") for pid in descendants(review.process.pid)]
    assert any(proofreader.url in command for command in commands)
    released.set()
    assert review.wait_for_run()["failure"] == ""
    assert proofreader.of("review") and not translator.of("review")
    said += [commands, review.call("state"), review.call("report"), review.call("/api/engines")]

    with ScriptedServer() as stranger:
        review.call("engine", {"url": stranger.url})
        review.call("ask", {"unit": review.unit(BOOK[0])["id"], "instruction": ""})
        assert {request.headers.get("Authorization") for request in stranger.requests} == {None}
    review.call("engine", {"url": translator.url + "/v1"})
    review.call("ask", {"unit": review.unit(BOOK[0])["id"], "instruction": ""})

    review.call("/api/quit", {})
    said.append(tomeglot.finish(review.process).stderr)
    assert "secret" not in json.dumps(said)
    assert [path for path in tomeglot.folder.rglob("*") if path.is_file() and b"-secret" in path.read_bytes()] == []
    again = Review(tomeglot)
    assert again.call("state")["engine"]["needs_key"]
    assert f"give the key for {translator.url} again" in again.call("run", {}, 409)["error"]


def test_a_glossary_file_is_taken_in_or_refused_with_its_place(review, translator):
    review.drop("book.txt", SCENES)
    assert review.call("glossary", b"source,target\nA,B,C\n", 400, name="a.csv")["error"].startswith("a.csv:2: ")
    assert "no names" in review.call("glossary", b"", 400, name="a.csv")["error"]
    state = review.run(names_only=True)
    assert (state["is_names_only"], state["has_finished"], translator.of("draft")) == (True, True, [])
    review.run()
    assert review.call("glossary", "Morrin = Морган,PERSON,он\n".encode(), name="a.dic")["changed"] == 1
    assert "Морган" in review.unit("At the door")["text"]


def test_a_name_from_the_given_file_can_be_changed_until_that_file_changes_it(tomeglot):
    tomeglot.write(SCENES)
    names, written = tomeglot.folder / "names.csv", "source,target\nMorrin,Моррин\nyard,ыард\nlamp,ламп\n"
    names.write_text(written)
    tomeglot.translate("--glossary", "names.csv")
    review = Review(tomeglot, "book.ru.tomeglot")
    entry = review.entry("Morrin")
    review.call("names", {"before": entry | {"note": "stale"}, "after": entry}, 409)
    review.call("names", {"before": entry, "after": entry | {"target": "Морган"}})
    review.call("names", {"before": review.entry("yard"), "after": None})
    tomeglot.translate("--glossary", "names.csv", "--series", "saga")
    given = {name["entry"]["source"]: name["is_given"] for name in review.call("names")["names"]}
    assert (given, names.read_text()) == ({"Morrin": False, "lamp": True}, written)
    assert "Морган" in tomeglot.result()[1]

    names.write_text(written.replace("Моррин", "Мартин"))
    assert review.entry("Morrin")["target"] == "Мартин"


def test_a_word_file_goes_out_and_comes_back_only_to_its_own_book(tomeglot, review):
    review.drop("book.txt", SCENES)
    review.run()
    file = tomeglot.folder / "out.docx"
    file.write_bytes(review.call("export", format=".docx", layout="table"))
    review.call("export", status=400, format="/../x.docx")
    WordFile(file).replace(translate("coat"), "плащ").save()
    assert review.call("import", file.read_bytes(), name="back.docx", dry_run=1)["changed"] == 1
    assert not review.unit("coat")["edited"]
    review.call("import", file.read_bytes(), name="../back.docx")
    assert "плащ" in review.unit("coat")["text"]
    assert review.call("import", b"no zip", 400, name="back.docx")["error"].startswith("back.docx: ")

    review.drop("other.txt", BOOK)
    assert "Nothing was changed" in review.call("import", file.read_bytes(), 400, name="back.docx")["error"]


def test_a_removed_book_keeps_its_edits_until_it_is_deleted(tomeglot, review, translator):
    folder = tomeglot.folder / "data/tomeglot/books/book"
    german = review.drop("book.txt", BOOK, to="de")["id"]
    review.drop("book.txt", BOOK)
    review.run()
    review.edit(review.unit(BOOK[0]), "Моя правка.")
    review.call("delete", {}, 409)
    for come_back in (lambda: review.call("restore", {}), lambda: review.drop("book.txt", BOOK)):
        review.call("remove", {})
        shelf = review.call("/api/books")
        assert [[book["id"] for book in shelf[key]] for key in ("books", "removed")] == [[german], [review.book]]
        assert "restore" in review.call("state", status=404)["error"]
        come_back()
        assert review.unit(BOOK[0])["text"] == "Моя правка."
    review.call("remove", {})
    review.call("delete", {})
    assert sorted(path.name for path in folder.iterdir()) == ["book.de.tomeglot", "book.txt"]
    assert (folder / "book.txt").read_text() == as_text(BOOK)

    review.book = german
    translator.requests.clear()
    translator.on("draft", then=lambda request: translator.closing.wait(60) and None)
    elsewhere = tomeglot.start("translate", folder / "book.txt", "--to", "de", *tomeglot.servers)
    wait_until(lambda: translator.of("draft"))
    assert "from a terminal" in review.call("remove", {}, 409)["error"]
    elsewhere.kill()
    elsewhere.communicate()
    review.call("run", {})
    wait_until(lambda: len(translator.of("draft")) == 2)
    alone = Review(tomeglot, folder / "book.de.tomeglot")
    alone.call("remove", {}, 400)
    review.call("remove", {})
    assert not alone.call("state")["running"]
    if ON_WINDOWS:
        assert "another program has it open" in review.call("delete", {}, 400)["error"]
        alone.call("/api/quit", {})
        tomeglot.finish(alone.process)
    review.call("delete", {})
    assert list(folder.parent.iterdir()) == []


def test_a_run_fetches_nothing_until_its_question_is_answered(tomeglot, rig):
    review = Review(tomeglot, "--set", "rig.translator.model=hf:owner/models/m.gguf")
    review.drop("book.txt", BOOK)
    review.call("engine", {})
    questions = []
    for _ in range(2):
        review.call("pause", {})
        assert review.call("state")["question"] is None
        review.call("run", {"may_ask": True})
        wait_until(lambda: review.call("state")["question"])
        questions.append(review.call("state")["question"])
    assert any("m.gguf" in line for line in questions[1]["details"])
    review.call("agree", {"question": questions[0]["id"]}, 409)
    assert review.call("state")["question"] == questions[1]
    review.call("agree", {"question": questions[1]["id"]})
    assert "404" in review.wait_for_run()["failure"]
