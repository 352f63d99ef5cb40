"""What the planner says, against what the real llama-server does."""

import functools
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest

from support import full_size_models, tiny_models
from support.fake_machine import Machine
from support.program import wait_until
from support.real_servers import free_port, llama_server, llama_server_is_old, serving

REAL = ["--llama-server", shutil.which("llama-server")]
WRITERS: dict[str, Callable[[Path], Path]] = {
    "llama": tiny_models.write_plain,
    "qwen35moe": tiny_models.write_hybrid_with_mtp,
    "gemma4": functools.partial(tiny_models.write_windowed, tied=True),
}


@contextmanager
def started(machine: Machine, *flags: object) -> Iterator[tuple[dict[str, Any], str, str]]:
    """Runs the planned line. Yields its plan, its URL and its log."""
    port, log = free_port(), machine.folder / "server.log"
    (server,) = machine.plan(*REAL, "--port", port, "--set", "rig.threads=1", *flags)["servers"]
    command = [server["program"], *server["arguments"], "--log-verbosity", "4"]
    with serving(command, f"http://127.0.0.1:{port}", "/health", log, server["environment"]) as running:
        wait_until(lambda: "listening" in log.read_text(errors="replace"))
        yield server, running.url, log.read_text(errors="replace")


@pytest.mark.parametrize(
    ("context", "cache", "slots", "is_unified"),
    [(4000, "f16", 1, "false"), (32768, "q4_0", 1, "false"), (10240, "q8_0", 3, "false"), (4096, "q8_0", 4, "true")],
)
@pytest.mark.parametrize("architecture", WRITERS)
def test_memory_is_predicted_within_2_percent(
    machine: Machine, architecture: str, context: int, cache: str, slots: int, is_unified: str
) -> None:
    model = WRITERS[architecture](machine.folder / "model.gguf")
    # The log has two decimals of a MiB, and only very deep drafts make the state large enough for those.
    flags = ["--context", context, "--set", f"rig.cache_type={cache}", "--set", "rig.mtp_depth=63"]
    flags += ["--set", f"rig.slots={slots}", "--set", f"rig.unified_cache={is_unified}"]
    with started(machine, "--model", model, "--hardware", "cpu", *flags) as (server, _, log):
        for part, label in {"weights": "model", "cache": "KV", "state": "RS"}.items():
            logged = sum(map(float, re.findall(rf"{label} buffer size = +([\d.]+) MiB", log)))
            assert server["memory"]["ram"][part] / (1 << 20) == pytest.approx(logged, rel=0.02), part
    assert (server["memory"]["ram"]["state"] > 0) == (architecture == "qwen35moe")


def test_a_line_for_a_card_starts_a_server_that_the_doctor_passes(machine: Machine) -> None:
    model = tiny_models.write_hybrid_with_mtp(machine.folder / "model.gguf")
    with started(machine, "--model", model, "--hardware", "p40", "--set", "rig.n_cpu_moe=1") as (_, url, _):
        assert machine.findings(url) == {}


def test_the_doctor_examines_a_running_server(machine: Machine) -> None:
    with llama_server(tiny_models.write_plain(machine.folder / "model.gguf"), 4096, "key", "-np", 2) as server:
        assert machine.findings(server.url).keys() == {"wrong-key"}
        machine.program.environment["TOMEGLOT_TRANSLATOR_KEY"] = "key"
        assert machine.findings(server.url).keys() == {"small-context"}
    with llama_server(machine.folder / "model.gguf", 16384, "key") as server:
        assert machine.findings(server.url).keys() == {"one-slot", "mtp-off"}


def test_the_lines_for_the_reference_rigs_are_accepted(machine: Machine) -> None:
    folder = machine.folder
    gemma, qwen = full_size_models.gemma().write(folder / "a.gguf"), full_size_models.qwen().write(folder / "b.gguf")
    full_size_models.gemma_head().write(folder / "mtp.gguf")
    rigs = [
        ["--model", gemma, "--model", qwen, "--hardware", "p40,p40"],
        ["--model", full_size_models.ornith().write(folder / "c.gguf"), "--hardware", "p40", "--profile", "rig-b"],
        ["--model", full_size_models.qwen_122b().write(folder / "d.gguf", 3), "--hardware", "32GB"],
        ["--model", gemma, "--hardware", "16GB,16GB"],
    ]
    plans = [machine.plan(*REAL, *rig) for rig in rigs]
    for server in (server for plan in plans for server in plan["servers"]):
        subprocess.run([server["program"], *server["arguments"], "--version"], check=True, capture_output=True)
    if llama_server_is_old():  # too old for Gemma's head, and only a trial load can tell
        assert "does not know the architecture gemma4-assistant" in plans[0]["warnings"][0]
    else:
        assert plans[0]["warnings"] == []
