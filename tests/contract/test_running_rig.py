"""The rig with the real llama-server and tiny models."""

import json
import os
import signal

import pytest

from support import tiny_models
from support.processes import descendants, is_alive, servers_of
from support.program import wait_until
from support.real_servers import free_port

SMALL = ["--profile", "cpu", "--context", 2048, "--set", "rig.threads=1"]


@pytest.fixture
def models(tomeglot):
    tomeglot.servers = []
    tiny_models.write_plain(tomeglot.folder / "plain.gguf")
    tiny_models.write_hybrid_with_mtp(tomeglot.folder / "hybrid.gguf")


def test_a_server_is_restarted_serves_a_book_and_dies_with_us(tomeglot, models):
    flags = ["--model", "plain.gguf", *SMALL, "--context", 8192, "--port", free_port()]
    process = tomeglot.start("rig", "up", *flags)
    url = process.stdout.readline().split()[1]
    os.kill(*servers_of(process.pid), signal.SIGKILL)
    assert any("is running again" in line for line in process.stderr)

    tomeglot.write(["The sea rose in the night."])
    told = json.dumps({"grammar": 'root ::= "[1] Ночью море поднялось."'})
    tomeglot.translate(
        "--translator", url, "--mode", "draft", "--skip", "summary", "--set", f"translator.extra_body={told}"
    )
    assert tomeglot.result() == ["Ночью море поднялось."]

    started = descendants(process.pid)
    process.kill()
    wait_until(lambda: not any(map(is_alive, started)))


def test_bench_times_only_the_passage_at_each_depth(tomeglot, models):
    flags = [
        "--model",
        "hybrid.gguf",
        *SMALL,
        "--set",
        "rig.mtp_depth=2",
        "--set",
        "rig.mtp_gate=0",
        "--runs",
        2,
        "--json",
    ]
    (server,) = json.loads(tomeglot.run("rig", "bench", *flags).stdout)["servers"]
    assert [point["depth"] > 1000 for point in server["points"]] == [False, True]
    for point in server["points"]:
        assert point["cached_tokens"] >= 2 * point["depth"]
        assert 2 * 512 <= point["prompt_tokens"] < 2 * 600
        assert point["reply_tokens"] == 2 * 128
        assert point["prefill"] > 0 and point["decode"] > 0 and point["acceptance"] is not None
