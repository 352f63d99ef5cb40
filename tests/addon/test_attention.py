"""The add-on's attention inside the real llama-server, on the CPU."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.probed_server import converse, environment, letters, probed_server, self_test, worst_error
from support.qwen_models import Qwen, write_qwen

pytestmark = pytest.mark.usefixtures("no_gpu")

MOST_ERROR = 0.01


def took_all(server):
    return re.search(r"took (\d+) of \1 attention nodes", server.report())


@pytest.mark.parametrize("path", ["auto", "avx2", "reference"])
def test_logits_stay_within_a_percent_of_stock(qwen, stock_conversation, path):
    server = converse(qwen, "-fa", "auto", "-t", 2, addon={"CPU": path})
    assert took_all(server) and (path == "auto" or f"with {path}" in server.report())
    assert worst_error(server, stock_conversation) < MOST_ERROR


def test_a_kernel_that_is_a_tenth_off_would_fail_that(qwen, stock_conversation):
    assert worst_error(converse(qwen, addon={}, PROBE_SPOIL=0.9), stock_conversation) > MOST_ERROR


@pytest.mark.parametrize("head_size", [64, 128, 512])
def test_so_do_they_with_other_heads(tmp_path, head_size):
    model = write_qwen(tmp_path / "model.gguf", Qwen(heads=6, kv_heads=2, head_size=head_size))
    server = converse(model, addon={})
    assert took_all(server)
    assert worst_error(server, converse(model, addon=None)) < MOST_ERROR


@pytest.mark.parametrize("cache", ["--kv-unified", "--no-kv-unified"])
def test_two_sequences_in_one_batch_get_stocks_text(qwen, cache):
    def texts(addon):
        with probed_server(qwen, "-np", 2, cache, addon=addon) as server, ThreadPoolExecutor() as pool:
            replies = list(pool.map(server.complete, [letters(300, seed=2), letters(200, seed=3)]))
        assert addon is None or took_all(server)
        return [reply["content"] for reply in replies]

    assert texts({}) == texts(None)


@pytest.mark.parametrize(
    ("flags", "head_size", "settings", "reason"),
    [
        (["-ctk", "f16", "-ctv", "f16"], 64, {}, "the cache is not q8_0"),
        (["-ctk", "f16", "-ctv", "f16", "-fa", "off"], 64, {}, "flash attention is off"),
        ([], 96, {}, "the head size is not"),
        ([], 64, {"CPU": "off"}, "TOMEGLOT_ADDON_CPU is off"),
    ],
)
def test_what_it_does_not_support_passes_untouched_and_it_says_so(tmp_path, flags, head_size, settings, reason):
    model = write_qwen(tmp_path / "model.gguf", Qwen(head_size=head_size))
    server = converse(model, *flags, addon=settings)
    assert "WARNING: took NONE" in server.report() and reason in server.report()
    assert worst_error(server, converse(model, *flags, addon=None)) == 0


def test_a_newer_version_is_admitted_once_its_results_are_right(qwen, stock_conversation):
    server = converse(qwen, addon={}, PROBE_VERSION="7.0.0")
    assert "ggml 7.0.0, which is new to the add-on and passed" in server.log and took_all(server)
    assert worst_error(server, stock_conversation) < MOST_ERROR


@pytest.mark.parametrize(
    ("settings", "variables", "reason"),
    [
        ({}, {"PROBE_VERSION": "1.1.0", "PROBE_SPOIL": 0.9}, "ggml 1.1.0 failed the self-test: the results differ"),
        ({"VERSIONS": "known"}, {"PROBE_VERSION": "7.0.0"}, "ggml 7.0.0 is an unknown version"),
    ],
)
def test_otherwise_it_runs_stock(qwen, stock_conversation, settings, variables, reason):
    server = converse(qwen, addon=settings, **variables)
    assert f"running stock, because {reason}" in server.report()
    assert worst_error(server, stock_conversation) == 0


def test_the_error_against_float64_is_stocks():
    result = self_test()
    assert result.returncode == 0 and "self-test passed" in result.stderr
    on_cpu = result.stderr.partition("tomeglot-addon: CPU: ")[2]
    errors = re.findall(r"(\S+) from float64, and stock (\S+)", on_cpu)
    has_lists = "passed: ggml 0." not in result.stderr
    assert ("in a unified cache" in on_cpu) == has_lists
    assert len(errors) == 5 + has_lists and all(float(ours) <= 1.05 * float(stock) for ours, stock in errors)


@pytest.mark.parametrize(
    ("settings", "variables", "code", "message"),
    [
        ({}, {"PROBE_SPOIL": 0.9}, 1, "self-test failed: the results differ from stock's"),
        ({}, {"PROBE_VERSION": "0.8.0"}, 1, "self-test failed: ggml 0.8.0 is an unknown version"),
        ({"VERSIONS": "any"}, {"PROBE_VERSION": "0.8.0"}, 0, "self-test passed: ggml 0.8.0"),
        ({}, {"PROBE_VERSION": "7.0.0"}, 0, "self-test passed: ggml 7.0.0"),
        ({"CPU": "sse9"}, {}, 2, 'TOMEGLOT_ADDON_CPU is "sse9", but here it can be: auto, off, reference'),
        ({"MTP_WINDOW": "8k"}, {}, 2, 'TOMEGLOT_ADDON_MTP_WINDOW is "8k", but must be a number'),
    ],
)
def test_the_self_test_says_what_is_wrong(settings, variables, code, message):
    result = self_test(settings, **variables)
    assert (result.returncode, message in result.stderr) == (code, True), result.stderr


def test_other_programs_that_inherit_the_preload_notice_nothing():
    result = subprocess.run(["sh", "-c", "echo fine"], env=environment({}), capture_output=True, text=True, check=True)
    assert (result.stdout, result.stderr) == ("fine\n", "")
