"""A person splits, joins, adds and leaves out paragraphs, and adds emphasis and notes."""

import random
import re

import pytest

from support.books import as_text, assert_valid_epub, write_epub
from support.edited_story import PROJECT
from support.other_books import fb2, paragraph, run, write_docx
from support.review import Review
from support.scripted_server import translate
from support.shown_books import shown_in
from support.word_editing import WordFile, saved_by_libreoffice

QUICKLY = ("--mode", "draft", "--skip", "glossary,summary")
SOURCE = [
    "The wind rose at night. It tore the sail.",
    "We rowed until dawn.",
    "Nobody spoke of Morrin.",
    "The cook was sick.",
    "Then we saw land.",
    "It was low and grey.",
]
EDITS = {
    "The wind": "Ночью поднялся <i0>ветер</i0> с норда. <p0/>Он порвал <b0>парус</b0> надвое.",
    "We rowed": "Мы гребли<n0>Шлюпка, см. <i0>Лоцию</i0> & <карту></n0> до рассвета.",
    "Nobody": "<j0/>Никто не говорил, где Моррин.",
    "The cook": "",
    "Then we": "Потом показалась земля. <p0/>Этого абзаца нет у автора.",
}
SHOWN = [
    "Ночью поднялся _ветер_ с норда.",
    "Он порвал **парус** надвое.",
    "Мы гребли[^Шлюпка, см. _Лоцию_ & <карту>] до рассвета. Никто не говорил, где Моррин.",
    "Потом показалась земля.",
    "Этого абзаца нет у автора.",
    translate(SOURCE[-1]),
]


def write_source(folder, kind, source=SOURCE):
    blocks = "\n".join(f"<p>{text}</p>" for text in source)
    path = folder / f"book.{kind.rstrip('23') if kind != 'fb2' else kind}"
    if kind.startswith("epub"):
        write_epub(path, [f"<div>{blocks}</div>"], version=int(kind[-1]))
    elif kind == "docx":
        write_docx(path, "".join(paragraph(run(text)) for text in source))
    else:
        texts = {"fb2": fb2(f"<section>{blocks}</section>"), "html": f"<html><body>{blocks}</body></html>"}
        path.write_text(texts.get(kind, as_text(source)))
    return path.name


def store(review, unit, text):
    edit = {"unit": unit["id"], "parent": unit["revision"], "text": text, "leave_out": not text}
    assert review.call("edits", {"edits": [edit]})["results"][0]["outcome"] == "stored"


def edited_book(tomeglot, kind):
    book = write_source(tomeglot.folder, kind)
    tomeglot.translate(*QUICKLY, book=book)
    review = Review(tomeglot, PROJECT)
    for words, text in EDITS.items():
        store(review, review.unit(words), text)
    return book, review


def exported(tomeglot, name, *flags):
    tomeglot.run("export", PROJECT, "-o", name, *flags)
    return tomeglot.folder / name


@pytest.mark.parametrize("kind", ["epub3", "epub2", "fb2", "docx", "html", "txt", "md"])
def test_each_kind_of_edit_reaches_every_format_and_outlasts_a_rerun(tomeglot, kind):
    book, _ = edited_book(tomeglot, kind)
    tomeglot.run("redo", PROJECT, "--chapters", "1")
    tomeglot.translate(*QUICKLY, book=book)
    own = shown_in(tomeglot.folder / book.replace(".", ".ru."))
    assert [text.replace("\\", "") for text in own] == SHOWN
    for extension in ("epub", "fb2", "docx", "txt"):
        shown = shown_in(exported(tomeglot, f"out.{extension}", *["--as", "book"] * (extension == "docx")))
        assert [text for text in shown if text] == SHOWN  # a cover has no words


@pytest.mark.parametrize("kind", ["epub3", "epub2", "txt"])
@pytest.mark.slow
def test_the_books_are_valid_bilingual_too(tomeglot, kind):
    edited_book(tomeglot, kind)
    assert_valid_epub(exported(tomeglot, "out.epub"))
    assert_valid_epub(exported(tomeglot, "both.epub", "--bilingual-layout", "columns"))


