"""`rig plan` on headers with the real models' shapes."""

import json
import shlex
import subprocess
from pathlib import Path
from typing import Any

import pytest

from support import full_size_models as models
from support.fake_machine import CURRENT, P40, RTX_3060, SUMMER_2025, Machine

MIB = 1 << 20
ONE_SLOT = ["--set", "rig.slots=1"]

# What all three reference rigs are to share.
COMMON = {"--n-gpu-layers": "999", "--flash-attn": "on", "--cache-type-k": "q8_0", "--cache-type-v": "q8_0"}
COMMON |= {"--spec-type": "draft-mtp,ngram-simple", "--parallel": "1", "--jinja": True, "--no-context-shift": True}


@pytest.fixture(scope="module")
def files(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Path]:
    """Headers only, under names that tell nothing."""
    folder = tmp_path_factory.mktemp("models")
    headers = {"gemma": models.gemma(), "head": models.gemma_head(), "qwen": models.qwen(), "ornith": models.ornith()}
    headers |= {"small gemma": models.gemma(("Q4_K", "Q5_1")), "dense": models.dense()}
    headers |= {"122b": models.qwen_122b(), "397b": models.qwen_397b()}
    return {
        name: header.write(folder / f"{index}.gguf", shards=3 if name.endswith("b") else 1, whole=False)
        for index, (name, header) in enumerate(headers.items())
    }


def given(files: dict[str, Path], *names: str) -> list[object]:
    return [word for name in names for word in ("--model", files[name])]


def reason(server: dict[str, Any], topic: str) -> str:
    return next(each["reason"] for each in server["reasons"] if each["topic"] == topic)


def test_rig_a(machine: Machine, files: dict[str, Path]) -> None:
    plan = machine.plan(
        *given(files, "gemma", "head", "qwen"), "--hardware", "p40,p40,ram=64", "--profile", "rig-a-published"
    )
    gemma, qwen = plan["servers"]
    both = {**COMMON, "--ctx-size": "65536", "--ubatch-size": "2048", "--load-mode": "mlock", "--reasoning": "off"}
    both |= {"--checkpoint-min-step": "1024", "--cache-ram": "8192", "--predict": "32768", "--top-p": "0.95"}
    translator = {"--model-draft": str(files["head"]), "--spec-draft-n-max": "6", "--spec-draft-p-min": "0.8"}
    translator |= {"--top-k": "64", "--min-p": "0.02", "--repeat-penalty": "1", "--repeat-last-n": "512"}
    assert gemma["flags"].items() >= {**both, **translator}.items()
    assert qwen["flags"].items() >= {**both, "--spec-draft-n-max": "4", "--top-k": "20", "--min-p": "0.05"}.items()
    assert [server["environment"]["CUDA_VISIBLE_DEVICES"] for server in plan["servers"]] == ["0", "1"]
    assert not plan["take_turns"] and all(s["fits"] and "--n-cpu-moe" not in s["flags"] for s in plan["servers"])

    # Where it differs from the published lines, it says why.
    assert qwen["flags"]["--spec-draft-p-min"] == "0.8" and "slower" in reason(qwen, "mtp_gate")
    assert qwen["flags"]["--presence-penalty"] == "0" and "alphabets" in reason(qwen, "sampling")
    assert gemma["flags"]["--ctx-checkpoints"] == "8" and "319 MiB" in reason(gemma, "checkpoints")


def test_rig_b(machine: Machine, files: dict[str, Path]) -> None:
    (server,) = machine.plan(*given(files, "ornith"), "--hardware", "p40:x1", "--profile", "rig-b")["servers"]
    assert server["flags"].items() >= {**COMMON, "--ctx-size": "262144", "--ubatch-size": "512"}.items()
    assert server["fits"] and "--n-cpu-moe" not in server["flags"] and server["role"] == "both"

    (with_ecc,) = machine.plan(*given(files, "ornith"), "--hardware", "p40:ecc", "--context", 262144)["servers"]
    assert "--n-cpu-moe" in with_ecc["flags"]


