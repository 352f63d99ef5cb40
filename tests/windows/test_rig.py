"""The rig with a stand-in server that is built for Windows."""

import json
import shutil
import signal
import urllib.request
from contextlib import suppress

import pytest

from support import tiny_models, wine
from support.books import prose
from support.fake_machine import P40, RTX_3060
from support.llama_release import CPU, CUDA, CUDA_LIBRARIES, VULKAN, LlamaRelease, zipped
from support.processes import is_alive, servers_of
from support.program import wait_until
from support.real_servers import free_port
from support.scripted_server import translate

SERVER = wine.TOOLS / "stand_in_server.exe"
TCC, WDDM = ({"driver_model.current": mode} for mode in ("TCC", "WDDM"))
MODEL = ["--model", "Модели 本/tiny.gguf", "--context", 8192, "--set", "rig.slot_trial=false"]


@pytest.fixture
def p40(machine, translator):
    machine.add_cards(P40 | TCC)
    machine.program.environment["STAND_IN_MODEL"] = translator.url
    (machine.folder / "Модели 本").mkdir()
    tiny_models.write_plain(machine.folder / "Модели 本/tiny.gguf")
    return machine


@pytest.fixture
def release(machine):
    with LlamaRelease() as release:
        machine.program.environment |= {"TOMEGLOT_RIG_LLAMA_MIRROR": release.url, "HF_ENDPOINT": release.url}
        release.archives = {CUDA_LIBRARIES: zipped({"cublas64_12.dll": "cuda"})}
        release.archives |= dict.fromkeys((CUDA, CPU), zipped({"llama-server.exe": SERVER.read_bytes()}))
        yield release


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_server_is_started_restarted_and_never_outlives_us(p40, ending):
    shutil.copy(SERVER, p40.bin / "llama-server.exe")
    port = free_port()
    process = p40.program.start("rig", "up", *MODEL, "--port", port)
    url = (process.stdout.readline() or pytest.fail(process.stderr.read())).split()[1]
    wait_until(lambda: len(servers_of(process.pid)) == 2)  # with its child
    first = servers_of(process.pid)

    with suppress(OSError):
        urllib.request.urlopen(f"{url}/crash")
    assert any("failed with status 0xC0000005" in line for line in process.stderr)
    assert any("is running again" in line for line in process.stderr)
    assert json.load(urllib.request.urlopen(f"{url}/health")) == {"status": "ok"}
    wait_until(lambda: len(servers_of(process.pid)) == 2 and not any(map(is_alive, first)))
    second = servers_of(process.pid)

    process.send_signal(ending)
    p40.program.finish(process, code=-ending)
    wait_until(lambda: not any(map(is_alive, second)))


def test_the_build_for_cuda_is_fetched_and_translates_a_book(p40, release):
    paragraphs = p40.program.write(prose(3))
    errors = p40.program.run("translate", "book.txt", "--from", "en", "--to", "ru", "--yes", *MODEL).stderr
    assert p40.program.result() == [translate(text) for text in paragraphs]
    assert release.fetched == [CUDA, CUDA_LIBRARIES]
    assert "for Vulkan cannot use card 0 (Tesla P40), which Windows drives in TCC mode" in errors
    assert "add-on" not in errors
    folder = p40.folder / "home/.local/share/tomeglot/llama.cpp"
    assert {file.name for file in folder.rglob("*.*")} >= {"llama-server.exe", "cublas64_12.dll"}
    assert not list(folder.rglob("*.zip"))


@pytest.mark.parametrize(
    ("cards", "offered", "reason"),
    [
        ([], [CPU], ""),
        ([RTX_3060 | WDDM | {"driver_version": "537.58"}], [CUDA, CUDA_LIBRARIES, VULKAN], ""),
        ([P40 | WDDM | {"driver_version": "537.70"}], [VULKAN], "needs NVIDIA's driver 551 or later"),
        ([P40 | TCC | {"driver_version": "537.70"}], [], "Visual Studio"),
    ],
)
def test_the_build_suits_the_card_and_its_driver(machine, release, cards, offered, reason):
    if cards:
        machine.add_cards(*cards)
    errors = machine.program.run("rig", "install", code=1).stderr
    assert [name for name in (CUDA, CUDA_LIBRARIES, VULKAN, CPU) if f"/{name}" in errors] == offered
    assert reason in errors


@pytest.mark.parametrize("name", ["../escaped", "..\\..\\escaped", "C:/escaped", "NUL", "llama-server.exe:stream"])
def test_an_archive_writes_only_plain_files_in_its_folder(machine, release, name):
    release.archives[CPU] = zipped({"llama-server.exe": SERVER.read_bytes(), name: "x"})
    assert "Nothing was installed" in machine.program.run("rig", "install", "--yes", code=1).stderr
    assert not list(machine.folder.rglob("*escaped")) and not list(machine.folder.rglob("llama-server.exe"))


@pytest.mark.parametrize(
    ("card", "kind", "severity", "remedy"),
    [
        (P40 | TCC, "tcc", "note", "Leave it so"),
        (P40 | WDDM, "wddm", "slow", "as administrator, and reboot:\n  nvidia-smi -i 0 -dm TCC"),
        (RTX_3060 | WDDM, "wddm", "note", "Prefer No Sysmem Fallback"),
        (P40 | TCC | {"ecc.mode.current": "Enabled"}, "ecc", "slow", "reboot:\n  nvidia-smi -i 0 -e 0"),
        (P40 | TCC, "addon-for-linux", "note", "Nothing is needed"),
    ],
)
def test_the_doctor_knows_windows(machine, card, kind, severity, remedy):
    machine.add_cards(card)
    findings = machine.findings()
    assert findings[kind]["severity"] == severity and remedy in findings[kind]["remedy"]
    assert "sudo" not in json.dumps(findings)


def test_the_printed_command_runs_in_cmd(machine, start_tool, tomeglot):
    machine.add_cards(P40 | TCC)
    machine.add_server()
    (machine.folder / "Tom & Jerry").mkdir()
    model = tiny_models.write_plain(machine.folder / "Tom & Jerry/tiny.gguf")
    extra = r"--lora C:\models\a.gguf"
    (server,) = machine.plan("--model", model, "--set", f"rig.arguments={extra}")["servers"]
    assert server["arguments"][-2:] == extra.split()
    machine.install("llama-server", '#!/bin/sh\nprintf \'%s\\n\' "$CUDA_VISIBLE_DEVICES" "$@"\n')
    (machine.folder / "start.bat").write_text("@" + server["command"])
    said = start_tool("/c", r".\start.bat", program=r"C:\windows\system32\cmd.exe").communicate()[0].splitlines()
    assert said[0] == "GPU-00" and said[1:-1] == server["arguments"][:-1]
