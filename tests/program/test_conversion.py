"""A book in another format than it came in, and the inputs that are first made into an EPUB."""

import base64
import os
import textwrap
from xml.etree import ElementTree

import pytest

from support.books import assert_valid_epub, prose, write_epub
from support.other_books import (
    entries_of,
    fb2,
    kindle,
    paragraph,
    pdf,
    png,
    run,
    word_paragraphs,
    write_docx,
    write_zip,
)
from support.program import ON_WINDOWS
from support.scripted_server import translate

QUICK = ("--mode", "draft", "--skip", "glossary")


def write_source(folder, kind):
    """The same small book, as each format has it."""
    path = folder / f"book.{kind}"
    (folder / "a.png").write_bytes(png())
    if kind == "epub":
        chapter = (
            '<h1>One</h1><p>I <i>said</i> no.<a id="r" href="ch%203.xhtml#n"><sup>1</sup></a></p>'
            '<p><img src="../a.png" alt="A ship"/></p>'
        )
        notes = '<h2>Notes</h2><ol><li id="n"><p>A note. <a href="ch%201.xhtml#r">↩</a></p></li></ol>'
        write_epub(path, [chapter, "<h1>Two</h1><p><i>Rain.</i></p>", notes], extra={"OPS/a.png": png()})
    elif kind == "fb2":
        body = (
            '<section><title><p>One</p></title><p>I <emphasis>said</emphasis> no.<a l:href="#n" type="note">1</a></p>'
            '<image l:href="#c.png" alt="A ship"/></section>'
            "<section><title><p>Two</p></title><p><emphasis>Rain.</emphasis></p></section>"
        )
        path.write_text(fb2(body, '<section id="n"><title><p>1</p></title><p>A note.</p></section>'))
    elif kind == "docx":
        one, two = (paragraph(run(text), properties='<w:pStyle w:val="Kop1"/>') for text in ("One", "Two"))
        said = paragraph(run("I "), run("said", "<w:i/>"), run(" no."), '<w:r><w:footnoteReference w:id="1"/></w:r>')
        ship = paragraph('<w:r><w:drawing><w:docPr descr="A ship"/><w:blip r:embed="image"/></w:drawing></w:r>')
        write_docx(path, one + said + ship + two + paragraph(run("Rain.", "<w:i/>")), "A note.")
    elif kind == "md":
        path.write_text("# One\n\nI *said* no.[^a]\n\n![A ship](a.png)\n\n# Two\n\n*Rain.*\n\n[^a]: A note.\n")
    else:
        path.write_text(
            "<h1>One</h1><p>I <i>said</i> no.<sup><a href=#n>1</a></sup><p><img src=a.png alt='A ship'>"
            "<h1>Two</h1><p><i>Rain.</i><p id=n>A note."
        )
    return path.name


@pytest.mark.parametrize("kind", ["epub", "fb2", "docx", "md", "html"])
def test_chapters_emphasis_notes_and_pictures_reach_every_format(tomeglot, kind):
    tomeglot.translate(*QUICK, "-o", "out.txt", book=write_source(tomeglot.folder, kind))
    assert (tomeglot.folder / "out.txt").read_text() == (
        "Оне\n\nИ _саид_ но.[1]\n\n[А схип]\n\n\nТшо\n\n_Раин._\n\n\n[1] А ноте.\n"
    )

    def exported(extension):
        tomeglot.run("export", "book.ru.tomeglot", "-o", f"out.{extension}")
        return tomeglot.folder / f"out.{extension}"

    if kind != "epub":
        entries = entries_of(exported("epub"))
        first = entries["EPUB/chapter-1.xhtml"].decode()
        assert 'И <em>саид</em> но.<a id="mark1" href="notes.xhtml#note1"' in first
        assert '<img src="picture-1.png" alt="А схип"/>' in first
        assert entries["EPUB/picture-1.png"] == png()
        assert "<p>А ноте.</p>" in entries["EPUB/notes.xhtml"].decode()
        assert [link.text for link in ElementTree.fromstring(entries["EPUB/nav.xhtml"]).findall(".//{*}a")] == [
            "Оне",
            "Тшо",
        ]
    if kind != "fb2":
        book = ElementTree.fromstring(next(iter(entries_of(exported("fb2.zip")).values())))
        assert [title.text for title in book.findall(".//{*}title/{*}p")] == ["Оне", "Тшо", "1"]
        assert [italic.text for italic in book.findall(".//{*}emphasis")] == ["саид", "Раин."]
        assert book.find("{*}body[@name='notes']/{*}section[@id='note1']/{*}p").text == "А ноте."
        assert base64.b64decode(book.find("{*}binary").text) == png()
    if kind != "docx":
        out = exported("docx")
        assert word_paragraphs(out) == ["Оне", "И *саид* но.[footnoteReference]", "[drawing]", "Тшо", "*Раин.*"]
        assert word_paragraphs(out, "footnotes")[-1] == "[footnoteRef] А ноте."
        assert entries_of(out)["word/media/picture-1.png"] == png()