def test_rig_c(machine: Machine, files: dict[str, Path]) -> None:
    def plan(name: str, *flags: object) -> dict[str, Any]:
        return machine.plan(*given(files, name), "--hardware", "32GB,ram=256", *ONE_SLOT, "--context", 65536, *flags)[
            "servers"
        ][0]

    server = plan("122b")
    expected = {"--ctx-size": "65536", "--load-mode": "none", "--spec-draft-n-max": "6", "--spec-draft-p-min": "0.75"}
    expected |= {"--spec-type": "draft-mtp"}  # Experts on the CPU gain nothing from long n-gram drafts.
    assert server["flags"].items() >= {**COMMON, **expected}.items()
    moved = int(server["flags"]["--n-cpu-moe"])
    assert 30 <= moved <= 38 and server["fits"]
    assert not plan("122b", "--set", f"rig.n_cpu_moe={moved - 1}", "--set", "rig.ubatch=2048",
                    "--set", "rig.mtp_depth=6", "--set", "rig.gpu_layers=99")["fits"]  # fmt: skip
    assert int(plan("397b")["flags"]["--n-cpu-moe"]) > moved


def test_the_budget_agrees_with_a_published_log(machine: Machine, files: dict[str, Path]) -> None:
    """llama.cpp's pull request 23269 logs 1280 MiB of cache and 188.44 MiB of state. The head's cache is 128 more."""
    flags = [*ONE_SLOT, "--hardware", "48GB", "--set", "rig.cache_type=f16", "--set", "rig.mtp_depth=2"]
    (card,) = machine.plan(*given(files, "qwen"), *flags)["servers"][0]["memory"]["cards"]
    assert (card["cache"] / MIB, round(card["state"] / MIB, 2)) == (1280 + 128, 188.44)


def test_every_flag_has_a_reason(machine: Machine, files: dict[str, Path]) -> None:
    flags = [*given(files, "122b"), "--hardware", "12GB,12GB", "--set", "rig.threads=8", "--set", "rig.arguments=-v"]
    (server,) = machine.plan(*flags)["servers"]
    assert [word for each in server["reasons"] for word in each["arguments"]] == server["arguments"]
    text = " ".join(machine.program.run("rig", "plan", *flags).stdout.split())
    assert server["command"] in text and all(each["reason"] in text for each in server["reasons"])


@pytest.mark.parametrize(
    ("hardware", "cards", "turns"),
    [
        ("48GB", [[0], [0]], False),
        ("p40", [[0], [0]], True),
        ("p40,2GB:display", [[0], [0]], True),
        ("12GB,p40", [[0], [1]], False),
        ("16GB,16GB,16GB,16GB", [[0, 1], [2, 3]], False),
        ("cpu,ram=64", [[], []], False),
        ("cpu,ram=32", [[], []], True),
    ],
)
def test_two_models_are_placed(
    machine: Machine, files: dict[str, Path], hardware: str, cards: list, turns: bool
) -> None:
    plan = machine.plan(*given(files, "gemma", "qwen"), "--hardware", hardware)
    assert [[card["index"] for card in server["memory"]["cards"]] for server in plan["servers"]] == cards
    assert plan["take_turns"] == turns and all(server["fits"] for server in plan["servers"])


def test_a_dense_model_gives_up_context_and_then_layers(machine: Machine, files: dict[str, Path]) -> None:
    def plan(hardware: str) -> tuple[int, int]:
        (server,) = machine.plan(*given(files, "dense"), "--hardware", hardware, *ONE_SLOT)["servers"]
        assert server["fits"] and server["flags"]["--ctx-checkpoints"] == "0"
        # N-gram drafts need no head, but pay only if the cards have every layer.
        is_on_cards = server["flags"]["--n-gpu-layers"] == "999"
        assert server["flags"].get("--spec-type") == ("ngram-simple" if is_on_cards else None)
        return int(server["flags"]["--ctx-size"]), int(server["flags"]["--n-gpu-layers"])

    assert [plan("12GB"), plan("8GB")] == [(65536, 999), (32768, 999)]
    assert plan("4GB") < (16384, 32)


@pytest.mark.parametrize(
    ("hardware", "profile"),
    [
        ("p40:ecc,p40:ecc", "rig-a"),
        ("3090", "24gb"),
        ("32GB", "24gb"),
        ("16GB,ram=16", "16gb"),
        ("3060,ram=16", "12gb"),
        ("8GB,ram=32", "8gb"),
        ("8GB,ram=8", "4gb"),
        ("cpu,ram=8", "cpu"),
    ],
)
def test_a_profile_is_picked_and_says_what_it_lacks(machine: Machine, hardware: str, profile: str) -> None:
    plan = machine.plan("--hardware", hardware)
    assert (plan["profile"], plan["warnings"]) == (profile, [])
    assert plan["servers"] and all(server["estimated"] and server["fits"] for server in plan["servers"])
    assert plan["downloads"] and all(
        file["size"] > 4e8 and "/resolve/main/" in file["url"] for file in plan["downloads"]
    )


