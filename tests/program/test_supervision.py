"""`translate` with no server given, and `rig up`, on simulated cards."""

import json
import os
import signal
import socket
import urllib.request
from pathlib import Path

import pytest

from support.books import chaptered, prose
from support.processes import descendants, is_alive
from support.program import ON_WINDOWS, wait_until
from support.real_servers import free_port
from support.scripted_server import translate

ONE_SLOT = ["--set", "rig.slots=1"]
ONE = ["--model", "writer.gguf"]
TWO = [*ONE, "--model", "reader.gguf"]
IMPATIENT = ["--set", "translator.timeout=1", "--set", "proofreader.timeout=1"]


def bring_up(tomeglot, *flags):
    process = tomeglot.start("rig", "up", "--json", "--port", free_port(), *flags)
    line = process.stdout.readline()
    assert line, process.stderr.read()
    return process, json.loads(line)["servers"]


def stop(tomeglot, process):
    process.terminate()
    return tomeglot.finish(process, code=-signal.SIGTERM).stderr


def answers(url):
    try:
        with urllib.request.urlopen(url + "/health", timeout=5):
            return True
    except OSError:
        return False


def models_loaded(rig):
    return [launch["flags"]["--model"].rpartition("/")[2].removesuffix(".gguf") for launch in rig.launches]


def test_a_queue_gets_one_private_server_on_each_card(tomeglot, rig):
    rig.set_cards(24576, 24576)
    source = tomeglot.write(prose(3))
    tomeglot.write(prose(2), "second.txt")
    tomeglot.environment["LLAMA_ARG_HOST"] = "elsewhere"
    tomeglot.translate("second.txt", *TWO)
    assert tomeglot.result() == list(map(translate, source))
    assert models_loaded(rig) == ["writer", "reader"]
    assert {launch["environment"]["CUDA_VISIBLE_DEVICES"] for launch in rig.launches} == {"GPU-0", "GPU-1"}
    for launch in rig.launches:
        assert launch["flags"]["--host"] == "127.0.0.1"
        assert len(launch["environment"]["LLAMA_API_KEY"]) == 32
        assert "LLAMA_ARG_HOST" not in launch["environment"]
        wait_until(lambda pid=launch["pid"]: not is_alive(pid))

    tomeglot.translate(*TWO)
    assert len(rig.launches) == 2, "a finished book needs no server"


@pytest.mark.parametrize(("cards", "models"), [(3, "writer reader writer"), (4, "writer reader writer reader")])
@pytest.mark.slow
def test_spare_cards_get_copies_of_the_busier_server(tomeglot, rig, cards, models):
    rig.set_cards(*[24576] * cards)
    source = tomeglot.write(chaptered(3))
    tomeglot.translate(*TWO)
    assert tomeglot.result() == list(map(translate, source))
    assert models_loaded(rig) == models.split()
    assert len({launch["environment"]["CUDA_VISIBLE_DEVICES"] for launch in rig.launches}) == cards
    pinned = tomeglot.run("rig", "plan", *TWO, "--json", "--set", "rig.cards=0,1").stdout
    assert len(json.loads(pinned)["servers"]) == 2


def test_the_users_config_of_llama_cpp_does_not_reach_the_servers(tomeglot, rig):
    config = tomeglot.folder / "config/llama.cpp/config.ini"
    config.parent.mkdir(parents=True)
    config.write_text("[*]\nctx-size = 512\n")
    tomeglot.write(prose(1))
    tomeglot.translate(*ONE)
    assert not Path(rig.launches[0]["environment"]["XDG_CONFIG_HOME"], "llama.cpp/config.ini").exists()


def test_a_request_that_stands_still_gets_its_server_restarted(tomeglot, rig):
    rig.simulate(hang_in="draft", after_restart={"hang_in": None})
    source = tomeglot.write(prose(3))
    assert "has stalled" in tomeglot.translate(*ONE, "--set", "stages.draft.timeout=1").stderr
    assert tomeglot.result() == list(map(translate, source))
    assert len(rig.launches) >= 2


