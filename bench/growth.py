"""Measure how the CPU time of four jobs grows with their size. At ten times the size, each may cost 12 times as much.

    python3 bench/growth.py BOOK.txt [--jobs join rename edit rerun] [--rounds 3] [--scale 1]

  join    A book whose glossary has 500 or 5,000 entries joins a series that has as many, half of them the same.
  rename  The commonest name gets another translation, in one paragraph of 24.5 or 245 KB.
  edit    One word of that paragraph is changed through the review page.
  rerun   A finished book of 40 or 400 KB is run again, after one paragraph in fifty has changed.

The prose is that of BOOK, an English novel in plain text. Scripted servers translate it, and the glossary is what the
scan finds. Each job is set up once, and measured on fresh copies, the two sizes in turn. The least time counts.
"""

import argparse
import random
import re
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from support.program import Program  # noqa: E402
from support.review import Review  # noqa: E402
from support.scripted_server import ScriptedServer, translate  # noqa: E402

TARGET = 12
PROJECT = "book.ru.tomeglot"
DRAFT = ("--mode", "draft")

Measure = Callable[[], float]


def cpu_seconds(work: Callable[[], object]) -> float:
    """Of the programs that it runs to their end."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cpu_seconds_so_far(pid: int) -> float:
    """Of a running program. The number is that of Linux's clock_getcpuclockid, which Python lacks."""
    return time.clock_gettime(~pid << 3 | 2)


def start_of(paragraphs: list[str], size: int) -> list[str]:
    taken: list[str] = []
    for paragraph in paragraphs:
        if size <= 0:
            return taken
        taken.append(paragraph[:size])
        size -= len(paragraph) + 1
    sys.exit("the book is too short")


def made_up_names(count: int) -> list[str]:
    chance = random.Random(1)
    names: dict[str, None] = {}
    while len(names) < count:
        name = "".join(chance.choice("bdgklmnprstv") + chance.choice("aeiou") for _ in range(4)).title()
        names[chance.choice(["", "", "Lady ", "Captain "]) + name] = None
    return list(names)


def join(program: Program, paragraphs: list[str], size: int) -> Measure:
    names = made_up_names(size * 3 // 2)
    for book, own, flags in (("one.txt", names[:size], ["--series", "saga"]), ("book.txt", names[-size:], [])):
        program.write([f"This is {book}.", *start_of(paragraphs, 1000)], book)
        folder = program.folder / book.replace(".txt", ".ru.tomeglot")
        folder.mkdir()
        rows = "".join(f"{name},{translate(name)},{name.split()[-1]}y|{name.split()[-1]}ka\n" for name in own)
        (folder / "glossary.csv").write_text("source,target,aliases\n" + rows)
        program.translate(*DRAFT, *flags, book=book)
    return lambda: cpu_seconds(lambda: program.translate(*DRAFT, "--series", "saga"))


def one_paragraph(program: Program, paragraphs: list[str], size: int) -> None:
    program.write([" ".join(start_of(paragraphs, size))])
    program.translate(*DRAFT)


def rename(program: Program, paragraphs: list[str], size: int) -> Measure:
    one_paragraph(program, paragraphs, size)
    row = max(program.glossary().values(), key=lambda each: int(each["mentions"] or 0))
    program.edit_glossary(row["source"], target=row["target"][:-2] + "ум" + row["target"][-2:])

    def run() -> None:
        assert "names are replaced in 1 paragraph" in program.translate(*DRAFT).stderr

    return lambda: cpu_seconds(run)


def edit(program: Program, paragraphs: list[str], size: int) -> Measure:
    one_paragraph(program, paragraphs, size)

    def measure() -> float:
        review = Review(program, PROJECT)
        unit = review.unit("")
        before = cpu_seconds_so_far(review.process.pid)
        assert review.edit(unit, "Итак, " + unit["text"])["outcome"] == "stored"
        review.findings(unit)
        seconds = cpu_seconds_so_far(review.process.pid) - before
        program.stop_all()
        return seconds

    return measure


def rerun(program: Program, paragraphs: list[str], size: int) -> Measure:
    book = program.write(start_of(paragraphs, size))
    program.translate(*DRAFT)
    program.write([text + " So it was." * (index % 50 == 25) for index, text in enumerate(book)])
    return lambda: cpu_seconds(lambda: program.translate(*DRAFT))


JOBS: dict[str, tuple[Callable[[Program, list[str], int], Measure], int, str]] = {
    "join": (join, 5000, "entries"),
    "rename": (rename, 245_000, "bytes"),
    "edit": (edit, 245_000, "bytes"),
    "rerun": (rerun, 400_000, "bytes"),
}


def least_times(job: str, paragraphs: list[str], sizes: list[int], rounds: int) -> list[float]:
    with tempfile.TemporaryDirectory() as scratch, ScriptedServer() as translator, ScriptedServer() as proofreader:
        measures = {}
        for size in sizes:
            folder = Path(scratch, str(size))
            folder.mkdir()
            measures[folder] = JOBS[job][0](Program(folder, translator, proofreader), paragraphs, size)
            shutil.copytree(folder, folder.with_suffix(".ready"))
        times: dict[Path, list[float]] = {folder: [] for folder in measures}
        for _ in range(rounds):
            for folder, measure in measures.items():
                shutil.rmtree(folder)
                shutil.copytree(folder.with_suffix(".ready"), folder)
                times[folder].append(measure())
        return [min(each) for each in times.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("book", type=Path)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="of both sizes")
    arguments = parser.parse_args()
    paragraphs = [" ".join(text.split()) for text in re.split(r"\n\s*\n", arguments.book.read_text()) if text.strip()]
    paragraphs = paragraphs[len(paragraphs) // 20 :]  # past the contents and the preface

    ratios = []
    for job in arguments.jobs:
        _, size, unit = JOBS[job]
        sizes = [round(size * arguments.scale / 10), round(size * arguments.scale)]
        small, large = least_times(job, paragraphs, sizes, arguments.rounds)
        ratios.append(large / small)
        print(f"{job:<7}{sizes[0]:>7} and {sizes[1]:>6} {unit:<8}", end="")
        print(f"{small:7.3f} and {large:7.3f} s: {ratios[-1]:4.1f} times", flush=True)
    sys.exit(f"more than {TARGET} times" if max(ratios) > TARGET else 0)


if __name__ == "__main__":
    main()
