import subprocess
from contextlib import contextmanager

import pytest

from support import wine


@pytest.fixture
def start_tool(tomeglot):
    """Starts as_a_user.exe, or another Windows program, as the program under test would be started."""

    def start(*arguments, program=wine.TOOLS / "as_a_user.exe"):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = wine.WineProcess([program, *arguments], tomeglot.folder, tomeglot.environment, text=True, **pipes)
        tomeglot.started.append(process)
        return process

    return start


@pytest.fixture
def open_in_office(start_tool):
    @contextmanager
    def hold(file):
        office = start_tool("hold", file)
        assert office.stdout.readline() == "held\n"
        yield
        office.communicate("\n")

    return hold
