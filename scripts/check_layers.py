"""Fail if a folder of src/ or addon/ includes one that the CMakeLists.txt there does not let it use, or if two types
of the program have one name."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def allowed_folders(tree: Path) -> dict[str, set[str]]:
    allowed: dict[str, set[str]] = {}
    for name, uses in re.findall(
        r"^add_folder\w*\((\w+)(?: USES ([a-z ]+))?", (tree / "CMakeLists.txt").read_text(), re.M
    ):
        allowed[name] = {name}.union(*(allowed[used] for used in uses.split()))
    return allowed


def shared_type_names(tree: Path) -> list[str]:
    """The linker would mix up their members, and the compiler says so only if one file includes both."""
    homes: dict[str, Path] = {}
    faults = []
    for file in sorted(tree.rglob("*.hpp")):
        text = file.read_text()
        space = "".join(re.findall(r"^namespace ([\w:]+)", text, re.M)[:1])
        for name in re.findall(r"^(?:class|struct|enum class) (\w+)(?: final)?(?: :[^;{]*)? \{", text, re.M):
            home = homes.setdefault(f"{space}::{name}", file)
            if home != file and {home.parent.name, file.parent.name} != {"posix", "windows"}:  # those never meet
                faults.append(f"{file}: {home} has a type {name} too")
    return faults


def main() -> None:
    faults = [
        f"{file}: {folder}/ may not include {included}/"
        for tree in (ROOT / "src", ROOT / "addon")
        for folder, usable in allowed_folders(tree).items()
        for file in sorted((tree / folder).rglob("*.[ch][pu]*"))
        for included in re.findall(r'#include "(\w+)/', file.read_text())
        if included not in usable
    ]
    sys.exit("\n".join(faults + shared_type_names(ROOT / "src")) or None)


if __name__ == "__main__":
    main()
