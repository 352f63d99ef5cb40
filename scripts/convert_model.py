"""Download a llama-architecture model from Hugging Face and write it as a Q8_0 GGUF file.

    convert_model.py HuggingFaceTB/SmolLM2-1.7B-Instruct model.gguf

It exists for the demo: packaged builds of llama.cpp ship no converter. It knows the SmolLM2 family only.
"""

import argparse
import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Config = dict[str, Any]


def read_safetensors(path: Path) -> Iterator[tuple[str, Floats]]:
    """Yield the tensors one by one. The safetensors package cannot give bfloat16 to numpy."""
    with path.open("rb") as file:
        (header_size,) = struct.unpack("<Q", file.read(8))
        header = json.loads(file.read(header_size))
        header.pop("__metadata__", None)
        for name, entry in header.items():
            if entry["dtype"] != "BF16":
                raise SystemExit(f"{path}: {name} is {entry['dtype']}, and only BF16 is supported")
            begin, end = entry["data_offsets"]
            file.seek(8 + header_size + begin)
            upper_halves = np.frombuffer(file.read(end - begin), dtype="<u2").astype(np.uint32)
            yield name, (upper_halves << np.uint32(16)).view(np.float32).reshape(entry["shape"])


def interleave_rotary_halves(weight: Floats, heads: int) -> Floats:
    """llama.cpp rotates neighbouring channels, where Transformers rotates the two halves of a head."""
    rows, columns = weight.shape
    return weight.reshape(heads, 2, rows // heads // 2, columns).swapaxes(1, 2).reshape(rows, columns)


def add_shape(writer: gguf.GGUFWriter, config: Config) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    ids.update({token["content"]: token["id"] for token in tokenizer["added_tokens"]})
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(ids, key=ids.__getitem__)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def add_tensors(writer: gguf.GGUFWriter, folder: Path, config: Config) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotary_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for shard in sorted(folder.glob("*.safetensors")):
        for name, stored in read_safetensors(shard):
            heads = rotary_heads.get(name.split(".")[-2])
            weight = interleave_rotary_halves(stored, heads) if heads else stored
            target = names.get_name(name, try_suffixes=(".weight",))
            if target is None:
                raise SystemExit(f"{shard}: {name} is not a tensor of the llama architecture")
            kind = gguf.GGMLQuantizationType.F32 if weight.ndim == 1 else gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(target, gguf.quants.quantize(weight, kind), raw_dtype=kind)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()

    wanted = ["config.json", "tokenizer.json", "tokenizer_config.json", "model*.safetensors"]
    folder = Path(snapshot_download(arguments.repository, allow_patterns=wanted))
    config: Config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    if config["model_type"] != "llama":
        raise SystemExit(f"{arguments.repository}: the architecture is {config['model_type']}, not llama")

    unfinished = arguments.output.with_suffix(".part")
    writer = gguf.GGUFWriter(unfinished, "llama", use_temp_file=True)
    writer.add_name(arguments.repository.split("/")[-1])
    add_shape(writer, config)
    add_tokenizer(writer, folder)
    add_tensors(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.rename(arguments.output)


if __name__ == "__main__":
    main()
