"""The rig gets a llama-server from a loopback copy of llama.cpp's release."""

import json
import resource
import shlex
import sys
from pathlib import Path

import pytest

from support import simulated_rig, tiny_models
from support.fake_hub import FakeHub
from support.fake_machine import P40, RTX_3060, say, server_script
from support.llama_release import (
    CPU,
    CUDA,
    CUDA_LIBRARIES,
    EXE,
    VULKAN,
    LlamaRelease,
    for_this_system,
    pack,
    real_build,
)
from support.program import ON_WINDOWS
from support.real_servers import free_port

pytestmark = pytest.mark.slow  # They start a real llama-server.

RADEON = "AMD Radeon RX 7800 XT (RADV NAVI32)"
OLD_DRIVER = {"driver_version": "550.163.01"}
# As ggml_cuda_error writes it: the abort overtakes the log's thread.
CRASH = say(
    "ggml/src/ggml-cuda/ggml-cuda.cu:119: CUDA error",
    "E CUDA error: the provided PTX was compiled with an unsupported toolchain.",
    "E   current device: 0, in function ggml_cuda_compute_forward",
)


@pytest.fixture
def release(machine):
    with LlamaRelease() as release:
        machine.program.environment |= {"TOMEGLOT_RIG_LLAMA_MIRROR": release.url, "HF_ENDPOINT": release.url}
        machine.set_glibc("2.39")
        yield release


@pytest.fixture
def serves(tmp_path):
    """A command that passes the trial."""
    (tmp_path / "simulation.json").write_text("{}")
    command = shlex.join([sys.executable, "-S", "-m", simulated_rig.__name__, str(tmp_path)])
    return f'PYTHONPATH={shlex.quote(str(Path(simulated_rig.__file__).parents[1]))} exec {command} "$@"'


def vulkan_build(gpu, serves):
    return server_script(
        devices=[f"Vulkan0: {gpu} (16368 MiB, 16000 MiB free)"], system="CPU : AVX2 = 1", serves=serves
    )


def install(machine, code=0, **options):
    return machine.program.run("rig", "install", "--yes", code=code, **options)


def folder_of(machine):
    return machine.folder / "home/.local/share/tomeglot/llama.cpp"


def files_of(machine):
    files = [file for file in folder_of(machine).rglob("*") if not file.is_dir() and file.name != ".lock"]
    return {str(file.relative_to(folder_of(machine))): file.read_bytes() for file in files}


def test_nothing_is_fetched_or_asked_of_the_host_without_consent(machine, release):
    machine.add_cards(P40)
    errors = machine.program.run("rig", "up", code=1).stderr
    assert all(name in errors for name in (CUDA, CUDA_LIBRARIES, VULKAN, ".gguf", "Add --yes"))
    assert (
        f"Add --yes to download about {677 if ON_WINDOWS else 756} MiB"
        in machine.program.run("rig", "install", code=1).stderr
    )
    assert release.requests == [] and not folder_of(machine).exists()


def test_the_real_server_is_fetched_once_and_then_found(machine, release):
    program = install(machine).stdout.strip()
    assert program == str(folder_of(machine) / f"official/llama-server{EXE}")
    assert machine.plan()["llama_server"] == program
    assert json.loads(machine.program.run("rig", "install", "--json").stdout) == {"llama_server": program}
    assert release.fetched == [CPU]
    assert files_of(machine).keys() == {
        f"official/{name}" for name in [*for_this_system(real_build()), "tomeglot-build.txt"]
    }


def test_the_servers_come_up_on_a_machine_that_had_none(machine, release):
    model = tiny_models.write_plain(machine.folder / "writer.gguf")
    flags = ["--model", model, "--context", 512, "--set", "rig.addon=false", "--port", free_port()]
    process = machine.program.start("rig", "up", "--yes", "--json", *flags)
    try:
        assert json.loads(process.stdout.readline() or process.stderr.read())["servers"][0]["model"].endswith(
            str(model)
        )
    finally:
        machine.program.stop_all()
    assert release.fetched == [CPU]


@pytest.mark.parametrize(
    ("gpu", "glibc", "fetched", "reason"),
    [
        (P40, "2.39", [CUDA, CUDA_LIBRARIES], ""),
        (P40 | OLD_DRIVER, "2.41", [VULKAN], "needs NVIDIA's driver 570 or later for card 0 (Tesla P40)"),
        (RTX_3060 | OLD_DRIVER, "2.41", [CUDA, CUDA_LIBRARIES], ""),
        (P40, "2.36", [VULKAN], "needs glibc 2.38, and this system has 2.36"),
    ],
)
def test_the_build_suits_the_gpu_the_driver_and_glibc(machine, release, serves, gpu, glibc, fetched, reason):
    machine.add_cards(gpu)
    machine.set_glibc(glibc)
    release.add_build(CUDA, server_script(serves=serves))
    release.add_build(VULKAN, vulkan_build(gpu["name"], serves))
    assert reason in install(machine).stderr
    assert release.fetched == fetched
    assert ("official/libcublas.so.12" in files_of(machine)) == (CUDA in fetched)
    assert (folder_of(machine) / "official/libggml.so.0").readlink() == Path("libggml.so.0.1")


@pytest.mark.parametrize(("vendor", "mebibytes"), [("0x1002", 16368), ("0x8086", None)])
def test_amd_and_intel_get_vulkan(machine, release, serves, vendor, mebibytes):
    machine.add_to_bus("0000:03:00.0", vendor, mebibytes)
    assert "-DGGML_VULKAN=ON" in machine.findings()["no-llama-server"]["remedy"]
    release.add_build(VULKAN, vulkan_build(RADEON, serves))
    install(machine)
    assert release.fetched == [VULKAN]
    assert [gpu["name"] for gpu in machine.plan()["hardware"]["cards"]] == [RADEON]


