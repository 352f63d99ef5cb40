"""What the two models of the reference rig write, and how fast. The figures are fitted to its published log."""

import json
import random
import re
from dataclasses import dataclass
from typing import Any

from prompt_cache import TOKEN, count_tokens

from support.scripted_server import Request, flawless

READING_SPEED = 940
WRITING_SPEED = {"translator": 40, "proofreader": 51}
COPYING_SPEED = {"translator": 40, "proofreader": 89}

# Tokens written for each token of source.
DRAFT, NOTES, REWRITE, EDITS, SUMMARY = 1.1, 0.45, 1.15, 0.15, 0.07

REFERENCE_CHUNK_CHARACTERS = 9600
REFERENCE_CHUNK_SECONDS = 177


@dataclass
class Writing:
    text: str
    tokens: int
    seconds: float


class Models:
    """One of these writes for all the servers of a run, so that the share which is sent back holds for the book.

    What Tomeglot's own checks send back counts towards that share.
    """

    def __init__(self, sent_back: float, is_classic: bool) -> None:
        self.sent_back, self.is_classic = sent_back, is_classic
        self.noted: set[str] = set()
        self.owed = 0.0

    def answer(self, model: str, request: Request) -> Writing:
        source = sum(map(len, request.paragraphs)) / TOKEN
        speed = WRITING_SPEED[model]
        reply: Any
        if request.stage == "draft":
            reply, tokens = flawless(request), DRAFT * source
        elif request.stage == "review":
            reply, tokens = {"notes": self.notes(request.paragraphs)}, NOTES * source
            if "edits" in request.schema["properties"]:
                reply, tokens = reply | edits_to(request.paragraphs), tokens + EDITS * source
        elif request.stage == "proofread" and request.schema:
            reply, tokens = edits_to(request.paragraphs), EDITS * source
        elif request.stage in ("correct", "proofread"):
            self.owed -= sum(len(text) for text in request.paragraphs if text not in self.noted and not self.is_classic)
            reply = request.prose(request.paragraphs)
            tokens, speed = REWRITE * source, COPYING_SPEED[model]
        elif request.stage == "summary":
            reply, tokens = summary_of(request)
        else:
            reply = flawless(request)
            tokens = count_tokens(json.dumps(reply, ensure_ascii=False))
        text = reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)
        return Writing(text, max(round(tokens), 1), max(tokens, 1) / speed)

    def notes(self, paragraphs: list[str]) -> list[dict[str, Any]]:
        self.owed += self.sent_back * sum(map(len, paragraphs))
        numbered = list(enumerate(paragraphs, 1))
        random.Random(paragraphs[0]).shuffle(numbered)
        notes = []
        for number, text in numbered:
            if len(text) / 2 < self.owed:
                self.owed -= len(text)
                self.noted.add(text)
                notes.append({"paragraph": number, "problem": "Too stiff", "find": "", "replace": ""})
        return notes


def edits_to(paragraphs: list[str]) -> dict[str, Any]:
    end = " ".join(paragraphs[-1].split()[-3:])
    return {"edits": [{"paragraph": len(paragraphs), "find": end, "replace": end + "!"}]}


def summary_of(request: Request) -> tuple[dict[str, Any], float]:
    """As long as was asked for, with three people. It costs no less than the reference's."""
    passage = re.split(r"New (?:passage|chapters):\n|\n\nIts translation:", request.user)[1]
    limit = int(re.findall(r"at most (\d+) characters", request.user)[-1])
    reply: dict[str, Any] = {"summary": passage[: min(limit, len(passage) // 3)]}
    if "people" in request.schema["properties"]:
        names = sorted(set(re.findall(r"(?<=[a-z] )[A-Z][a-z]{3,}", passage)))[:3]
        reply["people"] = [{"name": name, "gender": "unknown", "speech": ""} for name in names]
    return reply, max(SUMMARY * len(passage) / TOKEN, count_tokens(json.dumps(reply, ensure_ascii=False)))
