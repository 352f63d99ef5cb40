"""Kinds of llama-server and of GPU. The stand-ins print what the sources of llama.cpp and ik_llama.cpp do."""

import re
import subprocess

import pytest

from support import full_size_models as models
from support.books import prose
from support.fake_machine import P40, RTX_3060, say, server_script
from support.program import ON_WINDOWS

MIB = 1 << 20
RADEON = "Vulkan1: AMD Radeon RX 7800 XT (RADV NAVI32) (16368 MiB, 16000 MiB free)"
RYZEN = "Vulkan0: AMD Radeon Graphics (RADV RAPHAEL_MENDOCINO) ({0} MiB, {0} MiB free)"
GT_710 = P40 | {"name": "NVIDIA GeForce GT 710", "memory.total": "4096", "compute_cap": "3.5"}

IK_HELP = """usage: llama-server [options]

general:

         --verbosity N            set specific verbosity level (default: 0)
  -c,    --ctx-size N             size of the prompt context (default: 0, 0 = loaded from model)
  -ctx-ckpt N, --ctx-checkpoints N
                                  max number of context checkpoints to create per slot (default: 32)
  -ub,   --ubatch-size N          physical maximum batch size (default: 512)
  -fa, --flash-attn (auto|on|off|0|1)
                                  set Flash Attention (default: on)
  -ctk,  --cache-type-k TYPE      KV cache data type for K (default: f16)
  -ctv,  --cache-type-v TYPE      KV cache data type for V (default: f16)
         --fit                    automatically determine which tensors to offload to the GPU(s)
  -ngl,  --gpu-layers N           number of layers to store in VRAM
  -m,    --model FNAME            model path
  --spec-type SPEC[:k=v,...]      canonical speculative stage entry
                                  types: none, draft, mtp, ngram-simple
                                            --model-draft draft.gguf --spec-type dflash:n_max=4

server:

         --host HOST              ip address to listen (default: 127.0.0.1)
         --port PORT              port to listen (default: 8080)
         --api-key KEY            API key to use for authentication (default: none)
         --api-key-file FNAME     path to file containing API keys (default: none)"""


def ik_script(serves="exit 1"):
    log = ["llama_model_load_from_file: using device CUDA0 - 23000 MiB free", "error loading model: key not found"]
    return f"#!/bin/sh\ncase $* in --help) {say(IK_HELP)};; *--ctx-size*) {serves};; *) {say(*log)}; exit 1;; esac"


@pytest.fixture(scope="module")
def qwen(tmp_path_factory):
    file = tmp_path_factory.mktemp("models") / "qwen.gguf"
    models.qwen().write(file)
    return ["--model", file]


def test_llama_serve_is_found_and_run(tomeglot, rig):
    (rig.folder / "llama-server").rename(rig.folder / "inner")
    usage = say("Usage: llama <command> [options]", "", "Available commands:", "  serve           HTTP API server")
    rig.write_program("llama", f'[ "$1" = serve ] || {{ {usage}; exit; }}; shift; exec {rig.folder}/inner "$@"')
    tomeglot.environment["PATH"] = f"{rig.folder}:/usr/bin:/bin"
    tomeglot.write(prose(1))
    tomeglot.translate("--model", "writer.gguf")
    assert len(rig.launches) == 1
    assert re.search(r'[/\\]llama(\.exe")? serve --model', tomeglot.run("rig", "plan", "--model", "writer.gguf").stdout)


def test_another_program_called_llama_is_passed_over(machine):
    machine.install("llama", "#!/bin/sh\necho a file manager\n")
    assert "no-llama-server" in machine.findings()


def test_ik_llama_gets_its_own_spellings(machine, qwen):
    machine.add_cards(P40)
    machine.install("llama-server", ik_script())
    machine.program.environment["TOMEGLOT_RIG_KEY"] = "sesame"
    (server,) = machine.plan(*qwen)["servers"]
    flags = server["flags"]
    assert (flags["--gpu-layers"], flags["--flash-attn"]) == ("999", "on") and "--ctx-checkpoints" in flags
    assert not flags.keys() & {"--fit", "--model-draft", "--n-gpu-layers"}
    assert server["command"].endswith(
        '--api-key "%TOMEGLOT_RIG_KEY%"' if ON_WINDOWS else '--api-key "${TOMEGLOT_RIG_KEY:?}"'
    )
    assert "unfit-build" not in machine.findings(*qwen)


def test_ik_llama_is_locked_although_it_reads_no_key_from_its_environment(tomeglot, rig):
    (rig.folder / "llama-server").rename(rig.folder / "inner")
    key_file = 'for word; do file=$word; done; export LLAMA_API_KEY=$(cat "$file"); echo "$*" > arguments'
    rig.write_program("llama-server", ik_script(f'{key_file}; exec {rig.folder}/inner "$@" --n-gpu-layers 1'))
    tomeglot.write(prose(1))
    tomeglot.translate("--model", "writer.gguf")
    key = rig.launches[0]["environment"]["LLAMA_API_KEY"]
    assert len(key) == 32 and key not in (tomeglot.folder / "arguments").read_text()


def test_integrated_graphics_are_ignored_beside_a_real_gpu(machine, qwen):
    machine.add_server(devices=[RYZEN.format(32768), RADEON], integrated=("Vulkan0",))
    (server,) = machine.plan(*qwen)["servers"]
    assert server["flags"]["--device"] == "Vulkan1"


