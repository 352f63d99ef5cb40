"""Run the checks on human translations, then plant one fault at a time in them and count how many are caught.

    python3 bench/checks.py PARALLEL [--seed N] [--verbose]

PARALLEL holds en-LANG.jsonl from WMT24++, each with two human translations. A scripted server hands them to the real
program as drafts. A paragraph is flagged if it gets any finding or is refused. A fault is caught if it brings a
finding of the kind that it calls for, which the good paragraph does not have, or if code repairs it. The thresholds for
length were set on the paragraphs with even numbers, and the others are held out. A novel soon shows how terse its
translator is, and these stories are too short for that, so the ratio of the even paragraphs is given as a setting.

The glossary, parallel_names.csv, has each name as the translators mostly wrote it. If sacrebleu is installed, chrF
is compared with its figure too.
"""

import argparse
import csv
import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from support.program import BINARY  # noqa: E402
from support.scripted_server import ScriptedServer  # noqa: E402

LANGUAGES = ("ru", "de", "es", "zh", "ja")
COLUMNS = ("reference", "post_edit")
NARRATORS = {"detestable": "female", "forever_snow": "unknown"}
LETTERS = {"ru": "аеиоуклмнрст", "de": "aeiouklmnrst", "es": "aeiouklmnrst", "zh": "玛拉德斯特", "ja": "マラドスト"}
STRANGERS = {"ru": "Джордж", "de": "Georg", "es": "Jorge", "zh": "乔治", "ja": "ジョージ"}
NOTES = {
    "ru": "Примечание: игра слов.",
    "de": "Anmerkung: ein Wortspiel.",
    "es": "Nota: un juego de palabras.",
    "zh": "译注：双关语。",
    "ja": "訳注：言葉遊び。",
}
LOOKALIKES = dict(zip("aeopcаеорс", "аеорсaeopc", strict=True))
# The expected length follows the book's own, so faults of length are planted in so many turns, a few at a time.
TURNS = 7


@dataclass
class Checked:
    text: str  # as it is in the finished book
    findings: set[tuple[str, str]]  # by kind and message


@dataclass
class Paragraph:
    source: str
    text: str
    language: str
    narrator: str
    names: dict[str, dict[str, str]]  # the glossary's rows, by source
    is_held_out: bool  # no threshold was set on it
    pool: list[str]  # the sentences of the whole translation

    def sentences(self) -> list[str]:
        return re.findall(r".+?(?:[.!?]\s|[。！？][”」]?|$)", self.text)

    def replace(self, found: re.Match[str], new: str) -> str:
        return self.text[: found.start()] + new + self.text[found.end() :]

    def mentions(self) -> list[tuple[str, re.Match[str]]]:
        """The names that stand in both, where the translation has them."""
        whole = {"zh": "{}", "ja": "(?<![ァ-ー]){}(?![ァ-ー])", "ru": r"\b{}"}.get(self.language, r"\b{}\b")
        return [
            (source, found)
            for source, row in self.names.items()
            if re.search(rf"\b{source}\b", self.source)
            for found in re.finditer(whole.format(row["target"]), self.text)
        ]


def misspell_name(paragraph: Paragraph, dice: random.Random) -> str | None:
    if not paragraph.mentions():
        return None
    _, found = dice.choice(paragraph.mentions())
    name, letter = found[0], dice.choice(LETTERS[paragraph.language])
    at = dice.randrange(1, len(name))
    slip = dice.choice(["", letter, letter + name[at]])
    return paragraph.replace(found, name[:at] + slip + name[at + 1 :])


def swap_name(paragraph: Paragraph, dice: random.Random) -> str | None:
    if not paragraph.mentions():
        return None
    return paragraph.replace(dice.choice(paragraph.mentions())[1], STRANGERS[paragraph.language])


def leave_name(paragraph: Paragraph, dice: random.Random) -> str | None:
    if not paragraph.mentions():
        return None
    source, found = dice.choice(paragraph.mentions())
    return paragraph.replace(found, source)


