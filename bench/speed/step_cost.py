"""How long a GPU takes for one step of llama-server, in which every busy slot gains a token or more.

None of it was measured by us. The constants are fitted to 20 published speeds, within 16%, and none of those is of
several slots with our models on a P40. So trust it to about 30% on a P40, and 40% on a 12 GB card.
"""

import math
import random
from dataclasses import dataclass, replace
from functools import cache
from itertools import takewhile


@dataclass(frozen=True)
class Model:
    """Weights are in billions, and an `expert` is one expert of every layer."""

    layers: int
    trunk: float
    head: float
    expert: float
    experts: int
    trunk_bits: float
    head_bits: float
    expert_bits: float
    router_gb: float
    drafter_gb: float
    draft_head_gb: float
    acceptance: float  # of an MTP draft with no gate
    quant_cost: float = 1  # of arithmetic, against Q4_0's
    window_cell: int = 0  # bytes in all the window layers
    state_gb: float = 0  # what a pass moves of one sequence's recurrent state
    full_cell: int = 10880  # bytes in all the other attention layers
    used: int = 8


GEMMA_Q5 = Model(30, 1.645, 0.738, 0.1784, 128, 8.5, 8.5, 6.5, 0.043, 0.16, 0.285, 0.6, 1.3, window_cell=108800)
GEMMA_Q4K = replace(GEMMA_Q5, expert_bits=5.05, quant_cost=1.2)
GEMMA_Q40 = replace(GEMMA_Q5, trunk_bits=4.5, head_bits=6.56, expert_bits=4.5, quant_cost=1)
QWEN_Q4K = Model(40, 1.405, 0.509, 0.1258, 256, 8.5, 8.5, 4.9, 0.1, 0.06, 0.54, 0.75, 1.25, state_gb=0.26)
QWEN_Q40 = replace(QWEN_Q4K, trunk_bits=4.5, head_bits=6.56, expert_bits=4.5, draft_head_gb=0.42, quant_cost=1)


@dataclass(frozen=True)
class Gpu:
    """Times are in milliseconds. A kernel costs a + b * tokens for a billion weights."""

    gb_per_second: float
    launch: float  # for each layer of a pass
    vector_kernel: tuple[float, float]
    matrix_kernel: tuple[float, float]
    vector_expert_tokens: int  # up to here an expert is read once for each token
    attention: float  # for a megabyte of cache
    reading_speed: float  # tokens a second
    sampling: float
    window_cells: int = 3072  # that are scanned, masked or not
    experts_in_ram: float = 0  # their share
    ram_gb_per_second: float = 30
    routing_spread: float = 0.6  # 1 if every expert is as likely as any other


P40 = Gpu(250, 0.2, (1.3, 0.55), (2.9, 0.21), 5, 0.0148, 940, 1)
RTX_3060 = Gpu(290, 0.09, (0.9, 0.33), (2.2, 0.055), 8, 0.008, 700, 0.5)

TRIP_TO_RAM = 0.12  # for each layer whose experts are there
CPU_ARITHMETIC = 8  # for a billion weights
EARLY_PENALTY = 4.6  # more for each token, if a penalty is applied to the whole vocabulary


