"""Measure `tomeglot learn`: how right its pairs and names are, what it refuses, and what a long novel costs.

    python3 bench/learn.py DATA

DATA has `parallel/en-LANG.jsonl` (WMT24++: `source`, `reference` and `post_edit`, a paragraph a line) and
`books/`, with `epub3/war-and-peace.epub`, `txt/frankenstein-84-0.txt` and `txt/time-machine-35.txt`.

Each human translation loses 5% of its paragraphs, gains a preface, and is either paragraphed anew or left with no
paragraph marks. A pair is right if both of its ends are in the same original paragraph on both sides: exactly at its
border, or else inside it on both sides and no more than a fifth of it apart. A name is right if `parallel_names.csv` or
`learn_names.csv` has that very dictionary form. Both are model-labelled, and a name that they lack counts as wrong.

The long novel has no human translation here. Its other side is a mock: `--pseudo`, cut and paragraphed anew.
"""

import argparse
import csv
import json
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from itertools import accumulate, product
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from overhead import measure  # noqa: E402

from support.program import BINARY  # noqa: E402

TARGET_RIGHT = 0.95
LEAST_COVERED = 0.8  # or it could be right by keeping only the easy pairs
TARGET_SECONDS = 20
TARGET_MEGABYTES = 500
CUT = 0.05
SENTENCE_END = re.compile(r"(?<=[.!?…])\s+(?=[^\W\d_]|[«„“\"—¿¡])(?![a-zа-яё])|(?<=[。！？])(?![」』”。！？])")
PREFACES = {
    "ru": "От переводчика. Эти два рассказа впервые появились в сети. Я прочёл их зимой и долго не мог забыть. "
    "Почему они так трогают? Кари растёт во дворце одна, а рядом с ней только Айвори. Антон и Эл живут совсем в другом "
    "мире, но и там никто никому не верит. Имена я передаю на слух. Благодарю всех, кто читал черновик. В путь!",
    "de": "Vorwort. Diese beiden Geschichten erschienen zuerst im Netz. Ich las sie im Winter und vergaß sie nicht. "
    "Warum rühren sie uns so? Kari wächst allein im Palast auf, und nur Ivory steht ihr bei. Anton und Al leben in "
    "einer anderen Welt, doch auch dort traut keiner dem anderen. Ich danke allen, die den Entwurf lasen. Los geht es!",
    "es": "Prólogo. Estos dos relatos aparecieron primero en la red. Los leí en invierno y no pude olvidarlos. "
    "¿Por qué conmueven tanto? Kari crece sola en el palacio, y solo Ivory la acompaña. Anton y Al viven en otro "
    "mundo, pero allí tampoco se fía nadie de nadie. Doy las gracias a quienes leyeron el borrador. ¡Adelante!",
    "zh": "译者序。这两个故事最早发表在网上。我在冬天读到它们，久久不能忘怀。它们为什么如此动人？"
    "卡莉独自在宫中长大，身边只有艾弗里。安东生活在另一个世界，可那里的人同样互不信任。感谢所有读过初稿的朋友。出发吧！",
    "ja": "訳者まえがき。この二つの物語は最初ネットで発表された。私は冬にそれを読み、長く忘れられなかった。"
    "なぜこれほど心を打つのだろう？カリは宮殿で一人育ち、そばにはアイボリーしかいない。"
    "アントンは別の世界に生きているが、そこでも誰も人を信じない。草稿を読んでくれた皆に感謝する。さあ、始めよう！",
}

Paragraphs = dict[int, str]  # by their numbers in the original; the preface is -1


