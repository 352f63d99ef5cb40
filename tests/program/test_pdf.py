"""A PDF comes back as the paragraphs that were printed, and the user is told of all that does not."""

import os
import random
import shutil

import pytest

from support.books import prose
from support.imports import import_book
from support.other_books import entries_of
from support.pdfs import LEFT, PITCH, TOP, Picture, Text, lines_of, make_pdf, paginate, set_lines

STORY = prose(12, length=400)


def read(tomeglot, pages):
    (tomeglot.folder / "book.pdf").write_bytes(make_pdf(pages))
    book = import_book(tomeglot, "book.pdf")
    assert "missing" not in book.told
    return book


HEADS = {
    "the chapter and the page": lambda number: [Text(LEFT, 60, "CHAPTER I"), Text(400, 60, str(number))],
    "in one piece": lambda number: [Text(LEFT, 60, f"Chapter 1 {number + 40}")],
    "author and title by turns": lambda number: [Text(250, 60, "ГЛАВА ПЕРВАЯ" if number % 2 else "ANN LEE")],
    "new words on each page": lambda number: [Text(LEFT, 60, f"{number} {STORY[number][:25]}")],
    "small and close, as a browser's": lambda number: [Text(LEFT, TOP - PITCH, f"story.html {number}/9", 7)],
    "at the foot": lambda number: [Text(250, 700, f"Page {number} of 9")],
}


@pytest.mark.parametrize("kind", HEADS)
def test_running_heads_are_dropped_and_counted(tomeglot, kind):
    pages = paginate(lines_of(STORY), 15)
    for number, page in enumerate(pages[1:], 2):
        page += HEADS[kind](number)
    pages[0].append(Text(LEFT, 55, "CHAPTER I", 18))
    book = read(tomeglot, pages)
    assert book.blocks == ["<h2>CHAPTER I</h2>", *STORY]
    assert f"book.pdf: dropped {len(pages) - 1} running heads" in book.told


def test_the_number_of_a_page_that_opens_a_chapter_is_dropped_too(tomeglot):
    pages = paginate(lines_of(STORY))
    for number, page in enumerate(pages, 11):
        page.append(Text(280, 700 if number == 11 else 60, f"- {number} -"))
    book = read(tomeglot, pages)
    assert book.blocks == STORY
    assert f"dropped {len(pages)} page numbers" in book.told


def test_text_that_only_looks_like_a_running_head_is_kept(tomeglot):
    pages = [[Text(250, 60, f"Chapter {n}"), *set_lines(lines_of([STORY[n]]))] for n in range(1, 5)]
    pages += [set_lines(lines_of(["“Yes.”", "", STORY[n]])) for n in range(5, 8)]
    book = read(tomeglot, pages)
    assert [block for block in book.blocks if "Chapter" in block] == [f"<h2>Chapter {n}</h2>" for n in range(1, 5)]
    assert book.blocks.count("“Yes.”") == 3
    assert "dropped" not in book.told


@pytest.mark.parametrize(
    ("cap", "rest", "start", "depth"),
    [
        ("M", "orrin was late", "Morrin was late", 3),
        ("“W", "ho is there", "“Who is there", 2),
        ("I", "was on the quay", "I was on the quay", 3),
        ("I", "t was late", "It was late", 1),
        ("В", "доме было тихо", "В доме было тихо", 2),
        ("В", "етер стих", "Ветер стих", 2),
    ],
)
def test_a_drop_cap_joins_its_word(tomeglot, cap, rest, start, depth):
    lines = lines_of([f"{rest} {STORY[0]}"], 52, indent=0)
    size = 14 * max(depth, 2)
    known = "She said it was late and I was there, и в доме стих ветер."
    page = [
        Text(LEFT, TOP + PITCH * (depth - 1), cap, size),
        *set_lines(lines[:depth], x=LEFT + 0.6 * size * len(cap) + 2),
        *set_lines(lines_of([" ".join(lines[depth:])], indent=0) + lines_of([known, STORY[1]]), y=TOP + PITCH * depth),
    ]
    assert read(tomeglot, [page]).blocks == [f"{start} {STORY[0]}", known, STORY[1]]


def test_a_drop_cap_that_its_first_line_overprints(tomeglot):
    lines = ["orrin was late again, and there was no", "    doubt whatever about that, for the", "ferry had gone."]
    page = [Text(LEFT, TOP + PITCH, "M", 34), *set_lines(lines)]
    assert read(tomeglot, [page]).blocks == ["M" + " ".join(map(str.strip, lines))]


def test_a_title_that_starts_with_one_letter_has_no_drop_cap(tomeglot):
    page = [Text(LEFT, 60, "A Long Night", 24), *set_lines(lines_of(STORY[:2]))]
    assert read(tomeglot, [page]).blocks == ["<h2>A Long Night</h2>", *STORY[:2]]


def test_italics_are_kept_across_lines_and_pages(tomeglot):
    first = [*lines_of(STORY[:2]), "   She had _never_ seen it, and so she said at last: _it is not_"]
    second = ["_mine to give away, whatever the others may have come to say_", "_of it_, and left."]
    assert read(tomeglot, [set_lines(first), set_lines(second)]).blocks[2] == (
        "She had <em>never</em> seen it, and so she said at last: <em>it is not mine to give away, whatever the others "
        "may have come to say of it</em>, and left."
    )