@pytest.mark.slow
def test_a_converted_bilingual_epub_is_valid_and_keeps_the_cover(tomeglot):
    tomeglot.translate(*QUICK, "--bilingual", "-o", "out.epub", book=write_source(tomeglot.folder, "fb2"))
    entries = entries_of(tomeglot.folder / "out.epub")
    assert 'dir="ltr">I <em>said</em> no.</p>\n<p>И <em>' in entries["EPUB/chapter-1.xhtml"].decode()
    package = ElementTree.fromstring(entries["EPUB/package.opf"])
    assert package.find(".//{*}item[@properties='cover-image']").get("href") == "picture-1.png"
    assert [package.find(f".//{{*}}{name}").text for name in ("title", "creator")] == ["Тхе Сторм", "Ann Lee"]
    assert_valid_epub(tomeglot.folder / "out.epub")


def test_a_numeral_in_a_list_of_contents_is_not_taken_for_a_note(tomeglot):
    (tomeglot.folder / "book.html").write_text(
        "<p><a href=#a>1</a> Sea<p id=a>Rain.<table><tr><td>Salt<td><td>Air</table>"
    )
    tomeglot.translate(*QUICK, "-o", "out.txt", book="book.html")
    assert tomeglot.result("out.txt") == ["1 Сеа", "Раин.", "Салт |  | Аир"]


def test_no_path_in_a_book_reaches_outside_its_folder(tomeglot):
    (tomeglot.folder / "secret.png").write_bytes(png())
    (tomeglot.folder / "shelf").mkdir()
    (tomeglot.folder / "shelf/link.png").symlink_to("../secret.png")
    urls = ["../secret.png", f"{tomeglot.folder}/secret.png", f"file://{tomeglot.folder}/secret.png", "link.png"]
    (tomeglot.folder / "shelf/book.md").write_text("Text.\n\n" + "\n\n".join(f"![A ship]({url})" for url in urls))
    result = tomeglot.translate("--pseudo", "-o", "out.epub", book="shelf/book.md")
    assert png() not in entries_of(tomeglot.folder / "out.epub").values()
    assert "alt text stands in for 4 pictures" in result.stderr


def test_a_format_that_cannot_be_written_is_refused(tomeglot):
    tomeglot.write(["The sea."])
    assert "written as .epub, .fb2, .fb2.zip, .docx or .txt" in tomeglot.translate("-o", "out.md", code=2).stderr


@pytest.mark.parametrize(
    "names",
    [
        ["ch2.txt", "Ch10.md", "ch11.html"],
        ["第二話.txt", "第十話.txt", "第十一話.txt"],
        ["2/9.txt", "2/10.txt", "10/1.txt"],
    ],
)
def test_a_folder_is_one_book_in_natural_order(tomeglot, names):
    for name, text in zip([*names, ".hidden.txt"], ["One.", "Two.", "Three.", "No."], strict=True):
        (tomeglot.folder / "vol. 1" / name).parent.mkdir(exist_ok=True, parents=True)
        (tomeglot.folder / "vol. 1" / name).write_text(
            f"# Chapter\n\n{text}\n" if name.endswith("md") else f"Chapter 1\n\n{text}\n"
        )
    tomeglot.translate(*QUICK, book="vol. 1/")
    entries = entries_of(tomeglot.folder / "vol. 1.ru.epub")
    for number, text in enumerate(["Оне.", "Тшо.", "Тхрее."], 1):
        assert text in entries[f"EPUB/chapter-{number}.xhtml"].decode()
    assert "EPUB/chapter-4.xhtml" not in entries


def test_a_serial_that_grows_costs_only_its_new_chapter(tomeglot, translator):
    chapters = {f"{number}.txt": text for number, text in enumerate(prose(3), 1)}
    for count in (2, 3):
        write_zip(tomeglot.folder / "serial.zip", dict(list(chapters.items())[:count]))
        translator.requests.clear()
        tomeglot.translate(*QUICK, "-o", "out.txt", book="serial.zip")
    assert [request.paragraphs for request in translator.of("draft")] == [[chapters["3.txt"]]]
    assert tomeglot.result("out.txt")[-2:] == ["\n3", translate(chapters["3.txt"])]


