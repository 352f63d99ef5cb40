"""What the program makes of a book that is first turned into an EPUB."""

import re
from dataclasses import dataclass
from pathlib import Path

from support.other_books import entries_of


@dataclass
class Imported:
    epub: Path
    told: str

    @property
    def blocks(self):
        """A line of XHTML each, with no tags around a plain paragraph."""
        entries = entries_of(self.epub)
        pages = re.findall(r'idref="(chapter-\d+\.xhtml)"', entries["EPUB/package.opf"].decode())
        bodies = [entries[f"EPUB/{page}"].decode().split("<body>\n")[1].split("</body>")[0] for page in pages]
        return [re.sub(r"^<p>(.*)</p>$", r"\1", line) for body in bodies for line in body.splitlines()]


def import_book(tomeglot, name, project="project", code=0):
    flags = ("--from", "en", "--mode", "glossary", "--skip", "glossary", "--project", project)
    result = tomeglot.translate(*flags, book=name, code=code)
    return Imported(tomeglot.folder / project / "source.epub", result.stderr)
