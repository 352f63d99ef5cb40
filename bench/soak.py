"""Translate a queue of books through the rig while its real llama-servers are killed and frozen at random.

    python3 bench/soak.py --minutes 30

It needs llama-server on PATH and the packages of tests/requirements.txt. The models are tiny and random. A grammar
makes them babble one line of Cyrillic, which passes for a translation, so that paragraphs go through every stage.
"""

import argparse
import json
import os
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from support import tiny_models
from support.books import as_text, chaptered
from support.processes import descendants, is_alive, servers_of, status_of
from support.program import BINARY, home_in

STALL_SECONDS = 15
BOOKS_A_MINUTE = 8  # more than it can finish. When the time is up, those that have not begun are cut to one line


@dataclass
class Record:
    faults: Counter[str] = field(default_factory=Counter)
    processes: set[int] = field(default_factory=set)
    megabytes: list[float] = field(default_factory=list)
    descriptors: list[int] = field(default_factory=list)


def write_settings(folder: Path) -> None:
    in_prose = json.dumps({"grammar": 'root ::= "[1] " [А-Я] word (" " word){8} "."\nword ::= [а-я]{4,7}'})
    in_json = json.dumps({"logit_bias": {ord('"'): 100, ord("]"): 100}})
    roles = "".join(
        f"[{role}]\ntimeout = {STALL_SECONDS}\ntemperature = 2\nmin_p = 0\ntop_p = 1\nextra_body = '{body}'\n"
        for role, body in (("translator", in_prose), ("proofreader", in_json), ("stages.correct", in_prose))
    )
    tiny_models.write_plain(folder / "writer.gguf")
    tiny_models.write_hybrid_with_mtp(folder / "reader.gguf")
    rig = 'models = ["writer.gguf", "reader.gguf"]\ncpu_only = true\ncontext = 8192\nthreads = 1\n'
    (folder / "tomeglot.toml").write_text(f'from = "en"\nto = "ru"\nchunk_tokens = 100\n{roles}[rig]\n{rig}')


def torment(pid: int, seconds: float, rng: random.Random, record: Record) -> None:
    end, next_fault = time.monotonic() + seconds, 0.0
    while time.monotonic() < end and is_alive(pid):
        record.processes.update(descendants(pid))
        record.megabytes.append(int(status_of(pid).get("VmRSS", "0").split()[0]) * 1024 / 1e6)
        record.descriptors.append(len(list(Path(f"/proc/{pid}/fd").iterdir())))
        if time.monotonic() > next_fault and (servers := servers_of(pid)):
            fault = rng.choice([signal.SIGKILL, signal.SIGSTOP])
            with suppress(ProcessLookupError):
                os.kill(rng.choice(servers), fault)
                record.faults[fault.name] += 1
            next_fault = time.monotonic() + rng.expovariate(1 / 25)
        time.sleep(1)


def is_accounted_for(folder: Path, name: str, report: dict[str, Any]) -> bool:
    """Each paragraph is in its place in the output, and is either changed or named in the report."""
    if "error" in report:
        return False
    source, output = ((folder / file).read_text().strip().split("\n\n") for file in (name, report["output"]))
    unchanged = sum(before == after for before, after in zip(source, output, strict=False))
    counts = report["paragraphs"]
    return bool(
        len(source) == len(output) == counts["total"]
        and counts["waiting"] == 0
        and unchanged == len(report["untranslated"]) + len(report["skipped"])
    )


def soak(folder: Path, minutes: float, seed: int) -> bool:
    write_settings(folder)
    books = [f"{number:04}.txt" for number in range(int(minutes * BOOKS_A_MINUTE) + 2)]
    for name in books:
        (folder / name).write_text(as_text(chaptered(3, paragraphs=10, length=40)))
    record, log = Record(), folder / "log"
    with log.open("w") as errors, (folder / "reports").open("w") as results:
        command = [str(BINARY), "translate", *books, "--json"]
        run = subprocess.Popen(command, cwd=folder, env=os.environ | home_in(folder), stdout=results, stderr=errors)
    while run.poll() is None and "Using the proofreader" not in log.read_text():
        time.sleep(0.1)
    torment(run.pid, minutes * 60, random.Random(seed), record)
    lasted = run.poll() is None
    begun = len(list(folder.glob("*.tomeglot")))
    for name in books[begun + 1 :]:
        (folder / name).write_text("The sea rose in the night.\n")
    while run.poll() is None:
        record.processes.update(descendants(run.pid))
        time.sleep(1)
    if not lasted:
        sys.exit(f"it ended early, with exit code {run.returncode}\n{log.read_text()[-2000:]}")

    reports = [json.loads(line) for line in (folder / "reports").read_text().splitlines()]
    sound = sum(is_accounted_for(folder, name, report) for name, report in zip(books, reports, strict=False))
    counts = sum((Counter(report.get("paragraphs", {})) for report in reports), Counter[str]())
    left = [pid for pid in record.processes if is_alive(pid)]
    fifth = len(record.megabytes) // 5
    fifths = [statistics.median(record.megabytes[at * fifth : (at + 1) * fifth]) for at in range(5)]
    print(f"{minutes:g} minutes, exit code {run.returncode}, faults {dict(record.faults)}")
    print(f"Restarts: {log.read_text().count('is running again')}")
    print(f"Books with every paragraph accounted for: {sound} of {len(books)}, {begun} of them begun under fire")
    print(f"Paragraphs: {dict(counts)}")
    print(f"MB in each fifth of the time: {', '.join(f'{each:.1f}' for each in fifths)}")
    print(f"Open files: at most {max(record.descriptors[:fifth])} at first, {max(record.descriptors[-fifth:])} at last")
    print(f"Processes left: {len(left)} of {len(record.processes)}")
    return run.returncode in (0, 3) and sound == len(books) and not left and fifths[-1] < 1.1 * fifths[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="soak-") as folder:
        sys.exit(None if soak(Path(folder), arguments.minutes, arguments.seed) else "The soak failed")


if __name__ == "__main__":
    main()
