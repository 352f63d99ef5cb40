"""Model files that are huge, odd or damaged."""

import struct

import pytest

from support import full_size_models as models
from support.fake_machine import Machine


def text(value: str) -> bytes:
    return struct.pack("<Q", len(value)) + value.encode()


def header(*entries: bytes, keys: int, tensors: int = 0) -> bytes:
    return b"GGUF" + struct.pack("<IQQ", 3, tensors, keys) + b"".join(entries)


def number(key: str, value: int) -> bytes:
    return text(key) + struct.pack("<Iq", 11, value)


def tensor(name: str, shape: list[int], kind: int = 0, offset: int = 0) -> bytes:
    return text(name) + struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape, kind, offset)


LLAMA = text("general.architecture") + struct.pack("<I", 8) + text("llama") + number("llama.embedding_length", 64)
ONE_LAYER = LLAMA + number("llama.block_count", 1)


def test_only_the_header_of_a_100_gb_file_is_read(machine: Machine) -> None:
    model = models.dense(layers=230, kind="F16").write(machine.folder / "huge.gguf")
    assert model.stat().st_size > 100e9
    (server,) = machine.plan("--model", model, "--hardware", "cpu")["servers"]
    assert server["memory"]["ram"]["weights"] == pytest.approx(model.stat().st_size, rel=1e-5)


def test_a_type_that_is_newer_than_we_are_is_measured_by_its_gap(machine: Machine) -> None:
    start = header(
        ONE_LAYER, tensor("blk.0.a.weight", [64], 777), tensor("output.weight", [64], 0, 96), keys=3, tensors=2
    )
    (machine.folder / "new.gguf").write_bytes(start + bytes(400))
    (server,) = machine.plan("--model", "new.gguf", "--hardware", "cpu")["servers"]
    assert server["memory"]["ram"]["weights"] == 96 + 256


DAMAGED = {
    "ends inside its header": b"",
    "not a GGUF file": b"version https://git-lfs.github.com/spec/v1\n",
    "version 50331648 is not supported": b"GGUF" + struct.pack(">IQQ", 3, 0, 0),
    "tensors are more than the limit": header(keys=0, tensors=1 << 60),
    "bytes of a name are more than the limit": header(struct.pack("<Q", 1 << 40), keys=1),
    "13 is not a type of value": header(text("a") + struct.pack("<I", 13), keys=1),
    "a list holds lists": header(text("a") + struct.pack("<IIQ", 9, 9, 1), keys=1),
    "longer than 128 MiB": header(text("a") + struct.pack("<IIQ", 9, 12, 1 << 26), keys=1),
    "rows of a tensor are more": header(tensor("a", [1 << 32, 1 << 32]), keys=0, tensors=1),
    "two tensors overlap": header(tensor("a", [64]), tensor("b", [64]), keys=0, tensors=2),
    "alignment of 0": header(number("general.alignment", 0), keys=1),
    "names no architecture": header(keys=0),
    "not a language model": header(LLAMA, keys=2),
    "llama.block_count is -1": header(LLAMA, number("llama.block_count", -1), keys=3),
    "one of 3 shards": header(ONE_LAYER, number("split.count", 3), keys=4),
}


@pytest.mark.parametrize("message", DAMAGED)
def test_a_damaged_file_is_refused_with_its_name(machine: Machine, message: str) -> None:
    (machine.folder / "bad.gguf").write_bytes(DAMAGED[message])
    error = machine.program.run("rig", "plan", "--model", "bad.gguf", code=2).stderr
    assert error.startswith("tomeglot: bad.gguf: ") and message in error
