"""Edits follow their paragraphs into a new version of the book."""

import sqlite3
from contextlib import closing

import pytest

from support.books import body_of, chaptered, prose, write_epub
from support.review import Review
from support.scripted_server import translate
from support.stories import forget_requests, work_of

PROJECT = "book.ru.tomeglot"
QUICK = ("--mode", "draft", "--skip", "glossary,summary")


def edit_all(tomeglot, texts):
    """`texts` are by some words of the source."""
    review = Review(tomeglot, PROJECT)
    for words, text in texts.items():
        assert review.edit(review.unit(words), text)["outcome"] == "stored"
    return review


def changes_found(tomeglot):
    return [each["message"] for each in tomeglot.status()["findings"] if each["kind"] == "source-changed"]


@pytest.mark.parametrize(
    "restyle",
    [
        lambda text: text.replace(' "', " “").replace('"', "”").replace("'", "’"),
        lambda text: text.replace('"', "'").replace(" -- ", "—").replace("...", "…"),
        lambda text: text.replace("the", "th\u00ade").replace(". ", ".\u00a0 ").replace("Anna", "ANNA"),
    ],
)
def test_new_typography_costs_no_edit_and_no_request(tomeglot, translator, proofreader, restyle):
    source = tomeglot.write([f'{text} Anna said "it\'s the end -- or..." {n}.' for n, text in enumerate(prose(20, 60))])
    tomeglot.translate()
    edit_all(tomeglot, {source[n]: f"Правка {n}." for n in range(18)})
    forget_requests(translator, proofreader)
    tomeglot.write(map(restyle, source))
    assert "touches 18 edits of yours: 18 still in the book" in tomeglot.translate().stderr
    assert tomeglot.result()[:18] == [f"Правка {n}." for n in range(18)]
    assert (work_of(translator, proofreader), changes_found(tomeglot)) == ([], [])


def test_an_edit_stays_with_a_finding_if_its_source_has_other_words(tomeglot, translator):
    source = tomeglot.write(["The ship was slow that year.", *prose(9), "The night was long and cold."])
    tomeglot.translate(*QUICK)
    review = edit_all(tomeglot, {"ship was": "Корабль еле полз."})
    tomeglot.write([*source[1:-1], "The night was short and cold.", "The ship was fast that year."])
    assert "1 still in the book, with a finding" in tomeglot.translate(*QUICK).stderr
    assert tomeglot.result()[-2:] == [translate("The night was short and cold."), "Корабль еле полз."]
    assert changes_found(tomeglot) == [
        "the source has changed since this was edited: “was slow that” is now “was fast that”"
    ]

    review.edit(review.unit("ship was"), "Корабль летел.")
    review.call("findings", {"findings": review.findings(review.unit("ship was"))})
    assert changes_found(tomeglot) == []
    tomeglot.write(source)
    tomeglot.translate(*QUICK)
    assert tomeglot.result() == ["Корабль летел.", *map(translate, source[1:])]


def test_an_edit_whose_paragraph_is_gone_is_a_finding_until_it_returns_or_is_dismissed(tomeglot):
    source = tomeglot.write(prose(6))
    tomeglot.translate(*QUICK)
    review = edit_all(tomeglot, {source[2]: "Моя правка."})
    without = tomeglot.write([*source[:2], "Something else entirely stands here now.", *source[3:]])
    assert "1 kept in a finding" in tomeglot.translate(*QUICK).stderr
    assert tomeglot.result() == [translate(text) for text in without]
    review.edit(review.unit("Something else"), "Другое.")
    tomeglot.translate()
    assert [message.split(": ")[-1] for message in changes_found(tomeglot)] == ["Моя правка."]

    tomeglot.write([*without, source[2].replace(".", "!", 1)])
    tomeglot.translate(*QUICK)
    assert (tomeglot.result()[-1], len(changes_found(tomeglot))) == ("Моя правка.", 1)

    tomeglot.write(without)
    tomeglot.translate(*QUICK)
    review.call("findings", {"findings": review.call("units")["findings"]})
    tomeglot.write(without[:-1])
    tomeglot.translate(*QUICK)
    assert changes_found(tomeglot) == []