@pytest.mark.parametrize(("size", "ram"), [(8, 19), (12, 15), (16, 11)])
def test_small_profiles_leave_room_for_a_desktop(machine: Machine, files: dict[str, Path], size: int, ram: int) -> None:
    plan = machine.plan(
        *given(files, "small gemma", "head"), "--profile", f"{size}gb", "--hardware", f"{size}GB,ram={ram}"
    )
    (server,) = plan["servers"]
    assert server["memory"]["cards"][0]["total"] <= (size - 1) << 30
    assert server["flags"].items() >= {"--n-gpu-layers": "999", "--load-mode": "none"}.items()
    assert server["memory"]["ram"]["total"] <= server["memory"]["ram"]["available"]


def test_models_that_are_here_are_not_downloaded(machine: Machine) -> None:
    snapshot = machine.folder / "home/.cache/huggingface/hub/models--unsloth--Qwen3.6-35B-A3B-MTP-GGUF/snapshots/abc"
    snapshot.mkdir(parents=True)
    models.qwen().write(snapshot / "Qwen3.6-35B-A3B-UD-Q4_K_XL.gguf")
    models.gemma().write(machine.folder / "gemma-4-26B-A4B-it-UD-Q5_K_XL.gguf")
    (missing,) = machine.plan("--hardware", "p40,p40", "--models-folder", ".")["downloads"]
    assert missing["url"].endswith("/mtp-gemma-4-26B-A4B-it.gguf")
    assert len(machine.plan("--hardware", "32GB", "--profile", "rig-c")["downloads"]) == 3


def test_settings_win_over_a_profile_of_your_own(machine: Machine, files: dict[str, Path]) -> None:
    (machine.folder / "mine").mkdir()
    (machine.folder / "mine/model.gguf").symlink_to(files["qwen"])
    profile = '\ufeffubatch = 256\r\ncontext = 4096\r\n[translator]\r\nmodel = "model.gguf"\r\nmtp_gate = 0.5\r\n'
    (machine.folder / "mine/p.toml").write_text(profile)
    (machine.folder / "tomeglot.toml").write_text('[rig]\nprofile = "mine/p.toml"\nubatch = "auto"\nport = 9000\n')
    (server,) = machine.plan("--hardware", "p40", "--context", 8192)["servers"]
    expected = {"--ctx-size": "8192", "--ubatch-size": "2048", "--spec-draft-p-min": "0.5", "--port": "9000"}
    assert server["flags"].items() >= expected.items()

    listed = json.loads(machine.program.run("rig", "profiles", "--json").stdout)["profiles"]
    assert {"rig-a", "rig-b", "rig-c", "8gb", "12gb", "16gb", "24gb", "cpu"} <= {each["name"] for each in listed}


def test_the_head_beside_a_model_is_found_by_its_width(machine: Machine) -> None:
    models.gemma().write(machine.folder / "gemma-4.gguf")
    models.gemma_head(for_width=5376).write(machine.folder / "mtp-gemma-4.gguf")
    assert "--model-draft" not in machine.plan("--model", "gemma-4.gguf", "--hardware", "p40")["servers"][0]["flags"]
    for name in ("mtp-another.gguf", "mtp-gemma.gguf"):
        models.gemma_head().write(machine.folder / name)
    (server,) = machine.plan("--model", "gemma-4.gguf", "--hardware", "p40")["servers"]
    assert server["flags"]["--model-draft"] == "mtp-gemma.gguf"


def test_flags_are_spelled_as_the_build_wants(machine: Machine, files: dict[str, Path]) -> None:
    def flags(build: list[str]) -> dict[str, object]:
        machine.add_server(build)
        return machine.plan(*given(files, "qwen"), "--hardware", "32GB")["servers"][0]["flags"]

    new = {"--flash-attn": "on", "--load-mode": "mlock", "--ctx-checkpoints": "8", "--reasoning": "off"}
    old = {
        "--flash-attn": True,
        "--no-mmap": True,
        "--mlock": True,
        "--swa-checkpoints": "8",
        "--reasoning-budget": "0",
    }
    assert flags(CURRENT).items() >= new.items() and "--no-mmap" not in flags(CURRENT)
    assert flags(["--load-mode MODE"])["--load-mode"] == "mlock"
    assert flags(SUMMER_2025).items() >= old.items()
    assert not {"--load-mode", "--spec-type", "--checkpoint-min-step", "--fit"} & flags(SUMMER_2025).keys()


