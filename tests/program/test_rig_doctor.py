"""Each finding of `rig doctor`, on a machine that has the fault and on its nearest neighbour that has not."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pytest

from support import full_size_models as models
from support.fake_machine import CURRENT, MAY_2026, P40, RTX_3060, SUMMER_2025, Machine
from support.program import Program
from support.real_servers import free_port
from support.scripted_server import HttpError, ScriptedServer


@pytest.fixture(scope="module")
def shelf(tmp_path_factory: pytest.TempPathFactory) -> Path:
    shelf = tmp_path_factory.mktemp("models")
    headers = {"good": models.ornith(), "q4_k": models.qwen(), "q3": models.qwen(("Q3_K", "Q4_K", "Q8_0"))}
    headers |= {"headless": models.qwen(mtp=False), "untrained": replace(models.ornith(), norm_mean=1.02)}
    headers |= {"gemma": models.gemma(), "head": models.gemma_head(), "other-head": models.gemma_head(5376)}
    headers |= {"dense": models.dense(), "cut": models.ornith(), "stub": models.ornith()}
    for name, header in headers.items():
        header.write(shelf / f"{name}.gguf")
    os.truncate(shelf / "cut.gguf", (shelf / "cut.gguf").stat().st_size - 1)
    os.truncate(shelf / "stub.gguf", 1000)
    (shelf / "page.gguf").write_text("<!DOCTYPE html>")
    for name in ("large", "holed"):
        models.qwen_122b().write(shelf / f"{name}.gguf", shards=3)
    (shelf / "holed-00002-of-00003.gguf").unlink()
    return shelf


@dataclass
class Case:
    """By default, a sound machine: a P40, a current CUDA build and rig B's model."""

    flags: str = ""
    model: str = "good"
    card: dict[str, str] = field(default_factory=dict)
    server: dict[str, Any] = field(default_factory=dict)
    then: Callable[[Machine], object] = lambda machine: None

    def findings(self, machine: Machine, shelf: Path) -> dict[str, dict[str, str]]:
        machine.add_cards({**P40, **self.card})
        machine.add_server(**self.server)
        self.then(machine)
        model = ["--model", shelf / f"{self.model}.gguf"] if self.model else []
        return machine.findings(*model, *self.flags.format(shelf=shelf).split())


def break_driver(machine: Machine) -> None:
    machine.install("nvidia-smi", "#!/bin/sh\necho NVIDIA-SMI has failed; exit 9\n")


LARGE = "large-00001-of-00003"
HEAD = "--set rig.translator.mtp_model={shelf}/"
SOUND = Case()

# The kind, words that it must say, where it is raised, and where it is not.
ONE_SLOT = "--set rig.slots=1"
CASES = [
    ("ecc", "nvidia-smi -i 0 -e 0", Case(card={"ecc.mode.current": "Enabled"}), SOUND),
    ("ecc", "1.5 GB", Case("--hardware p40:ecc"), Case("--hardware p100:ecc")),
    ("card-in-use", "8.0 GiB", Case(card={"memory.used": "8192"}), Case(card={"memory.used": "600"})),
    ("no-driver", "has failed", Case(server={"devices": []}, then=break_driver), SOUND),
    ("no-llama-server", "CUDA 12", Case(then=lambda machine: (machine.bin / "llama-server").unlink()), SOUND),
    (
        "unfit-build",
        "would run on the CPU",
        Case(server={"devices": []}),
        Case("--profile cpu", server={"devices": []}),
    ),
    (
        "unfit-build",
        "CMAKE_CUDA_ARCHITECTURES=61",
        Case(server={"system": "CUDA : ARCHS = 750,860 |"}),
        Case(server={"system": "CUDA : ARCHS = 500,860 |"}),
    ),
    ("no-cuda", "Vulkan0", Case(server={"devices": ["Vulkan0: Tesla P40 (24576 MiB, 24000 MiB free)"]}), SOUND),
    ("no-avx2", "AVX2", Case("--hardware cpu", server={"system": "CPU : SSE3 = 1 |"}), Case("--hardware cpu")),
    ("unknown-architecture", "qwen35moe", Case(server={"knows_models": False}), SOUND),
    ("q4-cache", "q8_0", Case("--set rig.cache_type=q4_0"), Case("--set rig.cache_type=q4_0", card=RTX_3060)),
    ("below-q4", "Q3_K", Case(model="q3"), Case(model="q4_k")),
    ("k-quant", "llama-quantize", Case(model="q4_k"), Case(model="q4_k", card=RTX_3060)),
    ("narrow-link", "x1", Case("--hardware p40:x1", LARGE), Case("--hardware p40:x1")),
    ("narrow-link", "x4", Case(card={**RTX_3060, "pcie.link.width.current": "4"}), Case(card=RTX_3060)),
    ("layers-on-cpu", "of the translator's 32", Case("--hardware 4GB", "dense"), Case("--hardware 8GB", "dense")),
    ("does-not-fit", "MiB", Case("--set rig.n_cpu_moe=1 --set rig.gpu_layers=99", LARGE), Case(model=LARGE)),
    ("mtp-missing", "no MTP head", Case(model="headless"), Case(model="dense")),
    ("mtp-missing", "mtp-*.gguf", Case(model="gemma"), Case(HEAD + "head.gguf", "gemma")),
    (
        "mtp-unloadable",
        "gemma4-assistant",
        Case(HEAD + "head.gguf", "gemma", server={"knows_models": False}),
        Case(HEAD + "head.gguf", "gemma"),
    ),
    ("mtp-unloadable", "another model", Case(HEAD + "other-head.gguf", "gemma"), Case(model="gemma")),
    (
        "mtp-unloadable",
        "too old",
        Case(server={"flags": SUMMER_2025}),
        Case(model="dense", server={"flags": SUMMER_2025}),
    ),
    ("mtp-untrained", "1.02", Case(model="untrained"), SOUND),
    ("mtp-no-gate", "p-min", Case(f"{ONE_SLOT} --set rig.mtp_gate=0"), Case("--set rig.mtp_gate=0 --set rig.slots=12")),
    (
        "mtp-gate-ignored",
        "Update",
        Case(ONE_SLOT, server={"flags": MAY_2026}),
        Case(ONE_SLOT, server={"flags": CURRENT}),
    ),
    ("mtp-off", "not used", Case(f"{ONE_SLOT} --set rig.mtp_depth=0"), Case("--set rig.mtp_depth=0")),
    (
        "split-batch",
        "no gate",
        Case("--set rig.slots=4 --set rig.mtp_depth=2 --set rig.mtp_gate=0.8"),
        Case("--set rig.slots=4"),
    ),
    (
        "pascal-slots",
        "12 and more",
        Case("--set rig.slots=8 --set rig.mtp_depth=0"),
        Case("--set rig.slots=4 --set rig.mtp_depth=0"),
    ),
    ("missing-shard", "holed-00002-of-00003", Case(model="holed-00001-of-00003"), Case(model=LARGE)),
    ("later-shard", LARGE, Case(model="large-00003-of-00003"), Case(model=LARGE)),
    ("cut-off", "its last", Case(model="cut"), SOUND),
    ("cut-off", "inside its header", Case(model="stub"), Case(model="page")),
    ("unreadable-model", "not a GGUF file", Case(model="page"), Case(model="stub")),
    ("not-downloaded", "rig up", Case(model=""), SOUND),
    ("no-plan", "no card 3", Case("--cards 3"), Case("--cards 0")),
    (
        "weights-exceed-ram",
        "Without mmap",
        Case("--hardware 32GB,ram=32 --set rig.load_mode=read", LARGE),
        Case("--hardware 32GB,ram=64 --set rig.load_mode=read", LARGE),
    ),
    (
        "mmap-experts",
        "82%",
        Case("--hardware 32GB,ram=64 --set rig.load_mode=mmap", LARGE),
        Case("--hardware 32GB,ram=32", LARGE),
    ),
    ("lock-limit", "LimitMEMLOCK", Case("--hardware p40,memlock=8MB"), Case("--hardware p40,memlock=1GB")),
    (
        "caches-exceed-ram",
        "--ctx-checkpoints",
        Case("--hardware p40,ram=16 --set rig.checkpoints=32 --set rig.prompt_cache_mib=8192", "gemma"),
        Case("--hardware p40,ram=16", "gemma"),
    ),
]


