"""Books made for tests."""

import random
import subprocess
import zipfile
from xml.etree import ElementTree

# Without its optimising compiler, Java ends so short a job in half the time.
EPUBCHECK = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", "/usr/share/java/epubcheck.jar"]

WORDS = (
    "the of and a to in he she was that it his her with as for had at by on not but from they all were when there "
    "house river morning letter window garden road evening door captain silence lamp harbour winter bread stranger "
    "walked opened answered watched carried remembered waited crossed found left slowly quiet old narrow cold bright"
)


def prose(count, length=300, seed=1):
    """Distinct paragraphs of English words."""
    rng, words = random.Random(seed), WORDS.split()
    paragraphs = []
    for _ in range(count):
        text = ""
        while len(text) < length:
            text += " ".join(rng.choices(words, k=rng.randint(6, 12))).capitalize() + ". "
        paragraphs.append(text.strip())
    return paragraphs


def chaptered(count, paragraphs=2, length=300):
    return [text for n in range(1, count + 1) for text in (f"Chapter {n}", *prose(paragraphs, length, seed=n))]


def as_text(paragraphs):
    return "\n\n".join(paragraphs) + "\n"


def page(body, title="Page", version=3):
    doctype = '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "http://www.w3.org/TR/xhtml11/DTD/xhtml11.dtd">'
    start = '<html xmlns="http://www.w3.org/1999/xhtml" xml:lang="en-US"'
    start = f"{doctype}\n{start}" if version == 2 else f'{start} lang="en-US" xmlns:epub="http://www.idpf.org/2007/ops"'
    head = f"<head><title>{title}</title></head>"
    return f'<?xml version="1.0" encoding="utf-8"?>\n{start}>{head}\n<body>{body}</body></html>'


def write_epub(path, bodies, version=3, heading="The Storm", extra=None):
    """The bodies become `Text/ch 1.xhtml` and so on. `extra` entries go first, and one that is None is left out."""
    numbers = range(1, len(bodies) + 1)
    items = "".join(f'<item id="c{n}" href="Text/ch%20{n}.xhtml" media-type="application/xhtml+xml"/>' for n in numbers)
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    nav = '<item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>'
    modified = '<meta property="dcterms:modified">2026-01-01T00:00:00Z</meta>'
    entries = {
        "META-INF/container.xml": '<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
        '<rootfiles><rootfile full-path="OPS/book.opf" media-type="application/oebps-package+xml"/></rootfiles>'
        "</container>",
        "OPS/book.opf": f'<package xmlns="http://www.idpf.org/2007/opf" version="{version}.0" unique-identifier="id">'
        '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:identifier id="id">test-book</dc:identifier>'
        f"<dc:title>A Test Book</dc:title><dc:language>en-US</dc:language>{modified * (version == 3)}</metadata>"
        f'<manifest>{items}{nav * (version == 3)}<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>'
        f'</manifest><spine toc="ncx">{spine}</spine></package>',
        "OPS/toc.ncx": '<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1"><head>'
        '<meta name="dtb:uid" content="test-book"/></head><docTitle><text>A Test Book</text></docTitle><navMap>'
        f'<navPoint id="p1" playOrder="1"><navLabel><text>{heading}</text></navLabel>'
        '<content src="Text/ch%201.xhtml"/></navPoint></navMap></ncx>',
        **{f"OPS/Text/ch {n}.xhtml": page(body, version=version) for n, body in zip(numbers, bodies, strict=True)},
    }
    if version == 3:
        entries["OPS/nav.xhtml"] = page(
            f'<nav epub:type="toc"><ol><li><a href="Text/ch%201.xhtml">{heading}</a></li></ol></nav>'
        )
    extra = extra or {}
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/epub+zip")
        for name, content in {**extra, **entries, **extra}.items():
            if content is not None:
                archive.writestr(name, content, zipfile.ZIP_DEFLATED)
    return path


def entry_of(epub, name):
    with zipfile.ZipFile(epub) as archive:
        return archive.read(name).decode()


def body_of(epub, number=1):
    """Fails if the page is not well-formed."""
    text = entry_of(epub, f"OPS/Text/ch {number}.xhtml")
    ElementTree.fromstring(text)
    return text.split("<body>")[1].split("</body>")[0]


def assert_valid_epub(path):
    check = subprocess.run([*EPUBCHECK, path], capture_output=True, text=True)
    assert check.returncode == 0, check.stderr
