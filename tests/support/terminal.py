"""A person at a terminal."""

import os
import termios

from support.program import ON_WINDOWS, wait_until


def read_until(terminal, words):
    shown = b""
    while words not in shown:
        shown += os.read(terminal, 4096)
    return shown


def answer_question(terminal, answer):
    """Returns all that was shown up to the question."""
    shown = read_until(terminal, b"[y/N]")
    if ON_WINDOWS:  # Wine's console knows the Enter key only once it has taken the terminal over
        wait_until(lambda: not termios.tcgetattr(terminal)[3] & termios.ICANON)
    os.write(terminal, f"{answer}\r".encode())
    return shown