def letters_of(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


class Places:
    """Finds passages of a text, in order, and says where in its original paragraphs they start and end."""

    def __init__(self, paragraphs: Paragraphs) -> None:
        letters = {number: letters_of(text) for number, text in paragraphs.items() if letters_of(text)}
        self.numbers = list(letters)
        self.starts = [0, *accumulate(map(len, letters.values()))]
        self.text = "".join(letters.values())
        self.reached = 0

    def ends_of(self, passage: str) -> list[tuple[int, float]]:
        letters = letters_of(passage)
        start = self.text.find(letters, self.reached)
        if start < 0 or not letters:
            return []
        self.reached = start + len(letters)
        ends = []
        for at, inside in ((start, start), (self.reached, self.reached - 1)):
            index = bisect_right(self.starts, inside) - 1
            ends.append(
                (self.numbers[index], (at - self.starts[index]) / (self.starts[index + 1] - self.starts[index]))
            )
        return ends


def is_right(ours: list[tuple[int, float]], theirs: list[tuple[int, float]]) -> bool:
    def agree(first: tuple[int, float], second: tuple[int, float]) -> bool:
        leeway = 0 if {first[1], second[1]} & {0, 1} else 0.2
        return first[0] == second[0] and abs(first[1] - second[1]) <= leeway

    return bool(ours and theirs) and all(map(agree, ours, theirs))


def judge_pairs(series: Path, source: Paragraphs, translation: Paragraphs, start: int = 0) -> Counter[str]:
    with closing(sqlite3.connect(series / "series.db")) as database:
        pairs = database.execute("SELECT source, translation FROM paragraphs ORDER BY rowid").fetchall()
    sources, translations = (
        Places({number: text for number, text in source.items() if number >= start}),
        Places(translation),
    )
    right = [text for text, other in pairs if is_right(sources.ends_of(text), translations.ends_of(other))]
    return Counter(
        pairs=len(pairs),
        right=len(right),
        letters=sum(len(letters_of(text)) for number, text in source.items() if number in translation),
        covered=sum(len(letters_of(text)) for text in right),
    )


def cut_and_prefaced(paragraphs: list[str], preface: str, rng: random.Random) -> Paragraphs:
    cut = set(rng.sample(range(len(paragraphs)), round(CUT * len(paragraphs) + 0.5)))
    return {-1: preface} | {number: text for number, text in enumerate(paragraphs) if number not in cut}


def laid_out(paragraphs: Paragraphs, layout: str, language: str, rng: random.Random) -> str:
    """Anew, half of the borders go, and a paragraph ends after one in five of the other sentences."""
    space = "" if language in ("zh", "ja") else " "
    kept, added = (0.5, 0.2) if layout == "anew" else (0, 0)
    parts = []
    for text in paragraphs.values():
        sentences = [sentence for sentence in SENTENCE_END.split(text) if sentence]
        for index, sentence in enumerate(sentences, 1):
            parts += [sentence, "\n\n" if rng.random() < (kept if index == len(sentences) else added) else space]
    return "".join(parts).strip() + "\n"


def labels_for(language: str) -> dict[str, list[str]]:
    labels: dict[str, list[str]] = {}
    for name in ("parallel_names.csv", "learn_names.csv"):
        with (ROOT / "bench" / name).open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                labels.setdefault(row["source"], []).extend(row[language].split("/"))
    return labels


def learn(folder: Path, source: str, translation: str, language: str) -> subprocess.CompletedProcess[str]:
    (folder / "source.txt").write_text(source)
    (folder / "translation.txt").write_text(translation)
    command = [str(BINARY), "learn", "source.txt", "translation.txt", "--series", "series", "--to", language, "--json"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def trial(rows: list[dict[str, str]], language: str, field: str, layout: str, seed: int) -> Counter[str]:
    rng = random.Random(seed)
    source = dict(enumerate(row["source"] for row in rows))
    translation = cut_and_prefaced([row[field] for row in rows], PREFACES[language], rng)
    with tempfile.TemporaryDirectory() as scratch:
        result = learn(
            Path(scratch), "\n\n".join(source.values()), laid_out(translation, layout, language, rng), language
        )
        if result.returncode != 0:
            sys.exit(f"{language}, {field}, {layout}, seed {seed}: {result.stderr}")
        counts = judge_pairs(Path(scratch) / "series", source, translation)
    labels, report = labels_for(language), json.loads(result.stdout)
    counts["unsettled"] = len(report["unsettled"])
    for name in report["names"]:
        spellings = [[name["source"], name["target"]], *(each.split(" = ") for each in name["aliases"] if "=" in each)]
        for spelling, target in spellings:
            counts["names"] += 1
            counts["names right" if target in labels.get(spelling, []) else f"wrong: {spelling} = {target}"] += 1
    return counts


def read_rows(data: Path, language: str) -> list[dict[str, str]]:
    return [json.loads(line) for line in (data / f"parallel/en-{language}.jsonl").read_text().splitlines()]


def measure_accuracy(data: Path, languages: list[str], seeds: range) -> bool:
    print("Into  Marks  Pairs   Right  Worst run  Text covered  Names   Right  Left to the model")
    is_met = True
    for language, layout in product(languages, ("anew", "none")):
        rows = read_rows(data, language)
        runs = [trial(rows, language, field, layout, seed) for field in ("reference", "post_edit") for seed in seeds]
        total = sum(runs, Counter[str]())
        pairs, names = total["right"] / total["pairs"], total["names right"] / max(total["names"], 1)
        worst, covered = min(run["right"] / run["pairs"] for run in runs), total["covered"] / total["letters"]
        print(
            f"{language:4}  {layout:5}  {total['pairs']:5}  {pairs:6.1%}  {worst:9.1%}  {covered:12.1%}  "
            f"{total['names']:5}  {names:6.1%}  {total['unsettled']:17}",
            *(f"\n        {key} ({count})" for key, count in total.items() if key.startswith("wrong")),
            flush=True,
        )
        is_met &= min(pairs, names) >= TARGET_RIGHT and covered >= LEAST_COVERED
    return is_met


def story_of(file: Path) -> list[str]:
    """Without the notices of Project Gutenberg, as the reader skips what follows the closing one."""
    story = re.split(r"^\*\*\* ?(?:START|END) OF .*", file.read_text("utf-8-sig"), flags=re.MULTILINE)[1]
    return [" ".join(text.split()) for text in story.split("\n\n") if text.strip() and "Gutenberg" not in text]


def measure_finding(data: Path, languages: list[str]) -> bool:
    """The translation of each excerpt, as a trial chapter, is sought in two novels with the excerpts between them."""
    novels = [story_of(data / "books/txt" / name) for name in ("frankenstein-84-0.txt", "time-machine-35.txt")]
    total, found = Counter[str](), []
    for language in languages:
        rows = read_rows(data, language)
        source = dict(enumerate([*novels[0], *(row["source"] for row in rows), *novels[1]]))
        for excerpt in sorted({row["document_id"] for row in rows}):
            numbered = enumerate(rows, len(novels[0]))
            translation = {number: row["reference"] for number, row in numbered if row["document_id"] == excerpt}
            text = laid_out(translation, "anew", language, random.Random(1))
            with tempfile.TemporaryDirectory() as scratch:
                found.append(learn(Path(scratch), "\n\n".join(source.values()), text, language).returncode == 0)
                if found[-1]:
                    total += judge_pairs(Path(scratch) / "series", source, translation, start=len(novels[0]))
    right, covered = total["right"] / max(total["pairs"], 1), total["covered"] / max(total["letters"], 1)
    print(f"Excerpts of 1,000 words in a long book: {sum(found)} of {len(found)} found,", end=" ")
    print(f"{right:.1%} of their pairs right, {covered:.1%} of their text covered")
    return right >= TARGET_RIGHT


def measure_refusals(data: Path, languages: list[str]) -> bool:
    """Each of the four excerpts, and each of the two stories, with the translation of another."""
    refused = []
    for language, length in product(languages, (None, len("test-en-literary_detest"))):
        parts: dict[str, list[dict[str, str]]] = {}
        for row in read_rows(data, language):
            parts.setdefault(row["document_id"][:length], []).append(row)
        for ours, theirs in product(parts.values(), repeat=2):
            if ours is not theirs:
                with tempfile.TemporaryDirectory() as scratch:
                    texts = [
                        "\n\n".join(row[field] for row in rows)
                        for rows, field in ((ours, "source"), (theirs, "reference"))
                    ]
                    result = learn(Path(scratch), texts[0], texts[1], language)
                    is_untouched = not (Path(scratch) / "series").exists()
                    refused.append(result.returncode == 2 and "do not match" in result.stderr and is_untouched)
    print(f"Texts that do not match: {sum(refused)} of {len(refused)} refused")
    return all(refused)


def measure_cost(book: Path) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        folder, rng = Path(scratch), random.Random(1)
        translate = [str(BINARY), "translate", str(book), "--to", "ru", "--json"]
        dry_run = measure([*translate, "--dry-run"], folder)
        measure([*translate, "--pseudo", "-o", "mock.txt"], folder)
        mock = cut_and_prefaced((folder / "mock.txt").read_text().split("\n\n"), PREFACES["ru"], rng)
        (folder / "mock.txt").write_text(laid_out(mock, "anew", "ru", rng))
        cost = measure(
            [str(BINARY), "learn", str(book), "mock.txt", "--series", "series", "--to", "ru", "--json"], folder
        )
    print(f"{book.name}, with a mock translation (--pseudo, cut and paragraphed anew):")
    print(f"  translate --dry-run  {dry_run.seconds:5.1f} CPU s  {dry_run.megabytes:4.0f} MB")
    print(f"  learn                {cost.seconds:5.1f} CPU s  {cost.megabytes:4.0f} MB", end="  ")
    report = cost.report
    print(f"{report['pairs']} pairs, {report['source_matched']:.0%} of the book, {len(report['names'])} names")
    return cost.seconds < TARGET_SECONDS and cost.megabytes < TARGET_MEGABYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--languages", nargs="+", choices=list(PREFACES), default=list(PREFACES))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--only", choices=["accuracy", "finding", "refusals", "cost"])
    arguments = parser.parse_args()
    data, seeds = arguments.data.resolve(), range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    parts: dict[str, Callable[[], bool]] = {
        "accuracy": lambda: measure_accuracy(data, arguments.languages, seeds),
        "finding": lambda: measure_finding(data, arguments.languages),
        "refusals": lambda: measure_refusals(data, arguments.languages),
        "cost": lambda: measure_cost(data / "books/epub3/war-and-peace.epub"),
    }
    missed = [name for name, run in parts.items() if arguments.only in (None, name) and not run()]
    sys.exit(f"Missed: {', '.join(missed)}" if missed else None)


if __name__ == "__main__":
    main()
