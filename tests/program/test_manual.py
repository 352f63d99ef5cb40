"""The manual's links lead somewhere, and its commands and flags are the program's."""

import re
import shlex
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from support import wine
from support.program import BINARY, ON_WINDOWS, ROOT

PAGES = [ROOT / "README.md", ROOT / "ARCHITECTURE.md", *sorted((ROOT / "docs").glob("*.md"))]
CODE_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAG = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")


def prose_of(page: Path) -> str:
    return CODE_BLOCK.sub("", page.read_text())


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)$", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page: Path) -> Iterator[tuple[Path, str]]:
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page)):
        file, _, anchor = link.partition("#")
        yield (page.parent / file).resolve() if file else page, anchor


def examples_of(page: Path) -> Iterator[list[str]]:
    """The arguments of each `tomeglot` command in a code block."""
    for language, block in CODE_BLOCK.findall(page.read_text()):
        if language in ("sh", "console"):
            for line in re.findall(r"(?:^| |build/)tomeglot (?!tomeglot)([a-z].*)", block.replace("\\\n", "")):
                yield shlex.split(line, comments=True)


@cache
def flags_by_command(command: str = "") -> dict[str, set[str]]:
    """Of each command that has no subcommands, by its --help."""
    launcher = ["env", *map("=".join, wine.for_wine().items()), "wine"] if ON_WINDOWS else []
    text = subprocess.check_output([*launcher, BINARY, *command.split(), "--help"], text=True)
    listed = text.partition("Subcommands:\n")[2].split("\n\n")[0]
    if names := re.findall(r"^  (\S+)", listed, re.MULTILINE):
        return {key: flags for name in names for key, flags in flags_by_command(f"{command} {name}".strip()).items()}
    return {command: set(",".join(re.findall(r"^  (-\S+)", text, re.MULTILINE)).split(","))}


def test_every_link_leads_to_a_file_and_a_heading() -> None:
    broken = [
        f"{page.name}: {file.name}#{anchor}"
        for page in PAGES
        for file, anchor in links_of(page)
        if not file.exists() or (anchor and anchor not in anchors_of(file))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page() -> None:
    assert set(PAGES[1:]) - {file for file, _ in links_of(PAGES[0])} == set()


def test_every_command_is_in_the_reference() -> None:
    reference = (ROOT / "docs/commands.md").read_text()
    assert {"translate", "rig plan"} <= flags_by_command().keys()
    assert [command for command in flags_by_command() if f"`tomeglot {command}" not in reference] == []


def test_every_flag_is_in_the_manual() -> None:
    mentioned = {flag for page in PAGES for flag in FLAG.findall(page.read_text())}
    assert set().union(*flags_by_command().values()) - mentioned == {"-h"}


def test_every_example_uses_a_real_command_and_its_flags() -> None:
    examples = [words for page in PAGES for words in examples_of(page)]
    assert examples
    for words in examples:
        flags = flags_by_command().get(" ".join(words[:2])) or flags_by_command()[words[0]]
        assert {word for word in words if FLAG.fullmatch(word)} <= flags, words
