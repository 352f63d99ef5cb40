"""A llama-server with one slot that takes as long as the reference rig would, by a simulated clock."""

import json
import math
import re
import socket
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from clock import Clock
from prompt_cache import PromptCache, count_tokens
from rig_a import READING_SPEED, WRITING_SPEED, Models

from support.scripted_server import Request

SWAP_SECONDS = 60
SECONDS_BETWEEN_EVENTS = 4


@dataclass
class Demand:
    """What a request has to wait for next. The seconds are those of the reference rig."""

    tokens: float
    seconds: float
    is_reading: bool = False


Work = Iterator[Demand]


@dataclass
class Call:
    connection: socket.socket
    received: bytes = b""
    body: dict[str, Any] = field(default_factory=dict)
    work: Work = field(default_factory=lambda: iter(()))
    slot: int = 0
    depth: float = 0  # tokens in its context


def render(messages: list[dict[str, str]]) -> str:
    return "".join(f"<{message['role']}>\n{message['content']}\n" for message in messages) + "<assistant>\n"


class PacedServer:
    """With two models it is a router that has room for one."""

    def __init__(self, clock: Clock, writer: Models, *models: str) -> None:
        self.clock, self.writer, self.models = clock, writer, models
        self.loaded = models[0]
        self.context, self.slots, self.speculates = 65536, 1, False
        self.cache = PromptCache()
        self.slowness = 1.0
        self.is_frozen = False
        self.busy_seconds = 0.0
        self.swaps = 0
        self.corrected_characters = 0
        self.drafted_characters = 0
        self.calls: deque[Call] = deque()  # the first has the slot
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        clock.watch(self.listener, self.accept)

    def freeze(self) -> None:
        self.is_frozen = True

    def die(self) -> None:
        self.freeze()
        for connection in (self.listener, *(call.connection for call in self.calls)):
            self.clock.close(connection)

    def accept(self) -> None:
        call = Call(self.listener.accept()[0])
        call.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.clock.watch(call.connection, lambda: self.receive(call))

    def receive(self, call: Call) -> None:
        data = b""
        with suppress(OSError):
            data = call.connection.recv(1 << 20)
        if not data:
            self.end(call)
            return
        call.received += data
        head, blank, body = call.received.partition(b"\r\n\r\n")
        headers = dict(re.findall(r"^(\S+): (.*?)\r?$", head.decode(), re.MULTILINE))
        if blank and len(body) == int(headers.get("Content-Length", 0)):
            call.body = json.loads(body or b"{}")
            call.work = self.serve(call, unquote(head.split()[1]), call.body, headers)
            if b"completion" in head.split()[1] or len(self.models) > 1:
                self.admit(call)
            elif not self.is_frozen:
                next(call.work, None)
                self.end(call)

    def admit(self, call: Call) -> None:
        self.calls.append(call)
        if len(self.calls) == 1:
            self.resume(call)

    def resume(self, call: Call, after: float = 0) -> None:
        if self.is_frozen or not self.calls or self.calls[0] is not call:
            return
        self.busy_seconds += after
        if (demand := next(call.work, None)) is None:
            self.end(call)
        else:
            seconds = demand.seconds * self.slowness
            self.clock.after(seconds, lambda: self.resume(call, seconds))

    def hang_up(self, call: Call) -> None:
        self.clock.close(call.connection)
        self.clock.client_may_compute = True
        self.calls = deque(other for other in self.calls if other is not call)

    def end(self, call: Call) -> None:
        had_slot = bool(self.calls) and self.calls[0] is call
        self.hang_up(call)
        if had_slot and self.calls:
            self.resume(self.calls[0])

    def send(self, call: Call, text: str) -> None:
        with suppress(OSError):
            call.connection.sendall(text.encode())

    def serve(self, call: Call, path: str, body: dict[str, Any], headers: dict[str, str]) -> Work:
        model = body.get("model") or path.partition("?model=")[2]
        if model and model != self.loaded:
            self.loaded, self.cache, self.swaps = model, PromptCache(), self.swaps + 1
            yield Demand(0, SWAP_SECONDS)
        self.send(call, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n")
        if path == "/v1/chat/completions":
            yield from self.chat(call, Request(headers["X-Tomeglot-Stage"], body, headers))
        elif path == "/completion":
            cached = self.cache.read(body["prompt"], call.slot)
            read = count_tokens(body["prompt"]) - cached
            self.cache.write(" more", call.slot)
            yield Demand(read, read / READING_SPEED, is_reading=True)
            yield Demand(body["n_predict"], body["n_predict"] / WRITING_SPEED[self.loaded])
            self.send(call, json.dumps({"timings": {"cache_n": cached, "prompt_n": read}}))
        else:
            self.send(call, json.dumps(self.page(path, body)))

    def page(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        if path == "/tokenize":
            return {"tokens": [1] * count_tokens(body["content"])}
        if path == "/apply-template":
            return {"prompt": render(body["messages"])}
        if path == "/v1/models":
            return {"data": [{"id": name} for name in self.models]}
        if path == "/props" and len(self.models) > 1:
            return {"role": "router"}
        settings = {"n_ctx": self.context}
        return {"default_generation_settings": settings, "model_alias": self.loaded, "total_slots": self.slots}

    def chat(self, call: Call, request: Request) -> Work:
        def event(delta: dict[str, str], finish: str | None = None, **more: object) -> None:
            value = {"choices": [{"delta": delta, "finish_reason": finish}], **more}
            self.send(call, f"data: {json.dumps(value, ensure_ascii=False)}\n\n")

        prompt = render(request.body["messages"])
        size, cached = count_tokens(prompt), self.cache.read(prompt, call.slot)
        yield Demand(size - cached, (size - cached) / READING_SPEED, is_reading=True)
        writing = self.writer.answer(self.loaded, request)
        assert size + writing.tokens <= self.context, f"a {request.stage} does not fit its slot"
        call.depth = size + writing.tokens / 2
        self.cache.write(writing.text, call.slot)
        event({"content": writing.text[:1]})
        pieces = math.ceil(writing.seconds / SECONDS_BETWEEN_EVENTS)
        step = math.ceil(len(writing.text) / pieces)
        for at in range(1, 1 + pieces * step, step):
            yield Demand(writing.tokens / pieces, writing.seconds / pieces)
            event({"content": writing.text[at : at + step]})
        details = {"cached_tokens": cached}
        usage = {"prompt_tokens": size, "completion_tokens": writing.tokens, "prompt_tokens_details": details}
        event({}, "stop", usage=usage, timings={"draft_n": writing.tokens * self.speculates})
        characters = sum(map(len, request.paragraphs))
        self.drafted_characters += characters if request.stage == "draft" else 0
        self.corrected_characters += characters if request.stage == "correct" else 0