def flip_gender(paragraph: Paragraph, dice: random.Random) -> str | None:
    """Of a Russian past tense right after a subject whose gender is known."""
    subjects = ["[Оо]на?", *(row["target"] for row in paragraph.names.values() if row["gender"])]
    narration = re.sub("«.*?»", lambda speech: " " * len(speech[0]), paragraph.text)
    verb = r"(?:не )?\w+[аяеиыу](л|ла|лся|лась)\b"
    found = list(re.finditer(rf"\b(?:{'|'.join(subjects)}) {verb}", paragraph.text))
    found += re.finditer(rf"\b[Яя] {verb}", narration) if paragraph.narrator != "unknown" else []
    if not found:
        return None
    start, end = dice.choice(found).span(1)
    flipped = {"л": "ла", "ла": "л", "лся": "лась", "лась": "лся"}[paragraph.text[start:end]]
    return paragraph.text[:start] + flipped + paragraph.text[end:]


def spoil_number(paragraph: Paragraph, dice: random.Random) -> str | None:
    numbers = [found for found in re.finditer(r"\d+", paragraph.text) if str(int(found[0])) in paragraph.source]
    if not numbers:
        return None
    found = dice.choice(numbers)
    return paragraph.replace(found, dice.choice(["", str(int(found[0]) + dice.randrange(1, 40))]))


def leave_source(paragraph: Paragraph, dice: random.Random) -> str | None:
    clauses = re.findall(r"\w+(?: \w+){4,}", paragraph.source)
    if not clauses:
        return None
    sentences = paragraph.sentences()
    sentences.insert(dice.randrange(len(sentences)), dice.choice(clauses) + ". ")
    return "".join(sentences)


def mix_alphabets(paragraph: Paragraph, dice: random.Random) -> str | None:
    letters = list(re.finditer(rf"(?<=[^\W\d]{{2}})[{''.join(LOOKALIKES)}]", paragraph.text))
    if not letters or paragraph.language in ("zh", "ja"):
        return None
    found = dice.choice(letters)
    return paragraph.replace(found, LOOKALIKES[found[0]])


def drop_quote(paragraph: Paragraph, dice: random.Random) -> str | None:
    marks = list(re.finditer('["«»„“”「」]', paragraph.text))
    return paragraph.replace(dice.choice(marks), "") if marks else None


def repeat_sentence(paragraph: Paragraph, dice: random.Random) -> str | None:
    sentences = paragraph.sentences()
    at = dice.randrange(len(sentences))
    sentences[at] = (sentences[at].strip() + " ") * dice.choice([2, 3, 6])
    return "".join(sentences)


def is_long(sentence: str, paragraph: Paragraph) -> bool:
    """Of 40 characters, or as many as say as much in Chinese and Japanese."""
    return len(sentence.strip()) >= {"zh": 14, "ja": 18}.get(paragraph.language, 40)


def lose_two_fifths(paragraph: Paragraph, dice: random.Random) -> str | None:
    """Just so much, whatever the sentences, and the rest still ends with its stop."""
    if len(paragraph.source) < 40:
        return None
    lost = round(0.4 * len(paragraph.text))
    start = dice.randrange(1, len(paragraph.text) - lost - 1)
    return paragraph.text[:start] + paragraph.text[start + lost :]


def drop_sentence(paragraph: Paragraph, dice: random.Random) -> str | None:
    sentences = paragraph.sentences()
    long = [at for at, sentence in enumerate(sentences) if is_long(sentence, paragraph)]
    if len(sentences) < 2 or not long:
        return None
    del sentences[dice.choice(long)]
    return "".join(sentences)


def add_sentence(paragraph: Paragraph, dice: random.Random) -> str | None:
    """One from elsewhere in the text, with nothing that another check could see."""
    plain = r"[^\d«»„“”\"「」()]+[.!?。！？]"
    others = [each for each in paragraph.pool if each not in paragraph.text and re.fullmatch(plain, each)]
    sentences = [sentence.strip() for sentence in paragraph.sentences()]
    added = dice.choice([sentence for sentence in others if is_long(sentence, paragraph)])
    sentences.insert(dice.randrange(len(sentences) + 1), added)
    return ("" if paragraph.language in ("zh", "ja") else " ").join(sentences)


def add_markup(paragraph: Paragraph, dice: random.Random) -> str | None:
    """Of the kinds that cannot be removed for sure."""
    words = list(re.finditer(r"\w+", paragraph.text))
    found = dice.choice(words) if words else None
    shape = dice.choice(["**{}", "{}\ufffd", "{} 🙂", "[{}](https://example.com)"])
    return paragraph.replace(found, shape.format(found[0])) if found else None


