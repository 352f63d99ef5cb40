"""Plans and estimates on a machine with no model and no llama-server, and which files count as being here."""

import json
from pathlib import Path

import pytest

from support import full_size_models as models
from support.books import prose
from support.fake_hub import FakeHub
from support.fake_machine import P40

QWEN = "Qwen3.6-35B-A3B-UD-Q4_K_XL.gguf"


@pytest.mark.parametrize(
    ("flags", "headers"),
    [
        (
            ["--hardware", "p40,p40", "--profile", "rig-a-published"],
            [models.gemma(), models.gemma_head(), models.qwen()],
        ),
        (["--hardware", "3060", "--profile", "12gb"], [models.gemma(("Q4_K", "Q5_1")), models.gemma_head()]),
        (["--hardware", "32GB", "--profile", "rig-c"], [models.qwen_122b()]),
    ],
)
def test_a_plan_without_files_is_the_plan_with_them(machine, flags, headers):
    early = machine.plan(*flags)["servers"]
    files = [header.write(machine.folder / f"{index}.gguf", whole=False) for index, header in enumerate(headers)]
    late = machine.plan(*flags, *(word for file in files for word in ("--model", file)))["servers"]
    for guess, exact in zip(early, late, strict=True):
        assert (guess["estimated"], exact["estimated"]) == (True, False)
        names = {"--model": "", "--model-draft": ""}
        assert (guess["flags"].keys(), guess["flags"] | names) == (exact["flags"].keys(), exact["flags"] | names)
        (gpu,), (exact_gpu,) = guess["memory"]["cards"], exact["memory"]["cards"]
        assert gpu == exact_gpu | {key: pytest.approx(exact_gpu[key], rel=0.02) for key in ("weights", "total")}


def test_launch_lines_and_budgets_are_printed_and_nothing_is_stored(machine):
    text = machine.program.run("rig", "plan", "--hardware", "p40,p40").stdout
    assert text.count("llama-server --model ") == 2 == text.count("weights    cache") and QWEN in text
    assert "This plan is an estimate" in text and not (machine.folder / "home").exists()


def test_every_built_in_profile_can_be_planned(machine):
    for profile in json.loads(machine.program.run("rig", "profiles", "--json").stdout)["profiles"]:
        servers = machine.plan("--hardware", "5090,5090", "--profile", profile["name"])["servers"]
        assert servers and all(server["fits"] for server in servers), profile["name"]


def test_an_unknown_model_gets_no_made_up_plan(machine):
    plan = machine.plan("--hardware", "p40", "--set", "rig.translator.model=hf:a/b/c.gguf")
    assert plan["servers"] == [] and len(plan["downloads"]) == 1


def test_gpus_are_known_by_the_names_that_people_write(machine):
    written = "RTX 3060 Ti,rtx4060ti:16GB,rx-7900-xtx,7900xt,Intel(R) Arc(TM) B580 Graphics,Tesla V100-SXM2-16GB:ecc:32"
    assert [(gpu["name"], gpu["memory"] >> 30) for gpu in machine.plan("--hardware", written)["hardware"]["cards"]] == [
        ("GeForce RTX 3060 Ti", 8),
        ("GeForce RTX 4060 Ti", 16),
        ("Radeon RX 7900 XTX", 24),
        ("Radeon RX 7900 XT", 20),
        ("Arc B580", 12),
        ("Tesla V100", 30),
    ]
    (server,) = machine.plan("--hardware", "7800xt")["servers"]
    assert server["flags"]["--device"] == "Vulkan0" and "CUDA_VISIBLE_DEVICES" not in server["environment"]
    assert "such as 7900xtx" in machine.program.run("rig", "plan", "--hardware", "7900xtxx", code=2).stderr


def dry_run(machine, *flags):
    machine.program.servers = []
    machine.program.write(prose(40))
    return json.loads(machine.program.translate("--dry-run", "--json", *flags).stdout)


