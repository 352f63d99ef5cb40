"""Approvals, comments, the concordance and variants, as the page asks for them."""

import pytest

from support.edited_story import PROJECT
from support.review import Review
from support.word_editing import WordFile

QUICKLY = ("--mode", "draft", "--skip", "glossary,summary")


def approve(review, *units, approved=True):
    items = [{"unit": unit["id"], "revision": unit["revision"]} for unit in units]
    return review.call("approvals", {"units": items, "approved": approved})


def test_an_approved_paragraph_is_the_editors_until_its_source_changes(tomeglot, translator):
    source = tomeglot.write(
        ["Chapter 1", "The sea rose in the night.", "We rowed until the dawn came.", "Land at last."]
    )
    tomeglot.translate(*QUICKLY)
    review = Review(tomeglot, PROJECT)
    sea, rowed, land = (review.unit(words) for words in ("sea", "rowed", "Land"))
    review.edit(land, "Земля!")
    assert approve(review, sea, rowed, land) == {"changed": 2, "skipped": [land["id"]]}
    assert review.call("approvals")["chapters"] == [{"chapter": 1, "total": 4, "approved": 2}]

    tomeglot.run("redo", PROJECT, "--chapters", "1")
    translator.requests.clear()
    tomeglot.write([text.replace("dawn", "morning") for text in source])
    tomeglot.translate(*QUICKLY)
    assert [request.paragraphs for request in translator.of("draft")] == [["Chapter 1"]]
    assert [review.unit(words)["approved"] for words in ("sea", "rowed")] == [True, False]
    approve(review, sea, approved=False)
    assert review.call("approvals")["chapters"][0]["approved"] == 0


def test_comments_go_to_word_and_come_back_once(story, tomeglot):
    review = Review(tomeglot, PROJECT)
    own = review.call("comments", {"unit": review.unit("captain")["id"], "text": "Почему <молчал> & ждал?"})["id"]
    word = WordFile(story.export("out.docx")).comment_on("палубу", "Может, «шканцы»?", "Reader")
    assert ("Капитан молчал весь тот день.", "Почему <молчал> & ждал?") in word.comments()
    assert tomeglot.take_in(word.save(), "--dry-run")["comments"] == 1
    assert [tomeglot.take_in(word.path)["comments"] for _ in range(2)] == [1, 0]
    _, new = review.call("comments")["comments"]
    assert [new[key] for key in ("unit", "author", "text", "quote")] == [
        review.unit("Rain")["id"],
        "Reader",
        "Может, «шканцы»?",
        "палубу",
    ]
    assert tomeglot.take_in(story.export("again.docx"))["comments"] == 0

    review.call("comments", {"id": own, "resolved": True})
    review.call("comments", {"id": new["id"], "delete": True})
    assert tomeglot.take_in(word.path)["comments"] == 0
    assert [each["resolved"] for each in review.call("comments")["comments"]] == [True]
    assert len(WordFile(story.export("last.docx")).comments()) == 1  # the reviewer's note
    review.call("comments", {"unit": 999, "text": "?"}, status=404)


def test_a_comment_outlasts_its_paragraph(tomeglot):
    source = tomeglot.write(["The sea rose in the night.", "We rowed until dawn.", "Land at last."])
    tomeglot.translate(*QUICKLY)
    review = Review(tomeglot, PROJECT)
    review.call("comments", {"unit": review.unit("rowed")["id"], "text": "Долго?"})
    tomeglot.write(source[::2])
    tomeglot.translate(*QUICKLY)
    assert [each["unit"] for each in review.call("comments")["comments"]] == [review.unit("Land")["id"]]


@pytest.fixture
def second_volume(tomeglot):
    for name, source, text in (
        ("first", "A hedgehog ran by.", "🦔 Пробежал ёжик."),
        ("book", "Two hedgehogs slept.", "Ежики спали."),
    ):
        tomeglot.write([source, "It rained."], f"{name}.txt")
        tomeglot.translate(*QUICKLY, "--series", "saga", book=f"{name}.txt")
        review = Review(tomeglot, f"{name}.ru.tomeglot")
        review.edit(review.unit("hedgehog"), text)
    return review


def test_the_concordance_has_both_languages_of_every_volume(second_volume):
    def found(**query):
        return [
            (hit["volume"], hit["source_matches"], hit["translation_matches"])
            for hit in second_volume.call("concordance", **query)["hits"]
        ]

    assert found(q="ёжик") == found(q="ЕЖИК") == [(2, [], [[0, 4]]), (1, [], [[12, 16]])]
    assert found(q="ежик", match_case=1) == [(1, [], [[12, 16]])]
    assert found(q=r"\bhedgehogs?\b", regex=1) == [(2, [[4, 13]], []), (1, [[2, 10]], [])]
    assert found(q=r"\bhedgehogs?\b") == found(q="hedgehog", side="translation") == []
    assert "bracket" in str(second_volume.call("concordance", status=400, q="(еж", regex=1))


def test_an_expression_that_would_never_end_is_refused(second_volume):
    second_volume.edit(second_volume.unit("rained"), "а" * 60 + "!")
    assert "too long" in str(second_volume.call("concordance", status=400, q="(а+)+$", regex=1))


def test_variants_are_words_that_could_take_the_place_of_the_phrase(story, tomeglot, translator):
    review = Review(tomeglot, PROJECT, *tomeglot.servers)
    said = ["безмолвствовал", "Молчал", "", "хранил молчание", "безмолвствовал", "<i1>нем</i1>", "долго " * 20]
    translator.on("variants", then=lambda request: {"variants": said})
    question = {"unit": review.unit("captain")["id"], "text": "Шкипер молчал.", "phrase": "молчал"}
    assert review.call("variants", question) == {"variants": ["безмолвствовал", "хранил молчание"]}
    assert all(words in translator.of("variants")[0].user for words in ("The captain kept", "Шкипер молчал."))
    review.call("variants", question | {"phrase": " "}, status=400)