def add_note(paragraph: Paragraph, dice: random.Random) -> str | None:
    return f"{paragraph.text} {dice.choice(['({})', '[{}]', '{}']).format(NOTES[paragraph.language])}"


Plant = Callable[[Paragraph, random.Random], str | None]
FAULTS: dict[str, tuple[Plant, str]] = {
    "A name misspelled": (misspell_name, "name"),
    "Another name in its place": (swap_name, "name"),
    "A name left as in the source": (leave_name, "name"),
    "A verb in the wrong gender": (flip_gender, "gender"),
    "A number changed or dropped": (spoil_number, "numbers"),
    "A clause of the source left in": (leave_source, "leftover language refused"),
    "A letter from another alphabet": (mix_alphabets, "mixed-alphabets"),
    "A quotation mark dropped": (drop_quote, "quotes"),
    "A sentence said 2 to 6 times": (repeat_sentence, "doubled length refused"),
    "Markup or a stray character added": (add_markup, "additions"),
    "A translator's note added": (add_note, "additions"),
}
LENGTH_FAULTS: dict[str, tuple[Plant, str]] = {
    "A sentence of 40 characters dropped": (drop_sentence, "length refused name numbers quotes"),
    "A sentence of 40 characters added": (add_sentence, "length refused"),
    "40% of the text lost": (lose_two_fifths, "length refused"),
}
GOOD = "Good paragraphs flagged"
PARTS: dict[str, Callable[[Paragraph], bool]] = {
    "All": lambda _: True,
    "Even half": lambda paragraph: not paragraph.is_held_out,
    "Held-out half": lambda paragraph: paragraph.is_held_out,
    "Held-out Russian": lambda paragraph: paragraph.is_held_out and paragraph.language == "ru",
}


def read_paragraphs(folder: Path, language: str, column: str) -> list[Paragraph]:
    rows = [json.loads(line) for line in (folder / f"en-{language}.jsonl").read_text(encoding="utf-8").splitlines()]
    whole = " ".join(row[column] for row in rows)
    with (ROOT / "bench/parallel_names.csv").open(encoding="utf-8") as table:
        names = {
            row["source"]: row | {"target": max(row[language].split("/"), key=whole.count)}
            for row in csv.DictReader(table)
        }
    pool: list[str] = []
    paragraphs = [
        Paragraph(source, text, language, narrator, names, row["segment_id"] % 2 == 1, pool)
        for row in rows
        for source, text in [(" ".join(row["source"].split()), " ".join(row[column].split()))]
        for story, narrator in NARRATORS.items()
        if story in row["document_id"]
    ]
    pool += (sentence.strip() for paragraph in paragraphs for sentence in paragraph.sentences())
    return paragraphs


