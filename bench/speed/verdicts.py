"""Figures beside their targets."""

import math


class Verdicts:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.all_met = True

    def add(self, label: str, figure: float, least: float = -math.inf, most: float = math.inf) -> None:
        bounds = [
            f"{word} {bound:g}" for word, bound in (("at least", least), ("at most", most)) if math.isfinite(bound)
        ]
        is_met = least <= figure <= most
        self.all_met &= is_met
        self.lines.append(f"{label:<62} {figure:>7.3f}  {', '.join(bounds)}{'' if is_met else '  MISSED'}".rstrip())

    def __str__(self) -> str:
        return "\n".join(self.lines)
