"""Measure what Tomeglot itself costs: CPU time and memory for a book, against scripted servers that answer at once.

    python3 bench/overhead.py BOOK.epub

Replies are streamed a token at a time. A tenth of the paragraphs get a note and are corrected, and another tenth get
a proofreader's edit. A dry run, which only reads the book, is measured beside it as the yardstick.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from support.program import BINARY  # noqa: E402
from support.scripted_server import Request, ScriptedServer  # noqa: E402

TARGET_SECONDS = 60
TARGET_MEGABYTES = 300


@dataclass
class Cost:
    seconds: float
    megabytes: float
    report: dict[str, Any]


def busy_editor(request: Request) -> object:
    tenth = list(enumerate(request.paragraphs, 1))[::10]
    if request.stage == "review":
        return {"notes": [{"paragraph": number, "problem": "Too stiff"} for number, _ in tenth]}
    if request.stage == "correct":
        return request.prose(text + " Да." for text in request.paragraphs)
    if request.stage == "proofread":
        endings = [(number, " ".join(text.split()[-3:])) for number, text in tenth]
        return {"edits": [{"paragraph": number, "find": end, "replace": end + "!"} for number, end in endings]}
    return None


def measure(command: list[str], folder: Path) -> Cost:
    # GNU time, because a child's peak memory as Python reports it includes that of Python itself.
    usage = folder / "usage"
    timed = ["/usr/bin/time", "--quiet", "--format=%U %S %M", f"--output={usage}", *command]
    result = subprocess.run(timed, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"exit code {result.returncode}\n{result.stderr[-2000:]}")
    user, system, kibibytes = map(float, usage.read_text().split())
    return Cost(user + system, kibibytes * 1024 / 1e6, json.loads(result.stdout))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("book", type=Path)
    book: Path = parser.parse_args().book.resolve()

    with tempfile.TemporaryDirectory() as folder, ScriptedServer() as translator, ScriptedServer() as proofreader:
        translator.script = proofreader.script = busy_editor
        command = [str(BINARY), "translate", str(book), "--to", "ru", "--json"]
        reading = measure([*command, "--dry-run"], Path(folder))
        command += ["--translator", translator.url, "--proofreader", proofreader.url]
        run = measure([*command, "--project", "project", "-o", f"out{book.suffix}"], Path(folder))

    print(f"{book.name}: {run.report['paragraphs']['translated']} paragraphs, against scripted servers")
    for stage in run.report["stages"]:
        print(f"  {stage['stage']:<10} {stage['requests']:>5} requests {stage['reply_tokens']:>8} tokens streamed")
    for label, cost, yardstick, target in (
        ("CPU seconds", run.seconds, reading.seconds, TARGET_SECONDS),
        ("Peak MB", run.megabytes, reading.megabytes, TARGET_MEGABYTES),
    ):
        print(
            f"{label}: {cost:.1f} ({cost / max(yardstick, 0.01):.1f} times a dry run; {cost / target:.0%} of {target})"
        )


if __name__ == "__main__":
    main()