def check_story(paragraphs: list[Paragraph], texts: list[str]) -> list[Checked]:
    first = paragraphs[0]
    drafts = {paragraph.source: text for paragraph, text in zip(paragraphs, texts, strict=True)}
    even = [paragraph for paragraph in paragraphs if not paragraph.is_held_out]
    ratio = sum(len(each.text) for each in even) / sum(len(each.source) for each in even)
    with tempfile.TemporaryDirectory() as name, ScriptedServer() as server:
        folder = Path(name)
        server.on("draft", then=lambda request: request.prose(drafts[source] for source in request.paragraphs))
        server.on("summary", then={"summary": "-", "people": [], "narrator": first.narrator})
        (folder / "book.txt").write_text("\n\n".join(drafts) + "\n", encoding="utf-8")
        (folder / "names.json").write_text(json.dumps(list(first.names.values())), encoding="utf-8")
        command = ["translate", "book.txt", "--from", "en", "--to", first.language, "--translator", server.url]
        command += ["--mode", "draft", "--skip", "glossary", "--glossary", "names.json", "--json", "-o", "out.txt"]
        command += ["--set", "length_tolerance=100"]  # the rule for whole blocks would be a second chance
        command += ["--set", f"length_ratio={ratio:.3f}"]
        report = json.loads(subprocess.run([BINARY, *command], cwd=folder, capture_output=True, check=False).stdout)
        written = (folder / "out.txt").read_text(encoding="utf-8").strip().split("\n\n")
    found = [Checked(text, set()) for text, _ in zip(written, paragraphs, strict=True)]
    for remark in report["findings"] + [remark | {"kind": "refused"} for remark in report["untranslated"]]:
        found[int(remark["place"].removeprefix("line ")) // 2].findings.add((remark["kind"], remark["message"]))
    return found


def check(paragraphs: list[Paragraph], texts: list[str]) -> list[Checked]:
    found = []
    for narrator in NARRATORS.values():
        story = [index for index, paragraph in enumerate(paragraphs) if paragraph.narrator == narrator]
        found += check_story([paragraphs[index] for index in story], [texts[index] for index in story])
    return found


def compare_chrf(folder: Path) -> None:
    try:
        import sacrebleu  # type: ignore[import-not-found,unused-ignore]
    except ImportError:
        return
    print(f"\nchrF of the first translation against the second; ours, and sacreBLEU {sacrebleu.__version__}'s")
    for language in LANGUAGES:
        first, second = ([each.text for each in read_paragraphs(folder, language, column)] for column in COLUMNS)
        with tempfile.TemporaryDirectory() as name:
            for file, lines in (("first.txt", first), ("second.txt", second)):
                (Path(name) / file).write_text("\n".join(lines) + "\n", encoding="utf-8")
            command = ["eval", "first.txt", "--reference", "second.txt", "--json"]
            ours = json.loads(subprocess.check_output([BINARY, *command], cwd=name))["chrf"]
        print(f"{language}  {ours:.10f}  {sacrebleu.corpus_chrf(first, [second]).score:.10f}")


class Tally:
    """What was planted and what was caught, by the kind of fault, the half of the text and the language."""

    def __init__(self, dice: random.Random, is_verbose: bool) -> None:
        self.dice, self.is_verbose = dice, is_verbose
        self.outcomes: list[tuple[str, Paragraph, bool]] = []

    def take_good(self, paragraphs: list[Paragraph], clean: list[Checked]) -> None:
        for paragraph, found in zip(paragraphs, clean, strict=True):
            self.outcomes.append((GOOD, paragraph, bool(found.findings)))
            for kind, message in sorted(found.findings):
                print(f"{paragraph.language}{', held out' * paragraph.is_held_out}: {kind}: {message}")
                if self.is_verbose:
                    print(f"    {paragraph.source}\n    {paragraph.text}")

    def plant(self, fault: str, paragraphs: list[Paragraph], clean: list[Checked], turns: int = 1) -> None:
        plant, kinds = (FAULTS | LENGTH_FAULTS)[fault]
        for turn in range(turns):
            texts = [(at % turns == turn and plant(each, self.dice)) or each.text for at, each in enumerate(paragraphs)]
            for paragraph, text, before, after in zip(paragraphs, texts, clean, check(paragraphs, texts), strict=True):
                if text != paragraph.text:
                    is_flagged = any(kind in kinds.split() for kind, _ in after.findings - before.findings)
                    noticed = is_flagged or after.text == before.text
                    self.outcomes.append((fault, paragraph, noticed))
                    if self.is_verbose and not noticed:
                        print(f"    MISSED {fault}: {text}")

    def print_row(self, name: str, faults: Collection[str]) -> None:
        cells = []
        for belongs in PARTS.values():
            found = [noticed for fault, paragraph, noticed in self.outcomes if fault in faults and belongs(paragraph)]
            cells.append(f"{sum(found):>5} of {len(found):<4} {100 * sum(found) / max(len(found), 1):5.1f}%")
        print(f"{name:<36}", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parallel", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="show the false alarms, and the faults that are missed")
    arguments = parser.parse_args()
    tally = Tally(random.Random(arguments.seed), arguments.verbose)
    for language in LANGUAGES:
        for column in COLUMNS:
            paragraphs = read_paragraphs(arguments.parallel, language, column)
            clean = check(paragraphs, [paragraph.text for paragraph in paragraphs])
            tally.take_good(paragraphs, clean)
            for fault in FAULTS if column == COLUMNS[0] else ():
                tally.plant(fault, paragraphs, clean)
            for fault in LENGTH_FAULTS:
                tally.plant(fault, paragraphs, clean, TURNS)

    print(f"\n{'':<36}", *(f"{part:>20}" for part in PARTS))
    for fault in (GOOD, *LENGTH_FAULTS, *FAULTS):
        tally.print_row(fault, [fault])
    tally.print_row("All but the faults of length", FAULTS)
    compare_chrf(arguments.parallel)


if __name__ == "__main__":
    main()