@pytest.mark.parametrize("kind", ["epub3", "fb2", "docx", "txt"])
def test_in_a_bilingual_book_each_translation_stays_beside_its_source(tomeglot, kind):
    edited_book(tomeglot, kind)
    parts = [SHOWN[:2], [SHOWN[2].split(" Никто")[0]], [EDITS["Nobody"][5:]], [], SHOWN[3:5], SHOWN[5:]]
    for extension in ("epub", "fb2", "docx"):
        for layout in ("source-first", "translation-first"):
            shown = shown_in(exported(tomeglot, f"both.{extension}", "--bilingual-layout", layout))
            pairs = [
                [source, *own] if layout == "source-first" else [*own, source]
                for source, own in zip(SOURCE, parts, strict=True)
            ]
            assert [text.replace("_", "") for text in shown if text] == [
                text.replace("_", "") for pair in pairs for text in pair
            ]


def test_the_edits_follow_a_new_source_and_a_new_name(tomeglot):
    _, review = edited_book(tomeglot, "txt")
    (tomeglot.folder / "names.csv").write_text("source,target\nMorrin,Моррин\n")
    tomeglot.translate(*QUICKLY, "--glossary", "names.csv")
    (tomeglot.folder / "names.csv").write_text("source,target\nMorrin,Морган\n")
    tomeglot.write(
        ["A new start.", *(text.replace("the sail", "the “sail”").replace("until", "till") for text in SOURCE)]
    )
    tomeglot.translate(*QUICKLY)
    assert shown_in(tomeglot.folder / "book.ru.txt")[1:] == SHOWN
    unit = review.unit("Nobody")
    [proposal] = [finding["text"] for finding in review.findings(unit) if finding["kind"] == "proposal"]
    assert proposal == "<j0/>Никто не говорил, где Морган."


def test_a_model_never_sees_the_marks_and_its_proposal_keeps_them(tomeglot, translator):
    edited_book(tomeglot, "txt")
    review = Review(tomeglot, PROJECT, *tomeglot.servers)
    translator.on("correct", then=lambda request: "[1] Мы гребли до зари.")
    review.call("ask", {"unit": (unit := review.unit("We rowed"))["id"], "instruction": "shorter"})
    assert not re.search("0>|Шлюпка", translator.of("correct")[0].user)
    assert review.findings(unit)[0]["text"] == EDITS["We rowed"].replace("рассвета", "зари")


def test_marks_that_would_not_show_are_dropped_and_a_heading_stays(story, tomeglot):
    review = Review(tomeglot, PROJECT)
    store(review, review.unit("captain"), "<p0/><i0>Шкипер </i0><i0>молчал</i0><b0></b0>.<n0> </n0><q0/> <p0/>")
    assert review.unit("captain")["text"] == "<i0>Шкипер молчал</i0>."
    heading = review.unit("The Storm")
    edit = {"unit": heading["id"], "parent": heading["revision"], "text": "", "leave_out": True}
    assert review.call("edits", {"edits": [edit]})["results"][0]["outcome"] == "refused"

    store(review, heading, "Буря<n0>Или шторм.</n0>")
    store(review, review.unit("said</i1>"), "")
    store(review, review.unit("map"), "— Посмотри на <a1>эту<n0>Морскую.</n0> <p0/>карту</a1>.")
    store(review, review.unit("sailors"), "Слово<n0>Редкое.</n0> моряков.")
    assert_valid_epub(story.export("out.epub"))
    assert "Слово [Редкое.] моряков." in shown_in(story.export("out.docx"))[0]


def test_a_file_for_a_tool_has_no_marks_and_its_edits_get_them_back(tomeglot):
    _, review = edited_book(tomeglot, "txt")
    assert "0&gt;" not in exported(tomeglot, "out.tmx").read_text()
    xliff = exported(tomeglot, "out.xlf")
    xliff.write_text(xliff.read_text().replace("с норда", "с севера"))
    assert tomeglot.take_in(xliff)["changed"] == 1
    assert review.unit("The wind")["text"] == EDITS["The wind"].replace("норда", "севера")