def one_pass(model: Model, gpu: Gpu, sequences: int, tokens_each: int, depth: float) -> float:
    tokens = sequences * tokens_each

    def reading(bits: float, gb_per_second: float = gpu.gb_per_second) -> float:
        return bits / 8 / gb_per_second * 1e3

    fixed, each = gpu.vector_kernel if tokens <= 8 else gpu.matrix_kernel
    arithmetic = fixed + each * (tokens if tokens <= 8 else 8 * math.ceil(tokens / 8))
    arithmetic *= 1 if tokens == 1 else model.quant_cost**0.5
    dense = model.trunk * max(reading(model.trunk_bits), arithmetic)
    dense += model.head * max(reading(model.head_bits), arithmetic) + model.router_gb * reading(8)

    pool = max(model.experts * gpu.routing_spread, model.used)
    touched = pool * (1 - (1 - model.used / pool) ** tokens)
    if tokens <= gpu.vector_expert_tokens:
        on_gpu = tokens * model.used * reading(model.expert_bits)
    else:
        tile = (gpu.matrix_kernel[0] + 8 * gpu.matrix_kernel[1]) * model.quant_cost
        on_gpu = touched * max(reading(model.expert_bits), tile)
    in_ram = max(touched * reading(model.expert_bits, gpu.ram_gb_per_second), tokens * model.used * CPU_ARITHMETIC)
    experts = model.expert * (on_gpu * (1 - gpu.experts_in_ram) + in_ram * gpu.experts_in_ram)

    cache_bytes = model.full_cell * depth * (1.5 if model.window_cell else 1)  # wide heads go through an f16 copy
    cache_bytes += model.window_cell * min(depth, gpu.window_cells) * 0.36
    attention = cache_bytes / 1e6 * gpu.attention * (1 + 0.4 * (tokens_each - 1))
    state = model.state_gb * (1 + 0.25 * (tokens_each - 1)) * reading(8)
    launches = model.layers * (gpu.launch + gpu.experts_in_ram * TRIP_TO_RAM)
    return launches + dense + experts + sequences * (attention + state)


def draft_step(model: Model, gpu: Gpu, sequences: int, depth: float) -> float:
    weights = (model.drafter_gb + model.draft_head_gb) / gpu.gb_per_second * 1e3
    return weights * max(1, 0.3 * math.pow(sequences, 0.8)) + 4 * gpu.launch + sequences * (0.15 + depth * 5e-5)


def passes_for(tokens: list[int]) -> list[tuple[int, int]]:
    """The sequences and the tokens for each, given each slot's. A pass takes neighbours, and as many from each."""
    left, passes = list(tokens), []
    while any(left):
        first = next(slot for slot, count in enumerate(left) if count)
        run = list(takewhile(bool, left[first:]))
        passes.append((len(run), min(run)))
        left[first : first + len(run)] = [count - min(run) for count in run]
    return passes


@dataclass(frozen=True)
class Step:
    milliseconds: float
    tokens_each: float
    passes: float


def even_step(model: Model, gpu: Gpu, busy: tuple[bool, ...], mtp_depth: int, depth: float) -> Step:
    """With no gate, every slot drafts as many tokens."""
    gain, sequences = sum(model.acceptance**kept for kept in range(mtp_depth + 1)), sum(busy)
    passes = passes_for([(mtp_depth + 1) * each for each in busy])
    time = sum(one_pass(model, gpu, *each, depth) for each in passes) + sequences * gpu.sampling * gain
    return Step(time + mtp_depth * draft_step(model, gpu, sequences, depth), gain, len(passes))


@cache
def gated_step(model: Model, gpu: Gpu, busy: tuple[bool, ...], mtp_depth: int, depth: float) -> Step:
    """The mean of many. A draft goes on past the gate 45 times in 100, and 88 of 100 such tokens are right."""
    steps, chance = 2000, random.Random(1)
    time = tokens = passes = 0.0
    for _ in range(steps):
        drafts = [min(mtp_depth, int(math.log(1 - chance.random()) / math.log(0.45))) if b else -1 for b in busy]
        gain = sum(0.88**kept for length in drafts for kept in range(length + 1))
        needed = passes_for([length + 1 for length in drafts])
        time += sum(one_pass(model, gpu, *each, depth) for each in needed) + gain * gpu.sampling
        for drafted in range(min(mtp_depth, max(drafts) + 1)):
            time += draft_step(model, gpu, sum(length >= drafted for length in drafts), depth)
        tokens, passes = tokens + gain, passes + len(needed)
    return Step(time / steps, tokens / steps / sum(busy), passes / steps)
