"""What llama-server b9222 reuses of a prompt with one slot, for a model that can only rewind to a checkpoint.

A token is four characters here.
"""

from dataclasses import dataclass, field
from os.path import commonprefix

TOKEN = 4
UBATCH = 2048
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
    def __init__(self) -> None:
        self.slot = Held()
        self.saved: list[Held] = []

    def read(self, prompt: str) -> int:
        """Returns how many of its tokens need no reading."""
        size = count_tokens(prompt)
        if self.slot.kept(prompt) < 0.5 or self.slot.shared(prompt) <= 0.1 * size:
            self._save_slot()
            self._load_best(prompt)
        shared = min(self.slot.shared(prompt), size - 1)
        checkpoints = [at for at in self.slot.checkpoints if at <= shared]
        cached = shared if shared >= count_tokens(self.slot.text) else max(checkpoints, default=0)
        for at in (size - 4 - UBATCH, size - 4):
            if at >= max(cached, max(checkpoints, default=-1) + 1 + CLOSEST_CHECKPOINTS):
                checkpoints.append(at)
        self.slot = Held(prompt, checkpoints)
        return cached

    def write(self, reply: str) -> None:
        self.slot.text += reply

    def _save_slot(self) -> None:
        if self.slot.text and not any(held.text.startswith(self.slot.text) for held in self.saved):
            others = [held for held in self.saved if not self.slot.text.startswith(held.text)]
            self.saved = [*others, self.slot][-SAVED_PROMPTS:]

    def _load_best(self, prompt: str) -> None:
        """A saved prompt is passed over unless a quarter of it is of use."""
        best = self.slot
        for held in self.saved:
            if held.kept(prompt) >= max(0.25, best.kept(prompt)) and held.shared(prompt) > best.shared(prompt):
                best = held
        if best is not self.slot:
            self.saved.remove(best)
            self.slot = best
