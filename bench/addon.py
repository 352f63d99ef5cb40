"""Measure the add-on beside stock llama.cpp, through the programs on PATH.

    bench/addon.py book [MODEL.gguf] [--sequences 1,4]             whole requests of a book's size, on one thread
    bench/addon.py depth [--depths 0,16384,32768]                  llama-bench's pp512 on a period of the 35B model
    bench/addon.py mtp [--prompt 8192]                             the time of the MTP head's prefill in llama-server
    bench/addon.py quality MODEL.gguf TEXT                         perplexity and logits of a real model

Flags after `--` go to llama.cpp. It needs the tests' Python packages, and `cmake --build build --target addon-tools`.
"""

import argparse
import json
import re
import resource
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from support.probed_server import BUILD, MTP, environment, errors_by_row, letters, probed_server  # noqa: E402
from support.qwen_models import PERIOD_OF_35B, write_qwen  # noqa: E402

BATCH = 512
SLOT_CELLS = 8192

# The add-on's settings, or None for stock.
Settings = dict[str, object] | None


def run(command: list[object], variables: dict[str, str]) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(list(map(str, command)), env=variables, capture_output=True, text=True, check=False)
    if result.returncode != 0 or "WARNING: took NONE" in result.stderr or "running stock" in result.stderr:
        sys.exit(result.stderr[-2000:])
    return result


def measure_book(options: argparse.Namespace, folder: Path) -> None:
    model = options.model or write_qwen(folder / "model.gguf", PERIOD_OF_35B)

    def processor_seconds(sequences: int, cache: str, addon: Settings) -> float:
        command: list[object] = ["llama-batched-bench", "-m", model, "-npp", options.read, "-ntg", options.write]
        command += ["-npl", sequences, "-c", sequences * SLOT_CELLS, "-ub", BATCH, "-t", 1]
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        run([*command, "-fa", "on", "-ctk", cache, "-ctv", cache, *options.flags], environment(addon))
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before

    ways: dict[str, tuple[str, Settings]] = {"add-on": ("q8_0", {})}
    ways |= {f"stock with {cache}": (cache, None) for cache in options.caches.split(",")}
    for sequences in map(int, options.sequences.split(",")):
        rounds = [[processor_seconds(sequences, *way) for way in ways.values()] for _ in range(options.rounds)]
        best = np.min(rounds, axis=0)
        times = (f"{name} {seconds:.1f} s ({seconds / best[0]:.2f})" for name, seconds in zip(ways, best, strict=True))
        print(f"{sequences:2} at once: {'; '.join(times)}", flush=True)


