"""Install packages from conda-forge into a folder, on a machine that has no conda.

conda_install.py FOLDER 'llama.cpp * cpu*'
"""

import asyncio
import os
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve


async def create(folder: Path, specs: list[str]) -> None:
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, folder, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(create(Path(sys.argv[1]), sys.argv[2:]))
    # On a busy machine, rattler's threads can abort an interpreter that is shutting down.
    os._exit(0)
