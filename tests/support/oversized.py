"""A book just past each stated limit, with what its refusal must say."""

import zipfile
from collections.abc import Callable
from pathlib import Path

from support.books import write_epub

MIB = 1 << 20


def padded_epub(path, name, mebibytes):
    write_epub(path, ["<p>Text.</p>"], extra={name: None})
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open(name, "w") as entry:
        for _ in range(mebibytes):
            entry.write(b" " * MIB)


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)


def crowded_folder(path):
    path.mkdir()
    for number in range(50_001):
        (path / f"{number}.txt").touch()


# By file name: how to make it, and the message.
OVERSIZED: dict[str, tuple[Callable[[Path], object], str]] = {
    "file.epub": (lambda path: sparse(path, 513 * MIB), "limit of 512"),
    "text.txt": (lambda path: path.write_bytes(b"a" * 129 * MIB), "limit of 128 MiB"),
    "page.epub": (lambda path: padded_epub(path, "OPS/Text/ch 1.xhtml", 129), "limit of 128 MiB"),
    "expansion.epub": (lambda path: padded_epub(path, "OPS/picture.png", 1025), "limit of 1024 MiB"),
    "entries.epub": (
        lambda path: write_epub(path, ["<p>Text.</p>"], extra=dict.fromkeys(map(str, range(50_001)), "")),
        "more entries than the limit",
    ),
    "entries": (crowded_folder, "more entries than the limit"),
    "tags.epub": (lambda path: write_epub(path, ["<br/>" * 1_000_000] * 5), "more tags than the limit"),
    "tags.html": (lambda path: path.write_text("<html>" + "<br>" * 4_000_001), "more tags than the limit"),
    "lines.txt": (lambda path: path.write_text("a\n" * 2_000_001), "more lines than the limit"),
    "nesting.epub": (lambda path: write_epub(path, ["<div>" * 100_000 + "</div>" * 100_000]), "nested deeper"),
    "nesting.html": (lambda path: path.write_text("<html>" + "<div>" * 1_000_000), "nested deeper"),
    "nesting.md": (lambda path: path.write_text("> " * 100_000 + "Deep."), "nested deeper"),
}