def test_the_room_after_an_italic_letter_is_no_space(tomeglot):
    page = [*set_lines(["   She asked: _if_", *lines_of(STORY[:2])]), Text(LEFT + 96 + 1.5, TOP, "?")]
    assert read(tomeglot, [page]).blocks[0] == "She asked: <em>if</em>?"


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("remem-", "bered", "remembered"),
        ("to-", "day", "to-day"),
        ("вспом-", "нила", "вспомнила"),
        ("кто-", "нибудь", "кто-нибудь"),
        ("Anglo-", "Saxon", "Anglo-Saxon"),
        ("ﬁnal ﬂight—", "then", "final flight—then"),
        ("сказал —", "нет", "сказал — нет"),
    ],
)
def test_a_line_ends_as_the_book_spells_elsewhere(tomeglot, end, start, joined):
    lead = "and so on " * 5
    known = ["   She remembered to-day, и он вспомнил кто-нибудь — да."]
    page = set_lines([*known, *lines_of(STORY[:3]), f"   And {lead[: 53 - len(end)]} {end}"[-61:], f"{start} at last."])
    assert read(tomeglot, [page]).blocks[-1].endswith(f" {joined} at last.")


def test_the_soft_hyphens_that_a_browser_writes_out_are_dropped(tomeglot):
    page = set_lines(
        [*lines_of(STORY[:3]), f"   And {'so on and ' * 4}a gen\xadtle ac\u2010\xad", "com\xadplice came."]
    )
    assert read(tomeglot, [page]).blocks[-1].endswith(" a gentle accomplice came.")


def test_paragraphs_that_only_gaps_part(tomeglot):
    lines = lines_of([each for text in STORY for each in (text, "")], indent=0)
    assert read(tomeglot, paginate(lines, 31)).blocks == STORY


def test_a_line_that_stops_short_of_tied_words_ends_no_paragraph(tomeglot):
    tied = [
        "   The rest of the party went in to dinner with",
        "Mrs. Fotheringay, who had been waiting for them a long time.",
        "Nobody could think of a thing to say at table.",
        "Mr. Witherspoon ate.",
    ]
    lines = [*lines_of(STORY[:3]), *tied, *lines_of(STORY[3:5])]
    assert read(tomeglot, [set_lines(lines)]).blocks == [*STORY[:3], " ".join(tied).strip(), *STORY[3:5]]


def test_verse_a_quotation_and_a_change_of_scene(tomeglot):
    verse = ["The sea is wide,", "I cannot cross,", "Nor have I wings."]
    lines = [*lines_of(STORY[:2]), "", *(" " * 8 + line for line in verse), ""]
    lines += [*(" " * 6 + line for line in lines_of([STORY[2]], 48, 0)), "", *lines_of([*STORY[3:5], "", *STORY[5:7]])]
    assert read(tomeglot, [set_lines(lines[:58]), set_lines(lines[58:])]).blocks == [
        *STORY[:2],
        f'<p class="verse">{"<br/>".join(verse)}</p>',
        f"<blockquote><p>{STORY[2]}</p></blockquote>",
        *STORY[3:5],
        "<hr/>",
        *STORY[5:7],
    ]


def test_two_columns_are_read_one_after_the_other(tomeglot):
    lines = lines_of(STORY[:5], 36)
    page = [Text(200, 60, "The Long Night", 24), *set_lines(lines[:36], x=60), *set_lines(lines[36:], x=300)]
    assert read(tomeglot, [page]).blocks == ["<h2>The Long Night</h2>", *STORY[:5]]


def test_the_cells_of_a_table_are_not_shuffled(tomeglot):
    page = set_lines(["First watch", "", "Second watch", "", *lines_of(STORY[:2])])
    page += set_lines(["Calm, with a", "little rain.", "A gale."], x=300)
    assert read(tomeglot, [page]).blocks[:3] == [
        "<table><tr><td><p>First watch</p></td><td><p>Calm, with a little rain.</p></td></tr>",
        "<tr><td><p>Second watch</p></td><td><p>A gale.</p></td></tr>",
        "</table>",
    ]


@pytest.mark.parametrize("is_numbered", [True, False])
def test_a_footnote_becomes_a_note_and_its_paragraph_stays_whole(tomeglot, is_numbered):
    pages = paginate(["   He said adieu" + ("" if is_numbered else "*"), *lines_of(STORY[:6])], 20)
    pages[0] += [Text(LEFT + 96, TOP - 4, "1", 6)] if is_numbered else []
    pages[0].append(Text(LEFT, 400, f"{'1' if is_numbered else '*'} Farewell, which is said when one does not", 8))
    pages[1].append(Text(LEFT, 400, "mean to come back.", 8))
    book = read(tomeglot, pages)
    assert book.blocks[0].startswith('He said adieu<a id="mark1" href="notes.xhtml#note1"')
    assert book.blocks[1:] == STORY[:6]
    notes = entries_of(book.epub)["EPUB/notes.xhtml"].decode()
    assert "<p>Farewell, which is said when one does not mean to come back.</p>" in notes