@pytest.mark.parametrize("sign", ["the log", "the bus", None])
def test_integrated_graphics_alone_share_the_ram(machine, sign):
    ram = machine.plan()["hardware"]["ram"]
    listed = ram * 3 // 4 // MIB
    machine.add_server(devices=[RYZEN.format(listed)], integrated=("Vulkan0",) if sign == "the log" else ())
    machine.add_to_bus("0000:03:00.0", "0x1002", 512 if sign == "the bus" else listed)
    (gpu,) = machine.plan()["hardware"]["cards"]
    assert gpu["memory"] == (ram - ram // 2 if sign else listed * MIB)


def test_what_the_driver_takes_is_measured(machine, qwen):
    def needed(free):
        machine.add_server(devices=[f"CUDA0: NVIDIA GeForce RTX 3090 (24126 MiB, {free} MiB free)"])
        (server,) = machine.plan(*qwen, "--context", 16384, "--set", "rig.n_cpu_moe=20")["servers"]
        return server["memory"]["cards"][0]["total"] // MIB

    machine.add_cards(RTX_3060 | {"name": "NVIDIA GeForce RTX 3090", "memory.total": "24576"})
    assert needed(free=24576 - 723) - needed(free=24576) == 723 + 100 - 400


def test_a_gt_710_for_the_display_is_left_out(machine, qwen):
    machine.add_cards(GT_710, P40, P40)
    assert "-DCMAKE_CUDA_ARCHITECTURES=61\n" in machine.findings()["no-llama-server"]["remedy"]
    machine.add_server()
    assert "unfit-build" not in machine.findings()
    servers = machine.plan(*qwen)["servers"]
    assert not any("GPU-00" in server["environment"]["CUDA_VISIBLE_DEVICES"] for server in servers)


def test_the_last_driver_for_a_gt_710_rules_out_cuda_12(machine):
    old = {"driver_version": "470.256.02"}
    machine.add_cards(
        *({key: value for key, value in gpu.items() if key != "compute_cap"} | old for gpu in (GT_710, P40))
    )
    steps = machine.findings()["no-llama-server"]["remedy"]
    assert "-DGGML_VULKAN=ON" in steps and ("driver 525" in steps or ON_WINDOWS) and "GGML_CUDA" not in steps


@pytest.mark.parametrize(("glibc", "declared"), [("2.41", ["cospi", "sinpi"]), ("2.43", ["cospi", "sinpi", "rsqrt"])])
def test_the_steps_mend_cudas_header_for_a_new_glibc(machine, glibc, declared):
    """nvcc 12.9 fails if a function that glibc declares is left as it is, or if any other is changed."""
    machine.add_cards(P40)
    machine.set_glibc("2.39")
    assert "sed" not in machine.findings()["no-llama-server"]["remedy"]
    machine.set_glibc(glibc)
    steps = machine.findings()["no-llama-server"]["remedy"]
    assert "-DCMAKE_CUDA_HOST_COMPILER=g++-14" in steps

    start = "extern __DEVICE_FUNCTIONS_DECL__ __device_builtin__"
    clashing = [f"{start} double       {name}(double x)" for name in declared]
    clashing += [f"{start} float        {name}f(float x)" for name in declared]
    other = "".join(f"{start} double {name}(double x);\n" for name in ("rcbrt", "rsqrt") if name not in declared)
    header = machine.folder / "include/crt/math_functions.h"
    header.parent.mkdir(parents=True)
    header.write_text("".join(f"{line};\n" for line in clashing) + other)
    (step,) = (line.strip() for line in steps.splitlines() if " sed " in line)
    step = step.removeprefix("sudo ").replace("/usr/local/cuda-12.9", ".")
    subprocess.run(f"{step} && {step}", shell=True, cwd=machine.folder, check=True)
    assert header.read_text() == "".join(f"{line} noexcept (true);\n" for line in clashing) + other


def test_a_tesla_that_wsl2_cannot_see_is_explained(machine):
    machine.install("nvidia-smi", "#!/bin/sh\necho Failed to initialize NVML: GPU access blocked; exit 255\n")
    machine.install("nvidia-smi.exe", "#!/bin/sh\nprintf 'Tesla P40, TCC\\r\\nNVIDIA GeForce GT 1030, WDDM\\r\\n'\n")
    assert "no-driver" in machine.findings()
    machine.program.environment["WSL_DISTRO_NAME"] = "Ubuntu"
    findings = machine.findings()
    assert "no-driver" not in findings
    assert findings["hidden-from-wsl"]["problem"] == "WSL2 cannot use Tesla P40, which Windows drives in TCC mode."
    assert "TCC mode. Run llama.cpp's Windows build" in machine.program.run("rig", "up", code=1).stderr


def test_the_systems_config_of_llama_cpp_is_pointed_out(machine):
    logged = "#!/bin/sh\necho 'I using config file: /etc/llama.cpp/config.ini' >&2\n"
    machine.install("llama-server", logged + server_script())
    assert "/etc/llama.cpp/config.ini" in machine.findings()["system-config"]["problem"]
    machine.add_server()
    assert "system-config" not in machine.findings()
