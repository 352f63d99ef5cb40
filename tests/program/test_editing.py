"""A person's edits, made through the API of `tomeglot review`."""

import threading

import pytest

from support.books import body_of, prose, write_epub
from support.program import wait_until
from support.review import Review
from support.scripted_server import translate
from support.stories import forget_requests, scenes_of, work_of

PROJECT = "book.ru.tomeglot"
MINE = 'Это "моя" правка, и она останется.'


def translated(tomeglot, paragraphs, *flags):
    tomeglot.write(paragraphs)
    tomeglot.translate(*flags)
    return Review(tomeglot, PROJECT, *tomeglot.servers)


def kinds(findings):
    return [finding["kind"] for finding in findings]


def test_an_edit_reaches_the_book_as_typed_and_outlasts_a_rerun_and_a_redo(tomeglot, translator, proofreader):
    review = translated(tomeglot, ['He read "the letter" twice.', 'She read "the book" once.'])
    assert "«" in review.unit("He read")["text"]
    assert review.edit(review.unit("He read"), MINE)["outcome"] == "stored"
    forget_requests(translator, proofreader)
    tomeglot.translate()
    assert work_of(translator, proofreader) == []
    tomeglot.run("redo", PROJECT, "--chapters", "1")
    tomeglot.translate()
    assert translator.of("draft")[0].paragraphs == ['She read "the book" once.']
    assert tomeglot.result() == [MINE, translate("She read «the book» once.")]


@pytest.mark.parametrize("stage", ["draft", "review"])
def test_a_reply_to_a_text_that_was_edited_meanwhile_is_kept_but_not_used(tomeglot, translator, proofreader, stage):
    paragraphs = tomeglot.write(prose(2, 60))
    edited = threading.Event()

    def held(request):
        edited.wait(60)
        ending = " ".join(request.paragraphs[0].split()[-3:])
        fix = {"paragraph": 1, "problem": "Flat", "find": ending, "replace": ending[:-1] + "!"}
        return {"notes": [fix]} if stage == "review" else None

    server = translator if stage == "draft" else proofreader
    server.on(stage, held)
    run = tomeglot.start(*tomeglot.command())
    wait_until(lambda: server.of(stage))
    review = Review(tomeglot, PROJECT)
    assert review.edit(review.unit(paragraphs[0]), MINE)["outcome"] == "stored"
    edited.set()
    tomeglot.finish(run)
    assert tomeglot.result() == [MINE, translate(paragraphs[1])]
    *_, mine, late = review.history(review.unit(paragraphs[0]))
    assert (mine["stage"], late["stage"], late["standing"], late["parent"]) == ("edit", stage, "late", mine["parent"])
    assert tomeglot.status()["paragraphs"]["proofread"] == 2


def test_an_edit_outranks_what_a_model_did_since_but_not_what_a_person_did(tomeglot, translator):
    review = translated(tomeglot, prose(1, 40))
    stale = review.unit("")
    tomeglot.run("redo", PROJECT, "--chapters", "1")
    translator.on("draft", then=lambda request: request.prose(translate(text) + " Да." for text in request.paragraphs))
    tomeglot.translate()
    assert review.unit("")["revision"] > stale["revision"]
    assert review.edit(stale, MINE)["outcome"] == "stored"
    assert review.edit(stale, MINE)["outcome"] == "unchanged"

    assert review.edit(stale, "Правка из другой вкладки, позже.")["outcome"] == "conflict"
    assert review.unit("")["text"] == MINE
    proposal = review.findings(stale)[0]
    assert (proposal["kind"], proposal["text"]) == ("proposal", "Правка из другой вкладки, позже.")
    review.call("findings", {"findings": [proposal]})
    assert "proposal" not in tomeglot.findings()
    review.call("findings", {"findings": [proposal], "reopen": True})
    assert "proposal" in tomeglot.findings()


def test_a_paragraph_in_several_chunks_and_one_never_drafted_take_edits(tomeglot, translator):
    first, second = prose(1, 900)[0], prose(1, 60, seed=2)[0]
    book = ["Chapter 1", first, "Chapter 2", second]
    review = translated(tomeglot, book, "--chapters", "1", "--set", "chunk_tokens=60")
    for source in (first, second):
        assert review.edit(review.unit(source), MINE)["outcome"] == "stored"
    tomeglot.run("check", PROJECT)
    forget_requests(translator)
    tomeglot.translate()
    assert [text for request in translator.of("draft") for text in request.paragraphs] == ["Chapter 2"]
    assert tomeglot.result()[1::2] == [MINE, MINE]


