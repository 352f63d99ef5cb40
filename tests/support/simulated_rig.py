"""A machine with simulated cards, and a program that passes for its llama-server.

That program is a scripted server which reads its flags. It takes no time to work: it reports the speeds that `speeds`
gives for them. A test steers it through `simulation.json`, and finds each start in `launches.jsonl`.
"""

import json
import math
import os
import random
import sys
import time
from pathlib import Path
from typing import Any

from support.scripted_server import Handler, Reply, Request, ScriptedServer

FLAGS = """--model --model-draft --n-gpu-layers --device --n-cpu-moe --ctx-size --cache-type-k --cache-type-v
--batch-size --ubatch-size --spec-draft-n-max --spec-draft-p-min --parallel --host --port --list-devices"""
BEST = {"mtp_depth": 6, "mtp_gate": 0.6, "ubatch": 1024, "cache_type": "f16"}


def speeds(mtp_depth: int, mtp_gate: float, ubatch: int, cache_type: str, n_cpu_moe: int = 0) -> tuple[float, float]:
    """Prefill and decode. They peak at BEST, and a deeper draft wants a higher gate."""
    prefill = 1000 * (1 - 0.12 * abs(math.log2(ubatch / 1024))) * (0.87 if mtp_depth else 1)
    gain = 0.5 * math.exp(-(math.log(mtp_depth / 6) ** 2)) if mtp_depth else 0
    waste = 0.9 * (mtp_gate - 0.3 - 0.05 * mtp_depth) ** 2 if mtp_depth else 0
    decode = 40 * (1 + gain) / (1 + waste) * (1.06 if cache_type == "f16" else 1)
    return prefill, decode * 0.95**n_cpu_moe


class SimulatedHandler(Handler):
    def respond(self, body: Any) -> None:
        owner = self.server.owner
        if self.path == "/completion":
            self.send_page("data: " + json.dumps({"stop": True, "timings": owner.time(body)}) + "\n\n")
        elif self.path == "/metrics":
            self.send_page("".join(f"llamacpp:{name} {value}\n" for name, value in owner.metrics().items()))
        elif self.path == "/apply-template":
            self.send_json(200, {"prompt": "".join(f"<{message['content']}>" for message in body["messages"])})
        else:
            super().respond(body)

    def send_page(self, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())


