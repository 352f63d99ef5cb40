from types import SimpleNamespace

import pytest

from support import tiny_models
from support.edited_story import Story
from support.fake_machine import Machine
from support.program import Program
from support.scripted_server import ScriptedServer
from support.simulated_rig import SimulatedRig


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
    return Machine(Program(tmp_path, nobody, nobody))


@pytest.fixture
def rig(tomeglot):
    """One simulated card, two tiny models, and no server given."""
    tomeglot.servers = []
    tiny_models.write_plain(tomeglot.folder / "writer.gguf")
    tiny_models.write_hybrid_with_mtp(tomeglot.folder / "reader.gguf")
    return SimulatedRig(tomeglot.folder, tomeglot.environment)