@pytest.mark.parametrize(
    ("kind", "flags"), [("epub3", []), ("epub3", ["--as", "table"]), ("txt", ["--as", "text", "--bilingual"])], ids=str
)
@pytest.mark.slow
def test_the_edits_come_back_from_libreoffice_as_they_went(tomeglot, kind, flags):
    _, review = edited_book(tomeglot, kind)
    review.call("comments", {"unit": review.unit("Nobody")["id"], "text": "Кто это?", "quote": "Моррин"})
    word = WordFile(exported(tomeglot, "out.docx", *flags))
    report = tomeglot.take_in(saved_by_libreoffice(word.path))
    assert (report["changed"], report["comments"], report["remarks"]) == (0, 0, [])

    word.replace("норда", "севера").replace("Шлюпка", "Лодка").replace("Никто", "Ни один").comment_on("земля", "Какая?")
    assert tomeglot.take_in(saved_by_libreoffice(word.save()))["comments"] == 1
    expected = [
        text.replace("норда", "севера").replace("Шлюпка", "Лодка").replace("Никто", "Ни один") for text in SHOWN
    ]
    assert shown_in(exported(tomeglot, "now.epub")) == expected


@pytest.mark.slow
def test_in_a_word_book_a_new_footnote_takes_its_place_among_the_authors(story, tomeglot):
    story.export("source.docx", "--as", "book")
    command = ("translate", "source.docx", "--from", "ru", "--to", "uk", *tomeglot.servers, *QUICKLY)
    tomeglot.run(*command, code=None)
    review = Review(tomeglot, "source.uk.tomeglot")
    store(review, review.unit("сказал</i1>"), "Я<n0>Перша.</n0> <i1>сказав</i1> ні.<x2/> Двічі.")
    store(review, review.unit("моряков"), "Друга.")
    tomeglot.run("export", "source.uk.tomeglot", "-o", "out.docx", "--as", "book", code=None)
    assert "Я[^Перша.] _сказав_ ні.[^Друга.] Двічі." in shown_in(saved_by_libreoffice(tomeglot.folder / "out.docx"))


@pytest.mark.slow
def test_comments_before_the_footnotes_do_not_make_libreoffice_lose_those(tomeglot):
    _, review = edited_book(tomeglot, "txt")
    store(review, review.unit("It was low"), "Низкая<n0>Первая.</n0> и серая.<n0>Вторая.</n0>")
    for words in ("The wind", "We rowed", "Then we"):
        review.call("comments", {"unit": review.unit(words)["id"], "text": "Проверить"})
    sent = exported(tomeglot, "out.docx")
    assert shown_in(saved_by_libreoffice(sent)) == shown_in(sent)


