"""Models with random weights, small enough for a real server to load at once.

They have one token for each byte and babble without end, unless a grammar tells them what to say.
"""

import gguf
import numpy as np

WIDTH, HEAD, EXPERTS, INNER = 64, 32, 4, 32
SPECIAL = ["<|im_start|>", "<|im_end|>"]
VOCABULARY = 256 + len(SPECIAL)
END_OF_TURN = VOCABULARY - 1
CHAT_ML = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def byte_spellings():
    """Byte-level BPE writes the unprintable bytes as the characters from U+0100 on."""
    unprintable = [byte for byte in range(256) if byte <= 0x20 or 0x7F <= byte <= 0xA0 or byte == 0xAD]
    return [chr(0x100 + unprintable.index(byte) if byte in unprintable else byte) for byte in range(256)]


def add_vocabulary(writer):
    spellings = byte_spellings()
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("gpt-2")
    writer.add_token_list(spellings + SPECIAL)
    writer.add_token_types([gguf.TokenType.NORMAL] * 256 + [gguf.TokenType.CONTROL] * len(SPECIAL))
    writer.add_token_merges([f"{spellings[0xFF]} {spellings[0xFF]}"])  # one is required; this one never applies
    writer.add_eos_token_id(END_OF_TURN)
    writer.add_add_bos_token(False)
    writer.add_chat_template(CHAT_ML)