def test_a_folder_loses_no_chapter_silently(tomeglot):
    (tomeglot.folder / "serial").mkdir()
    tomeglot.write(["The sea."], "serial/1.txt")
    assert "take it for a chapter" in tomeglot.translate("-o", "serial/all.epub", book="serial", code=2).stderr
    (tomeglot.folder / "serial/2.rtf").write_text(r"{\rtf1 Rain.}")
    assert "2.rtf: this is an RTF file" in tomeglot.translate(book="serial", code=2).stderr


def test_an_fb2_section_is_never_a_title_alone(tomeglot):
    write_epub(tomeglot.folder / "book.epub", ["<h1>Part One</h1>", "<h2>Rain</h2><p>The sea rose.</p>"])
    tomeglot.translate("--pseudo", "-o", "out.fb2", book="book.epub")
    sections = ElementTree.parse(tomeglot.folder / "out.fb2").iterfind(".//{*}section")
    assert [[child.tag.split("}")[1] for child in section] for section in sections] == [
        ["title", "empty-line"],
        ["title", "p"],
    ]


def test_a_pdf_has_its_paragraphs_rejoined_and_its_running_heads_dropped(tomeglot, translator):
    paragraphs = [*prose(5, length=500), '"Yes."', '"No."', *prose(4, length=500, seed=2)]
    lines = [(100, 18, "The Storm")]
    for text in paragraphs:
        wrapped = textwrap.wrap(text, 60, initial_indent="   ")
        lines += [(100 + 6 * (len(line) - len(line.lstrip())), 10, line.lstrip()) for line in wrapped]
    lines += [(118, 10, "A word that is printed in two halves must be joined, remem-"), (100, 10, "bered and read.")]
    pages = [lines[start : start + 25] for start in range(0, len(lines), 25)]
    printed = [
        [(250, 50, 9, "A SEA STORY" if number % 2 else "ANN LEE"), (290, 750, 9, str(number + 6))]
        + [(x, 100 + 12 * row - (size - 10), size, text) for row, (x, size, text) in enumerate(page)]
        for number, page in enumerate(pages, 1)
    ]
    (tomeglot.folder / "book.pdf").write_bytes(pdf(printed))
    tomeglot.translate(*QUICK, "--chapters", "1", book="book.pdf")
    sent = [text.replace("’", "'") for request in translator.of("draft") for text in request.paragraphs]
    assert sent == [
        "The Storm",
        *paragraphs,
        "A word that is printed in two halves must be joined, remembered and read.",
    ]
    assert "<h2>Тхе Сторм</h2>" in entries_of(tomeglot.folder / "book.ru.epub")["EPUB/chapter-1.xhtml"].decode()


def test_a_pdf_that_is_not_hyphenated_keeps_the_hyphen_of_a_compound(tomeglot, translator):
    wrapped = textwrap.wrap(" ".join(prose(20, length=500)), 60)
    lines = ["He was kind to all of them, and to every one of his fellow-", "creatures, and then", *wrapped]
    pages = [lines[start : start + 50] for start in range(0, len(lines), 50)]
    printed = [[(100, 100 + 12 * row, 10, text) for row, text in enumerate(page)] for page in pages]
    (tomeglot.folder / "book.pdf").write_bytes(pdf(printed))
    tomeglot.translate(*QUICK, "--chapters", "1", book="book.pdf")
    assert "his fellow-creatures, and" in translator.of("draft")[0].paragraphs[0]


def test_a_kindle_book_comes_in_through_calibre(tomeglot):
    write_epub(tomeglot.folder / "made.epub", ["<p>The sea.</p>"])
    converter = tomeglot.folder / "ebook-convert"
    converter.write_text(
        f'#!/bin/sh\ncmp "$1" "{tomeglot.folder}/-book.azw3" && cp "{tomeglot.folder}/made.epub" "$2"\n'
    )
    converter.chmod(0o755)
    (tomeglot.folder / "-book.azw3").write_bytes(kindle())
    tomeglot.environment["PATH"] = f"{tomeglot.folder}:{os.environ['PATH']}"
    tomeglot.translate(*QUICK, "-o", "out.txt", book="./-book.azw3")
    assert tomeglot.result("out.txt") == ["Тхе сеа."]


@pytest.mark.parametrize(
    ("name", "content", "package"),
    [("a.pdf", pdf([[]]), "poppler-utils"), ("a.mobi", kindle(), "calibre")],
    ids=["pdf", "mobi"],
)
def test_a_missing_converter_is_named_with_how_to_get_it(tomeglot, name, content, package):
    (tomeglot.folder / name).write_bytes(content)
    tomeglot.environment["PATH"] = str(tomeglot.folder)
    assert ("winget install" if ON_WINDOWS else f"apt install {package}") in tomeglot.translate(
        book=name, code=2
    ).stderr
