"""Slots and compact JSON, in the real llama-server with tiny random models."""

import json
import re

import pytest
from test_llama_server import KEY, Stream

from support import tiny_models
from support.books import prose
from support.prefix_cache import WRITERS
from support.real_servers import llama_server
from support.stories import scenes_of

SLOTS = 4


def passes_of_steps(log):
    """How many passes each batch took that read no prompt. The log gives a batch, itself again, and then its parts."""
    passes = []
    for batch in log.split("input batch info")[1:-1]:  # the last may be cut off
        # One line at a time, as other threads write between any two.
        tokens, *parts = map(int, re.findall(r"ubatch_print: +n_tokens += (\d+)", batch))
        if tokens <= SLOTS:
            passes.append(len(parts))
    return passes


@pytest.mark.parametrize("architecture", WRITERS)
def test_a_step_seldom_needs_a_second_pass(tomeglot, monkeypatch, architecture):
    model = WRITERS[architecture](tomeglot.folder / "tiny.gguf")
    monkeypatch.setenv("LLAMA_BATCH_DEBUG", "1")
    tomeglot.write(prose(20, length=90))
    reply = json.dumps({"grammar": 'root ::= "[1] " [а-я]{2,9} (" " [а-я]{2,9}){6,14} "."'})
    with llama_server(model, SLOTS * 4096, KEY, "-np", SLOTS, "--log-verbosity", 5) as server:
        tomeglot.servers = ["--translator", server.url, "--set", f"translator.key={KEY}"]
        flags = ["--set", "chunk_tokens=40", "--set", "tries=1", "--set", f"stages.draft.extra_body={reply}"]
        tomeglot.translate("--mode", "draft", "--skip", "summary", *flags, code=None)
    passes = passes_of_steps(model.with_suffix(".log").read_text(errors="replace"))
    print(f"{architecture}: {sum(passes) / len(passes):.3f} passes in each of {len(passes)} steps")
    assert len(passes) > 500 and 1 <= sum(passes) / len(passes) <= 1.2


def test_the_grammar_of_each_stage_compiles_and_keeps_json_on_one_line(tomeglot, translator, proofreader):
    tomeglot.write([*scenes_of("Morrin"), *scenes_of("O'Ré")])
    tomeglot.translate("--set", "json_mode=true")
    requests = {each.stage: each for each in translator.requests + proofreader.requests}
    assert requests.keys() == {"trial", "glossary", "summary", "draft", "review"}
    # The model would end each string at once, fill each list, and break every line.
    bias = {str(ord('"')): 60, str(ord("{")): 60, str(ord("\n")): 100}
    with llama_server(tiny_models.write_plain(tomeglot.folder / "tiny.gguf"), 8192, KEY) as server:
        for request in requests.values():
            assert "response_format" not in request.body
            text = Stream(server, grammar=request.body["grammar"], logit_bias=bias, max_tokens=6000).content
            assert list(json.loads(text)) == list(request.schema["properties"]) and "\n" not in text
