"""Looks at the processes that a program under test has started."""

import re
from pathlib import Path

# Under Wine a process has no parent on Linux, so support.wine marks the environment that it hands down.
FAMILY = re.compile(r"WINE_TEST_FAMILY=\w+")


def read_proc(pid: int, name: str) -> str:
    try:
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    except OSError:
        return ""


def status_of(pid: int) -> dict[str, str]:
    return {
        name: value.strip()
        for name, _, value in (line.partition(":") for line in read_proc(pid, "status").splitlines())
    }


def is_alive(pid: int) -> bool:
    return status_of(pid).get("State", "Z")[0] not in "ZX"


def descendants(pid: int) -> list[int]:
    everyone = [int(path.name) for path in Path("/proc").iterdir() if path.name.isdigit()]
    parents = {each: int(status_of(each).get("PPid", 0)) for each in everyone}
    found = [pid]
    if family := FAMILY.search(read_proc(pid, "environ")):
        return [each for each in everyone if each != pid and family[0] in read_proc(each, "environ")]
    for ancestor in found:
        found += [each for each, parent in parents.items() if parent == ancestor]
    return found[1:]


def servers_of(pid: int) -> list[int]:
    return [each for each in descendants(pid) if "--ctx-size" in read_proc(each, "cmdline")]
