"""The program accepts what the files in examples/ give it."""

import re
import shlex

import pytest

from support.fake_machine import Machine
from support.program import ROOT, Program
from support.scripted_server import ScriptedServer

COMPOSE = (ROOT / "examples/compose.yaml").read_text()
UNIT = (ROOT / "examples/tomeglot-rig.service").read_text()


@pytest.mark.parametrize(
    "command",
    [re.findall(r"command: \[(.*)\]", COMPOSE)[0].replace(",", ""), re.findall(r"ExecStart=\S+ (.*)", UNIT)[0]],
    ids=["compose", "systemd"],
)
def test_the_command_gets_as_far_as_looking_for_a_server(machine: Machine, command: str) -> None:
    machine.program.environment["TOMEGLOT_RIG_HARDWARE"] = "cpu"
    assert "llama-server" in machine.program.run(*shlex.split(command), "--host", "127.0.0.1", code=1).stderr


@pytest.mark.parametrize("variable", sorted(set(re.findall(r"TOMEGLOT_\w+", COMPOSE + UNIT))))
def test_each_variable_is_a_setting(machine: Machine, variable: str) -> None:
    machine.program.environment[variable] = "ftp://not\x01valid"
    assert variable in machine.program.run("rig", "profiles", code=2).stderr


def test_the_ollama_example(tomeglot: Program) -> None:
    tomeglot.write(["The sea rose over the rocks."])
    with ScriptedServer(dialect="ollama", models=["gemma4:26b", "another"]) as server:
        config = (ROOT / "examples/ollama.toml").read_text().replace("http://localhost:11434", server.url)
        (tomeglot.folder / "ollama.toml").write_text(config)
        tomeglot.run("translate", "book.txt", "--from", "en", "--to", "ru", "--config", "ollama.toml")
        assert {(each.body["model"], each.body["options"]["num_ctx"]) for each in server.requests} == {
            ("gemma4:26b", 16384)
        }
