"""The planner's own choices, on modelled GPUs that batch. Every figure here is simulated."""

import argparse
import html
import json
import re
import shutil
import sqlite3
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import step_cost
from batching_server import BatchingServer, Launch
from clock import Clock
from paced import SPEED_ALONE, run_client
from rig_a import Models
from verdicts import Verdicts

from support.program import BINARY, home_in

GPUS = {"p40": step_cost.P40, "3060": step_cost.RTX_3060}
MODELS = {
    "gemma.*Q5_K": step_cost.GEMMA_Q5,
    "gemma.*qat": step_cost.GEMMA_Q40,
    "gemma.*Q4_K": step_cost.GEMMA_Q4K,
    "Qwen.*Q4_K": step_cost.QWEN_Q4K,
    "Qwen.*Q4_0": step_cost.QWEN_Q40,
}
TWO_P40S, ONE_3060 = "p40,p40,ram=64", "3060,ram=32"
WINDOW = 1024


@dataclass(frozen=True)
class Scenario:
    book: Path
    hardware: str
    profile: str
    settings: tuple[str, ...] = ()
    program: Path = BINARY
    is_pessimistic: bool = False

    def __str__(self) -> str:
        marks = ["baseline"] * (self.program != BINARY) + ["pessimistic"] * self.is_pessimistic
        return ", ".join([self.book.stem, self.profile, *self.settings, *marks])


@dataclass
class Outcome:
    seconds: float
    read: Counter[str]  # by stage, without what came from the cache
    recalled_phrases: int
    paragraphs: list[str]


