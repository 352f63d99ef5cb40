"""Headers with the keys and tensors of the real models, in sparse files that take no room.

Which tensor has which type is a guess, made so that each file comes near its published size.
"""

import math
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gguf
import numpy as np


@dataclass
class Header:
    architecture: str
    keys: dict[str, Any]
    tensors: dict[str, tuple[str, tuple[int, ...]]] = field(default_factory=dict)
    norm_mean: float = 2.93

    def add(self, prefix: str, kind: str, suffix: str = ".weight", **shapes: int | tuple[int, ...]) -> None:
        for name, shape in shapes.items():
            self.tensors[prefix + name + suffix] = (kind, shape if isinstance(shape, tuple) else (shape,))

    def write(self, path: Path, shards: int = 1, whole: bool = True) -> Path:
        """Returns the first shard. Unless `whole`, each file ends with its header."""
        names = list(self.tensors)
        paths = [path.with_name(f"{path.stem}-{n + 1:05}-of-{shards:05}.gguf") for n in range(shards)]
        for index, file in enumerate(paths if shards > 1 else [path]):
            writer = gguf.GGUFWriter(file, self.architecture)
            if index == 0:
                self.add_keys(writer)
            if shards > 1:
                writer.add_uint16("split.no", index)
                writer.add_uint16("split.count", shards)
                writer.add_int32("split.tensors.count", len(names))
            self.write_tensors(writer, file, names[index::shards], whole)
        return paths[0] if shards > 1 else path

    def add_keys(self, writer: gguf.GGUFWriter) -> None:
        writer.add_tokenizer_model("none")
        writer.add_chat_template("{{ messages }}")
        writer.add_layer_norm_rms_eps(1e-6)
        for key, value in self.keys.items():
            (writer.add_array if isinstance(value, list) else writer.add_uint32)(f"{self.architecture}.{key}", value)

    def write_tensors(self, writer: gguf.GGUFWriter, file: Path, names: list[str], whole: bool) -> None:
        offsets, end = {}, 0
        for name in names:
            kind, shape = gguf.GGMLQuantizationType[self.tensors[name][0]], self.tensors[name][1]
            elements, block_size = gguf.GGML_QUANT_SIZES[kind]
            size = math.prod(shape) // elements * block_size
            writer.add_tensor_info(name, shape, np.dtype(np.float32), size, raw_dtype=kind)
            offsets[name], end = end, end + writer.ggml_pad(size, 32)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        writer.close()
        if whole:
            data = writer.ggml_pad(file.stat().st_size, 32)
            os.truncate(file, data + end)
            with file.open("r+b") as output:
                for name in (name for name in names if "shared_head_norm" in name):
                    output.seek(data + offsets[name])
                    output.write(np.full(self.tensors[name][1], self.norm_mean, np.float32).tobytes())


