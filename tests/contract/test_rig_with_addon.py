"""The rig and the add-on together, with the real llama-server."""

import json
import shutil
import signal

import pytest

from support.probed_server import ADDON, PROBE, ProbedServer
from support.qwen_models import Qwen, write_qwen
from support.real_servers import free_port

RIG = ["--model", "qwen.gguf", "--profile", "cpu", "--context", 4096, "--set", "rig.threads=1"]
TOLD = "translator.extra_body=" + json.dumps({"grammar": 'root ::= "[1] Ночью море поднялось."'})


@pytest.fixture(autouse=True)
def with_addon(tomeglot):
    tomeglot.servers = []
    del tomeglot.environment["TOMEGLOT_RIG_ADDON"]
    write_qwen(tomeglot.folder / "qwen.gguf", Qwen(heads=2, head_size=64))


def plan(tomeglot, *flags):
    report = json.loads(tomeglot.run("rig", "plan", *RIG, "--json", *flags).stdout)
    (server,) = report["servers"]
    (reason,) = (each["reason"] for each in server["reasons"] if each["topic"] == "addon")
    return server["environment"], reason, " ".join(report["warnings"])


def translate(tomeglot, *flags):
    tomeglot.write(["The sea rose in the night."])
    result = tomeglot.translate(*RIG, "--mode", "draft", "--skip", "summary", "--set", TOLD, *flags)
    assert tomeglot.result() == ["Ночью море поднялось."]
    return result.stderr


def wrapper(tomeglot, lines, name="llama-server"):
    script = tomeglot.folder / name
    script.write_text(f'#!/bin/sh\n{lines}\nexec {shutil.which("llama-server")} "$@"\n')
    script.chmod(0o755)
    return ["--llama-server", script]


def test_the_plan_preloads_it_after_a_self_test(tomeglot):
    environment, reason, warnings = plan(tomeglot, "--set", "rig.mtp_window=512")
    assert environment == {"LD_PRELOAD": str(ADDON), "TOMEGLOT_ADDON_MTP_WINDOW": "512"}
    assert "passed its self-test" in reason and "times stock's speed" in reason and "add-on" not in warnings


@pytest.mark.parametrize(
    ("lines", "name", "cause"),
    [
        (f'export LD_PRELOAD="$LD_PRELOAD {PROBE}" PROBE_VERSION=0.8.0', "server", "ggml 0.8.0 is an unknown version"),
        (f'export LD_PRELOAD="$LD_PRELOAD {PROBE}" PROBE_SPOIL=0.9', "server", "the results differ from stock's"),
        ("unset LD_PRELOAD", "server", "it is a static build, or a wrapper"),
        ('[ -z "$TOMEGLOT_ADDON_SELF_TEST" ] || kill -SEGV $$', "server", "its self-test was ended by signal 11"),
        ("", "llama-server.exe", "for Windows cannot load it"),
    ],
)
def test_otherwise_the_server_runs_stock_and_the_user_is_told_why(tomeglot, lines, name, cause):
    environment, reason, warnings = plan(tomeglot, *wrapper(tomeglot, lines, name))
    assert environment == {} and cause in reason and cause in warnings


def test_it_can_be_turned_off_and_is_not_tried_for_another_machine(tomeglot):
    assert plan(tomeglot, "--set", "rig.translator.addon=false")[::2] == ({}, "")
    environment, reason, _ = plan(tomeglot, "--hardware", "cpu")
    assert environment == {} and "self-test" in reason


def test_a_library_that_is_not_there_is_an_error(tomeglot):
    result = tomeglot.run("rig", "plan", *RIG, "--set", "rig.addon_library=gone.so", code=2)
    assert "rig.addon_library" in result.stderr and "gone.so" in result.stderr


def test_a_book_is_translated_with_it(tomeglot):
    said = translate(tomeglot, "--set", "rig.slots=1")  # with several, the planner does not speculate on a CPU
    assert "The translator's add-on: took " in said and "batches of the MTP head" in said and "NONE" not in said


def test_rig_up_passes_on_that_it_takes_nothing(tomeglot):
    port = free_port()
    process = tomeglot.start("rig", "up", *RIG, "--set", "rig.cache_type=f16", "--port", port)
    process.stdout.readline()
    ProbedServer(f"http://127.0.0.1:{port}", tomeglot.folder).complete("a", tokens=40)
    assert any("add-on: WARNING: took NONE" in line and "not q8_0" in line for line in process.stderr)
    process.send_signal(signal.SIGTERM)


def test_bench_draws_both_curves(tomeglot):
    flags = ["--depths", "0,512", "--runs", 1, "--json", "--chart", "speed.svg"]
    servers = json.loads(tomeglot.run("rig", "bench", *RIG, *flags).stdout)["servers"]
    names = ["translator", "translator without the add-on"]
    assert [(server["name"], len(server["points"])) for server in servers] == [(name, 2) for name in names]
    assert names[1] in (tomeglot.folder / "speed.svg").read_text()
    assert (tomeglot.folder / "data/tomeglot/logs/translator.log").read_text().count("tomeglot-addon: loaded") == 1
