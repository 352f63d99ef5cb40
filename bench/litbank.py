"""Score the scan, with no model, against the characters that LitBank's annotators marked.

    python3 bench/litbank.py LITBANK [--spacy CACHE.json] [--misses tuning] [--sample FILE]

LITBANK holds characters.tsv and full/BOOK.txt. A character counts if its annotated names come ten times or more in its
book. It is found if a spelling in the glossary is one of those names, with or without a title.

Two figures count every annotated person, however seldom named, by the names that are spellings in the glossary. A name
that the annotators gave to two people is left out. The entries that `same_as` links count as one.
"Joined" are the entries that have the names of two people. "Split" are the people whose names are in two entries.

Every second book, in the order of their names, is held out: work on the scan looks at the misses of the others only.

With --spacy, the people that en_core_web_sm tags at least three times are scored in the same way. They are kept in
CACHE.json, so spaCy is needed only once.

Junk is counted in the 200 entries whose hashes come first. Their labels, in litbank_junk.tsv, are model-labelled.
An entry is junk if it is an ordinary word, in any language, or a name cut in the wrong place.
"""

import argparse
import csv
import hashlib
import json
import re
import subprocess
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LEAST_MENTIONS = 10
SAMPLE_SIZE = 200
GENDERS = {"M": "male", "F": "female"}
TITLES = re.compile(
    r"^((the|old|mr|mrs|miss|dr|doctor|sir|lord|lady|aunt|uncle|captain|sergeant|judge|squire|master|father|sister) )+"
)


@dataclass
class Entry:
    spellings: list[str]
    gender: str = ""
    category: str = ""
    same_as: str = ""


@dataclass
class Character:
    names: list[str]  # the commonest first
    gender: str
    mentions: int


@dataclass
class Tally:
    characters: int = 0
    found: int = 0
    gendered: int = 0
    given: int = 0
    right: int = 0
    entries: int = 0
    joined: int = 0
    split: int = 0
    misses: list[str] = field(default_factory=list)


def plain(name: str) -> str:
    return " ".join(re.findall(r"\w+", re.sub(r"['’]s\b", "", name).casefold()))


def read_characters(folder: Path, book: str, text: str) -> list[Character]:
    words = " ".join(re.findall(r"\w+", text))
    characters = []
    with (folder / "characters.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["book"] != book:
                continue
            # An annotated mention may have adjectives before the name: "the lovely Charlotte Temple".
            names = {re.sub(r"^([a-z]\S* )+", "", alias) for alias in row["aliases"].split("|")}
            names = {" ".join(re.findall(r"\w+", name.title() if name.isupper() else name)) for name in names}
            longest_first = sorted(names, key=lambda name: (-len(name), name))
            counts = Counter(re.findall(rf"\b(?:{'|'.join(longest_first)})\b", words))
            ordered = sorted(longest_first, key=lambda name: -counts[name])
            characters.append(Character(ordered, GENDERS.get(row["gender"], ""), counts.total()))
    return characters


def find(character: Character, entries: list[Entry]) -> Entry | None:
    for strip in (lambda name: name, lambda name: TITLES.sub("", name)):
        for name in character.names:
            for entry in entries:
                if strip(plain(name)) in (strip(plain(spelling)) for spelling in entry.spellings):
                    return entry
    return None


def score_grouping(tally: Tally, book: str, characters: list[Character], entries: list[Entry]) -> None:
    heads = {plain(name): entry.same_as or entry.spellings[0] for entry in entries[::-1] for name in entry.spellings}
    names = [{plain(name) for name in character.names} for character in characters]
    bearers = Counter(name for own in names for name in own)
    joined: dict[str, list[list[str]]] = {}
    for own in names:
        listed = sorted(name for name in own if bearers[name] == 1 and name in heads)
        for head in (found := {heads[name] for name in listed}):
            joined.setdefault(head, []).append([name for name in listed if heads[name] == head])
        if len(found) > 1:
            tally.split += 1
            tally.misses.append(f"{book}: split: {listed} -> {sorted(found)}")
    for head, people in joined.items():
        if len(people) > 1:
            tally.joined += 1
            tally.misses.append(f"{book}: joined: {people} -> {head}")


def score(tally: Tally, book: str, characters: list[Character], entries: list[Entry]) -> None:
    tally.entries += len(entries)
    score_grouping(tally, book, characters, entries)
    for character in (each for each in characters if each.mentions >= LEAST_MENTIONS):
        entry = find(character, entries)
        gender = entry.gender if entry and character.gender else ""
        tally.characters += 1
        tally.found += entry is not None
        tally.gendered += bool(character.gender)
        tally.given += bool(gender)
        tally.right += bool(gender) and gender == character.gender
        if entry is None or gender != character.gender:
            tally.misses.append(f"{book}: {character} -> {entry}")


def scan(binary: Path, book: Path) -> list[Entry]:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "names.csv"
        subprocess.run([binary, "glossary", "scan", book, "--no-model", "-o", output], check=True, capture_output=True)
        with output.open(encoding="utf-8-sig", newline="") as table:
            return [
                Entry(
                    [row["source"], *filter(None, row["aliases"].split("|"))],
                    row["gender"],
                    row["category"],
                    row.get("same_as", ""),
                )
                for row in csv.DictReader(table)
            ]


def tag_with_spacy(texts: dict[str, str], cache: Path) -> dict[str, list[Entry]]:
    if not cache.exists():
        import spacy  # type: ignore[import-not-found,unused-ignore]

        tagger = spacy.load("en_core_web_sm", enable=["ner"])
        started = time.process_time()
        people = {}
        for book, text in texts.items():
            paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text))
            found = (entity for tagged in tagger.pipe(paragraphs, batch_size=64) for entity in tagged.ents)
            people[book] = Counter(plain(entity.text) for entity in found if entity.label_ == "PERSON")
        cache.write_text(json.dumps(people))
        print(f"spaCy {spacy.__version__} took {time.process_time() - started:.0f} CPU seconds")
    counts = json.loads(cache.read_text())
    return {book: [Entry([name]) for name, count in counts[book].items() if count >= 3] for book in texts}


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} {100 * part / whole:.1f}%" if part else "-"


