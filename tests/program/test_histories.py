"""Random histories of ordinary work and accidents. After each step, every edit is in the book or is an open finding."""

import random
import shutil
import time

import pytest

from support.books import prose
from support.review import Review
from support.stories import scenes_of

PROJECT = "book.ru.tomeglot"
FLAGS = ("--mode", "draft", "--skip", "summary", "--set", "chunk_tokens=100")
NEWCOMERS = ["Tolvane", "Quillon", "Hesketh", "Brannock", "Ulverin", "Yardley", "Pembrel", "Drustan"]


class History:
    def __init__(self, tomeglot, seed):
        self.program, self.rng = tomeglot, random.Random(seed)
        self.source = [*scenes_of("Morrin"), "Yes.", *prose(8, 90, seed), "Yes."]
        self.versions = []
        self.marks = set()  # each edit adds one to its paragraph, so none is ever typed over
        self.may_be_findings = set()
        self.names = {"Morrin"}
        self.newcomers = list(NEWCOMERS)
        self.page = None
        self.take_source()
        self.edit()

    def run(self):
        self.program.translate(*FLAGS, "--yes")

    def take_source(self):
        self.versions.append(list(self.source))
        self.program.write(self.source)
        self.run()

    def review(self):
        self.page = self.page or Review(self.program, PROJECT)
        return self.page

    def kill_page(self):
        self.program.stop_all()
        self.page = None

    def add_mark(self, unit):
        mark = f"Метка{len(self.marks)}я"
        self.marks.add(mark)
        return mark, self.review().edit(unit, f"{unit['text']} {mark}.")["outcome"]

    def edit(self):
        for unit in self.rng.sample(self.review().call("units")["units"], 3):
            assert self.add_mark(unit)[1] == "stored"

    def edit_in_two_tabs(self):
        unit = self.rng.choice(self.review().call("units")["units"])
        self.add_mark(unit)
        mark, outcome = self.add_mark(unit)
        assert outcome == "conflict"
        self.may_be_findings.add(mark)

    def rename(self):
        self.program.edit_glossary("Morrin", target=self.rng.choice(["Моррин", "Морри", "Морган", "Тарквин"]))
        self.run()

    def rename_and_undo(self):
        before = self.program.glossary()["Morrin"]["target"]
        self.program.edit_glossary("Morrin", target="Мора")
        self.run()
        self.program.run("undo", PROJECT)
        self.run()
        assert self.program.glossary()["Morrin"]["target"] == before

    def save_a_stale_glossary(self):
        file = self.program.folder / PROJECT / "glossary.csv"
        opened, name = file.read_bytes(), self.newcomers.pop()
        self.source += scenes_of(name)
        self.take_source()
        assert name in self.program.glossary()
        self.names.add(name)
        file.write_bytes(opened)
        self.program.edit_glossary("Morrin", notes=name)
        self.run()
        assert self.program.glossary()["Morrin"]["notes"] == name

    def restyle(self):
        old, new = self.rng.choice([('"', "“"), ("“", '"'), (". ", ".\u00a0"), ("er", "e\u00adr")])
        self.source = [text.replace(old, new) for text in self.source]
        self.take_source()

    def reword_and_move(self):
        for index in self.rng.sample(range(len(self.source)), 3):
            words = self.source[index].split(" ")
            if len(words) > 10:
                words[self.rng.randrange(1, len(words) - 1)] = self.rng.choice(["mill", "grey", "never"])
                self.source[index] = " ".join(words)
        self.source.insert(self.rng.randrange(len(self.source)), self.source.pop(self.rng.randrange(len(self.source))))
        self.source.insert(self.rng.randrange(len(self.source)), *prose(1, 90, self.rng.random()))
        self.take_source()

    def join_and_split(self):
        long = [index for index, text in enumerate(self.source[:-1]) if len(text) > 60]
        index = self.rng.choice(long)
        self.source[index : index + 2] = [" ".join(self.source[index : index + 2])]
        index = self.rng.choice([index for index, text in enumerate(self.source) if ". " in text] or [0])
        self.source[index : index + 1] = self.source[index].replace(". ", ".\n", 1).split("\n")
        self.may_be_findings |= self.marks
        self.take_source()

    def drop_paragraphs(self):
        for _ in range(2):
            self.source.pop(self.rng.randrange(len(self.source)))
        self.may_be_findings |= self.marks
        self.take_source()

    def go_back_to_an_earlier_source(self):
        self.source = list(self.rng.choice(self.versions))
        self.may_be_findings |= self.marks
        self.take_source()

    def go_on_with_a_copy(self):
        self.edit()
        project, copy = self.program.folder / PROJECT, self.program.folder / "copy"
        shutil.copytree(project, copy, ignore=shutil.ignore_patterns("*-wal", "*-shm", "backups"))
        self.kill_page()
        shutil.rmtree(project)
        copy.rename(project)

    def kill_a_run(self):
        self.source = [*(text.replace(",", " ,", 1) for text in self.source), *prose(3, 90, self.rng.random())]
        self.program.write(self.source)
        started = time.monotonic()
        self.program.status()
        self.program.start(*self.program.command(*FLAGS, "--yes"))
        time.sleep(self.rng.uniform(0, 4) * (time.monotonic() - started))
        self.kill_page()
        self.check(is_finished=False)
        self.take_source()

    def check(self, is_finished=True):
        self.program.run("export", PROJECT, "-o", "out.txt", code=0 if is_finished else None)
        book = (self.program.folder / "out.txt").read_text()
        findings = " ".join(each.get("text", each["message"]) for each in self.review().call("units")["findings"])
        assert {mark for mark in self.marks if mark not in book} <= self.may_be_findings
        assert [mark for mark in self.marks if mark not in book and mark not in findings] == []
        assert self.names <= self.program.glossary().keys()
        if is_finished:
            assert len(self.program.result("out.txt")) == len(self.source)


STEPS = [
    History.edit,
    History.edit_in_two_tabs,
    History.rename,
    History.rename_and_undo,
    History.save_a_stale_glossary,
    History.restyle,
    History.reword_and_move,
    History.join_and_split,
    History.drop_paragraphs,
    History.go_back_to_an_earlier_source,
    History.go_on_with_a_copy,
    History.kill_a_run,
]


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 9))])
def test_no_edit_is_lost(tomeglot, seed):
    history = History(tomeglot, seed)
    for step in history.rng.sample(STEPS, len(STEPS)) + history.rng.choices(STEPS, k=6):
        print(step.__name__)
        step(history)
        history.check()