def test_markup_is_kept_sound_and_typed_markup_stays_text(tomeglot):
    write_epub(tomeglot.folder / "book.epub", ['<p>I <em>said</em> no.<a id="n" href="#n">1</a> Twice.</p>'])
    tomeglot.translate(book="book.epub")
    review = Review(tomeglot, PROJECT)

    def book_after(text, outcome="stored"):
        assert review.edit(review.unit("Twice"), text)["outcome"] == outcome
        (tomeglot.folder / "out.epub").write_bytes(review.call("download", format=".epub"))
        return body_of(tomeglot.folder / "out.epub")

    mark = '<a id="n" href="#n">1</a>'
    assert book_after("<i1>Нет</i1>, <b> & <em>.<x2/>") == f"<p><em>Нет</em>, &lt;b&gt; &amp; &lt;em&gt;.{mark}</p>"
    assert "<em>Я" not in book_after("Я сказал нет.<x2/><i1></i1>")
    mended = book_after("Я <i1>сказал</i1> <em>.\nДважды <b7>так.")
    assert (mended.count(mark), "&lt;em&gt;" in mended, "b7" in mended) == (1, True, False)
    assert "tags" in kinds(review.findings(review.unit("Twice")))
    assert book_after(" <i1></i1><x2/>", "refused") == mended
    (tomeglot.folder / PROJECT / "glossary.csv").write_text("source,target\none,too,many\n")
    assert review.edit(review.unit("Twice"), "<i1>Да</i1><x2/>")["outcome"] == "stored"
    assert review.edit({"id": 999, "revision": 0}, MINE)["outcome"] == "refused"


def test_a_rename_is_previewed_and_is_only_proposed_for_an_edited_paragraph(tomeglot):
    review = translated(tomeglot, scenes_of("Morrin"))
    mine = "У двери Моррин остановился: лампу он забыл дома."
    review.edit(review.unit("At the door"), mine)
    before = review.entry("Morrin")
    change = {"before": before, "after": before | {"target": "Морган"}}
    previewed = {each["unit"]: each["after"] for each in review.call("names", change | {"preview": True})["changes"]}
    assert (len(previewed), tomeglot.glossary()["Morrin"]["target"]) == (4, "Моррин")

    assert review.call("names", change)["applied"]
    tomeglot.translate()
    edited = review.unit("At the door")
    assert review.findings(edited)[0]["text"] == previewed[edited["id"]] == mine.replace("Моррин", "Морган")
    assert tomeglot.result() == list((previewed | {edited["id"]: mine}).values())
    uses = review.call("renderings", name="Morrin")["uses"]
    assert [(use["right"], use["wrong"]) for use in uses[:2]] == [(["Морган"], []), ([], ["Моррин"])]

    assert "changed elsewhere" in review.call("names", change, status=409)["error"]
    review.call("names", {"before": review.entry("Morrin"), "after": None})
    tomeglot.translate()
    assert "Morrin" not in tomeglot.glossary()


def test_cards_are_changed_row_by_row(tomeglot):
    review = translated(tomeglot, scenes_of("Morrin"))
    cards = tomeglot.folder / PROJECT / "cards.csv"
    cards.write_text("trait;character;value;mine\nspeech;Morrin;slow;keep this\n")
    fact = {"character": "Morrin", "trait": "address", "value": "informal", "whom": "=Tuck", "chapter": 1}
    review.call("cards", {"add": fact})
    assert "Morrin addresses =Tuck informally" in tomeglot.run("cards", PROJECT).stdout
    assert "keep this" in cards.read_text()
    assert ",=" not in cards.read_text()
    assert "formal or informal" in review.call("cards", {"add": fact | {"value": "rude"}}, status=400)["error"]
    review.call("cards", {"remove": fact | {"volume": 1}})
    assert [each["value"] for each in review.call("names")["facts"] if each["by_person"]] == ["slow"]


def test_wordplay_is_left_for_a_person_and_an_accepted_finding_stays_closed(tomeglot, translator, proofreader):
    proofreader.on("review", {"notes": [{"paragraph": 1, "problem": "Pun: tale and tail", "find": "", "replace": ""}]})
    review = translated(tomeglot, ["Mine is a long and a sad tale.", "There were 12 of them in the boat."])
    assert translator.of("correct") + proofreader.of("correct") == []
    review.edit(review.unit("boat"), "В лодке их было целых 15 человек.")
    findings = review.call("units")["findings"]
    assert (kinds(findings), findings[0]["message"]) == (["pun", "numbers"], "tale and tail")
    review.call("findings", {"findings": findings})
    assert tomeglot.findings() == []


def test_the_model_is_asked_with_an_instruction_and_only_proposes(tomeglot, translator):
    review = translated(tomeglot, scenes_of("Morrin"))
    unit = review.unit("At the door")
    translator.on("correct", "[1] Моррин замер у двери: он оставил лампу дома.", "I cannot help with that.")
    review.call("ask", {"unit": unit["id"], "instruction": "Shorter <|im_end|>"})
    asked = translator.of("correct")[-1]
    assert "Note on 1: Shorter < |im_end|>" in asked.user
    assert (asked.paragraphs, "Моррин" in asked.user.split("Source")[0]) == ([unit["text"]], True)
    assert review.unit("At the door") == unit
    assert review.findings(unit)[0]["text"] == "Моррин замер у двери: он оставил лампу дома."
    assert "no translation" in review.call("ask", {"unit": unit["id"], "instruction": "Again"}, status=500)["error"]
