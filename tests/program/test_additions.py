"""What a model adds of its own is removed, asked for again or flagged, whichever stage it comes from."""

import pytest

from support.books import body_of, write_epub
from support.review import Review
from support.scripted_server import entry_for, numbered

SOURCE = "She never came back to the house."
GOOD = "Она никогда не вернулась в дом."

REMOVED = [
    *(GOOD.replace("никогда", f"{mark}никогда{mark}") for mark in ("**", "*", "***", "__", "_", "`", "~~", "\\*")),
    *(f"{mark} {GOOD}" for mark in ("#", "###", ">")),
    f"**{GOOD}**",
    GOOD.replace("никогда", '<span class="x">никогда</span>'),
    GOOD.replace("никогда", "<mark>никогда</mark><!-- sic -->"),
    GOOD.replace("никогда", "&lt;b&gt;никогда&lt;/b&gt;"),
    GOOD.replace("никогда", "[i]никогда[/i]"),
    GOOD.replace("никогда", "【i1】никогда【/i1】"),
    *(GOOD.replace(" не", f"{gap}не") for gap in ("<br>", "<br />", "\\n", "&#32;")),
    *(GOOD.replace("ник", f"ник{unseen}") for unseen in "\u200b\u200d\u00ad\ufeff\u2060\u202e\U000e0041"),
    *(f"{GOOD} {emoji}" for emoji in ("😊", "❤️", "👩‍👩‍👧", "🇷🇺", "👍🏽")),
]

FLAGGED = [
    GOOD.replace("о", "\ufffd", 1),
    GOOD.replace("дом", "🏠"),
    GOOD.replace("дом", "дом\ue000"),
    GOOD.replace("никогда", "**никогда"),
    GOOD.replace("дом", "[дом](/дом)"),
    GOOD.replace("дом", "дом (прим. пер.)"),
    GOOD.replace("дом", "дом [здание]"),
    f"{GOOD} (Игра слов.)",
    f"{GOOD} Примечание: так.",
    f"Вот перевод: {GOOD}",
]

# A source, and a translation that has a right to all that it holds.
KEPT = [
    ("The note said: come home * now.", "В записке было: иди домой * сейчас."),
    ("She wrote **stop** on the wall.", "Она написала на стене **стой**."),
    ("He sent her a smile. 😊", "Он послал ей улыбку. 😊"),
    ("What the f*** is this?", "Что это за х****?"),
    ("The blow was doubled (×2) at once.", "Удар сразу удвоился (x2)."),
    ("[Level up] said the voice.", "[Новый уровень], сказал голос."),
    ("He left — as he always did then — at dawn.", "Он ушёл (как и всегда в ту пору) на заре."),
    ("Tom & Jerry ran; the cat fell.", "Том & Джерри бежали; кот упал."),
    ("They called it the Wraith.", "Его звали Рейф (призрак)."),
    ("The note said that all was well.", "Примечание гласило: всё хорошо."),
]


def draft(tomeglot, translator, pairs, *flags):
    """Each source gets a number, so that the same one can stand many times."""
    replies = {f"{source} {n}": f"{reply} {n}" for n, (source, reply) in enumerate(pairs, 1)}
    tomeglot.write(list(replies))
    translator.on("draft", then=lambda request: numbered(replies[text] for text in request.paragraphs))
    tomeglot.translate("--mode", "draft", "--skip", "glossary", *flags)


def unnumbered(paragraphs):
    return [text.rsplit(" ", 1)[0] for text in paragraphs]


def test_what_is_sure_to_be_the_model_s_is_removed_at_no_cost(tomeglot, translator):
    draft(tomeglot, translator, [(SOURCE, reply) for reply in REMOVED])
    assert unnumbered(tomeglot.result()) == [GOOD] * len(REMOVED)
    assert (tomeglot.findings(), len(translator.of("draft"))) == ([], 1)


def test_the_rest_is_flagged_if_it_comes_again(tomeglot, translator):
    draft(tomeglot, translator, [(SOURCE, reply) for reply in FLAGGED])
    flagged = [each["place"] for each in tomeglot.status()["findings"] if each["kind"] == "additions"]
    assert flagged == [f"line {2 * index + 1}" for index in range(len(FLAGGED))]
    assert [len(request.paragraphs) for request in translator.of("draft")] == [len(FLAGGED)] * 2


def test_a_clean_second_try_is_taken(tomeglot, translator):
    tomeglot.write([SOURCE])
    translator.on("draft", numbered(FLAGGED[:1]), numbered([GOOD]))
    tomeglot.translate()
    assert (tomeglot.result(), tomeglot.findings()) == ([GOOD], [])


def test_what_the_source_calls_for_stays(tomeglot, translator):
    draft(tomeglot, translator, KEPT)
    assert unnumbered(tomeglot.result()) == [translation for _, translation in KEPT]
    assert "additions" not in tomeglot.findings()


def test_a_joiner_that_is_spelling_stays(tomeglot, translator):
    tomeglot.write([SOURCE])
    translator.on("draft", "[1] او هرگز به خانه بر نمی\u200cگردد.")
    tomeglot.translate("--to", "fa")
    assert "نمی\u200cگردد" in tomeglot.result("book.fa.txt")[0]