def measure_depths(options: argparse.Namespace, folder: Path) -> None:
    model = write_qwen(folder / "model.gguf", PERIOD_OF_35B)

    def prefill_speed(depth: int, cache: str, addon: Settings) -> float:
        variables = environment(addon)
        if not options.read_depth:
            variables["LD_PRELOAD"] = f"{BUILD}/libinstant-depth.so:{variables['LD_PRELOAD']}"
            variables["INSTANT_BATCHES"] = str(depth // BATCH)
        command: list[object] = ["llama-bench", "-m", model, "-p", BATCH, "-n", 0, "-d", depth, "-r", 3, "--no-warmup"]
        result = run([*command, "-fa", 1, "-ctk", cache, "-ctv", cache, "-o", "json", *options.flags], variables)
        return float(max(json.loads(result.stdout)[0]["samples_ts"]))

    for depth in map(int, options.depths.split(",")):
        ours = prefill_speed(depth, "q8_0", {})
        line = f"depth {depth:6}: add-on {ours:7.1f} tokens/s"
        for cache in options.caches.split(","):
            stock = prefill_speed(depth, cache, None)
            line += f"; stock with {cache} {stock:7.1f}, ratio {ours / stock:.2f}"
        print(line, flush=True)


def measure_mtp(options: argparse.Namespace, folder: Path) -> None:
    # One layer of the main model is enough, as only the head is timed.
    model = write_qwen(folder / "model.gguf", replace(PERIOD_OF_35B, layers=2, has_mtp_head=True))

    def head_prefill(addon: Settings) -> tuple[float, object]:
        with probed_server(model, *MTP, "-c", options.prompt + 256, *options.flags, addon=addon) as server:
            server.complete(letters(options.prompt, seed=1), tokens=16)
        batches = zip(server.recorded("head_rows"), server.recorded("seconds"), strict=True)
        return sum(seconds for rows, seconds in batches if rows > 3), server.recorded("draft_logits")

    # Each pair shares its attention kernel, so that the drafts can be compared bit for bit.
    kernels: dict[str, dict[str, object]] = {"stock": {"CPU": "off", "CUDA": "off"}, "the add-on's": {"CUDA": "always"}}
    for name, kernel in kernels.items():
        whole, expected = head_prefill(None if name == "stock" else kernel | {"MTP": "off"})
        trimmed, drafts = head_prefill(kernel)
        same = "identical" if drafts == expected and expected else "DIFFERENT or not seen"
        print(f"With {name} attention: {whole:.3f} s whole, {trimmed:.3f} s trimmed, {1 - trimmed / whole:.1%} less;")
        print(f"  draft logits {same}", flush=True)
    windowed, _ = head_prefill({"MTP_WINDOW": options.prompt // 8})
    print(f"With a window of an eighth: {windowed:.3f} s")


def measure_quality(options: argparse.Namespace, _folder: Path) -> None:
    def perplexity(addon: Settings) -> float:
        command: list[object] = ["llama-perplexity", "-m", options.model, "-f", options.text, "-c", 2048, "--chunks", 2]
        result = run([*command, "-fa", "on", "-ctk", "q8_0", "-ctv", "q8_0", *options.flags], environment(addon))
        return float(re.findall(r"PPL = ([\d.]+)", result.stdout + result.stderr)[-1])

    def final_logits(addon: Settings, *flags: object, **variables: object) -> list[list[float]]:
        with probed_server(options.model, *options.flags, *flags, addon=addon, **variables) as server:
            for length in range(200, 3001, 200):
                server.complete(options.text.read_text()[:length], tokens=1)
        return list(server.recorded("logits"))

    stock, ours = perplexity(None), perplexity({})
    print(f"Perplexity: stock {stock}, add-on {ours}, {ours / stock - 1:+.2%}", flush=True)
    expected = final_logits(None)
    for name, logits in {
        "the add-on": final_logits({}),
        # Each rounding to 8 bits magnifies a change in the last digit, so an exact kernel differs from stock too.
        "the reference in float64": final_logits({"CPU": "reference"}),
        "a kernel that is a tenth off": final_logits({}, "-t", 1, PROBE_SPOIL=0.9),
    }.items():
        errors = errors_by_row(logits, expected)
        print(f"Final logits of {name}: median {np.median(errors):.2%} from stock, at most {max(errors):.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    book = commands.add_parser("book")
    book.add_argument("model", type=Path, nargs="?", help="by default a period of the 35B model")
    book.add_argument("--sequences", default="1,4")
    book.add_argument("--read", type=int, default=2560, help="tokens of each prompt")
    book.add_argument("--write", type=int, default=512, help="tokens of each reply")
    book.add_argument("--caches", default="q8_0,f16", help="stock's cache types")
    book.add_argument("--rounds", type=int, default=2)
    book.set_defaults(measure=measure_book)
    depth = commands.add_parser("depth")
    depth.add_argument("--depths", default="0,16384,32768")
    depth.add_argument("--caches", default="q8_0,f16", help="stock's cache types")
    depth.add_argument("--read-depth", action="store_true", help="compute the cache instead of making one up: slow")
    depth.set_defaults(measure=measure_depths)
    mtp = commands.add_parser("mtp")
    mtp.add_argument("--prompt", type=int, default=8192)
    mtp.set_defaults(measure=measure_mtp)
    quality = commands.add_parser("quality")
    quality.add_argument("model", type=Path)
    quality.add_argument("text", type=Path)
    quality.set_defaults(measure=measure_quality)

    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:end], argparse.Namespace(flags=sys.argv[end + 1 :]))
    with tempfile.TemporaryDirectory() as folder:
        options.measure(options, Path(folder))


if __name__ == "__main__":
    main()