def test_edits_are_joined_and_divided_with_their_paragraphs(tomeglot):
    first, second, *rest = source = tomeglot.write(prose(5, 80))
    tomeglot.translate(*QUICK)
    edit_all(tomeglot, {first: "Первая правка.", second: "Вторая правка."})
    tomeglot.write([f"{first} {second}", *rest])
    tomeglot.translate(*QUICK)
    assert (tomeglot.result()[0], len(changes_found(tomeglot))) == ("Первая правка. Вторая правка.", 1)
    tomeglot.write(source)
    tomeglot.translate(*QUICK)
    assert tomeglot.result() == ["Первая правка.", "Вторая правка.", *map(translate, rest)]


def test_translations_follow_new_markup_and_an_earlier_export_still_comes_back(tomeglot, translator):
    def page(first, second):
        write_epub(tomeglot.folder / "book.epub", [f"<p>{first}</p><p>{second}</p><p>The sea was calm.</p>"])
        tomeglot.translate(*QUICK, book="book.epub")
        return body_of(tomeglot.folder / "book.ru.epub")

    page("<b>Well</b>, I <em>said</em> no.", "<b>Rain</b> fell on <em>the</em> deck.")
    edit_all(tomeglot, {"said": "<b1>Ну</b1>, я <i2>сказал</i2> нет."})
    tomeglot.run("export", PROJECT, "-o", "out.xlf")
    forget_requests(translator)
    body = page("Well, I <i>said</i> no.", "Rain fell on <i>the</i> deck.")
    assert body.startswith("<p>Ну, я <i>сказал</i> нет.</p><p>Раин фелл он <i>тхе</i> децк.</p>")
    assert work_of(translator) == []
    file = tomeglot.folder / "out.xlf"
    file.write_text(file.read_text().replace("цалм", "тихим"))
    assert tomeglot.take_in(file)["changed"] == 1


@pytest.mark.parametrize(
    ("new", "cause"), [(prose(30, seed=99), "another book than"), (chaptered(10)[:6], "only a part of")]
)
def test_a_book_that_would_take_most_of_the_work_out_is_asked_about(tomeglot, new, cause):
    source = tomeglot.write(chaptered(10))
    tomeglot.translate(*QUICK)
    edit_all(tomeglot, {source[-1]: "Моя правка."})
    tomeglot.translate(*QUICK)
    before = tomeglot.result(), tomeglot.status()
    tomeglot.write(new)
    refusal = tomeglot.translate(*QUICK, code=2).stderr
    assert cause in refusal and "1 of them edited" in refusal and "--yes" in refusal
    assert (tomeglot.result(), tomeglot.status()) == before

    tomeglot.translate(*QUICK, "--yes")
    assert tomeglot.result() == [translate(text) for text in new]
    tomeglot.write(source)
    tomeglot.translate(*QUICK, "--yes")
    assert (tomeglot.result(), changes_found(tomeglot)) == (before[0], [])


def test_a_book_that_an_earlier_release_read_into_other_paragraphs_is_exported_whole(tomeglot, translator):
    source = tomeglot.write(prose(3, 80))
    tomeglot.translate(*QUICK)
    with closing(sqlite3.connect(tomeglot.folder / PROJECT / "project.db")) as database, database:
        database.execute("UPDATE units SET source = '<s1>' || source || '</s1>' WHERE position = 0")
        database.execute("UPDATE revisions SET text = '<s1>' || text || '</s1>' WHERE unit = 1")
        database.execute("UPDATE units SET source = source || ' 47' WHERE position = 1")
    tomeglot.run("export", PROJECT, "-o", "out.txt")
    assert tomeglot.result("out.txt") == [translate(text) for text in source]
    forget_requests(translator)
    tomeglot.translate(*QUICK)
    assert [request.paragraphs for request in translator.of("draft")] == [[source[1]]]


def test_a_persons_proposal_waits_for_a_person(tomeglot, translator):
    tomeglot.write(prose(2))
    tomeglot.translate(*QUICK)
    review = Review(tomeglot, PROJECT, *tomeglot.servers)
    unit = review.unit("")

    def proposals():
        return [each["text"] for each in review.findings(unit) if each["kind"] == "proposal"]

    assert [review.edit(unit, text)["outcome"] for text in ("Первый.", "Второй.")] == ["stored", "conflict"]
    review.call("ask", {"unit": unit["id"], "instruction": ""})
    review.edit(review.unit(""), "Первый, ещё раз.")
    tomeglot.translate()
    assert proposals() == ["Второй."]
    review.edit(review.unit(""), "Второй.")
    assert proposals() == []
