"""Send real books through other tools and back: the published schemas, translate-toolkit and LibreOffice.

    python3 bench/exchange.py --schemas DIR BOOK...

The books are English, and a scripted server translates them. DIR has xliff-1.2/xliff-core-1.2-strict.xsd,
tmx/tmx14.dtd, and a catalog.xml that leads to a local xml.xsd. It needs xmllint, soffice and the tests' packages.
"""

import argparse
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from translate.storage import xliff

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from support.program import BINARY  # noqa: E402
from support.scripted_server import Request, ScriptedServer  # noqa: E402
from support.word_editing import WordFile, text_of, w  # noqa: E402

MOST_EDITS = 200


def note_on_first(request: Request) -> object:
    return {"notes": [{"paragraph": 1, "problem": "Too stiff"}]} if request.stage == "review" else None


def new_word(number: int) -> str:
    return f"правка{number}ъ"


def edit_xliff(file: Path) -> int:
    store = xliff.xlifffile.parsefile(str(file))
    units = [unit for unit in store.units if unit.target]
    picked = random.Random(1).sample(units, min(MOST_EDITS, len(units)))
    for number, unit in enumerate(picked):
        [target] = unit.rich_target
        target.sub.insert(0, f"{new_word(number)} ")
        unit.rich_target = [target]
    store.save()
    return len(picked)


def edit_docx(file: Path, is_table: bool) -> int:
    """Changes a word in some paragraphs. Half of the changes are tracked, and a third each are split and merged."""
    rng, word = random.Random(1), WordFile(file)
    fit = [node for node in word.all("p") if sum(map(str.islower, text_of(node))) > 40 and "е" in text_of(node)]
    fit = [node for node in fit if not is_table or node.getparent().tag == w("tc")][::3]
    picked = rng.sample(fit, min(MOST_EDITS, len(fit)))
    for number, node in enumerate(picked):
        word.tracked = number % 2 == 0
        words = [each for each in text_of(node).split() if each.isalpha() and not each.isascii()]
        word.replace(f"{words[0]} " if f"{words[0]} " in text_of(node) else words[0], f"{new_word(number)} ", node)
        following = node.getnext()
        if number % 3 == 0 and ". " in text_of(node).strip():
            word.split_before(text_of(node).split(". ", 1)[1], node)
        elif number % 3 == 1 and text_of(node).endswith(".") and following is not None and following.tag == w("p"):
            word.merge_with_next(node)
    word.save()
    return len(picked)


class Trial:
    def __init__(self, book: Path, folder: Path, url: str) -> None:
        self.folder, self.seconds = folder, 0.0
        self.translate = ["translate", str(book), "--from", "en", "--to", "ru", "--translator", url, "-o", "out.txt"]
        self.translate += ["--skip", "glossary,summary,correct,proofread", "--project"]
        self.run(*self.translate, "project")

    def run(self, *arguments: str) -> str:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        result = subprocess.run([BINARY, *arguments], cwd=self.folder, capture_output=True, text=True, check=False)
        self.seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        if result.returncode not in (0, 3):
            sys.exit(result.stderr)
        return result.stdout

    def is_valid(self, name: str, schemas: Path, *flags: str) -> bool:
        self.run("export", "project", "-o", name)
        environment = os.environ | {"XML_CATALOG_FILES": str(schemas / "catalog.xml")}
        command = ["xmllint", "--nonet", "--noout", *flags, name]
        return subprocess.run(command, cwd=self.folder, env=environment, capture_output=True).returncode == 0

    def saved_again(self, file: Path) -> Path:
        if file.suffix == ".xlf":
            xliff.xlifffile.parsefile(str(file)).savefile(str(self.folder / "saved.xlf"))
            return self.folder / "saved.xlf"
        profile = f"-env:UserInstallation={(self.folder.parent / 'office').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "docx:MS Word 2007 XML", "--outdir", "saved"]
        subprocess.run([*command, file], cwd=self.folder, capture_output=True, check=True)
        return self.folder / "saved" / file.name

    def take_in(self, file: Path) -> Any:
        saved = self.saved_again(file)
        shutil.rmtree(self.folder / "copy", ignore_errors=True)
        shutil.copytree(self.folder / "project", self.folder / "copy")
        return json.loads(self.run("import", "copy", str(saved), "--json"))

    def round_trip(self, name: str, *flags: str) -> bool:
        file = self.folder / name
        self.run("export", "project", "-o", name, *flags)
        out, idle = self.seconds, self.take_in(file)
        made = edit_xliff(file) if file.suffix == ".xlf" else edit_docx(file, bool(flags))
        report = self.take_in(file)
        back = self.seconds
        self.run(*self.translate, "copy")
        self.run("export", "copy", "-o", "all.jsonl")
        text = (self.folder / "all.jsonl").read_text()
        current = " ".join(json.loads(line)["plain_translation"] or "" for line in text.split("\n") if line)
        kept = sum(current.count(new_word(number)) == 1 for number in range(made))
        left_out = idle["left_out"] + report["left_out"]
        print(
            f"  {name:<11} saved again: {idle['changed']} of {idle['changed'] + idle['unchanged']} changed;"
            f" {made} edits: {report['changed']} changed, {kept} there after a rerun; {len(left_out)} left out;"
            f" out {out:.2f} and back {back:.2f} CPU s"
        )
        for each in left_out[:5]:
            print(f"    {each['place']}: {each['message']}: {each['text'][:60]}")
        return bool(idle["changed"] == 0 and report["changed"] == kept == made and not left_out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--schemas", type=Path, required=True)
    parser.add_argument("books", type=Path, nargs="+")
    arguments = parser.parse_args()
    schemas, results = arguments.schemas.resolve(), []
    with tempfile.TemporaryDirectory() as name, ScriptedServer(models=["writer"]) as server:
        server.script = note_on_first
        for book in arguments.books:
            trial = Trial(book.resolve(), Path(tempfile.mkdtemp(dir=name)), server.url)
            valid = [
                trial.is_valid("out.xlf", schemas, "--schema", str(schemas / "xliff-1.2/xliff-core-1.2-strict.xsd")),
                trial.is_valid("out.tmx", schemas, "--dtdvalid", str(schemas / "tmx/tmx14.dtd")),
            ]
            trial.run("export", "project", "-o", "book.docx", "--as", "book")
            print(f"{book.name}: XLIFF and TMX are valid: {valid}; a plain DOCX takes {trial.seconds:.2f} CPU s")
            results += [*valid, trial.round_trip("out.xlf"), trial.round_trip("text.docx")]
            results.append(trial.round_trip("table.docx", "--as", "table"))
    sys.exit(0 if all(results) else "Not everything came back as it should.")


if __name__ == "__main__":
    main()
