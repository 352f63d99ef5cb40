"""Random models of Qwen3.5's architecture with heads of a real size, for the add-on's tests and benchmarks."""

from dataclasses import dataclass

import gguf
import numpy as np

from support.tiny_models import VOCABULARY, add_vocabulary

F32 = gguf.GGMLQuantizationType.F32


@dataclass(frozen=True)
class Qwen:
    width: int = 128
    heads: int = 4
    kv_heads: int = 1
    head_size: int = 256
    feed_forward: int = 128
    layers: int = 2  # The last has attention; the others are recurrent.
    state_size: int = 32
    state_heads: int = 2
    has_mtp_head: bool = True
    weights: gguf.GGMLQuantizationType = F32
    # How much each block adds. Attention must show in the logits, yet the head must often guess right.
    gain: float = 0.5


# One period of Qwen3.6-35B-A3B, with a dense block as large as its active experts.
PERIOD_OF_35B = Qwen(2048, 16, 2, 256, 4608, 4, 128, 32, has_mtp_head=False, weights=gguf.GGMLQuantizationType.Q4_0)


class QwenWriter:
    def __init__(self, path, model):
        self.model = model
        self.rng = np.random.default_rng(7)
        self.writer = gguf.GGUFWriter(path, "qwen35")

    def add_keys(self):
        model, writer = self.model, self.writer
        writer.add_block_count(model.layers + model.has_mtp_head)
        writer.add_nextn_predict_layers(int(model.has_mtp_head))
        writer.add_uint32("qwen35.full_attention_interval", model.layers)
        writer.add_context_length(262144)
        writer.add_embedding_length(model.width)
        writer.add_feed_forward_length(model.feed_forward)
        writer.add_head_count(model.heads)
        writer.add_head_count_kv(model.kv_heads)
        writer.add_key_length(model.head_size)
        writer.add_value_length(model.head_size)
        writer.add_layer_norm_rms_eps(1e-5)
        writer.add_rope_dimension_count(model.head_size // 4)
        writer.add_rope_dimension_sections([model.head_size // 16, model.head_size // 32, model.head_size // 32, 0])
        writer.add_ssm_conv_kernel(4)
        writer.add_ssm_state_size(model.state_size)
        writer.add_ssm_inner_size(model.state_size * model.state_heads)
        writer.add_ssm_time_step_rank(model.state_heads)
        writer.add_ssm_group_count(model.state_heads // 2)
        add_vocabulary(writer)

    def exact(self, name, values):
        self.writer.add_tensor(name, np.asarray(values, np.float32))

    def norm(self, name, size, value=1):
        self.exact(f"{name}.weight", np.full(size, value))

    def matrix(self, name, rows, columns, gain=1.0):
        values = self.rng.standard_normal((rows, columns), np.float32) * np.float32(gain / columns**0.5)
        self.store(name, values)

    def store(self, name, values):
        kind = self.model.weights
        self.writer.add_tensor(f"{name}.weight", gguf.quantize(values, kind), raw_dtype=kind)

    def add_recurrent(self, block):
        model = self.model
        inner = model.state_size * model.state_heads
        self.matrix(f"{block}.attn_qkv", 2 * inner, model.width)
        self.matrix(f"{block}.attn_gate", inner, model.width)
        self.matrix(f"{block}.ssm_alpha", model.state_heads, model.width)
        self.matrix(f"{block}.ssm_beta", model.state_heads, model.width)
        self.matrix(f"{block}.ssm_out", model.width, inner, model.gain)
        self.norm(f"{block}.ssm_norm", model.state_size)
        self.exact(f"{block}.ssm_conv1d.weight", self.rng.uniform(-0.5, 0.5, (2 * inner, 4)))
        self.exact(f"{block}.ssm_dt.bias", np.ones(model.state_heads))
        self.exact(f"{block}.ssm_a", -np.ones(model.state_heads))

    def add_attention(self, block):
        model = self.model
        self.matrix(f"{block}.attn_q", 2 * model.heads * model.head_size, model.width)
        self.matrix(f"{block}.attn_k", model.kv_heads * model.head_size, model.width)
        self.matrix(f"{block}.attn_v", model.kv_heads * model.head_size, model.width)
        self.matrix(f"{block}.attn_output", model.width, model.heads * model.head_size, 2 * model.gain)
        self.norm(f"{block}.attn_q_norm", model.head_size, 3)  # Sharp enough not to average all keys away.
        self.norm(f"{block}.attn_k_norm", model.head_size)

    def add_tensors(self):
        model, width = self.model, self.model.width
        self.matrix("token_embd", VOCABULARY, width, width**0.5)
        self.norm("output_norm", width)
        # Only letters get a logit, so that the server never meets broken UTF-8.
        output = np.zeros((VOCABULARY, width), np.float32)
        output[ord("a") : ord("z") + 1] = self.rng.standard_normal((26, width)) * 4 / width**0.5
        self.store("output", output)
        for index in range(model.layers + model.has_mtp_head):
            block = f"blk.{index}"
            (self.add_recurrent if index < model.layers - 1 else self.add_attention)(block)
            self.norm(f"{block}.attn_norm", width)
            self.norm(f"{block}.post_attention_norm", width)
            self.matrix(f"{block}.ffn_gate", model.feed_forward, width)
            self.matrix(f"{block}.ffn_up", model.feed_forward, width)
            self.matrix(f"{block}.ffn_down", width, model.feed_forward, model.gain)
        if model.has_mtp_head:
            head = f"blk.{model.layers}.nextn"
            self.store(f"{head}.eh_proj", np.hstack([np.eye(width), 0.1 * np.eye(width)]).astype(np.float32))
            for name in ("enorm", "hnorm", "shared_head_norm"):
                self.norm(f"{head}.{name}", width)


def write_qwen(path, model):
    qwen = QwenWriter(path, model)
    qwen.add_keys()
    qwen.add_tensors()
    qwen.writer.write_header_to_file()
    qwen.writer.write_kv_data_to_file()
    qwen.writer.write_tensors_to_file()
    qwen.writer.close()
    return path
