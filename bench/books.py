"""Measure what reading and writing a book costs, and how quickly one that is past a limit is refused.

    python3 bench/books.py BOOK.epub [--ledger FOLDER]

The book is pseudo-translated beside a copy that has every page ten times. The least of three runs counts.
The ledger's verdict is printed for both, and for every book in FOLDER. Text that was not read makes the exit code 1.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from support.oversized import OVERSIZED  # noqa: E402

MEMORY_CAP = 10**9
BINARY = Path(os.environ.get("TOMEGLOT_UNDER_TEST", ROOT / "build/tomeglot")).resolve()


def tenfold(book: Path, larger: Path) -> None:
    with zipfile.ZipFile(book) as source, zipfile.ZipFile(larger, "w", zipfile.ZIP_DEFLATED) as copy:
        for entry in source.infolist():
            content = source.read(entry)
            if entry.filename.endswith(".opf"):
                package, items, spine = content.decode(), "", ""
                pages = re.findall(r'<item href="([^"]+)"[^>]*"application/xhtml\+xml"', package)
                for number, page in enumerate(pages * 9):
                    name, folder = f"{page}.{number}.xhtml", PurePosixPath(entry.filename).parent
                    copy.writestr(str(folder / name), source.read(str(folder / page)))
                    items += f'<item href="{name}" id="copy{number}" media-type="application/xhtml+xml"/>'
                    spine += f'<itemref idref="copy{number}"/>'
                content = (
                    package.replace("</manifest>", f"{items}</manifest>")
                    .replace("</spine>", f"{spine}</spine>")
                    .encode()
                )
            copy.writestr(entry, content)


def pseudo_translate(book: Path, folder: Path) -> tuple[float, float, float, str]:
    """CPU seconds, seconds on the clock, peak megabytes, and what was printed."""
    usage, output = folder / "usage", folder / "out.epub"
    output.unlink(missing_ok=True)
    command = [str(BINARY), "translate", str(book), "--to", "ru", "--pseudo", "-o", str(output)]
    result = subprocess.run(
        ["/usr/bin/time", "--quiet", "--format=%U %S %e %M", f"--output={usage}", *command],
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
    )
    user, system, elapsed, kibibytes = map(float, usage.read_text().split())
    return user + system, elapsed, kibibytes * 1024 / 1e6, (result.stdout + result.stderr).strip()


def check_ledger(book: Path) -> bool:
    """Prints the verdict, and says whether all of the text was read."""
    command = [str(BINARY), "translate", str(book), "--from", "en", "--to", "ru", "--dry-run", "--json"]
    report = json.loads(subprocess.run(command, capture_output=True, text=True, check=False).stdout)
    if "error" in report:
        print(f"  {book.name}: refused: {report['error']}")
        return False
    letters, unread = report["ledger"]["letters"], report["ledger"]["unread"]
    print(f"  {book.name}: {sum(each['letters'] for each in unread)} of {letters} letters unread")
    for each in unread:
        print(f"    {each['place']}: {each['excerpt']}")
    return not unread


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("book", type=Path)
    parser.add_argument("--ledger", type=Path, metavar="FOLDER", help="more books to count, at any depth")
    arguments = parser.parse_args()
    book: Path = arguments.book.resolve()
    others: list[Path] = sorted(filter(Path.is_file, arguments.ledger.rglob("*"))) if arguments.ledger else []

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tenfold(book, folder / "tenfold.epub")
        runs = [[pseudo_translate(each, folder) for each in (book, folder / "tenfold.epub")] for _ in range(3)]
        once, ten = (min(column) for column in zip(*runs, strict=True))
        for label, (seconds, _, megabytes, said) in ((book.name, once), ("Ten times", ten)):
            print(f"{label}: {seconds:.2f} CPU s, {megabytes:.0f} MB; {said.split(': ')[-1]}")
        print(f"Ratio: {ten[0] / once[0]:.1f} in time, {ten[2] / once[2]:.1f} in memory\n\nPast a limit, within 1 GB:")
        for file, (make, message) in OVERSIZED.items():
            make(folder / file)
            _, elapsed, megabytes, said = pseudo_translate(folder / file, folder)
            print(f"  {file:<15} {elapsed:5.2f} s {megabytes:4.0f} MB  {'refused' if message in said else said}")
        print("\nThe ledger:")
        verdicts = [check_ledger(each) for each in (book, folder / "tenfold.epub", *others)]
    print(f"All text was read in {sum(verdicts)} of {len(verdicts)} books")
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
