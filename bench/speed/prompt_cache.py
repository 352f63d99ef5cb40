"""What llama-server b9222 reuses of a prompt, for a model that can only rewind to a checkpoint.

A token is four characters here.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from os.path import commonprefix

TOKEN = 4
CLOSEST_CHECKPOINTS = 64
SAVED_PROMPTS = 24  # about what 8 GiB hold


def count_tokens(text: str) -> int:
    return -(-len(text) // TOKEN)


@dataclass
class Held:
    text: str = ""
    checkpoints: list[int] = field(default_factory=list)

    def shared(self, prompt: str) -> int:
        return len(commonprefix([self.text, prompt])) // TOKEN

    def kept(self, prompt: str) -> float:
        return self.shared(prompt) / count_tokens(self.text) if self.text else -1


class PromptCache:
    def __init__(self, ubatch: int = 2048) -> None:
        self.ubatch = ubatch
        self.slots: dict[int, Held] = defaultdict(Held)
        self.saved: list[Held] = []

    def read(self, prompt: str, slot: int) -> int:
        """Returns how many of its tokens need no reading."""
        size, held = count_tokens(prompt), self.slots[slot]
        if held.kept(prompt) < 0.5 or held.shared(prompt) <= 0.1 * size:
            self._save(held)
            held = self._load_best(prompt, held)
        shared = min(held.shared(prompt), size - 1)
        checkpoints = [at for at in held.checkpoints if at <= shared]
        cached = shared if shared >= count_tokens(held.text) else max(checkpoints, default=0)
        for at in (size - 4 - self.ubatch, size - 4):
            if at >= max(cached, max(checkpoints, default=-1) + 1 + CLOSEST_CHECKPOINTS):
                checkpoints.append(at)
        self.slots[slot] = Held(prompt, checkpoints)
        return cached

    def write(self, reply: str, slot: int) -> None:
        self.slots[slot].text += reply

    def _save(self, own: Held) -> None:
        if own.text and not any(held.text.startswith(own.text) for held in self.saved):
            others = [held for held in self.saved if not own.text.startswith(held.text)]
            self.saved = [*others, own][-SAVED_PROMPTS:]

    def _load_best(self, prompt: str, own: Held) -> Held:
        """A saved prompt is passed over unless a quarter of it is of use."""
        best = own
        for held in self.saved:
            if held.kept(prompt) >= max(0.25, best.kept(prompt)) and held.shared(prompt) > best.shared(prompt):
                best = held
        if best is not own:
            self.saved.remove(best)
        return best