@pytest.mark.parametrize(("fault", "report"), [(signal.SIGKILL, "exited with code"), (signal.SIGSTOP, "no answer")])
def test_a_dead_or_frozen_server_comes_back_at_its_address(tomeglot, rig, fault, report):
    process, (server,) = bring_up(tomeglot, *ONE, *IMPATIENT)
    first = rig.launches[0]["pid"]
    os.kill(first, fault)
    wait_until(lambda: len(rig.launches) > 1 and answers(server["url"]))
    assert not is_alive(first)
    assert report in stop(tomeglot, process)


@pytest.mark.parametrize(
    ("paces", "report"),
    [([40] * 7 + [15], "has slowed down (from 40.0 to 15.0 tokens a second)"), ([40, 0], "no progress for 1 seconds")],
)
@pytest.mark.slow
def test_a_slow_or_stuck_server_is_restarted(tomeglot, rig, paces, report):
    rig.simulate(paces=paces, after_restart={"paces": [40]})
    process, _ = bring_up(tomeglot, *ONE, *ONE_SLOT, *IMPATIENT)
    wait_until(lambda: len(rig.launches) > 1)
    assert report in stop(tomeglot, process)


def test_a_restart_that_fails_is_tried_again(tomeglot, rig):
    process, (server,) = bring_up(tomeglot, *ONE)
    rig.simulate(broken="error: the card has fallen off the bus")
    os.kill(rig.launches[0]["pid"], signal.SIGKILL)
    wait_until(lambda: len(rig.launches) > 1)
    rig.simulate()
    wait_until(lambda: answers(server["url"]))
    assert "fallen off the bus" in stop(tomeglot, process)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_nothing_is_left_behind(tomeglot, rig, ending):
    process, _ = bring_up(tomeglot, *ONE)
    started = descendants(process.pid)
    assert rig.launches[0]["pid"] in started
    os.kill(rig.launches[0]["pid"], signal.SIGSTOP)
    process.send_signal(ending)
    tomeglot.finish(process, code=-ending)
    wait_until(lambda: not any(map(is_alive, started)))


def test_experts_move_to_ram_until_the_model_fits(tomeglot, rig):
    rig.simulate(least_n_cpu_moe=2)
    tomeglot.write(prose(1))
    assert "Trying --n-cpu-moe 1" in tomeglot.translate("--model", "reader.gguf", *ONE_SLOT).stderr
    tried = [int(launch["flags"].get("--n-cpu-moe", 0)) for launch in rig.launches]
    assert tried[:2] == [0, 1] and tried[2] >= 2 and len(tried) == 3


CUBLAS = "ggml-cuda.cu:119: CUDA error\nCUDA error: the resource allocation failed"


@pytest.mark.parametrize(
    ("complaint", "tried"),
    [
        (CUBLAS, [(2048, 999), (512, 999), (512, 1)]),
        ("error: words that nobody has seen", [(2048, 999), (512, 1), (2048, 999), (512, 999), (512, 1)]),
    ],
)
def test_a_model_without_experts_is_tried_smaller_whatever_the_message(tomeglot, rig, complaint, tried):
    rig.simulate(most_layers=1, complaint=complaint)
    source = tomeglot.write(prose(1))
    assert "Trying --n-gpu-layers 1" in tomeglot.translate(*ONE, *ONE_SLOT).stderr
    assert tomeglot.result() == list(map(translate, source))
    flags = [launch["flags"] for launch in rig.launches]
    assert [(int(each["--ubatch-size"]), int(each["--n-gpu-layers"])) for each in flags] == tried


def test_a_server_that_keeps_crashing_at_work_is_made_smaller(tomeglot, rig):
    process, (server,) = bring_up(tomeglot, *ONE, *ONE_SLOT)
    for count in (1, 2):
        os.kill(rig.launches[-1]["pid"], signal.SIGABRT)
        assert any("is running again" in line for line in process.stderr)
        assert len(rig.launches) == count + 1
    assert [launch["flags"]["--ubatch-size"] for launch in rig.launches] == ["2048", "2048", "512"]
    assert answers(server["url"])


