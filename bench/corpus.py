"""Put a folder of real books through the program, and have other programs judge what comes out.

    python3 bench/corpus.py FOLDER --fb2-schema FictionBook.xsd

Each book is translated by a scripted model that changes nothing, and must keep its bytes. With --pseudo, and with
--bilingual too, it must gain no error. Converted to each other format, it must have none. The judges are EPUBCheck,
xmllint and LibreOffice.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from support.books import EPUBCHECK  # noqa: E402
from support.scripted_server import ScriptedServer, numbered  # noqa: E402

CHECKS = ["identity", "pseudo", "bilingual", "conversion"]

# What a translation changes on purpose: language, direction, writing mode and identifier.
METADATA = re.compile(
    rb""" (?:xml:)?lang=["'][^"']*["']| (?:dir|page-progression-direction)=["']\w+["']|<w:lang [^>]*>"""
    rb"""|<((?:dc:)?(?:identifier|language|lang|src-lang|id))\b[^>]*(?:/>|>[^<]*</\1>)"""
    rb"""|<(?:ncx:)?meta [^>]*dtb:uid[^>]*>"""
    rb"""|<meta [^>]*identifier-type[^>]*>[^<]*</meta>"""
)


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False).stdout


def translate(book: Path, output: Path, *flags: str) -> Path:
    said = output_of(ROOT / "build/tomeglot", "translate", book, "-o", output, *flags)
    if not output.exists():
        sys.exit(said)
    return output


def documents_of(book: Path) -> dict[str, bytes]:
    if not zipfile.is_zipfile(book):
        return {"": book.read_bytes()}
    with zipfile.ZipFile(book) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def is_utf8(content: bytes) -> bool:
    return content.decode(errors="replace").encode() == content


def changed_documents(book: Path, folder: Path, name: str) -> list[str]:
    with ScriptedServer() as server:
        server.on("draft", then=lambda request: numbered(request.paragraphs))
        language = re.findall(
            r'"from":"(\w+)"',
            output_of(ROOT / "build/tomeglot", "translate", book, "--to", "eo", "--dry-run", "--json"),
        )
        same = ["--from", language[0], "--to", language[0], "--translator", server.url, "--mode", "draft"]
        output = translate(
            book, folder / name, *same, "--skip", "glossary,summary", "--project", str(folder / "project")
        )
        if not server.of("draft"):
            return ["nothing was sent"]
    before, after = documents_of(book), documents_of(output)
    texts = [entry for entry, content in before.items() if is_utf8(content)]
    changed = [entry for entry in texts if METADATA.sub(b"", before[entry]) != METADATA.sub(b"", after[entry])]
    return changed if list(before) == list(after) else ["the list of entries"]


def errors_of(book: Path, schema: Path, folder: Path) -> Counter[str]:
    if book.suffix == ".epub":
        said = output_of(*EPUBCHECK, book)
        return Counter(
            re.findall(r"^(?:ERROR|FATAL)\(([\w-]+)\)", said, re.MULTILINE) if "Messages:" in said else [said]
        )
    if book.name.endswith((".fb2", ".fb2.zip")):
        (folder / "plain.xml").write_bytes(next(iter(documents_of(book).values())))
        said = output_of("xmllint", "--nonet", "--noout", "--schema", schema, folder / "plain.xml")
        return Counter(re.findall(r"error ?: (.*)", said))
    if book.suffix == ".docx":
        profile = f"-env:UserInstallation=file://{folder.parent}/office"
        output_of("soffice", profile, "--headless", "--convert-to", "txt:Text", "--outdir", folder / "opened", book)
        return Counter([] if (folder / "opened" / f"{book.stem}.txt").exists() else ["LibreOffice cannot open it"])
    return Counter()


def faults_of(book: Path, checks: list[str], schema: Path, folder: Path) -> list[str]:
    kind = ".fb2.zip" if book.name.endswith(".fb2.zip") else book.suffix
    faults = (
        [f"identity: {entry}" for entry in changed_documents(book, folder, f"same{kind}")]
        if "identity" in checks
        else []
    )
    outputs = {f"{check}{kind}": [f"--{check}"] for check in ("pseudo", "bilingual") if check in checks}
    if "conversion" in checks:
        outputs |= {f"converted{other}": [] for other in (".epub", ".fb2", ".docx") if not kind.startswith(other)}
    for name, flags in outputs.items():
        errors = errors_of(translate(book, folder / name, "--to", "ru", "--pseudo", *flags), schema, folder)
        if errors and not name.startswith("converted"):
            errors -= errors_of(book, schema, folder)
        faults += [f"{name}: {count} of {error}" for error, count in errors.items()]
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("books", type=Path, nargs="+", help="folders or files")
    parser.add_argument("--fb2-schema", type=Path, required=True)
    parser.add_argument("--checks", nargs="+", choices=CHECKS, default=CHECKS)
    arguments = parser.parse_args()

    books = [file for path in arguments.books for file in [path, *sorted(path.rglob("*"))] if file.is_file()]
    failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for book in books:
            with tempfile.TemporaryDirectory(dir=scratch) as folder:
                faults = faults_of(book, arguments.checks, arguments.fb2_schema, Path(folder))
            print(f"{book.name}: {'; '.join(faults) or 'sound'}", flush=True)
            failed += bool(faults)
    print(f"{len(books) - failed} of {len(books)} books are sound")
    sys.exit(failed > 0)


if __name__ == "__main__":
    main()
