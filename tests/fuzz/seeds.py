"""Writes the start of each tiny model into a folder, for the fuzzer to begin from."""

import sys
from pathlib import Path

from support import tiny_models


def main(folder: Path) -> None:
    for write in (tiny_models.write_plain, tiny_models.write_hybrid_with_mtp, tiny_models.write_windowed):
        seed = write(folder / write.__name__)
        seed.write_bytes(seed.read_bytes()[:12000])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