@pytest.mark.parametrize(
    ("simulation", "report", "launches"),
    [
        ({"dies_past": 100}, "does not fit its card", 3),
        ({"broken": "error loading model: odd"}, "model: odd). Its log is", 2),
        ({"broken": "ggml-cuda.cu:119: CUDA error\nCUDA error: no kernel image"}, "(CUDA error: no kernel image)", 2),
    ],
)
def test_a_server_that_cannot_start_ends_the_run_with_its_reason(tomeglot, rig, simulation, report, launches):
    rig.simulate(**simulation)
    tomeglot.write(prose(1))
    assert report in tomeglot.translate(*ONE, *ONE_SLOT, code=1).stderr
    assert len(rig.launches) == launches


def test_a_start_that_fails_without_a_word_is_tried_again(tomeglot, rig):
    rig.simulate(broken="", after_restart={"broken": None})
    tomeglot.write(prose(1))
    tomeglot.translate(*ONE)
    assert len(rig.launches) == 2


@pytest.mark.parametrize("build", [{"seen": False}, {"generations": "750,860"}])
def test_a_card_is_never_left_idle_in_silence(tomeglot, rig, build):
    rig.set_cards(24576, **build)
    tomeglot.write(prose(1))
    errors = tomeglot.translate("--yes", code=1).stderr
    assert ("CUDA 12" if ON_WINDOWS else "cuda-12.9") in errors and "-DCMAKE_CUDA_ARCHITECTURES=61" in errors
    assert "download" not in errors and not rig.launches
    assert "on the CPU" in tomeglot.translate(*ONE, "--profile", "cpu").stderr


def test_a_broken_driver_is_not_taken_for_no_card(tomeglot, rig):
    rig.set_cards()
    rig.write_program("nvidia-smi", "echo 'Driver/library version mismatch'; exit 18")
    tomeglot.write(prose(1))
    assert "version mismatch" in tomeglot.translate(*ONE, code=1).stderr
    assert not rig.launches


def test_a_port_in_use_is_refused(tomeglot, rig):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        errors = tomeglot.run("rig", "up", *ONE, "--port", port, code=1).stderr
    assert f"port {port}: Address already in use" in errors


def test_another_run_uses_the_rig_with_its_key(tomeglot, rig):
    tomeglot.environment["TOMEGLOT_RIG_KEY"] = "sesame"
    process, (server,) = bring_up(tomeglot, *ONE)
    tomeglot.write(prose(1))
    assert "API key is missing" in tomeglot.translate("--translator", server["url"], code=1).stderr
    tomeglot.translate("--translator", server["url"], "--set", "translator.key=sesame")
    assert "sesame" not in stop(tomeglot, process) + next(tomeglot.folder.rglob("translator.log")).read_text()


@pytest.fixture
def small_card(tomeglot, rig):
    """It holds either model, but not both."""
    for mebibytes in range(512, 4096, 128):
        rig.set_cards(mebibytes)
        plan = json.loads(tomeglot.run("rig", "plan", *TWO, "--json", code=None).stdout or "{}")
        if plan.get("take_turns"):
            return
    pytest.fail("no card makes them take turns")


@pytest.mark.slow
def test_two_models_on_one_card_work_in_phases(tomeglot, rig, small_card):
    rig.simulate(notes=True)
    source = tomeglot.write(chaptered(14, paragraphs=20, length=40))
    tomeglot.translate(*TWO)
    assert tomeglot.result() == list(map(translate, source))
    assert ["writer.gguf", "correct"] in [request[:2] for request in rig.requests]
    assert len(rig.launches) <= 8
    assert "do not fit side by side" in tomeglot.run("rig", "up", *TWO, "--port", free_port(), code=2).stderr


def test_phases_can_keep_to_reading_order(tomeglot, rig, small_card):
    tomeglot.write(chaptered(2))
    tomeglot.translate(*TWO, "--set", "rig.reading_order=true")
    stages = [stage for _, stage, *_ in rig.requests if stage != "trial"]
    assert stages == ["summary", "draft", "review"] * 2
