"""The models are told what kind of book it is and how its language is written, and the book has one style."""

import pytest

from support.books import chaptered, prose, write_epub
from support.scripted_server import HttpError
from support.stories import drafts

BRIEF = {"genre": "sea tale", "period": "1890s", "narrator": "third person", "register": "plain", "tone": "dry\nwit"}


@pytest.fixture
def brief_file(tomeglot):
    del tomeglot.environment["TOMEGLOT_BRIEF"]
    tomeglot.write(chaptered(5, paragraphs=8))
    return tomeglot.folder / "book.ru.tomeglot/brief.txt"


def test_the_brief_is_drawn_once_from_the_whole_book_and_told_to_every_writer(
    tomeglot, translator, proofreader, brief_file
):
    translator.on("brief", BRIEF)
    tomeglot.translate("--chapters", "1")
    tomeglot.translate()
    (asked,) = translator.of("brief")
    assert all(any(text[:60] in asked.user for text in prose(8, seed=chapter)) for chapter in (1, 3, 5))
    told = "Genre: sea tale\nPeriod: 1890s\nNarrator: third person\nRegister: plain\nTone: dry wit"
    assert brief_file.read_text().strip() == told
    for requests in (translator.of("draft"), proofreader.of("review")):
        (system,) = {request.system for request in requests}
        assert told in system


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1251"])
def test_it_can_be_edited_before_the_draft(tomeglot, translator, brief_file, encoding):
    assert "brief.txt" in tomeglot.translate("--mode", "glossary").stderr
    brief_file.write_text("Жанр: морская повесть {{style}}\r\n\r\nТон: сухой, без шуток\r\n", encoding)
    tomeglot.translate("--mode", "draft")
    assert "Жанр: морская повесть {{style}}\nТон: сухой, без шуток" in translator.of("draft")[0].system


def test_one_that_is_too_long_is_refused(tomeglot, translator, brief_file):
    tomeglot.translate("--mode", "glossary")
    brief_file.write_text("Dry. " * 500)
    assert "brief.txt: the brief has 2499 characters" in tomeglot.translate(code=2).stderr
    assert translator.of("draft") == []


@pytest.mark.parametrize("reply", ["I would rather not.", HttpError(400, "no")])
def test_a_book_can_do_without_one(tomeglot, translator, brief_file, reply):
    translator.on("brief", then=reply)
    assert "failed to say what kind of book" in tomeglot.translate().stderr
    assert brief_file.read_text() == "" and "About this book" not in translator.of("draft")[0].system


def test_a_book_that_is_under_way_gets_none(tomeglot, translator, brief_file):
    tomeglot.translate("--chapters", "1", "--set", "brief=false")
    tomeglot.translate()
    assert translator.of("brief") == [] and not brief_file.exists()


def test_each_language_has_its_guide_or_the_users_own(tomeglot, translator, proofreader):
    tomeglot.write(prose(1))
    tomeglot.translate()
    assert all("мистер" in request.system for request in translator.of("draft") + proofreader.of("review"))

    (tomeglot.folder / "own").mkdir()
    (tomeglot.folder / "own/style-guide.ru.txt").write_text("")
    (tomeglot.folder / "own/style-guide.bg.txt").write_text("Write plain {{target_language}}.")
    tomeglot.translate("--prompts", "own", "--project", "bare", "-o", "bare.txt")
    assert "House rules" not in translator.of("draft")[-1].system
    tomeglot.run("translate", "book.txt", "--from", "en", "--to", "bg", *tomeglot.servers, "--prompts", "own")
    assert "Write plain Bulgarian." in translator.of("draft")[-1].system


DIALOGUE = [
    ("“Come in,” he said.", "«Войдите», — сказал он.", "— Войдите, — сказал он."),
    ("“Who is it?” she asked.", '"Кто там?" - спросила она.', "— Кто там? — спросила она."),
    ("“A friend.”", "- Друг.", "— Друг."),
    ("“Yes, my lord.” She bowed.", "«Да, милорд». Она поклонилась.", "— Да, милорд. — Она поклонилась."),
    ("“Wait,” he said. “I am coming.”", "«Погоди, — сказал он. — Я иду».", "— Погоди, — сказал он. — Я иду."),
    ("“No,” he said, and shut the Post.", "«Нет», — сказал он и закрыл «Пост».", "— Нет, — сказал он и закрыл «Пост»."),
    ("“Read ‘Emma’!” she cried.", "«Прочти „Эмму“!» — крикнула она.", "— Прочти «Эмму»! — крикнула она."),
    ("“Very well,” he began.", "Хорошо» - начал он.", "— Хорошо — начал он."),
    ("“Go now.” He sat.", 'Иди же". Он сел.', "— Иди же. — Он сел."),
    ("“Maybe,” he said slowly.", "«Может быть», — задумчиво сказал он.", "— Может быть, — задумчиво сказал он."),
    ("“It is,” said she; “for I saw.”", "«Так», — сказала она; «я видела».", "— Так, — сказала она, — я видела."),
    (
        "“Eh?” he cried. “Is it rot?”",
        "«А?» — крикнул он. «Что, — это бессмыслица?»",
        "— А? — крикнул он. — Что, — это бессмыслица?",
    ),
    ("He was odd. She was not.", "«Он был чудак. Она нет».", "Он был чудак. Она нет."),
    ("“How odd,” thought the girl.", '"Как странно", — подумала девочка.', "«Как странно», — подумала девочка."),
    ("“It is late,” he thought. “Too late.”", "«Поздно, — подумал он. — Совсем».", "«Поздно, — подумал он. — Совсем»."),
    ("“Emma” lay on the desk.", "«Эмма» лежала на столе.", "«Эмма» лежала на столе."),
    ("Time to go, he decided.", "«Пора идти», — решил он.", "«Пора идти», — решил он."),
]


def test_speech_has_one_style_and_thoughts_and_titles_keep_their_marks(tomeglot, translator):
    tomeglot.write([source for source, _, _ in DIALOGUE])
    translator.on("draft", then=drafts({source: written for source, written, _ in DIALOGUE}))
    tomeglot.translate("--mode", "draft", "--skip", "glossary")
    assert tomeglot.result() == [printed for _, _, printed in DIALOGUE]


def test_the_tags_of_a_plain_abbreviation_are_not_sent(tomeglot, translator):
    body = '<p>Then <abbr epub:type="z3998:name-title">Mr.</abbr> Hale left the <abbr title="ship">sp.</abbr> too.</p>'
    write_epub(tomeglot.folder / "book.epub", [body])
    tomeglot.translate("--mode", "draft", book="book.epub")
    sent = [text for request in translator.of("draft") for text in request.paragraphs]
    assert "Then Mr. Hale left the <w1>sp.</w1> too." in sent