def qwen(
    types: tuple[str, str, str] = ("Q4_K", "Q5_K", "Q8_0"),
    mtp: bool = True,
    size: tuple[int, int, int, int, int] = (40, 2048, 16, 512, 4096),
    routing: tuple[int, int] = (256, 8),
) -> Header:
    """Qwen3.6-35B-A3B as UD-Q4_K_XL. The types are those of the gate and up experts, the down experts and the rest.

    `size` is the layers, the width, the heads, and the inner widths of an expert and of a recurrent layer.
    """
    (gate, down, rest), (layers, width, heads, expert, inner) = types, size
    vocabulary, (experts, used), channels = 248320, routing, inner + 2 * 16 * 128
    keys = {"block_count": layers + mtp, "context_length": 262144, "embedding_length": width, "vocab_size": vocabulary}
    keys |= {"attention.head_count": heads, "attention.head_count_kv": 2, "full_attention_interval": 4}
    keys |= {"attention.key_length": 256, "attention.value_length": 256, "nextn_predict_layers": int(mtp)}
    keys |= {"expert_count": experts, "expert_used_count": used, "rope.dimension_count": 64}
    keys |= {"expert_feed_forward_length": expert, "expert_shared_feed_forward_length": expert}
    keys |= {"ssm.conv_kernel": 4, "ssm.state_size": 128, "ssm.group_count": 16, "ssm.inner_size": inner}
    model = Header(
        "qwen35moe", {**keys, "ssm.time_step_rank": inner // 128, "rope.dimension_sections": [11, 11, 10, 0]}
    )
    model.add("", rest, token_embd=(vocabulary, width), output=(vocabulary, width))
    model.add("", "F32", output_norm=width)
    for index in range(layers + mtp):
        block = f"blk.{index}."
        model.add(block, "F32", attn_norm=width, post_attention_norm=width)
        model.add(block, "F32", ffn_gate_inp=(experts, width), ffn_gate_inp_shexp=width)
        model.add(block, gate, ffn_gate_exps=(experts, expert, width), ffn_up_exps=(experts, expert, width))
        model.add(block, down, ffn_down_exps=(experts, width, expert))
        model.add(
            block + "ffn_", rest, gate_shexp=(expert, width), up_shexp=(expert, width), down_shexp=(width, expert)
        )
        if index % 4 == 3 or index == layers:
            model.add(block + "attn_", rest, q=(512 * heads, width), k=(512, width), v=(512, width))
            model.add(block + "attn_", rest, output=(width, 256 * heads))
            model.add(block + "attn_", "F32", q_norm=256, k_norm=256)
        else:
            model.add(block, rest, attn_qkv=(channels, width), attn_gate=(inner, width), ssm_out=(width, inner))
            model.add(block + "ssm_", "F32", alpha=(inner // 128, width), beta=(inner // 128, width))
            model.add(block + "ssm_", "F32", conv1d=(channels, 4), norm=128)
            model.add(block + "ssm_", "F32", suffix="", **{"a": inner // 128, "dt.bias": inner // 128})
    if mtp:
        model.add(f"blk.{layers}.nextn.", rest, eh_proj=(width, 2 * width))
        model.add(f"blk.{layers}.nextn.", "F32", enorm=width, hnorm=width, shared_head_norm=width)
    return model


def ornith() -> Header:
    return qwen(("Q4_0", "Q4_0", "Q4_0"))


def qwen_122b() -> Header:
    return qwen(("Q4_K", "Q4_K", "Q8_0"), size=(48, 3072, 32, 1024, 8192))


def qwen_397b() -> Header:
    return qwen(("Q4_K", "Q4_K", "Q8_0"), size=(60, 4096, 32, 1024, 8192), routing=(512, 10))


def gemma(types: tuple[str, str] = ("Q5_K", "Q8_0")) -> Header:
    """Gemma 4 26B-A4B as UD-Q5_K_XL. The types are those of the gate and up experts, and the down experts."""
    width, vocabulary, experts, expert, dense = 2816, 262144, 128, 704, 2112
    windowed = [index % 6 != 5 for index in range(30)]
    keys = {"block_count": 30, "context_length": 262144, "embedding_length": width, "vocab_size": vocabulary}
    keys |= {"feed_forward_length": dense, "expert_feed_forward_length": expert, "attention.head_count": 16}
    keys |= {"expert_count": experts, "expert_used_count": 8, "embedding_length_per_layer_input": 0}
    for key in ("attention.key_length", "attention.value_length", "rope.dimension_count"):
        keys |= {key: 512, f"{key}_swa": 256}
    lists = {"attention.head_count_kv": [8 if w else 2 for w in windowed], "attention.sliding_window_pattern": windowed}
    model = Header("gemma4", {**keys, **lists, "attention.sliding_window": 1024})
    model.add("", "Q8_0", token_embd=(vocabulary, width))
    model.add("", "F32", output_norm=width, rope_freqs=256)
    norms = ["attn_norm", "post_attention_norm", "ffn_norm", "post_ffw_norm"]
    norms += ["pre_ffw_norm_2", "post_ffw_norm_1", "post_ffw_norm_2"]
    for index, in_window in enumerate(windowed):
        block, (head, cached) = f"blk.{index}.", (256, 8) if in_window else (512, 2)
        model.add(block, "F32", **dict.fromkeys(norms, width), attn_q_norm=head, attn_k_norm=head)
        model.add(block + "attn_", "Q8_0", q=(16 * head, width), k=(cached * head, width), output=(width, 16 * head))
        if in_window:
            model.add(block, "Q8_0", attn_v=(cached * head, width))
        model.add(block + "ffn_", "Q8_0", gate=(dense, width), up=(dense, width), down=(width, dense))
        model.add(block + "ffn_gate_inp.", "F32", suffix="", weight=(experts, width), scale=width)
        model.add(block, types[0], ffn_gate_up_exps=(experts, 2 * expert, width))
        model.add(block, types[1], ffn_down_exps=(experts, width, expert))
    return model


def gemma_head(for_width: int = 2816) -> Header:
    keys = {"block_count": 4, "nextn_predict_layers": 4, "embedding_length": 1024, "embedding_length_out": for_width}
    model = Header("gemma4-assistant", {**keys, "attention.head_count": 16, "attention.head_count_kv": 8})
    model.add("", "Q8_0", token_embd=(262144, 1024))
    for index in range(4):
        model.add(f"blk.{index}.", "Q8_0", attn_q=(4096, 1024), attn_output=(1024, 4096))
        model.add(f"blk.{index}.ffn_", "Q8_0", gate=(8192, 1024), up=(8192, 1024), down=(1024, 8192))
    return model


def dense(layers: int = 32, kind: str = "Q4_0") -> Header:
    """Llama 3's 8B, with as many layers as you like."""
    width, inner = 4096, 14336
    keys = {"block_count": layers, "context_length": 131072, "embedding_length": width, "feed_forward_length": inner}
    model = Header("llama", {**keys, "attention.head_count": 32, "attention.head_count_kv": 8, "vocab_size": 128256})
    model.add("", kind, token_embd=(128256, width), output=(128256, width))
    model.add("", "F32", output_norm=width)
    for index in range(layers):
        block = f"blk.{index}."
        model.add(block, "F32", attn_norm=width, ffn_norm=width)
        model.add(block + "attn_", kind, q=(width, width), k=(1024, width), v=(1024, width), output=(width, width))
        model.add(block + "ffn_", kind, gate=(inner, width), up=(inner, width), down=(width, inner))
    return model
