"""A real llama-server, stock or with the add-on, and with tests/addon/probe.cpp looking inside."""

import json
import os
import random
import subprocess
import tempfile
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from support.program import ROOT
from support.real_servers import free_port, serving

BUILD = Path(os.environ.get("ADDON_BUILD", ROOT / "build"))
ADDON = BUILD / "libtomeglot-addon.so"
PROBE = BUILD / "libaddon-probe.so"
MTP = ["--spec-type", "draft-mtp", "--spec-draft-n-max", "2", "--spec-draft-p-min", "0"]


def environment(addon, **variables):
    """`addon` is None for stock, or else its settings without their prefix."""
    settings = {f"TOMEGLOT_ADDON_{name}": value for name, value in (addon or {}).items()}
    preload = str(PROBE) if addon is None else f"{ADDON}:{PROBE}"
    variables["LLAMA_ARG_SPEC_DRAFT_BACKEND_SAMPLING"] = 0  # or later versions keep the draft logits to themselves
    return {**os.environ, "LD_PRELOAD": preload, **{name: str(value) for name, value in (settings | variables).items()}}


def letters(count, seed):
    """As many tokens as letters."""
    return "".join(random.Random(seed).choices("abcdefghijklmnopqrstuvwxyz", k=count))


class ProbedServer:
    def __init__(self, url, folder):
        self.url = url
        self.folder = folder
        self.log = ""
        self.records = []

    def complete(self, prompt, tokens=24, **options):
        body = {"prompt": prompt, "n_predict": tokens, "temperature": 0, **options}
        request = urllib.request.Request(f"{self.url}/completion", json.dumps(body).encode())
        with urllib.request.urlopen(request, timeout=3600) as response:
            return json.load(response)

    def collect(self):
        self.log = (self.folder / "log").read_text(errors="replace")
        self.records = [json.loads(line) for line in (self.folder / "probe").read_text().splitlines()]

    def recorded(self, key):
        return [record[key] for record in self.records if key in record]

    def report(self):
        return [line for line in self.log.splitlines() if "tomeglot-addon: " in line][-1]


@contextmanager
def probed_server(model, *flags, addon, **variables):
    """What the server logged and the probe recorded is there once the block has ended."""
    port = free_port()
    command = ["llama-server", "-m", model, "--host", "127.0.0.1", "--port", port, "-c", 8192, "-np", 1, "-t", 1]
    command += ["-fa", "on", "-ctk", "q8_0", "-ctv", "q8_0", *flags]
    with tempfile.TemporaryDirectory() as name:
        server = ProbedServer(f"http://127.0.0.1:{port}", Path(name))
        probed = environment(addon, PROBE_LOG=server.folder / "probe", **variables)
        with serving(list(map(str, command)), server.url, "/health", server.folder / "log", probed):
            yield server
        server.collect()


def converse(model, *flags, addon, **variables):
    with probed_server(model, *flags, addon=addon, **variables) as server:
        # A grammar fixes the text, so that a near tie cannot send two runs different ways.
        server.complete(letters(700, seed=1), tokens=12, grammar='root ::= "abcdefghijklmnop"')
    return server


def errors_by_row(logits, expected):
    """In the relative L2 norm."""
    assert len(logits) == len(expected) >= 12
    return np.linalg.norm(np.subtract(logits, expected), axis=1) / np.linalg.norm(expected, axis=1)


def worst_error(server, stock):
    return max(errors_by_row(server.recorded("logits"), stock.recorded("logits")))


def self_test(settings=None, **variables):
    command = ["llama-server", "-m", "none", "--host", "127.0.0.1", "--port", "0"]
    variables = environment({"SELF_TEST": 1, **(settings or {})}, **variables)
    return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=300, check=False)
