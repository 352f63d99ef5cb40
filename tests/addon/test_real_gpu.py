"""The add-on on an NVIDIA GPU. These need a llama-server on PATH that was built with CUDA."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.probed_server import MTP, converse, letters, probed_server, self_test, worst_error
from support.qwen_models import Qwen, write_qwen
from support.real_servers import llama_server_has_gpu

ALWAYS = {"CUDA": "always"}
# Stock's kernels for a GPU keep the queries in floats.
MOST_ERROR = 0.03


@pytest.fixture(scope="module", autouse=True)
def gpu():
    if not llama_server_has_gpu():
        pytest.skip("the llama-server on PATH has no CUDA GPU")


@pytest.fixture(scope="module")
def stock(qwen):
    return converse(qwen, addon=None)


def took_all(server):
    return re.search(r"took (\d+) of \1 attention nodes: \1 with cuda", server.report())


def test_the_self_test_tries_the_gpu():
    result = self_test()
    assert result.returncode == 0 and re.search(r"self-test passed: .*CUDA0 attention at ", result.stderr)


@pytest.mark.parametrize("head_size", [64, 128, 256, 512])
def test_logits_stay_near_stocks(tmp_path, head_size):
    model = write_qwen(tmp_path / "model.gguf", Qwen(heads=8, kv_heads=2, head_size=head_size))
    server = converse(model, addon=ALWAYS)
    assert took_all(server)
    assert 0 < worst_error(server, converse(model, addon=None)) < MOST_ERROR


def test_a_kernel_that_is_a_tenth_off_would_fail_that(qwen, stock):
    assert worst_error(converse(qwen, addon={}, PROBE_SPOIL=0.9, CUDA_VISIBLE_DEVICES=""), stock) > MOST_ERROR


def test_the_results_are_right_whoever_wins_the_race(qwen, stock):
    server = converse(qwen, addon={})
    assert re.search("with cuda|it measured faster on this card", server.report())
    assert worst_error(server, stock) < MOST_ERROR


def test_turned_off_it_changes_no_bit(qwen, stock):
    server = converse(qwen, addon={"CUDA": "off"})
    assert "because TOMEGLOT_ADDON_CUDA is off" in server.report()
    assert worst_error(server, stock) == 0


@pytest.mark.parametrize("cache", ["--kv-unified", "--no-kv-unified"])
def test_two_sequences_with_drafts_get_stocks_text(qwen, cache):
    def texts(addon):
        with probed_server(qwen, *MTP, "-np", 2, cache, addon=addon) as server, ThreadPoolExecutor() as pool:
            replies = list(pool.map(server.complete, [letters(300, seed=2), letters(200, seed=3)]))
        assert addon is None or (took_all(server) and "batches of the MTP head" in server.report())
        return [reply["content"] for reply in replies]

    assert texts(ALWAYS) == texts(None)


def test_the_rig_finds_the_gpu_and_translates_on_it(tomeglot):
    tomeglot.servers = []
    del tomeglot.environment["TOMEGLOT_RIG_ADDON"]
    tomeglot.environment["TOMEGLOT_ADDON_CUDA"] = "always"
    write_qwen(tomeglot.folder / "qwen.gguf", Qwen(heads=2, head_size=64))
    tomeglot.write(["The sea rose in the night."])
    told = "translator.extra_body=" + json.dumps({"grammar": 'root ::= "[1] Ночью море поднялось."'})
    flags = ["--model", "qwen.gguf", "--context", 4096, "--mode", "draft", "--skip", "summary", "--set", told]
    said = tomeglot.translate(*flags).stderr
    assert tomeglot.result() == ["Ночью море поднялось."]
    assert re.search(r"The translator's add-on: took \d+ of \d+ attention nodes: \d+ with cuda", said)
