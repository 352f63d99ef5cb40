from contextlib import ExitStack
from fnmatch import fnmatchcase
from pathlib import Path
from types import SimpleNamespace

import pytest

from support import tiny_models, wine
from support.edited_story import Story
from support.fake_machine import Machine
from support.program import ON_WINDOWS, Program
from support.scripted_server import ScriptedServer
from support.simulated_rig import SimulatedRig

collect_ignore = [] if ON_WINDOWS else ["windows"]


def pytest_configure(config):
    if ON_WINDOWS and not hasattr(config, "workerinput"):  # one Wine serves all workers
        running = ExitStack()
        running.enter_context(wine.booted())
        config.add_cleanup(running.close)


def pytest_collection_modifyitems(items):
    reason = ""
    for line in Path(__file__).with_name("about_linux.txt").read_text().splitlines() if ON_WINDOWS else []:
        reason = line[2:] if line.startswith("#") else reason
        for item in items:
            if fnmatchcase(item.name, line):
                item.add_marker(pytest.mark.skip(reason))


@pytest.fixture
def translator():
    with ScriptedServer(models=["writer"]) as server:
        yield server


@pytest.fixture
def proofreader():
    with ScriptedServer(models=["reader"]) as server:
        yield server


@pytest.fixture
def tomeglot(tmp_path, translator, proofreader):
    program = Program(tmp_path, translator, proofreader)
    yield program
    program.stop_all()


@pytest.fixture
def story(tomeglot, translator, proofreader):
    return Story(tomeglot, translator, proofreader)


@pytest.fixture
def machine(tmp_path):
    nobody = SimpleNamespace(url="")
    machine = Machine(Program(tmp_path, nobody, nobody))
    yield machine
    machine.program.stop_all()


@pytest.fixture
def rig(tomeglot):
    """One simulated card, two tiny models, and no server given."""
    tomeglot.servers = []
    tiny_models.write_plain(tomeglot.folder / "writer.gguf")
    tiny_models.write_hybrid_with_mtp(tomeglot.folder / "reader.gguf")
    return SimulatedRig(tomeglot.folder, tomeglot.environment)