def launch_of(arguments: list[str], scenario: Scenario) -> Launch:
    flags = dict(pairwise([*arguments, ""]))
    model = next(model for pattern, model in MODELS.items() if re.search(pattern, flags["--model"]))
    slots, ubatch, is_unified = int(flags["--parallel"]), int(flags["--ubatch-size"]), "--kv-unified" in flags
    gpu = replace(
        GPUS[scenario.hardware.split(",")[0]],
        window_cells=WINDOW + (512 if is_unified else ubatch),
        experts_in_ram=int(flags.get("--n-cpu-moe", 0)) / model.layers,
    )
    if scenario.is_pessimistic:
        model = replace(model, acceptance=model.acceptance - 0.15)
        gpu = replace(gpu, routing_spread=1, sampling=1.4 * gpu.sampling)
        gpu = replace(gpu, reading_speed=gpu.reading_speed * min(1, ubatch / 2048) ** 0.25)
    depth, is_gated = int(flags.get("--spec-draft-n-max", 0)), float(flags.get("--spec-draft-p-min", 0)) > 0
    return Launch(model, gpu, slots, int(flags["--ctx-size"]) // slots, ubatch, depth, is_gated, is_unified)


def describe(server: BatchingServer) -> str:
    launch, writing = server.launch, server.busy_seconds - server.reading_seconds
    return (
        f"    {launch.slots:>2} slots of {launch.context}, -ub {launch.ubatch}, MTP {launch.mtp_depth}"
        f"{' gated' * launch.is_gated}{', unified' * launch.is_unified}, {launch.gpu.experts_in_ram:.0%} in RAM: "
        f"reads {server.reading_seconds / 60:.1f} and writes {writing / 60:.1f} minutes, "
        f"{server.sequences / server.steps:.1f} slots and {server.passes / server.steps:.2f} passes a step"
    )


def simulate(scenario: Scenario, folder: Path) -> Outcome:
    settings = [f"--set={each}" for each in scenario.settings]
    command = [str(scenario.program), "rig", "plan", "--json", "--hardware", scenario.hardware]
    plan = json.loads(
        subprocess.check_output([*command, "--profile", scenario.profile, *settings], env=home_in(folder))
    )
    clock, writer = Clock(SPEED_ALONE), Models(0.1, is_classic=False)
    servers = [
        BatchingServer(clock, writer, role, launch_of(server["arguments"], scenario))
        for role, server in zip(("translator", "proofreader"), plan["servers"], strict=False)
    ]
    shutil.copy(scenario.book, folder)
    flags = [word for server in servers for word in (f"--{server.loaded}", server.url)] + settings
    flags += ["--project", "project", "--log", "log.jsonl"]
    (report,) = run_client([scenario.program, "translate", scenario.book.name, *flags], folder, clock, servers)

    read = Counter({stage["stage"]: stage["prompt_tokens"] - stage["cached_tokens"] for stage in report["stages"]})
    requests = map(json.loads, (folder / "log.jsonl").read_text().splitlines())
    recalled = sum(len(re.findall("^- .* = ", each["user"], re.M)) for each in requests if each["stage"] == "draft")
    with closing(sqlite3.connect(folder / "project/project.db")) as store:
        paragraphs = [row[0] for row in store.execute("SELECT source FROM units WHERE skipped = '' ORDER BY position")]
    print(f"{scenario}: {clock.now / 60:.1f} minutes, {86400 / clock.now:.1f} a day, {recalled} phrases recalled")
    print(f"    {read.total()} tokens read:", ", ".join(f"{stage} {count}" for stage, count in read.items()))
    print(*map(describe, servers), sep="\n", flush=True)
    return Outcome(clock.now, read, recalled, paragraphs)


class Slots:
    def __init__(self, arguments: argparse.Namespace, verdicts: Verdicts) -> None:
        self.arguments, self.verdicts = arguments, verdicts
        self._outcome: Callable[[Scenario], Outcome] = cache(self._simulate)

    def _simulate(self, scenario: Scenario) -> Outcome:
        with tempfile.TemporaryDirectory() as folder:
            outcome = simulate(scenario, Path(folder))
            if self.arguments.keep:
                shutil.copytree(folder, self.arguments.keep / str(scenario), dirs_exist_ok=True)
        return outcome

    def run(self, profile: str, hardware: str = TWO_P40S, **choices: Any) -> Outcome:
        return self._outcome(Scenario(**{"book": self.arguments.book, **choices}, hardware=hardware, profile=profile))

    def baseline(self, profile: str, hardware: str = TWO_P40S, **choices: Any) -> Outcome:
        if self.arguments.baseline:
            return self.run(profile, hardware, program=self.arguments.baseline, **choices)
        return self.run(profile, hardware, settings=("rig.slots=1", "proofread_in_review=false"), **choices)

    def compare(self, profile: str, hardware: str, least: float, is_pessimistic: bool = False) -> None:
        old = self.baseline(profile.removesuffix("-q4"), hardware, is_pessimistic=is_pessimistic)
        new = self.run(profile, hardware, is_pessimistic=is_pessimistic)
        label = f"{profile}'s speed, of one slot's{', pessimistic' * is_pessimistic}"
        self.verdicts.add(label, old.seconds / new.seconds, least=1 if is_pessimistic else least)

    def p40s(self, is_pessimistic: bool = False) -> None:
        self.compare("rig-a", TWO_P40S, 2.1, is_pessimistic)
        self.compare("rig-a-q4", TWO_P40S, 2.9, is_pessimistic)

    def small_gpu(self, is_pessimistic: bool = False) -> None:
        self.compare("12gb-q4", ONE_3060, 1.8, is_pessimistic)

    def pessimistic(self) -> None:
        self.p40s(is_pessimistic=True)
        self.small_gpu(is_pessimistic=True)

    def tokens(self) -> None:
        old = self.baseline("rig-a")
        for profile in ("rig-a", "rig-a-q4"):
            new = self.run(profile)
            self.verdicts.add(f"{profile}'s tokens read, of one slot's", new.read.total() / old.read.total(), most=0.78)
            self.verdicts.add(
                f"{profile}'s phrases recalled, of one slot's", new.recalled_phrases / old.recalled_phrases
            )

    def one_chapter(self) -> None:
        texts = (html.escape(re.sub(r"</?[a-z]\d+/?>", "", text)) for text in self.run("rig-a").paragraphs)
        with tempfile.TemporaryDirectory() as folder:
            book = Path(folder, "one-chapter.html")
            book.write_text("".join(f"<p>{text}</p>\n" for text in texts))
            for profile in ("rig-a", "rig-a-q4"):
                ratio = self.run(profile, book=book).seconds / self.run(profile).seconds
                self.verdicts.add(f"{profile}'s time on one long chapter, of the book's", ratio, most=1.15)

    def short_book(self) -> None:
        if not (book := self.arguments.short_book):
            return
        counts = (1, 2, 4, 8, 16)
        seconds = {n: self.run("rig-a-q4", book=book, settings=(f"rig.slots={n}",)).seconds for n in counts}
        for fewer, more in pairwise(counts):
            ratio = seconds[more] / seconds[fewer]
            self.verdicts.add(f"the short book's time with {more} slots, of that with {fewer}", ratio, most=1)
        planned = self.run("rig-a-q4", book=book).seconds / seconds[1]
        self.verdicts.add("the short book's time with the planner's slots, of that with 1", planned, most=1)


PARTS = ("p40s", "small_gpu", "tokens", "one_chapter", "short_book", "pessimistic")


def measure(arguments: argparse.Namespace, verdicts: Verdicts) -> None:
    print("Simulated: scripted servers that batch as modelled GPUs would")
    benchmark = Slots(arguments, verdicts)
    for part in arguments.only:
        getattr(benchmark, part)()
