"""What surrounds the CUDA kernel, in the real llama.cpp but with the CPU posing as a GPU."""

import re
import subprocess

import gguf
import pytest

from support.probed_server import BUILD, PROBE, converse, environment, letters, self_test, worst_error

pytestmark = pytest.mark.usefixtures("no_gpu")

POSING = {"LD_PRELOAD": f"{BUILD}/libaddon-with-fake-gpu.so:{PROBE}", "PROBE_CPU_IS_CUDA": 1}


@pytest.mark.parametrize(
    ("gpu", "use", "report"),
    [
        ("fast", "always", r"took (\d+) of \1 attention nodes: \1 with cuda$"),
        ("fast", "auto", r"took \d+ of \d+ attention nodes: \d+ with cuda"),
        ("slow", "auto", r"WARNING: took NONE .* because it measured faster on this card"),
        ("unfit", "auto", r"WARNING: took NONE .* because there is no code for this GPU"),
        ("breaking", "always", r"took 2 of .* because the GPU broke"),
        ("fast", "off", r"WARNING: took NONE .* because TOMEGLOT_ADDON_CUDA is off"),
    ],
)
def test_the_results_are_right_whoever_gets_the_node(qwen, stock_conversation, gpu, use, report):
    server = converse(qwen, addon={"CUDA": use}, FAKE_GPU=gpu, **POSING)
    assert re.search(report, server.report())
    assert worst_error(server, stock_conversation) < 0.01


def test_a_unified_cache_is_taken(qwen, stock_conversation):
    server = converse(qwen, "-np", 2, "--kv-unified", addon={"CUDA": "always"}, FAKE_GPU="fast", **POSING)
    assert re.search(r"took (\d+) of \1 attention nodes: \1 with cuda$", server.report())
    assert worst_error(server, stock_conversation) < 0.01


@pytest.mark.parametrize(
    ("gpu", "verdict"), [("fast", "used where faster"), ("unfit", "runs stock attention because there is no code")]
)
def test_the_self_test_passes_and_says_what_the_gpu_gets(gpu, verdict):
    result = self_test(FAKE_GPU=gpu, **POSING)
    assert result.returncode == 0 and verdict in result.stderr.splitlines()[-1]


def test_a_callback_of_the_hosts_own_still_sees_its_nodes(qwen, tmp_path):
    """llama-imatrix stops at every matrix product, to sum up its input."""
    (tmp_path / "text").write_text(letters(600, seed=1))

    def sums(name, variables):
        command = ["llama-imatrix", "-m", qwen, "-f", "text", "-o", name, "-c", "256", "-t", "1"]
        command += ["-fa", "on", "-ctk", "q8_0", "-ctv", "q8_0"]
        result = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True, check=True)
        return {tensor.name: tensor.data for tensor in gguf.GGUFReader(tmp_path / name).tensors}, result.stderr

    ours, log = sums("ours.gguf", environment({"CUDA": "always"}, **POSING))
    stock, _ = sums("stock.gguf", environment(None))
    assert "with cuda" in log and "blk.1.attn_output.weight.in_sum2" in stock and ours.keys() == stock.keys()
    assert all(ours[name] == pytest.approx(stock[name], rel=1e-2) for name in stock if name.endswith(".in_sum2"))