def test_integrated_graphics_alone_get_the_build_for_the_cpu(machine, release):
    machine.add_to_bus("0000:00:02.0", "0x8086")
    machine.add_to_bus("0000:0e:00.0", "0x1002", 512)
    assert CPU in machine.program.run("rig", "install", code=1).stderr


def test_a_build_that_crashes_on_the_gpu_gives_way_to_vulkan(machine, release, serves):
    machine.add_cards(P40)
    release.add_build(CUDA, server_script(serves=f"{CRASH}; exit 134"))
    release.add_build(VULKAN, vulkan_build("Tesla P40", serves))
    assert "unsupported toolchain" in install(machine).stderr
    assert release.fetched == [CUDA, CUDA_LIBRARIES, VULKAN]
    assert "official/libcublas.so.12" not in files_of(machine)


def test_no_model_is_fetched_until_a_build_has_run_on_the_gpu(machine, release):
    machine.add_cards(P40)
    machine.add_server(serves=f"{CRASH}; exit 134")
    release.add_build(CUDA, server_script(system="CUDA : ARCHS = 750,860 |"))
    release.add_build(VULKAN, server_script(devices=[]))
    errors = machine.program.run("rig", "up", "--yes", code=1).stderr
    reasons = ["unsupported toolchain", "has CUDA code for 750,860 only"]
    reasons += ["ARCHITECTURES=61", "the latest driver" if ON_WINDOWS else "install libvulkan1"]
    assert sorted(reasons, key=errors.index) == reasons
    assert files_of(machine) == {} and not list(machine.folder.rglob("*.gguf*"))


def test_the_real_server_refuses_an_unknown_architecture_before_the_download(machine, release):
    model = tiny_models.write_plain(machine.folder / "writer.gguf").read_bytes()
    with FakeHub() as hub:
        hub.commit({"m.gguf": model.replace(b"llama", b"alien")})
        machine.program.environment["HF_ENDPOINT"] = hub.url
        flags = ["--yes", "--set", "rig.translator.model=hf:owner/models/m.gguf"]
        assert "not know the model's architecture, alien" in machine.program.run("rig", "up", *flags, code=1).stderr
    assert hub.starts == [] and files_of(machine) == {}


def test_a_server_that_the_user_names_is_not_replaced(machine, release):
    machine.add_cards(P40)
    machine.add_server(devices=[])
    errors = machine.program.run("rig", "up", "--yes", "--llama-server", "bin/llama-server", code=1).stderr
    assert "Run this without --llama-server" in errors and release.requests == []


def test_of_a_fetched_and_an_own_build_the_later_is_used(machine, release, serves):
    release.add_build(CPU, server_script(devices=[], serves=serves))
    fetched = install(machine).stdout.strip()
    own = folder_of(machine) / "bin/llama-server"
    own.parent.mkdir()
    own.write_text(server_script(devices=[]))
    own.chmod(0o755)
    assert machine.plan()["llama_server"] == f"{own}{EXE}"
    install(machine)
    assert machine.plan()["llama_server"] == fetched and own.exists()


SERVER = {"llama-server": server_script(devices=[]).encode()}
LARGE = SERVER | {"libggml.so": bytes(8 << 20)}
LOADER = (
    "#!/bin/sh\necho 'error while loading shared libraries: libgomp.so.1: cannot open shared object file'; exit 127"
)


def limit_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))


@pytest.mark.parametrize(
    ("archive", "claims", "report"),
    [
        (lambda _: pack(SERVER), {"digest": "sha256:" + "0" * 64}, "wrong checksum"),
        (lambda _: pack(SERVER), {"digest": None}, "lists no checksum"),
        (lambda _: pack(SERVER), {"size": 1 << 60}, "and the disk has"),
        (lambda _: pack(SERVER | {"libggml.so": bytes(900_000)})[:-1500], {}, "cut off or damaged"),
        (lambda _: b"<html>Log in", {}, "cut off or damaged"),
        (lambda _: pack(SERVER | {"../../escaped": b"x"}), {}, "leads out of the archive's folder"),
        (lambda home: pack(SERVER | {f"{home}/escaped": b"x"}), {}, "leads out of the archive's folder"),
        (lambda _: pack(SERVER | {"up": Path(".."), "up/escaped": b"x"}), {}, "leads out of its folder"),
        (lambda home: pack(SERVER | {"up": home, "up/escaped": b"x"}), {}, "leads out of its folder"),
        (lambda _: pack(LARGE), {}, "libggml.so: File too large. Nothing was installed"),
        (lambda _: pack({"LICENSE": b"MIT"}), {}, "is not a program that can be run"),
        (lambda _: pack({"llama-server": LOADER.encode()}), {}, "sudo apt install libgomp1"),
    ],
)
def test_a_bad_archive_or_a_full_disk_leaves_all_as_it_was(machine, release, archive, claims, report):
    earlier = folder_of(machine) / "official/llama-server"
    earlier.parent.mkdir(parents=True)
    earlier.write_text("an earlier release")
    release.archives[CPU], release.claims = archive(machine.folder), claims
    assert report in install(machine, code=1, preexec_fn=limit_files if "too large" in report else None).stderr
    assert files_of(machine) == {"official/llama-server": b"an earlier release"}
    assert not list(machine.folder.rglob("escaped"))


def test_the_fixtures_keep_the_rig_from_the_default_host(machine, tomeglot):
    for program in (machine.program, tomeglot):
        assert "llama_mirror is off" in program.run("rig", "install", "--profile", "cpu", code=1).stderr
    assert "expected a URL" in tomeglot.run("rig", "install", "--set", "rig.llama_mirror=here", code=2).stderr
