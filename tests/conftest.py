from types import SimpleNamespace

import pytest

from support.fake_machine import Machine
from support.program import Program
from support.scripted_server import ScriptedServer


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
def machine(tmp_path):
    nobody = SimpleNamespace(url="")
    return Machine(Program(tmp_path, nobody, nobody))