@pytest.mark.parametrize(("kind", "words", "sick", "well"), CASES, ids=[case[0] for case in CASES])
def test_finding(machine: Machine, shelf: Path, kind: str, words: str, sick: Case, well: Case) -> None:
    finding = sick.findings(machine, shelf)[kind]
    assert words in f"{finding['problem']} {finding['remedy']}"
    assert kind not in well.findings(machine, shelf)


def test_a_sound_machine_has_no_findings_and_its_cards_are_only_asked(machine: Machine, shelf: Path) -> None:
    assert SOUND.findings(machine, shelf).keys() <= {"lock-limit", "addon-for-linux"}  # this machine's own
    assert Case(card={"ecc.mode.current": "Enabled"}).findings(machine, shelf)
    assert all(call.startswith("--query-gpu=") for call in (machine.bin / "nvidia-smi.calls").read_text().splitlines())


def test_an_old_driver_is_asked_again(machine: Machine, shelf: Path) -> None:
    machine.add_cards({field: value for field, value in P40.items() if field != "compute_cap"})
    assert "k-quant" in machine.findings("--model", shelf / "q4_k.gguf")


def test_your_own_launch_line_is_examined(machine: Machine, shelf: Path) -> None:
    machine.add_server()
    line = f"llama-server -m '{shelf}/large-00002-of-00003.gguf' -ngl 99 \\\n --n-cpu-moe 38"
    line += " -c 65536 --spec-type draft-mtp"
    found = machine.findings("--hardware", "32GB:cc6.1", "--launch", f"{line} -ctk q4_0 -ctv q4_0")
    assert found.keys() == {"later-shard", "mtp-no-gate", "mmap-experts", "q4-cache", "k-quant"}

    rig_c = line.replace("00002-of", "00001-of") + " --no-mmap --spec-draft-n-max 6 --spec-draft-p-min 0.75"
    assert "Nothing to mend" in machine.program.run("rig", "doctor", "--hardware", "32GB", "--launch", rig_c).stdout
    assert "with -m" in machine.program.run("rig", "doctor", "--launch", "llama-server -c 1", code=2).stderr


def test_a_head_that_your_line_does_not_name_is_not_used(machine: Machine, shelf: Path) -> None:
    (machine.folder / "gemma.gguf").symlink_to(shelf / "gemma.gguf")
    (machine.folder / "mtp.gguf").symlink_to(shelf / "head.gguf")
    line = "llama-server -m gemma.gguf --spec-type draft-mtp"
    assert machine.findings("--hardware", "32GB", "--launch", line)["mtp-missing"]["severity"] == "fault"
    assert "mtp-missing" not in machine.findings("--hardware", "32GB", "--launch", f"{line} -md mtp.gguf")


def test_servers_that_cannot_be_examined(tomeglot: Program) -> None:
    machine = Machine(tomeglot)
    assert machine.findings(f"127.0.0.1:{free_port()}").keys() == {"unreachable"}
    with ScriptedServer(dialect="openai") as server:
        assert machine.findings(server.url).keys() == {"not-llama-server"}
        server.outage = HttpError(503)
        assert machine.findings(server.url).keys() == {"loading"}