class Editor:
    """Makes random edits on the page or in Word, and knows what the book must then show. No word occurs twice."""

    KINDS = ("reword", "italic", "bold", "note", "split", "join", "add", "leave out")

    def __init__(self, tomeglot, rng):
        self.tomeglot, self.rng = tomeglot, rng
        self.source = [" ".join(self.sentence("bdfgklmnprstv", "aeiou") for _ in range(3)) for _ in range(14)]
        self.shown = [translate(text) for text in self.source]
        write_source(tomeglot.folder, "epub3", self.source)
        tomeglot.translate(*QUICKLY, book="book.epub")
        self.review = Review(tomeglot, PROJECT)

    def word(self, consonants="бвгджзклмнпр", vowels="аеиоуя"):
        return "".join(self.rng.choice(letters) for letters in [consonants, vowels] * 3 + [consonants])

    def sentence(self, *letters):
        return " ".join(self.word(*letters) for _ in range(5)).capitalize() + "."

    def edit(self, word_file):
        kind, index = self.rng.choice(self.KINDS), self.rng.randrange(1, len(self.shown))
        kind = "add" if len(self.shown) < 4 else kind  # so that the book never runs out
        text = self.shown[index]
        words = re.findall(r"[а-яА-Я]+", re.sub(r"\[\^.*?\]", "", text))
        if bare := re.findall(r"(?<= )[а-я]+(?= )", re.sub(r"\[\^.*?\]", "#", text)):
            getattr(self, kind.replace(" ", "_"))(word_file, index, self.rng.choice(bare), words)

    def on_page(self, word, change):
        unit = next(unit for unit in self.review.call("units")["units"] if word in (unit["text"] or ""))
        store(self.review, unit, change(unit["text"]))

    def replace(self, index, word, shown, tagged, word_file):
        self.shown[index : index + 1] = self.shown[index].replace(word, shown).split(" \n")
        if not word_file:
            self.on_page(word, lambda text: text.replace(word, tagged))

    def reword(self, word_file, index, word, _):
        self.replace(index, word, new := self.word(), new, word_file and word_file.replace(word, new))

    def italic(self, word_file, index, word, _):
        self.replace(index, word, f"_{word}_", f"<i0>{word}</i0>", word_file and word_file.italicise(word))

    def bold(self, word_file, index, word, _):
        self.replace(index, word, f"**{word}**", f"<b0>{word}</b0>", word_file and word_file.embolden(word))

    def note(self, word_file, index, word, _):
        note = self.sentence()
        self.replace(
            index,
            word,
            f"{word}[^{note}]",
            f"{word}<n0>{note}</n0>",
            word_file and word_file.add_note_after(word, note),
        )

    def split(self, word_file, index, word, _):
        self.replace(index, word, f"\n{word}", f"<p0/>{word}", word_file and word_file.split_before(word))

    def join(self, word_file, index, _, words):
        if word_file:
            word_file.merge_with_next(word_file.paragraph(words[0]).getprevious())
        else:
            start = re.compile(f"<p0/>(?=(<[ib]0>)*{words[0]})")
            self.on_page(words[0], lambda text: start.sub("", text) if start.search(text) else f"<j0/>{text}")
        self.shown[index - 1 : index + 1] = [" ".join(self.shown[index - 1 : index + 1])]

    def add(self, word_file, index, _, words):
        self.shown.insert(index + 1, new := self.sentence())
        if word_file:
            word_file.add_after(words[0], new)
        else:
            self.on_page(
                words[-1], lambda text: re.sub(f"({words[-1]}.*?)( <p0/>|$)", rf"\1 <p0/>{new}\2", text, count=1)
            )

    def leave_out(self, word_file, index, word, words):
        if word_file:
            word_file.delete(word)
        else:
            for unit in self.review.call("units")["units"]:
                parts = (unit["text"] or "").split(" <p0/>")
                if len(kept := [part for part in parts if not any(each in part for each in words)]) < len(parts):
                    store(self.review, unit, " <p0/>".join(kept))
        del self.shown[index]

    def change_source(self):
        index = self.rng.randrange(len(self.source))
        self.source[index] = self.source[index].replace(".", "!", 1)
        write_source(self.tomeglot.folder, "epub3", self.source)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_any_sequence_of_edits_reruns_and_new_sources_gives_the_book_that_was_meant(tomeglot, seed):
    rng = random.Random(seed)
    editor = Editor(tomeglot, rng)
    units = [{"unit": unit["id"], "revision": unit["revision"]} for unit in editor.review.call("units")["units"]]
    editor.review.call("approvals", {"units": units, "approved": True})
    for round_ in range(6):
        for _ in range(3):
            editor.edit(None)
        word = WordFile(exported(tomeglot, "out.docx"))
        for _ in range(3):
            editor.edit(word)
        tomeglot.take_in(saved_by_libreoffice(word.save()) if round_ == seed else word.save())
        assert shown_in(exported(tomeglot, "now.fb2")) == editor.shown
        rng.choice([editor.change_source, lambda: tomeglot.run("redo", PROJECT, "--chapters", "1", code=None)])()
        tomeglot.translate(*QUICKLY, book="book.epub")
        assert shown_in(tomeglot.folder / "book.ru.epub") == editor.shown
