"""Measure how much of a book comes back from a PDF that another program made of it.

    python3 bench/pdf.py BOOK PDF [--misses]

BOOK is the EPUB, DOCX or FB2 file that the PDF was made from. It is read here, with none of Tomeglot's code.

A paragraph counts if the imported book has a block of exactly the same characters. Only two things are not compared:
which kind of space or line break parts two words, and characters that print nothing. A stretch of italics counts if
just its letters are in italics, at the same place in the text.
"""

import argparse
import posixpath
import re
import subprocess
import sys
import tempfile
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring

ROOT = Path(__file__).resolve().parent.parent
UNPRINTED = re.compile("[\u00ad\u200b\u2060\ufeff]")
HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
CONTEXT = 12

# Each character, and whether it is in italics.
Block = list[tuple[str, bool]]


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.attrib.items() if key.rpartition("}")[2] == name), "")


def is_italic(element: Element) -> bool:
    if name_of(element) == "r":
        return any(
            attribute(each, "val") not in {"0", "false"}
            if name_of(each) == "i"
            else attribute(each, "val") == "Emphasis"
            for each in element.iterfind("{*}rPr/*")
        )
    return name_of(element) in {"em", "emphasis", "i"}


def characters_of(element: Element, italic: bool = False) -> Block:
    if attribute(element, "type") in {"backlink", "note", "noteref"}:
        return []  # notes are numbered anew
    italic ^= is_italic(element)
    block = [(character, italic) for character in (" " if name_of(element) == "br" else element.text or "")]
    for child in element:
        block += characters_of(child, italic) + [(character, italic) for character in child.tail or ""]
    return block


def documents_of(book: Path) -> Iterator[Element]:
    if book.suffix == ".fb2":
        yield from fromstring(book.read_bytes()).iterfind("{*}body")
        return
    with zipfile.ZipFile(book) as archive:
        if book.suffix == ".docx":
            yield fromstring(archive.read("word/document.xml"))
            return
        path = next(name for name in archive.namelist() if name.endswith(".opf"))
        package = fromstring(archive.read(path))
        files = {item.attrib["id"]: unquote(item.attrib["href"]) for item in package.iterfind(".//{*}item")}
        for reference in package.iterfind(".//{*}itemref"):
            yield fromstring(archive.read(posixpath.join(posixpath.dirname(path), files[reference.attrib["idref"]])))


def blocks_of(book: Path, names: set[str]) -> list[Block]:
    found = (characters_of(each) for root in documents_of(book) for each in root.iter() if name_of(each) in names)
    return [block for block in found if any(character.isalpha() for character, _ in block)]


def text_of(block: Block) -> str:
    text = UNPRINTED.sub("", "".join(character for character, _ in block))
    return " ".join(unicodedata.normalize("NFC", text).split())


def italics_of(blocks: list[Block]) -> Counter[tuple[str, str]]:
    """The letters of each stretch, after those that lead up to it in its paragraph."""
    stretches: Counter[tuple[str, str]] = Counter()
    for block in blocks:
        letters = "".join(character for character, _ in block if character.isalpha())
        looks = "".join("i" if italic else " " for character, italic in block if character.isalpha())
        for match in re.finditer("i+", looks):
            start, end = match.span()
            stretches[letters[max(start - CONTEXT, 0) : start], letters[start:end]] += 1
    return stretches


def import_pdf(program: Path, pdf: Path, folder: Path) -> Path:
    """The project's copy of its source. With no stage to run, no server is needed."""
    flags = ["--to", "eo", "--mode", "glossary", "--skip", "glossary", "--translator", "localhost:1"]
    places = ["--project", str(folder / "project"), "-o", str(folder / "out.epub")]
    result = subprocess.run(
        [str(program), "translate", str(pdf), *flags, *places], capture_output=True, text=True, check=False
    )
    print(result.stderr, end="", file=sys.stderr)
    if not (folder / "project/source.epub").exists():
        sys.exit(1)
    return folder / "project/source.epub"


def share(found: int, total: int) -> str:
    return f"{found} of {total} ({100 * found / total:.1f}%)" if total else "none"


def compare(book: Path, imported: Path, lists_misses: bool) -> None:
    source, result = blocks_of(book, {"p"}), blocks_of(imported, {"p", *HEADINGS})
    wanted = Counter(map(text_of, source))
    missed = wanted - Counter(map(text_of, result))
    italics = italics_of(source)
    missed_italics = italics - italics_of(result)
    if lists_misses:
        print(*missed, *(f"{before}*{stretch}*" for before, stretch in missed_italics), sep="\n")
    print("Paragraphs:", share(wanted.total() - missed.total(), wanted.total()))
    print("Italics:", share(italics.total() - missed_italics.total(), italics.total()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("book", type=Path)
    parser.add_argument("pdf", type=Path)
    parser.add_argument("--misses", action="store_true", help="list what did not come back")
    parser.add_argument("--program", type=Path, default=ROOT / "build/tomeglot")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compare(arguments.book, import_pdf(arguments.program, arguments.pdf, Path(folder)), arguments.misses)


if __name__ == "__main__":
    main()
