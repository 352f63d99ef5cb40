"""The MTP head's prefill inside the real llama-server."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.probed_server import MTP, letters, probed_server

# Stock's attention throughout, so that nothing else can change a bit.
TRIMMED = {"CPU": "off", "CUDA": "off"}
WINDOW = 64
PROMPT = letters(600, seed=1)
CHECKPOINTS = ["-b", 128, "-ub", 128]


def eventful_session(model, *flags, addon):
    """A long prompt, its continuation, a rewind, another prompt, and the first again from the prompt cache."""
    with probed_server(model, *CHECKPOINTS, *flags, addon=addon) as server:
        replies = [server.complete(PROMPT)]
        replies.append(server.complete(PROMPT + replies[0]["content"] + letters(100, seed=2)))
        rewound = PROMPT[:550] + letters(30, seed=3)
        replies.append(server.complete(rewound))
        replies.append(server.complete(letters(300, seed=4)))
        replies.append(server.complete(rewound + replies[2]["content"] + letters(10, seed=5)))
    continued, rewind, fresh, restored = (reply["timings"]["cache_n"] for reply in replies[1:])
    assert continued >= len(PROMPT) and 0 < rewind <= 550 and fresh == 0 and restored >= len(rewound)
    server.texts = [reply["content"] for reply in replies]
    server.drafts = [(reply["timings"].get("draft_n"), reply["timings"].get("draft_n_accepted")) for reply in replies]
    return server


@pytest.fixture(scope="module")
def stock(qwen):
    server = eventful_session(qwen, *MTP, addon=None)
    drafted, accepted = map(sum, zip(*server.drafts, strict=True))
    assert 0 < accepted < drafted, "drafts must be both accepted and refused"
    return server


def test_trimming_the_head_changes_no_bit_of_a_draft(qwen, stock):
    server = eventful_session(qwen, *MTP, addon=TRIMMED)
    assert "batches of the MTP head" in server.report()
    assert len(stock.recorded("draft_logits")) > 50
    assert server.recorded("draft_logits") == stock.recorded("draft_logits")
    assert server.recorded("logits") == stock.recorded("logits")


def test_trimming_can_be_turned_off(qwen):
    with probed_server(qwen, *MTP, addon={"MTP": "off"}) as server:
        server.complete(PROMPT)
    assert "took" in server.report() and "MTP head" not in server.report()


def test_the_heads_attention_is_taken_when_its_cache_is_q8_0_too(qwen):
    with probed_server(qwen, *MTP, "-ctkd", "q8_0", "-ctvd", "q8_0", addon={"CUDA": "always"}) as server:
        server.complete(PROMPT)
    assert re.search(r"took (\d+) of \1 attention nodes", server.report())


def test_the_window_changes_no_text(qwen, stock):
    server = eventful_session(qwen, *MTP, addon=TRIMMED | {"MTP_WINDOW": WINDOW})
    assert server.texts == stock.texts
    assert all(accepted > 0 for _, accepted in server.drafts)
    if "loaded into ggml 0." in server.log:
        assert max(server.recorded("head_rows")) == WINDOW < max(stock.recorded("head_rows"))
    else:  # Later servers hand the head batches that cannot be read, so none can be held back.
        assert "the MTP window does not work with this version" in server.log and server.drafts == stock.drafts
    assert "Drafts may degrade" not in server.log and "failed" not in server.log


def test_a_window_longer_than_the_prompt_loses_nothing_of_the_heads_context(qwen, stock):
    server = eventful_session(qwen, *MTP, addon=TRIMMED | {"MTP_WINDOW": 4096})
    assert server.drafts == stock.drafts
    for ours, theirs in zip(server.recorded("draft_logits"), stock.recorded("draft_logits"), strict=True):
        assert ours == pytest.approx(theirs, abs=0.05)


def test_the_window_keeps_two_slots_apart(qwen):
    def texts(addon):
        with probed_server(qwen, *MTP, "-np", 2, addon=addon) as server, ThreadPoolExecutor() as pool:
            replies = list(pool.map(server.complete, [PROMPT, letters(400, seed=6)]))
        assert {reply["id_slot"] for reply in replies} == {0, 1}
        assert all(reply["timings"]["draft_n_accepted"] > 0 for reply in replies)
        return [reply["content"] for reply in replies]

    assert texts(TRIMMED | {"MTP_WINDOW": WINDOW}) == texts(None)
