"""Fail if a folder of src/ includes one that src/CMakeLists.txt does not let it use."""

import re
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"


def allowed_folders() -> dict[str, set[str]]:
    allowed: dict[str, set[str]] = {}
    for name, uses in re.findall(
        r"^add_folder\((\w+)(?: USES ([a-z ]+))?", (SOURCE / "CMakeLists.txt").read_text(), re.M
    ):
        allowed[name] = {name}.union(*(allowed[used] for used in uses.split()))
    return allowed


def main() -> None:
    faults = [
        f"{file}: {folder}/ may not include {included}/"
        for folder, usable in allowed_folders().items()
        for file in sorted((SOURCE / folder).rglob("*.[ch]pp"))
        for included in re.findall(r'#include "(\w+)/', file.read_text())
        if included not in usable
    ]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