def test_real_cards_are_pinned_and_what_is_in_use_is_left(machine: Machine, files: dict[str, Path]) -> None:
    machine.add_server()
    machine.add_cards({**RTX_3060, "memory.used": "700", "display_active": "Enabled"}, P40)
    gemma, qwen = machine.plan(*given(files, "gemma", "qwen"))["servers"]
    assert [gemma["environment"], qwen["environment"]] == [{"CUDA_VISIBLE_DEVICES": f"GPU-{n}{n}"} for n in (0, 1)]
    assert gemma["memory"]["cards"][0]["available"] == (12288 - 700 - 1024) * MIB

    machine.program.environment["CUDA_VISIBLE_DEVICES"] = "1"
    assert [card["name"] for card in machine.plan()["hardware"]["cards"]] == ["Tesla P40"]


def test_a_card_that_only_llama_cpp_sees_is_used(machine: Machine, files: dict[str, Path]) -> None:
    machine.add_server(devices=["BLAS: MKL (0 MiB, 0 MiB free)", "Vulkan0: Radeon (RADV) (16368 MiB, 16000 MiB free)"])
    (server,) = machine.plan(*given(files, "dense"))["servers"]
    assert (server["flags"]["--device"], server["environment"]) == ("Vulkan0", {})


def test_the_printed_line_survives_a_shell_and_hides_the_key(machine: Machine, files: dict[str, Path]) -> None:
    name = "it's a $(model) `x`; *.gguf"
    (machine.folder / name).symlink_to(files["dense"])
    machine.program.environment["TOMEGLOT_RIG_KEY"] = "s3cret"
    plan = machine.plan("--model", name, "--hardware", "p40", "--host", "0.0.0.0")
    assert "s3cret" not in json.dumps(plan) and not any("anyone" in warning for warning in plan["warnings"])
    machine.install("llama-server", '#!/bin/sh\nprintf \'%s\\n\' "$LLAMA_API_KEY" "$@"\n')
    (server,) = plan["servers"]
    words = subprocess.check_output(["/bin/sh", "-c", server["command"]], env=machine.program.environment, text=True)
    assert words.splitlines() == ["s3cret", *server["arguments"]] and name in server["arguments"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--hardware p41", "--hardware: rig.hardware: 'p41' is not"),
        ("--hardware p40:x3", "'x3' is not"),
        ("--hardware p40,ram=lots", "'ram=lots' needs a size"),
        ("--profile 20gb", "The built-in ones are 12gb-q4, 12gb, 16gb"),
        ("--model {dense} --hardware p40 --cards 1", "there is no card 1"),
        ("--model {head}", "only an MTP file"),
        ("--model {dense} --model {dense} --model {dense}", "got 3 models"),
        ("--model nothing.gguf", "cannot read nothing.gguf"),
        ("--model bin", "bin: this is not a file"),
        ("--llama-server nothing", "nothing is not a program"),
        ("--llama-server /bin/true", "does not answer --help like a llama-server"),
        ("--set rig.contxt=1", "Did you mean 'rig.context'?"),
        ("--set rig.cache_type=q5", "expected one of f16, q8_0, q4_0"),
        ("--set rig.translator.model=hf:a/../../b.gguf", "expected hf:OWNER/REPOSITORY/FILE.gguf"),
        ("--set rig.key=a,b", "without spaces, commas or quotes"),
        ("--port 9000 --set rig.proofreader.port=9000", "different ports"),
    ],
)
def test_bad_input_is_named(machine: Machine, files: dict[str, Path], flags: str, message: str) -> None:
    assert message in machine.program.run("rig", "plan", *shlex.split(flags.format(**files)), code=2).stderr


def test_a_plain_option_reaches_only_its_server_and_only_a_build_that_has_it(
    machine: Machine, files: dict[str, Path]
) -> None:
    flags = [*given(files, "gemma", "qwen"), "--hardware", "p40,p40"]
    flags += ["--set", "rig.threads=7", "--set", "rig.proofreader.threads=auto"]
    translator, proofreader = machine.plan(*flags)["servers"]
    assert (translator["flags"]["--threads"], "--threads" in proofreader["flags"]) == ("7", False)
    assert reason(translator, "threads") == "As the profile or your settings say."
    assert "threads" not in [each["topic"] for each in proofreader["reasons"]]
    machine.add_server()
    assert "--threads" not in machine.plan(*flags)["servers"][0]["flags"]