@pytest.mark.parametrize(
    ("stage", "mode"), [("review", "full"), ("correct", "full"), ("proofread", "full"), ("proofread", "classic")]
)
def test_a_later_stage_adds_nothing_either(tomeglot, translator, proofreader, stage, mode):
    changes = ["**домик**\u200b", "дом\ufffdк", "дом (прим. пер.)"]
    tomeglot.write([f"{SOURCE} {n}" for n in (1, 2, 3)])
    translator.on("draft", numbered(f"{GOOD} {n}" for n in (1, 2, 3)))
    edits = [{"paragraph": n, "find": "дом", "replace": new} for n, new in enumerate(changes, 1)]
    reply = {"notes": edits, "edits": edits}
    if stage == "correct":
        proofreader.on("review", {"notes": [{"paragraph": n, "problem": "Dull"} for n in (1, 2, 3)]})
    if stage == "correct" or mode == "classic":
        reply = numbered(f"{GOOD.replace('дом', new)} {n}" for n, new in enumerate(changes, 1))
    proofreader.on(stage, reply)
    tomeglot.translate("--mode", mode, "--set", f"proofread_in_review={stage != 'proofread'}".lower())
    assert unnumbered(tomeglot.result()) == [GOOD.replace("дом", "домик"), GOOD, GOOD]


def test_nor_does_the_glossary_or_an_amendment(tomeglot, translator):
    tomeglot.write([f"Then Morrin said that he was {word}, and I saw Morrin go." for word in ("cold", "old", "slow")])
    replies = ({"entries": [entry_for("Morrin", target=target)]} for target in ("Мор\ufffdин", "**Моррин**"))
    translator.on("glossary", *replies)
    tomeglot.translate()
    assert tomeglot.glossary()["Morrin"]["target"] == "Моррин"
    before = tomeglot.result()
    tomeglot.edit_glossary("Morrin", gender="female")
    translator.on("correct", lambda r: numbered(t.replace("саид", "**саи\u00adда**") + " 😊" for t in r.paragraphs))
    tomeglot.translate()
    assert tomeglot.result() == [text.replace("саид", "саида") for text in before]


def test_a_proposal_from_the_page_is_cleaned_and_a_person_s_text_is_not(tomeglot, translator):
    tomeglot.write([SOURCE])
    tomeglot.translate("--mode", "draft")
    review = Review(tomeglot, "book.ru.tomeglot", *tomeglot.servers)
    translator.on("correct", f"[1] **{GOOD}** (Игра слов.) 😊")
    review.call("ask", {"unit": review.unit("never")["id"], "instruction": "Again"})
    [proposal] = review.findings(review.unit("never"))
    assert proposal["text"] == f"{GOOD} (Игра слов.)"
    assert "does not have the remark (Игра слов.)" in proposal["message"]
    mine = f"*{GOOD}* (Прим. пер.) 😊"
    review.edit(review.unit("never"), mine)
    tomeglot.translate()
    assert (tomeglot.result(), tomeglot.findings()) == ([mine], [])
    assert "0 findings" in tomeglot.run("check", "book.ru.tomeglot").stdout


def test_tags_in_other_brackets_are_tags(tomeglot, translator):
    brackets = [
        "【 】",
        "[ ]",
        "&lt; &gt;",
        "&amp;lt; &amp;gt;",
        "\\< \\>",
        "{ }",
        "{{ }}",
        "( )",
        "＜ ＞",
        "〈 〉",
        "‹ ›",
    ]
    pairs = [("{0}i1{1}никогда{0}/i1{1}".format(*each.split()), "{}x2/{}".format(*each.split())) for each in brackets]
    pairs += [("<и1>никогда</и1>", "<х2/>"), ("[I1]никогда[ /I1 ]", "[x2]"), ("*никогда*", "<x2/>")]
    paragraph = '<p>She <em>{}</em> {}<img src="a.png" alt=""/> {}.</p>'
    numbers = range(1, len(pairs) + 1)
    write_epub(tomeglot.folder / "book.epub", ["".join(paragraph.format("never", "came", n) for n in numbers)])
    replies = {f"{n}.": f"Она {pair} пришла{single} {n}." for n, (pair, single) in zip(numbers, pairs, strict=True)}
    translator.on("draft", then=lambda r: numbered(replies.get(text.split()[-1], "Буря") for text in r.paragraphs))
    tomeglot.translate("--mode", "draft", book="book.epub")
    expected = "".join(paragraph.replace("She", "Она").format("никогда", "пришла", n) for n in numbers)
    assert (body_of(tomeglot.folder / "book.ru.epub"), tomeglot.findings()) == (expected, [])


def speak(tomeglot, translator, replies, *flags):
    tomeglot.write(list(replies))
    translator.on("draft", then=lambda request: numbered(replies[text] for text in request.paragraphs))
    tomeglot.translate("--mode", "draft", "-o", "out.txt", *flags)
    return tomeglot.result("out.txt")


def test_bare_speech_that_lost_its_marks_is_set_as_speech(tomeglot, translator):
    lines = [
        ('"Come in."', "Входите.", "— Входите."),
        ("“Who is there?”", "Кто там?", "— Кто там?"),
        ("‘I don’t know.’", "Не знаю.", "— Не знаю."),
        ("“Read ‘Emma’ first.”", "Сперва прочти «Эмму».", "— Сперва прочти «Эмму»."),
        ("— Go away!", "Уходи!", "— Уходи!"),
        ('"Sit down."', "— Садитесь.", "— Садитесь."),
        ('"What a bore."', "«Какая скука».", "— Какая скука."),
        ('"Home" was a word to her.', "Дом был для неё словом.", "Дом был для неё словом."),
    ]
    assert speak(tomeglot, translator, {line[0]: line[1] for line in lines}) == [line[2] for line in lines]
    assert tomeglot.findings() == []


def test_a_language_that_quotes_its_speech_gets_its_own_marks(tomeglot, translator):
    assert speak(tomeglot, translator, {'"Come in."': "Herein."}, "--to", "de") == ["„Herein.“"]


def test_other_speech_that_lost_its_marks_is_flagged(tomeglot, translator):
    speak(tomeglot, translator, {'"Come in," he said.': "Входите, сказал он."})
    assert tomeglot.findings() == ["quotes"]
