"""Some chapters of a book, the layouts of a bilingual one, a queue as FB2, and a serial that grows."""

import pytest
from lxml import etree

from support.books import as_text, assert_valid_epub, chaptered, write_epub
from support.edited_story import PROJECT
from support.other_books import entries_of, fb2
from support.review import Review
from support.scripted_server import entry_for, flawless, translate
from support.shown_books import named, shown_in
from support.word_editing import WordFile, text_of

QUICKLY = ("--mode", "draft", "--skip", "glossary,summary")
BOOK = chaptered(4, length=40)


def prose_of(*chapters):
    return [translate(text) for number in chapters for text in BOOK[3 * number - 2 : 3 * number]]


@pytest.mark.parametrize("book", ["book.txt", "book.epub", "book.fb2"])
def test_the_finished_chapters_or_a_range_are_written_alone(tomeglot, book):
    chapters = [BOOK[at : at + 3] for at in range(0, len(BOOK), 3)]
    tomeglot.write(BOOK)
    write_epub(
        tomeglot.folder / "book.epub",
        ["<h1>{}</h1><p>{}</p><p>{}</p>".format(*each) for each in chapters],
        heading="Chapter 1",
    )
    sections = "".join(
        "<section><title><p>{}</p></title><p>{}</p><p>{}</p></section>".format(*each) for each in chapters
    )
    (tomeglot.folder / "book.fb2").write_text(fb2(sections))
    tomeglot.translate(*QUICKLY, "--chapters", "1,3", book=book)
    for extension in ("epub", "fb2", "docx"):
        tomeglot.run("export", PROJECT, "-o", f"part.{extension}", "--finished")
        assert shown_in(tomeglot.folder / f"part.{extension}")[-4:] == prose_of(1, 3)
    assert (
        "2 chapters, with 3 of 6"
        in tomeglot.run("export", PROJECT, "-o", "part.fb2", "--chapters", "3-", code=3).stdout
    )
    assert shown_in(tomeglot.folder / "part.fb2") == prose_of(3) + BOOK[-2:]
    assert (
        "is finished"
        in tomeglot.run("export", PROJECT, "-o", "none.epub", "--chapters", "2", "--finished", code=2).stderr
    )
    assert not (tomeglot.folder / "none.epub").exists()


def test_a_range_has_its_own_notes_and_no_link_to_the_rest(tomeglot):
    mark = '<a epub:type="noteref" href="ch%203.xhtml#n{0}">{0}</a>'.format
    notes = "".join(
        f'<aside id="n{n}" epub:type="footnote"><p>Note {word}.</p></aside>' for n, word in ((1, "one"), (2, "two"))
    )
    pages = [
        f"<h1>The Storm</h1><p>Wind.{mark(1)}</p>",
        f'<h1>Calm</h1><p>See <a href="ch%201.xhtml">above</a>.{mark(2)}</p>',
        notes,
    ]
    write_epub(tomeglot.folder / "book.epub", pages)
    tomeglot.translate(*QUICKLY, book="book.epub")
    tomeglot.run("export", PROJECT, "-o", "part.epub", "--chapters", "2")
    assert shown_in(tomeglot.folder / "part.epub") == [translate("See above.[^Note two.]")]
    assert_valid_epub(tomeglot.folder / "part.epub")


def test_an_editor_can_be_sent_one_chapter(tomeglot):
    tomeglot.write(BOOK)
    tomeglot.translate(*QUICKLY)
    tomeglot.run("export", PROJECT, "-o", "two.docx", "--chapters", "2")
    word = WordFile(tomeglot.folder / "two.docx").replace(prose_of(2)[0], "Другой текст.")
    assert tomeglot.take_in(word.save())["changed"] == 1
    tomeglot.run("export", PROJECT, "-o", "two.xlf", "--chapters", "2")
    assert (tomeglot.folder / "two.xlf").read_text().count("<trans-unit") == 3