def test_a_dry_run_estimates_for_the_machine(machine):
    faster_first = ["3090,3090", "p40,p40,p40,p40", "p40,p40", "p40", "cpu"]
    seconds = [dry_run(machine, "--hardware", hardware)["seconds"] for hardware in faster_first]
    assert seconds == sorted(set(seconds))
    assert dry_run(machine, "--hardware", "3060:x1")["seconds"] > dry_run(machine, "--hardware", "3060")["seconds"]

    machine.add_cards(P40)
    own = dry_run(machine)
    assert (own["machine"], own["seconds"]) == ("this machine (Tesla P40) with the profile 24gb", seconds[3])
    assert own["download_bytes"] == pytest.approx(44.56e9)
    assert dry_run(machine, "--profile", "cpu")["seconds"] == seconds[4]

    text = machine.program.translate("--dry-run", "--hardware", "12GB").stdout
    assert "an estimate, not a measurement" in text and "speed is unknown" in text
    assert "only with --dry-run" in machine.program.translate("--hardware", "p40", code=2).stderr


def test_for_servers_of_your_own_it_gives_the_published_rig_which_our_arithmetic_comes_near(machine):
    published = dry_run(machine, "--translator", "localhost:1")
    assert (published["machine"], published["download_bytes"]) == ("two Tesla P40s", 0)
    one_slot = dry_run(machine, "--hardware", "p40,p40", "--profile", "rig-a-published")["seconds"]
    assert one_slot == pytest.approx(published["seconds"], rel=0.2)
    assert dry_run(machine, "--hardware", "p40,p40")["seconds"] < one_slot / 1.8


@pytest.mark.parametrize(
    ("header", "reason"),
    [
        (models.qwen(), ""),
        (models.qwen(mtp=False), "it has no MTP head"),
        (models.qwen_122b(), "it is another model"),
        (models.qwen(("Q8_0", "Q8_0", "Q8_0")), "not 21.3 GiB"),
    ],
)
def test_a_loose_file_needs_more_than_the_right_name(machine, header, reason):
    header.write(machine.folder / QWEN)
    plan = machine.plan("--hardware", "p40,p40", "--models-folder", ".")
    assert any(file["url"].endswith(QWEN) for file in plan["downloads"]) == bool(reason)
    assert [reason in warning for warning in plan["warnings"]] == [True] * bool(reason)


def test_a_loose_file_of_an_unknown_model_is_told_by_its_size(machine):
    size = models.dense().write(machine.folder / "model.gguf").stat().st_size / 1e9

    def is_taken(repository, gigabytes):
        flags = [
            f"--set=rig.translator.{each}" for each in (f"model=hf:{repository}/model.gguf", f"model_gb={gigabytes}")
        ]
        return not machine.plan("--hardware", "p40", "--models-folder", ".", *flags)["downloads"]

    assert is_taken("a/b", round(size, 1))
    assert not (is_taken("a/b", 0) or is_taken("a/b", size * 1.05) or is_taken("a/b@v1", size))


def test_hugging_faces_cache_is_searched_by_revision(machine):
    cache = machine.folder / "home/.cache/huggingface/hub/models--a--b"
    for commit in ("1" * 40, "2" * 40):
        (cache / "snapshots" / commit).mkdir(parents=True)
        models.dense().write(cache / "snapshots" / commit / "m.gguf")
    (cache / "refs").mkdir()
    (cache / "refs/main").write_text("2" * 40)

    def snapshots(revision):
        plan = machine.plan("--hardware", "p40", "--set", f"rig.translator.model=hf:a/b{revision}/m.gguf")
        return [Path(server["flags"]["--model"]).parent.name for server in plan["servers"]]

    assert [snapshots(each) for each in ("", "@" + "1" * 40, "@" + "3" * 40)] == [["2" * 40], ["1" * 40], []]


def test_a_llama_server_that_is_too_old_for_the_model_is_found_out_before_the_download(machine):
    machine.add_cards(P40)
    machine.add_server(knows_models=False)
    with FakeHub() as hub:
        machine.program.environment["HF_ENDPOINT"] = hub.url
        errors = machine.program.run("rig", "up", "--yes", "--set", "rig.llama_mirror=off", code=1).stderr
    assert "does not know the model's architecture, gemma4" in errors and hub.requests == []
