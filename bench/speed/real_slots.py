"""A real model under the rig, with the slots that the rig picks and with one. llama-server is taken from PATH."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from verdicts import Verdicts

from support.program import BINARY, home_in
from support.real_servers import free_port

CHAPTERS = 4


def excerpts(book: Path, words: int) -> str:
    """Chapters of about so many words, from evenly spaced places."""
    paragraphs = [" ".join(text.split()) for text in re.split(r"\n\s*\n", book.read_text()) if text.strip()]
    lines = []
    for number in range(1, CHAPTERS + 1):
        lines.append(f"Chapter {number}")
        left = words
        for paragraph in paragraphs[len(paragraphs) * number // (CHAPTERS + 1) :]:
            if 3 < len(paragraph.split()) <= left:
                lines.append(paragraph)
                left -= len(paragraph.split())
            if left < words / 10:
                break
    return "\n\n".join(lines) + "\n"


class Rig:
    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.arguments, self.folder = arguments, folder
        self.environment = os.environ | home_in(folder)
        self.flags = ["--model", arguments.model, "--profile", "cpu", f"--set=rig.threads={arguments.threads}"]

    @contextmanager
    def up(self, *settings: str) -> Iterator[str]:
        """A fresh server for each contestant. Only the first start has a trial."""
        command = [BINARY, "rig", "up", "--json", "--port", str(free_port()), *self.flags, *settings]
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout
                yield json.loads(process.stdout.readline())["servers"][0]["url"]
            finally:
                process.terminate()

    def time(self, label: str, words: int, command: list[Any]) -> float:
        folder = self.folder / label
        folder.mkdir()
        (folder / "book.txt").write_text(excerpts(self.arguments.book, words))
        started = time.monotonic()
        done = subprocess.run(command, cwd=folder, env=self.environment, capture_output=True, text=True, check=False)
        seconds = time.monotonic() - started
        (folder / "output").write_text(done.stdout + done.stderr)
        if done.returncode not in (0, 3):
            sys.exit(f"{label} failed:\n{done.stderr[-2000:]}")
        print(
            f"{label}: {seconds:.0f} s", *re.findall(r"^[a-z]+ +\d+ +\d+ .*", done.stdout, re.M), sep="\n  ", flush=True
        )
        return seconds

    def translate(self, label: str, words: int, mode: str, *settings: str) -> float:
        with self.up(*settings) as url:
            flags = ["--from", "en", "--to", "ru", "--mode", mode, "--translator", url, "--log", "log.jsonl"]
            return self.time(label, words, [BINARY, "translate", "book.txt", *flags])


def measure(arguments: argparse.Namespace, verdicts: Verdicts) -> None:
    print(f"Real: {arguments.model.name} under the rig, on {arguments.threads} of the processor's threads", flush=True)
    with tempfile.TemporaryDirectory() as temporary:
        rig = Rig(arguments, arguments.keep.resolve() if arguments.keep else Path(temporary))
        if words := arguments.words:
            several = rig.translate("full", words, "full")
            one = rig.translate("full with one slot", words, "full", "--set=rig.slots=1")
            verdicts.add("full's speed with the rig's slots, of that with one", one / several, least=1.3)
        if arguments.bbook_maker:
            ours = rig.translate("draft", arguments.draft_words, "draft")
            with rig.up() as url:
                rival = [arguments.bbook_maker, "--book_name", "book.txt", "--language", "ru", "--key", "none"]
                rival += ["--model", arguments.model.name, "--api_format", "openai", "--api_base", url + "/v1"]
                theirs = rig.time("bbook-maker", arguments.draft_words, rival)
            verdicts.add("draft's speed, of bbook-maker's", theirs / ours, least=1)
