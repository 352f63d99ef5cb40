"""Runs the real program in a folder of its own."""

import csv
import json
import os
import sqlite3
import subprocess
import time
import zlib
from contextlib import closing
from pathlib import Path

from support import wine
from support.books import as_text

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("TOMEGLOT_UNDER_TEST", ROOT / "build/tomeglot")).resolve()
ON_WINDOWS = BINARY.suffix == ".exe"


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def quoted(word):
    """For the program's shell."""
    return f'"{word}"' if ON_WINDOWS else f"'{word}'"


def away_from_the_machine(folder):
    """Keeps the rig from GitHub, and from the GPUs on the real bus."""
    return {"TOMEGLOT_RIG_LLAMA_MIRROR": "off", "SYSFS_PATH": f"{folder}/sys"}


def home_in(folder):
    """Keeps the rig from the user's own models, profiles and logs."""
    folders = {"XDG_DATA_HOME": "data", "XDG_CONFIG_HOME": "config", "HF_HUB_CACHE": "hub"}
    return {name: f"{folder}/{place}" for name, place in folders.items()} | away_from_the_machine(folder)


class Program:
    def __init__(self, folder, translator, proofreader):
        self.folder = folder
        self.binary = BINARY
        self.servers = ["--translator", translator.url, "--proofreader", proofreader.url]
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("TOMEGLOT_")}
        self.environment |= {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}
        self.environment |= home_in(folder) | {"HF_ENDPOINT": translator.url, "HF_TOKEN": ""}
        self.environment["TOMEGLOT_RIG_ADDON"] = "false"  # its self-test takes a second or two
        self.environment["TOMEGLOT_RIG_SLOT_TRIAL"] = "false"  # it starts each server several times
        self.environment["TOMEGLOT_BRIEF"] = (
            "false"  # one more request, which tests of other things would have to count
        )
        self.started = []

    def start(self, *arguments, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        command = [self.binary, *map(str, arguments)]
        launch = wine.WineProcess if self.binary.suffix == ".exe" else subprocess.Popen
        self.started.append(launch(command, cwd=self.folder, env=self.environment, text=True, **options))
        return self.started[-1]

    @staticmethod
    def finish(process, code=0):
        """`code=None` takes any exit code."""
        out, err = process.communicate(timeout=300)
        assert code in (None, process.returncode), f"exit code {process.returncode}\n{err[-4000:]}\n{out}"
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def run(self, *arguments, code=0, **options):
        return self.finish(self.start(*arguments, **options), code)

    def command(self, *flags, book="book.txt"):
        return ["translate", book, "--from", "en", "--to", "ru", *self.servers, *flags]

    def translate(self, *flags, book="book.txt", code=0, **options):
        return self.run(*self.command(*flags, book=book), code=code, **options)

    def hook(self, script):
        """A command for the program's shell that runs this sh script."""
        if not ON_WINDOWS:
            return script
        file = self.folder / f"hook-{zlib.crc32(script.encode())}"
        file.write_text(f"#!/bin/sh\n{script}\n")
        file.chmod(0o755)
        return f'"{wine.on_drive(file)}.exe"'

    def write(self, paragraphs, name="book.txt"):
        (self.folder / name).write_text(as_text(paragraphs))
        return paragraphs

    def result(self, name="book.ru.txt"):
        return (self.folder / name).read_text().removesuffix("\n").split("\n\n")

    def status(self, project="book.ru.tomeglot"):
        return json.loads(self.run("status", project, "--json").stdout)

    def take_in(self, file, *flags, code=0):
        return json.loads(self.run("import", "book.ru.tomeglot", file, "--json", *flags, code=code).stdout)

    def edits(self):
        """The texts that persons have stored, the oldest first."""
        return [row[0] for row in self.query("SELECT text FROM revisions WHERE stage = 'edit' AND standing = 'taken'")]

    def findings(self):
        return [finding["kind"] for finding in self.status()["findings"]]

    def glossary(self, folder="book.ru.tomeglot"):
        """Its rows, by source."""
        with (self.folder / folder / "glossary.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["source"]: row for row in csv.DictReader(file)}

    def edit_glossary(self, source, folder="book.ru.tomeglot", **cells):
        """Changes or adds a row as a spreadsheet would. With no cells, deletes it."""
        path, rows = self.folder / folder / "glossary.csv", self.glossary(folder)
        header = path.read_text("utf-8-sig").splitlines()[0].split(",")
        if cells:
            rows.setdefault(source, {"source": source}).update(cells)
            header += [column for column in cells if column not in header]
        else:
            del rows[source]
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, header)
            writer.writeheader()
            writer.writerows(rows.values())

    def query(self, sql, project="book.ru.tomeglot"):
        with closing(sqlite3.connect(self.folder / project / "project.db")) as database:
            return database.execute(sql).fetchall()

    def stop_all(self):
        for process in self.started:
            if process.poll() is None:
                process.kill()
                process.communicate()
