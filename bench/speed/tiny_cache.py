"""The prompt cache of the real llama-server, with tiny random models of the two architectures that rewind badly."""

import argparse
import tempfile
from pathlib import Path
from types import SimpleNamespace

from llama import llama
from verdicts import Verdicts

from support.prefix_cache import SMALL_BATCH, WRITERS, least_cached_shares, translate_on
from support.program import Program

# After a reply of one token, b9222 aborts if a hybrid model gets the same prompt again.
SHORT_REPLY = {"grammar": 'root ::= "yes"'}


def measure(_: argparse.Namespace, verdicts: Verdicts) -> None:
    for name, write in WRITERS.items():
        with tempfile.TemporaryDirectory() as temporary:
            folder, nobody = Path(temporary), SimpleNamespace(url="")
            model = write(folder / "tiny.gguf")
            with llama(model, folder / "log", *SMALL_BATCH) as server:
                requests = translate_on(Program(folder, nobody, nobody), server.url)
            with llama(model, folder / "log", *SMALL_BATCH) as server:
                bare = [
                    each | {"cached_tokens": server.chat(each["system"], each["user"], **SHORT_REPLY)["cache_n"]}
                    for each in requests
                ]
        unprimed = least_cached_shares(bare)
        for stage, share in least_cached_shares(requests).items():
            verdicts.add(f"{name}, {stage}: cached share (unprimed: {unprimed[stage]:.2f})", share, least=0.9)
