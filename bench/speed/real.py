"""The real back end: two llama-servers with a small model, started afresh for each contestant."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from llama import llama
from verdicts import Verdicts

from support.program import BINARY

LONGEST_REPLY = 1024  # for a client that sets no limit, as a small model may never stop


@dataclass
class Run:
    seconds: float
    read: float
    written: float
    own_cpu_share: float


def race(label: str, model: Path, folder: Path, command: Callable[[str, str], list[Any]]) -> Run:
    with (
        llama(model, folder / "translator.log", "-n", LONGEST_REPLY) as translator,
        llama(model, folder / "proofreader.log", "-n", LONGEST_REPLY) as proofreader,
        (folder / "output").open("w") as output,
    ):
        servers = (translator, proofreader)
        loading = sum(server.cpu_seconds() for server in servers)
        started = time.monotonic()
        client = subprocess.Popen(
            command(translator.url, proofreader.url), cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(client.pid, 0)
        seconds = time.monotonic() - started
        if os.waitstatus_to_exitcode(status) not in (0, 3):
            sys.exit(f"{label} failed:\n{(folder / 'output').read_text()[-2000:]}")
        own = usage.ru_utime + usage.ru_stime
        run = Run(
            seconds,
            sum(server.counter("prompt_tokens_total") for server in servers),
            sum(server.counter("tokens_predicted_total") for server in servers),
            own / (own + sum(server.cpu_seconds() for server in servers) - loading),
        )
    print(f"{label:<12} {seconds:>5.0f} s, {run.read:>6.0f} tokens read, {run.written:>5.0f} written", flush=True)
    return run


def longest_needless_wait(timeline: Path) -> float:
    """From when a server was free and all that a request needs had ended, to its start."""
    spans = sorted(map(json.loads, timeline.read_text().splitlines()[1:]), key=lambda span: span["start"])

    def waits_for(span: dict[str, Any], earlier: dict[str, Any]) -> bool:
        if earlier["server"] == span["server"] or (span["chunk"] and earlier["chunk"] == span["chunk"]):
            return True
        return bool(span["stage"] == "draft" and earlier["stage"] in ("glossary", "draft"))

    return float(
        max(
            span["start"] - max((e["start"] + e["seconds"] for e in spans[:at] if waits_for(span, e)), default=0)
            for at, span in enumerate(spans)
        )
    )


def share_sent_back(log: Path) -> float:
    """Of the paragraphs that were reviewed, by their length."""
    texts: dict[str, set[str]] = {"review": set(), "correct": set()}
    for request in map(json.loads, log.read_text().splitlines()):
        texts.get(request["stage"], set()).update(re.findall(r"^Source \d+: (.*)$", request["user"], re.MULTILINE))
    return sum(map(len, texts["correct"])) / max(sum(map(len, texts["review"])), 1)


def measure(arguments: argparse.Namespace, verdicts: Verdicts) -> None:
    print(f"Real: {arguments.model.name} in two llama-servers, each on one thread")
    with tempfile.TemporaryDirectory() as temporary:
        root = arguments.keep.resolve() if arguments.keep else Path(temporary)

        def folder_for(label: str) -> Path:
            (root / label).mkdir(parents=True)
            shutil.copy(arguments.book, root / label)
            return root / label

        def translate(mode: str) -> Run:
            command = [BINARY, "translate", arguments.book.name, "--to", arguments.to, "--mode", mode]
            command += ["--project", "project", "--log", "log.jsonl", *(f"--set={each}" for each in arguments.set)]
            return race(
                mode, arguments.model, folder_for(mode), lambda t, p: [*command, "--translator", t, "--proofreader", p]
            )

        runs = {mode: translate(mode) for mode in ("full", "classic", "draft")}
        verdicts.add("full's speed, of classic's", runs["classic"].seconds / runs["full"].seconds)
        verdicts.add("the share that full sent back", share_sent_back(root / "full/log.jsonl"))
        for mode in ("full", "draft"):
            wait = longest_needless_wait(root / mode / "project/timeline.jsonl")
            verdicts.add(f"seconds that a server idled with work ready, in {mode}", wait, most=1)
            verdicts.add(f"our per cent of the CPU time, in {mode}", 100 * runs[mode].own_cpu_share, most=1)
        if arguments.bbook_maker:
            program = shutil.which(arguments.bbook_maker) or sys.exit(f"there is no {arguments.bbook_maker}")
            rival = [Path(program).absolute(), "--book_name", arguments.book.name, "--language", arguments.to]
            rival += ["--model", arguments.model.name, "--key", "none", "--single_translate", "--api_format", "openai"]
            run = race(
                "bbook-maker", arguments.model, folder_for("rival"), lambda t, _: [*rival, "--api_base", t + "/v1"]
            )
            verdicts.add("draft's speed, of bbook-maker's", run.seconds / runs["draft"].seconds)
