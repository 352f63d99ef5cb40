"""Reshape real books at random, and have other programs judge what comes out.

    python3 bench/reshaping.py BOOK... --fb2-schema FictionBook.xsd

A third of the paragraphs are split, joined, left out, or given emphasis or a note. The book must gain no error in its
own format, bilingual or not, must have every note, and must come back unchanged from a DOCX that LibreOffice has saved.
"""

import argparse
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from corpus import documents_of, errors_of

from support.program import Program
from support.review import Review
from support.scripted_server import ScriptedServer
from support.word_editing import saved_by_libreoffice

PROJECT = "book.ru.tomeglot"
NOTE = "Примечание"


def reshaped(text: str, rng: random.Random) -> str:
    word = rng.choice(list(re.finditer(r"[а-яА-Я]+", text)))
    before, after = text[: word.start()], text[word.end() :]
    return rng.choice(
        [
            f"{before}<i0>{word[0]}</i0>{after}",
            f"{before}<b0>{word[0]}</b0>{after}",
            f"{before}{word[0]}<n0>{NOTE} <i0>{word[0]}</i0>.</n0>{after}",
            f"{before} <p0/>{word[0]}{after}",
            f"{text} <p0/>Новый абзац.",
            f"<j0/>{text}",
            "",
        ]
    )


def faults_of(book: Path, schema: Path, folder: Path, server: ScriptedServer) -> list[str]:
    program, rng = Program(folder, server, server), random.Random(1)
    flags = ("--project", PROJECT, "-o", f"plain{book.suffix}", "--mode", "draft", "--skip", "glossary,summary")
    program.translate(*flags, book=book, code=None)
    review = Review(program, PROJECT)
    units = [unit for unit in review.call("units")["units"] if re.search("[а-я]", unit["text"] or "")]
    edits = [
        {"unit": unit["id"], "parent": unit["revision"], "text": reshaped(unit["text"], rng), "leave_out": True}
        for unit in rng.sample(units, len(units) // 3 + 1)
    ]
    review.call("edits", {"edits": edits})
    program.stop_all()

    faults, notes = [], sum(NOTE in edit["text"] for edit in edits)
    known = errors_of(book, schema, folder)
    for layout in ("", "translation-first", "columns")[: 2 if book.suffix == ".txt" else 3]:
        output = folder / f"out-{layout}{book.suffix}"
        purpose = ["--as", "book"] * (book.suffix == ".docx")
        program.run(
            "export", PROJECT, "-o", output, *purpose, *["--bilingual-layout", layout] * bool(layout), code=None
        )
        faults += [
            f"{output.name}: {count} of {error}" for error, count in (errors_of(output, schema, folder) - known).items()
        ]
        if (found := sum(part.count(NOTE.encode()) for part in documents_of(output).values())) < notes and not layout:
            faults.append(f"{output.name}: {found} of {notes} notes")
    program.run("export", PROJECT, "-o", "editor.docx", code=None)
    report = program.take_in(saved_by_libreoffice(folder / "editor.docx"), code=None)
    remarks = Counter(each["kind"] for each in report["left_out"] + report["remarks"])
    if report["changed"] or remarks:
        faults.append(f"through LibreOffice: {report['changed']} changed of {len(units)}, {dict(remarks)}")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("books", type=Path, nargs="+")
    parser.add_argument("--fb2-schema", type=Path, required=True)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the files")
    arguments = parser.parse_args()
    faulty = 0
    with tempfile.TemporaryDirectory() as scratch, ScriptedServer() as server:
        for book in arguments.books:
            folder = (arguments.keep or Path(scratch)).resolve() / book.name
            folder.mkdir(parents=True)
            faults = faults_of(book.resolve(), arguments.fb2_schema, folder, server)
            print(f"{book.name}: {'; '.join(faults) or 'ok'}", flush=True)
            faulty += bool(faults)
    sys.exit(bool(faulty))


if __name__ == "__main__":
    main()