def test_two_columns_have_the_source_beside_its_translation(story, tomeglot):
    row = ["The captain kept silent all that day.", "Капитан молчал весь тот день."]
    epub, docx, book = (
        story.export(f"both.{kind}", "--bilingual-layout", "columns") for kind in ("epub", "docx", "fb2")
    )
    for root in (etree.fromstring(entries_of(epub)["OPS/Text/ch 1.xhtml"]), etree.fromstring(book.read_bytes())):
        assert row in [["".join(cell.itertext()) for cell in each] for each in named(root, "tr")]
    assert row in [[text_of(cell) for cell in each] for each in WordFile(docx).all("tr")]
    assert_valid_epub(epub)
    assert (
        "two columns" in tomeglot.run("export", PROJECT, "-o", "b.txt", "--bilingual-layout", "columns", code=2).stderr
    )


def test_a_layout_is_remembered_only_for_a_bilingual_book(tomeglot):
    tomeglot.write(BOOK[1:2])
    tomeglot.translate(*QUICKLY, "--bilingual-layout", "translation-first")
    tomeglot.run("translate", PROJECT, *QUICKLY)
    assert tomeglot.result("book.ru.bilingual.txt") == [f"{translate(BOOK[1])}\n> {BOOK[1]}"]
    tomeglot.translate(*QUICKLY)
    assert tomeglot.result() == [translate(BOOK[1])]


def test_a_queue_is_written_as_fb2_with_its_series_its_translator_and_its_author(tomeglot, translator):
    def spell_author(request):
        return (
            flawless(request) | {"entries": [entry_for("Ann Lee", target="Энн Ли", forms=[])]}
            if "Ann Lee" in request.names
            else None
        )

    def about(name):
        info = named(etree.fromstring((tomeglot.folder / name).read_bytes()), "title-info")[0]
        people = [" ".join(named(info, role)[0].itertext()) for role in ("author", "translator")]
        return [*people, dict(named(info, "sequence")[0].attrib)]

    translator.on("glossary", then=spell_author)
    (tomeglot.folder / "first.fb2").write_text(fb2("<section><p>The sea rose.</p></section>"))
    (tomeglot.folder / "second.html").write_text(
        '<html><head><meta name="author" content="Ann Lee"></head><p>It fell.</p></html>'
    )
    flags = ("--mode", "draft", "--format", "fb2", "--series", "Море & небо", "--translated-by", "Имя Фамилия")
    tomeglot.run("translate", "first.fb2", "second.html", "--from", "en", "--to", "ru", *tomeglot.servers, *flags)
    assert about("first.ru.fb2") == ["Энн Ли", "Имя Фамилия", {"name": "Море & небо", "number": "1"}]
    assert about("second.ru.fb2") == ["Энн Ли", "Имя Фамилия", {"name": "Море & небо", "number": "2"}]
    assert len(translator.of("glossary")) == 1
    tomeglot.run("export", "second.ru.tomeglot", "-o", "again.fb2", "--author", "Анна Ли")
    assert about("again.fb2")[:2] == ["Анна Ли", "Имя Фамилия"]


def test_a_new_download_updates_its_book_and_only_what_is_new_is_paid_for(tomeglot, translator):
    review = Review(tomeglot, *tomeglot.servers)
    first = review.drop("serial 1-3.txt", BOOK[:9])["id"]
    review.run(draft=True)
    review.edit(review.unit(BOOK[1]), "Моя правка.")
    translator.requests.clear()
    assert review.drop("serial 1-4.txt", BOOK) == {"id": first, "updated": {"added": 3, "gone": 0, "chapters": 1}}
    review.run(draft=True)
    assert [request.paragraphs for request in translator.of("draft")] == [BOOK[9:]]
    assert review.unit(BOOK[1])["text"] == "Моя правка."
    assert review.call("download", format=".txt", chapters="4").decode() == as_text(map(translate, BOOK[9:]))

    other = as_text(chaptered(9, length=40)[15:]).encode()
    review.call("source", other, status=409, name="other.txt")
    assert review.drop("serial 1-4.txt", BOOK, to="de")["id"] != first
    assert "updated" not in review.drop("serial 1-4.txt", chaptered(9, length=40)[15:])
