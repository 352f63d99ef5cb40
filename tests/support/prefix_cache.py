"""How much of each stage's system message a real llama-server takes from its cache."""

import json
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from support import tiny_models
from support.books import prose
from support.program import Program

# As with a whole chunk, what follows a system message is longer than a micro-batch and than Gemma's window.
# b9222 makes no checkpoint within 64 tokens of the last, so the batch is longer than that.
SMALL_BATCH = ("-ub", 80)
WRITERS: dict[str, Callable[[Path], Path]] = {
    "qwen35moe": tiny_models.write_hybrid_with_mtp,
    "gemma4": partial(tiny_models.write_windowed, window=32),
}


def translate_on(program: Program, url: str) -> list[dict[str, Any]]:
    """One server takes every stage in turn. Returns the requests, each with its `cached_tokens`."""
    program.servers = ["--translator", url]
    program.write([f"Then Zorn and Ulla came. {text}" for text in prose(3, length=100)])
    (program.folder / "names.csv").write_text("source,target\nZorn,\nUlla,\n")
    replies = {
        "glossary": {"logit_bias": {str(ord('"')): 100}, "max_tokens": 20},
        **{stage: {"grammar": 'root ::= "[1] Ночью море поднялось."'} for stage in ("draft", "correct")},
        **{
            stage: {"logit_bias": {str(ord('"')): 90, str(ord("]")): 100}}
            for stage in ("summary", "review", "proofread")
        },
    }
    flags = [f"--set=stages.{stage}.extra_body={json.dumps(body)}" for stage, body in replies.items()]
    program.translate("--set", "chunk_tokens=200", "--glossary", "names.csv", "--log", "log.jsonl", *flags)

    def lines_of(path: Path) -> list[dict[str, Any]]:
        return [json.loads(line) for line in path.read_text().splitlines()]

    spans = lines_of(program.folder / "book.ru.tomeglot/timeline.jsonl")[1:]
    return [request | span for request, span in zip(lines_of(program.folder / "log.jsonl"), spans, strict=True)]


def least_cached_shares(requests: list[dict[str, Any]]) -> dict[str, float]:
    """By stage, after its first request. The tiny models have a token for each byte, and ChatML adds 19."""
    shares = defaultdict(list)
    for request in requests:
        shares[request["stage"]].append(min(request["cached_tokens"] / (len(request["system"].encode()) + 19), 1))
    return {stage: min(each[1:]) for stage, each in shares.items()}
