"""The paced back end: every figure here is simulated."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from clock import Clock
from paced_server import PacedServer
from rig_a import REFERENCE_CHUNK_CHARACTERS, REFERENCE_CHUNK_SECONDS, Models
from verdicts import Verdicts

from support.program import BINARY

# Tomeglot times servers against each other by the real clock, which must not be too coarse for that.
SPEED_WITH_PEERS = 50
SPEED_ALONE = 2000
DEFAULT_TIMEOUT = 600


@dataclass(frozen=True)
class Scenario:
    books: tuple[Path, ...]
    mode: str = "full"
    pairs: int = 1  # 0 for one card, which swaps the two models
    sent_back: float = 0.1
    fault: str = ""  # of the last pair: slow, dead or silent
    fault_at: float = 0

    def __str__(self) -> str:
        cards = {0: "one card", 1: "1 pair"}.get(self.pairs, f"{self.pairs} pairs")
        books = self.books[0].stem if len(self.books) == 1 else f"queue of {len(self.books)}"
        return ", ".join(filter(None, [books, self.mode, cards, self.fault and f"one {self.fault}"]))


@dataclass
class Outcome:
    seconds: float
    translator_busy: float
    reply_tokens: int
    source_characters: int
    sent_back: float
    cached: float


def set_up(scenario: Scenario, clock: Clock) -> tuple[list[PacedServer], list[str]]:
    """The servers, translators first, and the flags that name them."""
    writer = Models(scenario.sent_back, scenario.mode == "classic")
    if scenario.pairs == 0:
        card = PacedServer(clock, writer, "translator", "proofreader")
        return [card], f"--translator {card.url} --translator-model translator --proofreader-model proofreader".split()
    servers = [
        PacedServer(clock, writer, role) for role in ("translator", "proofreader") for _ in range(scenario.pairs)
    ]
    for server in (servers[scenario.pairs - 1], servers[-1]):
        server.slowness = 10 if scenario.fault == "slow" else 1
        if scenario.fault in ("dead", "silent"):
            clock.after(scenario.fault_at, server.die if scenario.fault == "dead" else server.freeze)
    return servers, [word for server in servers for word in (f"--{server.loaded}", server.url)]


def run_client(command: list[Any], folder: Path, clock: Clock, servers: Sequence[PacedServer]) -> list[dict[str, Any]]:
    """Returns the report on each book."""
    with (folder / "out").open("wb") as out, (folder / "log").open("wb") as log:
        client = subprocess.Popen(
            [*command, "--to", "ru", "--json"], cwd=folder, stdin=subprocess.DEVNULL, stdout=out, stderr=log
        )
    try:
        clock.run_until_exit(client)
    finally:
        client.kill()
    for server in servers:
        server.die()
    if client.returncode != 0:
        sys.exit(f"exit code {client.returncode}\n{(folder / 'log').read_text()[-2000:]}")
    return [json.loads(line) for line in (folder / "out").read_text().splitlines()]


def simulate(scenario: Scenario, folder: Path) -> Outcome:
    clock = Clock(SPEED_WITH_PEERS if scenario.pairs > 1 else SPEED_ALONE)
    servers, flags = set_up(scenario, clock)
    for role in ("translator", "proofreader"):
        flags += ["--set", f"{role}.timeout={DEFAULT_TIMEOUT / SPEED_WITH_PEERS}"]
    books = [shutil.copy(book, folder / f"{number}{book.suffix}") for number, book in enumerate(scenario.books)]
    reports = run_client([BINARY, "translate", *books, "--mode", scenario.mode, *flags], folder, clock, servers)
    stages = [stage for report in reports for stage in report["stages"]]
    translators = servers[: max(scenario.pairs, 1)]
    drafted = sum(server.drafted_characters for server in servers)
    return Outcome(
        seconds=clock.now,
        translator_busy=sum(server.busy_seconds for server in translators) / len(translators) / clock.now,
        reply_tokens=sum(stage["reply_tokens"] for stage in stages),
        source_characters=drafted,
        sent_back=sum(server.corrected_characters for server in servers) / drafted,
        cached=sum(stage["cached_tokens"] for stage in stages) / sum(stage["prompt_tokens"] for stage in stages),
    )


class Paced:
    def __init__(self, book: Path, long_book: Path | None, keep: Path | None, verdicts: Verdicts) -> None:
        self.book, self.long_book, self.keep = book, long_book, keep
        self.verdicts = verdicts
        self._outcome: Callable[[Scenario], Outcome] = cache(self._simulate)

    def _simulate(self, scenario: Scenario) -> Outcome:
        with tempfile.TemporaryDirectory() as folder:
            outcome = simulate(scenario, Path(folder))
            if self.keep:
                shutil.copytree(folder, self.keep / f"{scenario}, {scenario.sent_back:.0%}", dirs_exist_ok=True)
        print(
            f"{scenario!s:<50} {outcome.seconds:>6.0f} s, translator busy {outcome.translator_busy:>6.1%}, "
            f"{outcome.reply_tokens:>7} tokens, {outcome.sent_back:>4.0%} corrected, {outcome.cached:.0%} cached",
            flush=True,
        )
        return outcome

    def run(self, **choices: Any) -> Outcome:
        return self._outcome(Scenario(**{"books": (self.book,), **choices}))

    def modes(self) -> None:
        draft, classic = self.run(mode="draft"), self.run(mode="classic")
        per_chunk = classic.seconds / classic.source_characters * REFERENCE_CHUNK_CHARACTERS
        self.verdicts.add(
            "classic's seconds per chunk, of the reference's", per_chunk / REFERENCE_CHUNK_SECONDS, 0.85, 1.15
        )
        for share in (0.1, 0.3):
            full, label = self.run(sent_back=share), f"with {share:.0%} sent back"
            self.verdicts.add(f"full's time, of draft's, {label}", full.seconds / draft.seconds, most=1.15)
            self.verdicts.add(f"full's speed, of classic's, {label}", classic.seconds / full.seconds, least=2.2)
        self.verdicts.add("the translator's busy share", self.run().translator_busy, least=0.98)
        self.verdicts.add("full's tokens, of classic's", self.run().reply_tokens / classic.reply_tokens, most=0.5)

    def queue(self) -> None:
        busy = self.run(books=(self.book,) * 3).translator_busy
        self.verdicts.add("the translator's busy share in a queue of three", busy, least=0.98)

    def pairs(self) -> None:
        self.verdicts.add("4 pairs' speed, of one's", self.run().seconds / self.run(pairs=4).seconds, least=3.6)

    def faults(self) -> None:
        healthy = self.run(pairs=4).seconds
        for fault, most in (("slow", 1.42), ("dead", 1.28), ("silent", 1.28)):
            seconds = self.run(pairs=4, fault=fault, fault_at=healthy / 2).seconds
            self.verdicts.add(f"4 pairs' time with one {fault}, of 4 healthy ones'", seconds / healthy, most=most)

    def swaps(self) -> None:
        ratio = self.run(mode="classic").seconds / self.run(pairs=0).seconds
        self.verdicts.add("full's speed on one card, of classic's on two", ratio, least=1.3)

    def cluster(self) -> None:
        if self.long_book:
            one, many = (self.run(books=(self.long_book,), pairs=pairs).seconds for pairs in (1, 32))
            self.verdicts.add("32 pairs' speed on the long book, of one's", one / many, least=25)


PARTS = ("modes", "queue", "pairs", "faults", "swaps", "cluster")


def measure(arguments: argparse.Namespace, verdicts: Verdicts) -> None:
    print("Simulated: scripted servers at the rates of two Tesla P40s")
    benchmark = Paced(arguments.book, arguments.long_book, arguments.keep, verdicts)
    for part in arguments.only:
        getattr(benchmark, part)()
