"""Run `rig tune` on a simulated server whose best setting is known, and say how far from it each search ends.

    python3 bench/tuner.py --searches 5

Every run has 5% of noise. The server takes no time to work, so a search is not limited by --minutes.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from support import tiny_models
from support.books import as_text, prose
from support.program import BINARY, home_in
from support.simulated_rig import BEST, SimulatedRig, speeds

READS, WRITES = 6.4, 1.91  # by one server in every stage, for each token of the book


def book_speed(settings: dict[str, Any]) -> float:
    prefill, decode = speeds(**{name: settings[name] for name in BEST})
    return 1 / (READS / prefill + WRITES / decode)


def search(folder: Path) -> None:
    environment = os.environ | home_in(folder)
    SimulatedRig(folder, environment).simulate(noise=0.05)
    tiny_models.write_hybrid_with_mtp(folder / "model.gguf")
    (folder / "book.txt").write_text(as_text(prose(4)))
    command = [str(BINARY), "rig", "tune", "book.txt", "--to", "ru", "--model", "model.gguf", "--json"]
    command += ["--set", "rig.slots=1"]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stderr[-2000:])
    (server,) = json.loads(result.stdout)["servers"]
    start, end = (1 - book_speed(server[when]) / book_speed(BEST) for when in ("start", "best"))
    runs = sum(candidate["runs"] for candidate in server["candidates"])
    print(f"From {start:.1%} to {end:.1%} short of the best, in {runs} runs: {server['best']}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--searches", type=int, default=5)
    for _ in range(parser.parse_args().searches):
        with tempfile.TemporaryDirectory() as folder:
            search(Path(folder))


if __name__ == "__main__":
    main()