class SimulatedServer(ScriptedServer):
    handler = SimulatedHandler

    def __init__(self, folder: Path, flags: dict[str, str], simulation: dict[str, Any]) -> None:
        self.folder, self.simulation, self.looks, self.written, self.seconds = folder, simulation, 0, 0, 0.0
        self.settings = {
            "mtp_depth": int(flags.get("--spec-draft-n-max", 0)),
            "mtp_gate": float(flags.get("--spec-draft-p-min", 0)),
            "ubatch": int(flags["--ubatch-size"]),
            "cache_type": flags["--cache-type-k"],
            "n_cpu_moe": int(flags.get("--n-cpu-moe", 0)),
        }
        self.cached, self.filled_slots = 0, 1
        key, model = os.environ.get("LLAMA_API_KEY", ""), Path(flags["--model"]).name
        slots = int(flags.get("--parallel", 1))
        super().__init__(
            context=int(flags["--ctx-size"]) // slots, key=key, models=[model], port=int(flags["--port"]), slots=slots
        )
        self.script = self.answer

    def answer(self, request: Request) -> object:
        with (self.folder / "requests.txt").open("a") as log:
            print(self.models[0], request.stage, *request.paragraphs[:1], file=log)
        if request.stage == self.simulation.get("hang_in"):
            return Reply(then="pings")
        if request.stage == "review" and self.simulation.get("notes"):
            return {"notes": [{"paragraph": 1, "problem": "Dull"}]}
        return None

    def time(self, body: dict[str, Any]) -> dict[str, float]:
        if len(body["prompt"]) > self.simulation.get("dies_past", math.inf):
            print(self.simulation.get("complaint", "CUDA error: out of memory"), flush=True)
            os._exit(134)
        noise = random.gauss(1, self.simulation.get("noise", 0))
        noise *= self.simulation.get("addon_speed", 1) if "addon" in os.environ.get("LD_PRELOAD", "") else 1
        prefill, decode = (speed * noise for speed in speeds(**self.settings))
        if body["n_predict"] == 1:  # the slots that are to write together are filled first, from the lowest
            self.filled_slots = body.get("id_slot", 0) + 1
        together = self.filled_slots if "id_slot" in body else 1
        decode *= min(together, self.simulation.get("most_slots_that_pay", together)) ** 0.5 / together
        cached = min(self.cached, len(body["prompt"]) - 1) if body["cache_prompt"] else 0
        self.cached, read, written = len(body["prompt"]), len(body["prompt"]) - cached, body["n_predict"]
        drafted = int(written * self.settings["mtp_depth"] * (1.1 - self.settings["mtp_gate"]))
        timings = {"cache_n": cached, "prompt_n": read, "prompt_ms": 1000 * read / prefill, "predicted_n": written}
        return timings | {"predicted_ms": 1000 * written / decode, "draft_n": drafted, "draft_n_accepted": drafted // 2}

    def metrics(self) -> dict[str, float]:
        """As if a client kept it busy, at each of the listed speeds in turn and then at the last."""
        paces = self.simulation.get("paces", [40])
        pace = paces[min(self.looks, len(paces) - 1)]
        self.looks += 1
        self.written += 600 if pace else 0
        self.seconds += 600 / pace if pace else 0
        counters = {"tokens_predicted_total": self.written, "tokens_predicted_seconds_total": self.seconds}
        return counters | {"n_decode_total": self.written + 1, "requests_processing": 1}


def serve(folder: Path, arguments: list[str]) -> None:
    simulation = json.loads((folder / "simulation.json").read_text())
    flags = dict(zip(arguments, arguments[1:], strict=False))
    if Path(flags["--model"]).name == "blank.gguf":  # the trial of a build, before any download
        SimulatedServer(folder, flags, {})
        time.sleep(3600)
    launches = folder / "launches.jsonl"
    if launches.exists():
        simulation |= simulation.get("after_restart", {})
    with launches.open("a") as log:
        print(json.dumps({"pid": os.getpid(), "flags": flags, "environment": dict(os.environ)}), file=log)
    if int(flags.get("--n-cpu-moe", 0)) < simulation.get("least_n_cpu_moe", 0):
        sys.exit(
            "ggml_backend_cuda_buffer_type_alloc_buffer: allocating 9 MiB on device 0: cudaMalloc failed: out of memory"
        )
    if int(flags.get("--parallel", 1)) > simulation.get("most_slots", math.inf):
        sys.exit("cudaMalloc failed: out of memory")
    if int(flags["--n-gpu-layers"]) > simulation.get("most_layers", math.inf):
        sys.exit(simulation["complaint"])
    if simulation.get("broken") is not None:
        sys.exit(simulation["broken"])
    SimulatedServer(folder, flags, simulation)
    time.sleep(3600)


class SimulatedRig:
    """Puts nvidia-smi and llama-server first on the PATH of `environment`."""

    def __init__(self, folder: Path, environment: dict[str, str]) -> None:
        self.folder = folder / "simulated"
        self.folder.mkdir()
        environment["PATH"] = f"{self.folder}:{environment['PATH']}"
        self.set_cards(24576)
        self.simulate()

    def write_program(self, name: str, script: str) -> None:
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def set_cards(self, *mebibytes: int, generations: str = "610", seen: bool = True) -> None:
        rest = "0, Disabled, 16, 580.95.05, 6.1, Disabled"
        cards = [f"{n}, GPU-{n}, Tesla P40, {size}, {rest}" for n, size in enumerate(mebibytes)]
        self.write_program("nvidia-smi", "cat <<END\n" + "\n".join(cards) + "\nEND")
        devices = "".join(f"  CUDA{n}: Tesla P40 ({size} MiB, {size} MiB free)\n" for n, size in enumerate(mebibytes))
        server = f"'{sys.executable}' -S -m {__name__} '{self.folder}'"
        # No exec: the server is a grandchild, as it is behind many people's wrapper scripts.
        self.write_program(
            "llama-server",
            f"""case "$*" in
            --help) printf '%s X\\n' {" ".join(FLAGS.split())}; echo '--spec-type none,draft-mtp';;
            --list-devices) echo '{devices * seen}';;
            *--ctx-size*) PYTHONPATH='{Path(__file__).parents[1]}' {server} "$@";;
            */dev/null*) echo 'tomeglot-addon: self-test passed: simulated' >&2;;
            *) echo 'system_info: CUDA : ARCHS = {generations} | CPU : AVX2 = 1 |';;
            esac""",
        )

    def simulate(self, **simulation: object) -> None:
        (self.folder / "simulation.json").write_text(json.dumps(simulation))

    def lines_of(self, name: str) -> list[str]:
        return (self.folder / name).read_text().split("\n")[:-1] if (self.folder / name).exists() else []

    @property
    def launches(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.lines_of("launches.jsonl")]

    @property
    def requests(self) -> list[list[str]]:
        """The model, the stage and any first paragraph."""
        return [line.split(" ", 2) for line in self.lines_of("requests.txt")]


if __name__ == "__main__":
    serve(Path(sys.argv[1]), sys.argv[2:])
