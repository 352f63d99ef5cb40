"""The prompt cache of the real llama-server, with tiny random models of the two architectures that rewind badly."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace

from llama import llama
from verdicts import Verdicts

from support import tiny_models
from support.prefix_cache import least_cached_shares, translate_on
from support.program import Program

# As with a whole chunk, what follows the system message is longer than a micro-batch.
SMALL_BATCH = ("-ub", 64)
WRITERS: dict[str, Callable[[Path], Path]] = {
    "qwen35moe": tiny_models.write_hybrid_with_mtp,
    "gemma4": tiny_models.write_windowed,
}


def measure(_: argparse.Namespace, verdicts: Verdicts) -> None:
    for name, write in WRITERS.items():
        with tempfile.TemporaryDirectory() as temporary:
            folder, nobody = Path(temporary), SimpleNamespace(url="")
            model = write(folder / "tiny.gguf")
            with llama(model, folder / "log", *SMALL_BATCH) as server:
                requests = translate_on(Program(folder, nobody, nobody), server.url)
            with llama(model, folder / "log", *SMALL_BATCH) as server:
                bare = [
                    each | {"cached_tokens": server.chat(each["system"], each["user"], max_tokens=1)["cache_n"]}
                    for each in requests
                ]
        unprimed = least_cached_shares(bare)
        for stage, share in least_cached_shares(requests).items():
            verdicts.add(f"{name}, {stage}: cached share (unprimed: {unprimed[stage]:.2f})", share, least=0.9)
