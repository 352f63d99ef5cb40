"""A llama-server with several slots, on a modelled GPU. Prompts are read first, and then all busy slots write."""

import math
from dataclasses import dataclass
from typing import Any

from clock import Clock
from paced_server import Call, Demand, PacedServer
from prompt_cache import PromptCache
from rig_a import Models
from step_cost import EARLY_PENALTY, Gpu, Model, Step, even_step, gated_step


@dataclass(frozen=True)
class Launch:
    """What a launch line and the hardware under it come to."""

    model: Model
    gpu: Gpu
    slots: int
    context: int
    ubatch: int
    mtp_depth: int
    is_gated: bool
    is_unified: bool


def penalises_early(body: dict[str, Any]) -> bool:
    has_penalty = body.get("presence_penalty", 0) != 0 or body.get("repeat_penalty", 1) != 1
    return bool(has_penalty and body.get("samplers", ["penalties"])[0] != "top_k")


class BatchingServer(PacedServer):
    def __init__(self, clock: Clock, writer: Models, name: str, launch: Launch) -> None:
        super().__init__(clock, writer, name)
        self.launch = launch
        self.context, self.slots, self.speculates = launch.context, launch.slots, launch.mtp_depth > 0
        self.cache = PromptCache(launch.ubatch)
        self.occupants: list[Call | None] = [None] * launch.slots
        self.least_recent = list(range(launch.slots))
        self.demands: dict[int, Demand] = {}  # by slot
        self.speeds: dict[int, float] = {}
        self.step: Step | None = None  # unless a prompt is being read
        self.since = 0.0
        self.plans = 0
        self.reading_seconds = self.steps = self.passes = self.sequences = 0.0

    def admit(self, call: Call) -> None:
        self.catch_up()
        self.calls.append(call)
        self.go_on()

    def end(self, call: Call) -> None:
        self.catch_up()
        self.release(call)
        self.go_on()

    def release(self, call: Call) -> None:
        self.hang_up(call)
        if self.occupants[call.slot] is call:
            self.occupants[call.slot] = None
            self.demands.pop(call.slot, None)
            self.least_recent.remove(call.slot)
            self.least_recent.append(call.slot)

    def catch_up(self) -> None:
        seconds, self.since = self.clock.now - self.since, self.clock.now
        for slot, speed in self.speeds.items():
            self.demands[slot].tokens -= speed * seconds
        self.busy_seconds += seconds if self.speeds else 0
        if self.step:
            steps = seconds * 1e3 / self.step.milliseconds
            self.steps += steps
            self.passes += steps * self.step.passes
            self.sequences += steps * len(self.speeds)
        elif self.speeds:
            self.reading_seconds += seconds
        self.speeds, self.step = {}, None

    def seat_the_waiting(self) -> None:
        for call in [call for call in self.calls if self.occupants[call.slot] is not call]:
            wanted = [call.body["id_slot"] % self.slots] if "id_slot" in call.body else self.least_recent
            if free := [slot for slot in wanted if self.occupants[slot] is None]:
                call.slot = free[0]
                self.occupants[call.slot], self.demands[call.slot] = call, Demand(0, 0)

    def go_on(self) -> None:
        self.seat_the_waiting()
        while met := [slot for slot, demand in self.demands.items() if demand.tokens < 1e-6]:
            call = self.occupants[met[0]]
            assert call
            if demand := next(call.work, None):
                self.demands[call.slot] = demand
            else:
                self.release(call)
                self.seat_the_waiting()
        if readers := [slot for slot, demand in self.demands.items() if demand.is_reading]:
            self.speeds = {min(readers): self.launch.gpu.reading_speed}
        elif self.demands:
            self.step = self.next_step()
            self.speeds = dict.fromkeys(self.demands, self.step.tokens_each / self.step.milliseconds * 1e3)
        self.plans += 1
        if self.speeds:
            plan, due = self.plans, min(self.demands[slot].tokens / speed for slot, speed in self.speeds.items())
            self.clock.after(due, lambda: self.wake(plan))

    def wake(self, plan: int) -> None:
        if plan == self.plans:
            self.catch_up()
            self.go_on()

    def next_step(self) -> Step:
        launch, calls = self.launch, [call for call in self.occupants if call]
        busy = (True,) * len(calls) if launch.is_unified else tuple(call is not None for call in self.occupants)
        depth = sum(call.depth for call in calls) / len(calls)
        if launch.is_gated:
            step = gated_step(launch.model, launch.gpu, busy, launch.mtp_depth, 250 * math.ceil(depth / 250 - 0.5))
        else:
            step = even_step(launch.model, launch.gpu, busy, launch.mtp_depth, depth)
        penalties = sum(penalises_early(call.body) for call in calls) * EARLY_PENALTY * step.tokens_each
        return Step(step.milliseconds + penalties, step.tokens_each, step.passes)
