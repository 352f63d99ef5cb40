"""Fail if a folder of src/ or addon/ includes one that the CMakeLists.txt there does not let it use."""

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


def main() -> None:
    faults = [
        f"{file}: {folder}/ may not include {included}/"
        for tree in (ROOT / "src", ROOT / "addon")
        for folder, usable in allowed_folders(tree).items()
        for file in sorted((tree / folder).rglob("*.[ch][pu]*"))
        for included in re.findall(r'#include "(\w+)/', file.read_text())
        if included not in usable
    ]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