class TinyModel:
    def __init__(self, path, architecture, blocks, cached_heads=1, head=HEAD, tied=False):
        self.rng = np.random.default_rng(7)
        self.writer = writer = gguf.GGUFWriter(path, architecture)
        writer.add_block_count(blocks)
        writer.add_context_length(32768)
        writer.add_embedding_length(WIDTH)
        writer.add_head_count(WIDTH // HEAD)
        writer.add_head_count_kv(cached_heads)
        writer.add_key_length(head)
        writer.add_value_length(head)
        writer.add_layer_norm_rms_eps(1e-5)
        writer.add_file_type(gguf.LlamaFileType.ALL_F32)

        add_vocabulary(writer)

        # The first channel is the same for every token, so its output weights act as a bias towards letters.
        embedding, output = self.noise(VOCABULARY, WIDTH) * 20, self.noise(VOCABULARY, WIDTH) * 5
        embedding[:, 0] = 4
        output[:, 0] = 0
        output[list(b"abcdefghijklmnopqrstuvwxyz "), 0] = 4
        self.add("", token_embd=embedding, **({} if tied else {"output": output}), output_norm=np.ones(WIDTH))

    def noise(self, *shape):
        return self.rng.uniform(-0.05, 0.05, shape)

    def add(self, prefix, suffix=".weight", **tensors):
        for name, values in tensors.items():
            self.writer.add_tensor(prefix + name + suffix, values.astype(np.float32))

    def add_attention(self, block, query_rows):
        self.add(block, attn_q=self.noise(query_rows, WIDTH), attn_output=self.noise(WIDTH, WIDTH))
        self.add(block, attn_k=self.noise(HEAD, WIDTH), attn_v=self.noise(HEAD, WIDTH))

    def save(self):
        self.writer.write_header_to_file()
        self.writer.write_kv_data_to_file()
        self.writer.write_tensors_to_file()
        self.writer.close()


def write_plain(path):
    model = TinyModel(path, "llama", blocks=1)
    model.writer.add_feed_forward_length(INNER)
    model.writer.add_rope_dimension_count(HEAD)
    model.add_attention("blk.0.", WIDTH)
    model.add("blk.0.", attn_norm=np.ones(WIDTH), ffn_norm=np.ones(WIDTH), ffn_down=model.noise(WIDTH, INNER))
    model.add("blk.0.", ffn_gate=model.noise(INNER, WIDTH), ffn_up=model.noise(INNER, WIDTH))
    model.save()
    return path


def write_hybrid_with_mtp(path):
    """Qwen3.5's architecture: a recurrent block, an attention block and the MTP head, each with experts."""
    model = TinyModel(path, "qwen35moe", blocks=3)
    writer, noise, ones = model.writer, model.noise, np.ones
    writer.add_nextn_predict_layers(1)
    writer.add_uint32("qwen35moe.full_attention_interval", 2)
    writer.add_rope_dimension_count(HEAD // 2)
    writer.add_rope_dimension_sections([3, 3, 2, 0])
    writer.add_expert_count(EXPERTS)
    writer.add_expert_used_count(2)
    writer.add_expert_feed_forward_length(INNER)
    writer.add_expert_shared_feed_forward_length(INNER)
    writer.add_ssm_conv_kernel(4)
    writer.add_ssm_inner_size(WIDTH)
    writer.add_ssm_state_size(HEAD)
    writer.add_ssm_time_step_rank(2)
    writer.add_ssm_group_count(1)

    for block in ("blk.0.", "blk.1.", "blk.2."):
        model.add(block, attn_norm=ones(WIDTH), post_attention_norm=ones(WIDTH))
        model.add(block, ffn_gate_inp=noise(EXPERTS, WIDTH), ffn_gate_inp_shexp=ones(WIDTH))
        for name, shape in {"gate": (INNER, WIDTH), "up": (INNER, WIDTH), "down": (WIDTH, INNER)}.items():
            model.add(f"{block}ffn_{name}_", exps=noise(EXPERTS, *shape), shexp=noise(*shape))

    model.add("blk.0.", attn_qkv=noise(2 * WIDTH, WIDTH), attn_gate=noise(WIDTH, WIDTH))
    model.add("blk.0.ssm_", conv1d=noise(2 * WIDTH, 4), alpha=noise(2, WIDTH), beta=noise(2, WIDTH))
    model.add("blk.0.ssm_", norm=ones(HEAD), out=noise(WIDTH, WIDTH))
    model.add("blk.0.ssm_", suffix=".bias", dt=ones(2))
    model.add("blk.0.ssm_", suffix="", a=-ones(2))
    for block in ("blk.1.", "blk.2."):
        model.add_attention(block, 2 * WIDTH)
        model.add(block, attn_q_norm=ones(HEAD), attn_k_norm=ones(HEAD))
    # Passing the embedding straight through makes the head agree with the model often enough to be used.
    model.add("blk.2.nextn.", eh_proj=np.eye(WIDTH, 2 * WIDTH), enorm=ones(WIDTH), hnorm=ones(WIDTH))
    model.add("blk.2.nextn.", shared_head_norm=ones(WIDTH))
    model.save()
    return path


def write_windowed(path, tied=False, window=1024):
    """Gemma 4's architecture: two layers that see a window, and one with wider heads that sees everything."""
    model = TinyModel(path, "gemma4", blocks=3, cached_heads=[2, 2, 1], head=2 * HEAD, tied=tied)
    writer, noise, ones = model.writer, model.noise, np.ones
    writer.add_feed_forward_length(INNER)
    writer.add_rope_dimension_count(2 * HEAD)
    writer.add_sliding_window(window)
    writer.add_array("gemma4.attention.sliding_window_pattern", [True, True, False])
    for key in ("attention.key_length_swa", "attention.value_length_swa", "rope.dimension_count_swa"):
        writer.add_uint32(f"gemma4.{key}", HEAD)
    writer.add_uint32("gemma4.embedding_length_per_layer_input", 0)

    model.add("", rope_freqs=ones(HEAD))
    for block, head, cached in (("blk.0.", HEAD, 2), ("blk.1.", HEAD, 2), ("blk.2.", 2 * HEAD, 1)):
        model.add(block, attn_q=noise(2 * head, WIDTH), attn_output=noise(WIDTH, 2 * head))
        model.add(block, attn_k=noise(cached * head, WIDTH), attn_v=noise(cached * head, WIDTH))
        model.add(block, attn_q_norm=ones(head), attn_k_norm=ones(head))
        model.add(
            block, **dict.fromkeys(("attn_norm", "post_attention_norm", "ffn_norm", "post_ffw_norm"), ones(WIDTH))
        )
        model.add(block, ffn_gate=noise(INNER, WIDTH), ffn_up=noise(INNER, WIDTH), ffn_down=noise(WIDTH, INNER))
    model.save()
    return path