def report_junk(glossaries: dict[str, list[Entry]], sample_file: Path | None) -> None:
    rows = [(book, entry.spellings[0]) for book, entries in glossaries.items() for entry in entries]
    sample = sorted(rows, key=lambda row: hashlib.sha256("/".join(row).encode()).digest())[:SAMPLE_SIZE]
    lines = (ROOT / "bench/litbank_junk.tsv").read_text(encoding="utf-8").splitlines()
    labels = {(book, source): label for book, source, label in (line.split("\t") for line in lines[1:])}
    counts = Counter(labels.get(row, "unlabelled") for row in sample)
    print(f"\nOf a sample of {len(sample)}, model-labelled: {counts['junk']} junk, {counts['unlabelled']} unlabelled")
    if sample_file:
        rated = (f"{book}\t{source}\t{labels.get((book, source), '')}\n" for book, source in sample)
        sample_file.write_text("book\tsource\tlabel\n" + "".join(rated), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("litbank", type=Path)
    parser.add_argument("--binary", type=Path, default=ROOT / "build/tomeglot")
    parser.add_argument("--spacy", type=Path, metavar="CACHE.json")
    parser.add_argument("--misses", choices=["tuning", "held out", "all"], help="list our misses in these books")
    parser.add_argument("--sample", type=Path, metavar="FILE", help="write the sample, to label it")
    arguments = parser.parse_args()

    books = {path.stem: path for path in sorted((arguments.litbank / "full").glob("*.txt"))}
    texts = {book: path.read_text(encoding="utf-8") for book, path in books.items()}
    systems = {"spaCy": tag_with_spacy(texts, arguments.spacy)} if arguments.spacy else {}
    systems["Tomeglot"] = {book: scan(arguments.binary, path) for book, path in books.items()}

    tallies: dict[tuple[str, str], Tally] = {}
    for index, (book, text) in enumerate(texts.items()):
        characters = read_characters(arguments.litbank, book, text)
        for system, glossaries in systems.items():
            for part in ("held out" if index % 2 else "tuning", "all"):
                score(tallies.setdefault((system, part), Tally()), book, characters, glossaries[book])

    row = "{:<9} {:<9} {:>15} {:>15} {:>15} {:>8} {:>7} {:>6}"
    print(row.format("", "Books", "Found", "Gender given", "Gender right", "Entries", "Joined", "Split"))
    for (system, part), tally in sorted(tallies.items()):
        shares = [(tally.found, tally.characters), (tally.given, tally.gendered), (tally.right, tally.given)]
        print(row.format(system, part, *(share(*pair) for pair in shares), tally.entries, tally.joined, tally.split))
    report_junk(systems["Tomeglot"], arguments.sample)
    if arguments.misses:
        print("\n".join(tallies["Tomeglot", arguments.misses].misses))


if __name__ == "__main__":
    main()
