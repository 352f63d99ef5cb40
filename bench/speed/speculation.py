"""N-gram drafts beside MTP, on a stage that composes, one that quotes and one that copies.

The real model writes freely. The tiny one has an MTP head but only babbles, so a grammar dictates its replies.
"""

import argparse
import json
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from llama import llama
from verdicts import Verdicts

from support import tiny_models
from support.scripted_server import translate

MTP = ["--spec-draft-n-max", "4", "--spec-draft-p-min", "0"]


@dataclass
class Task:
    prompt: str
    good_reply: str


def tasks_for(book: Path) -> dict[str, Task]:
    """Each on its own paragraph, as ngram-mod remembers earlier requests."""
    paragraphs = [" ".join(text.split()) for text in book.read_text().split("\n\n")]
    drafted, proofread, corrected = [text for text in paragraphs if 400 < len(text) < 600][:3]
    words = corrected.split()
    wrong = " ".join([*words[:20], "teh", *words[20:]])
    quotes = [proofread.split()[at : at + 4] for at in (10, 30)]
    edits = [{"find": " ".join(quote), "replace": " ".join(quote[1:])} for quote in quotes]
    return {
        "draft": Task(f"Translate into French: {drafted}", translate(drafted[:100])),
        "edits": Task(f'List its errors as JSON with "find" and "replace": {proofread}', json.dumps(edits)),
        "correction": Task(f'Copy this paragraph exactly, but leave out the word "teh":\n{wrong}', corrected),
    }


def measure(arguments: argparse.Namespace, _: Verdicts) -> None:
    tasks = tasks_for(arguments.book)
    print("Tokens for each pass of the model, and (tokens a second against no speculation)")
    print(f"{'':<45}", *(f"{stage:>14}" for stage in tasks))
    with tempfile.TemporaryDirectory() as temporary:
        tiny = tiny_models.write_hybrid_with_mtp(Path(temporary) / "tiny-qwen35moe.gguf")
        contests = {
            arguments.model: ["none", "ngram-simple", "ngram-mod"],
            tiny: ["none", "draft-mtp", "ngram-simple", "draft-mtp,ngram-simple"],
        }
        for model, drafters in contests.items():
            plain: dict[str, float] = {}
            for drafter in drafters:
                cells = []
                flags = ["--spec-type", drafter, *(MTP if "mtp" in drafter else [])]
                with llama(model, Path(temporary) / "log", *flags) as server:
                    for stage, task in tasks.items():
                        dictated = {"grammar": "root ::= " + json.dumps(task.good_reply, ensure_ascii=False)}
                        fields: Mapping[str, object] = dictated if model == tiny else {"max_tokens": 110}
                        timings = server.chat("You work on a book.", task.prompt, **fields)
                        passes = timings["predicted_n"] - timings.get("draft_n_accepted", 0)
                        speed = timings["predicted_per_second"]
                        gain = speed / plain.setdefault(stage, speed)
                        cells.append(f"{timings['predicted_n'] / passes:>7.1f} ({gain:.2f})")
                print(f"{model.stem[:20]:<21}{drafter:<24}", *cells, flush=True)
