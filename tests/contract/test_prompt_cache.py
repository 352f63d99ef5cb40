"""Models that rewind only to a checkpoint must still find each stage's system message in the cache."""

import pytest

from support import tiny_models
from support.prefix_cache import least_cached_shares, translate_on
from support.real_servers import llama_server


@pytest.mark.parametrize("write_model", [tiny_models.write_hybrid_with_mtp, tiny_models.write_windowed])
def test_stages_that_take_turns_on_one_slot_keep_their_prefixes(tomeglot, tmp_path, write_model):
    tomeglot.environment["TOMEGLOT_TRANSLATOR_KEY"] = "key"
    with llama_server(write_model(tmp_path / "tiny.gguf"), 16384, "key", "--ctx-checkpoints", 3, "-ub", 64) as server:
        shares = least_cached_shares(translate_on(tomeglot, server.url))
    assert set(shares) == {"glossary", "summary", "draft", "review", "correct", "proofread"}
    assert min(shares.values()) >= 0.9, shares
