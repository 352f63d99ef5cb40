"""Install packages from conda-forge into a folder, on a machine that has no conda.

conda_install.py FOLDER [--platform win-64] 'llama.cpp * cpu*'
"""

import argparse
import asyncio
import os
import sys
from pathlib import Path

from rattler import BuildString, GenericVirtualPackage, PackageName, Platform, Version, VirtualPackage, install, solve


async def create(folder: Path, specs: list[str], platform: Platform) -> None:
    windows = [GenericVirtualPackage(PackageName("__win"), Version("10"), BuildString("0"))]
    system = windows if platform.is_windows else VirtualPackage.detect()
    records = await solve(["conda-forge"], specs, platforms=[platform, Platform("noarch")], virtual_packages=system)
    await install(records, folder, platform=platform, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--platform", type=Platform, default=Platform.current())
    parser.add_argument("specs", nargs="+")
    arguments = parser.parse_args()
    asyncio.run(create(arguments.folder, arguments.specs, arguments.platform))
    # On a busy machine, rattler's threads can abort an interpreter that is shutting down.
    os._exit(0)