def illustrated():
    lines = lines_of(STORY[:8])
    pages = [set_lines(lines[:4]) + set_lines(lines[4:20], y=300), *paginate(lines[20:], 15)]
    pages[0] += [Picture(200, 150, 100, 100, shade=90), Text(220, 265, "The quay", 8)]
    return [[*page, Picture(500, 30, 20, 20)] for page in pages]


def test_a_picture_and_its_caption_follow_their_paragraph_and_a_logo_is_dropped(tomeglot):
    pages = illustrated()
    book = read(tomeglot, pages)
    picture = '<p class="picture"><img src="picture-1.png" alt=""/></p>'
    assert book.blocks == [STORY[0], picture, "The quay", *STORY[1:8]]
    assert entries_of(book.epub)["EPUB/picture-1.png"].startswith(b"\x89PNG")
    assert f"dropped {len(pages)} background pictures" in book.told


def test_the_scan_behind_recognised_text_is_dropped_and_a_page_without_text_is_named(tomeglot):
    pages = [[Picture(0, 0, 600, 800, shade), *page] for shade, page in enumerate([*paginate(lines_of(STORY)), []])]
    book = read(tomeglot, pages)
    assert book.blocks[:-1] == STORY
    assert f"page {len(pages)}: only a picture" in book.told


def test_the_same_pdf_gives_the_same_epub(tomeglot):
    first = read(tomeglot, illustrated()).epub.read_bytes()
    assert import_book(tomeglot, "book.pdf", project="again").epub.read_bytes() == first


def test_a_watermark_is_dropped_but_other_slanted_text_is_reported(tomeglot):
    pages = paginate(lines_of(STORY))
    for number, page in enumerate(pages):
        page.append(Text(150, 380, "REVIEW COPY" if number else "Come home", 40, is_slanted=True))
    (tomeglot.folder / "book.pdf").write_bytes(make_pdf(pages))
    told = tomeglot.translate("--dry-run", book="book.pdf").stderr
    assert f"dropped {len(pages) - 1} watermarks" in told
    assert told.count("missing from the imported book") == told.count("book.pdf: page 1: ") == 1


@pytest.mark.parametrize("text", ["The \x1crst day.", "Ïåðâûé äåíü."])
def test_signs_that_the_pdf_does_not_spell_are_reported(tomeglot, text):
    (tomeglot.folder / "book.pdf").write_bytes(make_pdf([set_lines(lines_of([STORY[0], text]))]))
    told = tomeglot.translate("--dry-run", book="book.pdf").stderr
    assert "book.pdf: page 1: the PDF does not say which letters" in told


@pytest.mark.parametrize("flags", [["--dry-run"], ["--pseudo"], ["--mode", "draft", "--skip", "glossary"]])
def test_words_that_the_reader_skips_are_reported_with_their_page(tomeglot, flags):
    """The fault is planted in the table of words, which the reader gets and the count does not."""
    faulty = tomeglot.folder / "pdftotext"
    faulty.write_text(
        f'#!/bin/sh\n{shutil.which("pdftotext")} "$@"\nfor last; do :; done\n'
        'if [ "$1" = -tsv ]; then sed -i /Zanzibar/d "$last"; fi\n'
    )
    faulty.chmod(0o755)
    pages = [set_lines(lines_of([text])) for text in (STORY[0], f"They left Zanzibar. {STORY[1]}", STORY[2])]
    (tomeglot.folder / "book.pdf").write_bytes(make_pdf(pages))
    assert "missing" not in tomeglot.translate("--dry-run", book="book.pdf").stderr
    tomeglot.environment["PATH"] = f"{tomeglot.folder}:{os.environ['PATH']}"
    _, told = tomeglot.start(*tomeglot.command(*flags, book="book.pdf")).communicate()
    assert 'book.pdf: page 2: 1 word is missing from the imported book: "Zanzibar."' in told


@pytest.mark.parametrize("seed", range(4))
def test_no_layout_loses_a_word(tomeglot, seed):
    rng = random.Random(seed)
    words = [*STORY[0].split(), "I", "A", "1", "2", "*", "half-", "—", "_so_", "“Yes.”", "Chapter 2", "Глава"]

    def row(y):
        x, size = rng.choice([50, 50, 68, 200]), rng.choice([10, 10, 10, 8, 14])
        while x < 400 and rng.random() < 0.9:
            word = rng.choice(words)
            scale = rng.choice([0.6, 1, 3]) if len(word) == 1 else 1
            yield Text(x, y - 4 * (scale < 1), word, size * scale)
            x += 0.6 * size * scale * len(word) + rng.choice([0, 6, 6, 6, 40])
        if rng.random() < 0.05:
            yield Picture(x, y, 60, 40, rng.randrange(256))

    pages = [[item for y in range(60, 500, rng.choice([14, 20])) for item in row(y)] for _ in range(8)]
    assert len(read(tomeglot, pages).blocks) > len(pages)
