"""A sentence that is dropped or added is noticed by the lengths, and lost text is asked for again."""

import pytest

from support.books import prose
from support.scripted_server import translate

SENTENCES = [
    "The ferry left at dawn.",
    "By then the rain had reached the far side of the bay, and the gulls had all gone inland.",
    "Nobody spoke.",
    "She stood at the rail with a coat over her arm, and waited.",
    "The island rose slowly.",
    "On the quay someone had already lit the lamp outside the harbour office, though it would not be dark for hours.",
    "It was colder than she remembered.",
]
WHOLE = " ".join(SENTENCES)
STRANGER = "Long afterwards the baker told the whole story to his wife, who did not believe a word of it."


def drafted_as(text):
    return lambda request: request.prose(translate(text if each == WHOLE else each) for each in request.paragraphs)


@pytest.mark.parametrize("kept", [SENTENCES[:1] + SENTENCES[2:], SENTENCES[:4], [WHOLE[:270]]])
def test_a_paragraph_that_has_lost_text_is_asked_for_again_by_itself(tomeglot, translator, kept):
    source = tomeglot.write([*prose(2), WHOLE])
    translator.on("draft", drafted_as(" ".join(kept)))
    tomeglot.translate("--mode", "draft")
    assert [request.paragraphs for request in translator.of("draft")] == [source, [WHOLE]]
    assert (tomeglot.result(), tomeglot.findings()) == ([translate(text) for text in source], [])


@pytest.mark.parametrize(
    ("sentences", "words"),
    [
        (SENTENCES[:1] + SENTENCES[2:], 'missing, perhaps "By then the rain'),
        ([*SENTENCES[:3], STRANGER, *SENTENCES[3:]], f'added, perhaps "{translate(STRANGER)[:20]}'),
    ],
)
def test_what_stays_wrong_is_kept_and_the_sentence_is_named(tomeglot, translator, sentences, words):
    tomeglot.write([WHOLE])
    translator.on("draft", then=drafted_as(" ".join(sentences)))
    tomeglot.translate("--mode", "draft")
    (finding,) = tomeglot.status()["findings"]
    assert finding["kind"] == "length" and words in finding["message"]
    assert tomeglot.result() == [translate(" ".join(sentences))]


def test_sentences_may_be_joined_and_split(tomeglot, translator):
    tomeglot.write([WHOLE])
    translator.on("draft", drafted_as(WHOLE.replace(". Nobody", "; nobody").replace(", though it", ". It")))
    tomeglot.translate("--mode", "draft")
    assert (len(translator.of("draft")), tomeglot.findings()) == (1, [])


def test_a_terse_translation_raises_no_alarm(tomeglot, translator):
    tomeglot.write(prose(6))
    translator.on(
        "draft", then=lambda request: request.prose(translate(t.replace("r", "")) for t in request.paragraphs)
    )
    assert "as usual" in tomeglot.translate("--mode", "draft").stdout
    length = tomeglot.status()["length"]
    assert (length["within_5_percent"], length["usual"], tomeglot.findings()) == (False, True, [])
