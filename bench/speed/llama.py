"""A real llama-server on one thread."""

import json
import os
import re
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.real_servers import free_port, serving


@dataclass
class Llama:
    url: str
    pid: int

    def chat(self, system: str, user: str, **fields: object) -> dict[str, Any]:
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        body = json.dumps({"messages": messages, "temperature": 0, **fields}).encode()
        request = urllib.request.Request(self.url + "/v1/chat/completions", body, {"Content-Type": "application/json"})
        with urllib.request.urlopen(request) as response:
            timings: dict[str, Any] = json.load(response)["timings"]
        return timings

    def counter(self, name: str) -> float:
        with urllib.request.urlopen(self.url + "/metrics") as response:
            return float(re.findall(rf"^llamacpp:{name} (\S+)", response.read().decode(), re.MULTILINE)[0])

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.pid}/stat").read_text().rpartition(") ")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def llama(model: Path, log: Path, *flags: object) -> Iterator[Llama]:
    port = free_port()
    command = ["llama-server", "-m", model, "--host", "127.0.0.1", "--port", port, "-c", 8192, "-np", 1, "-t", 1]
    command += ["--device", "none", "--metrics", *flags]
    with serving(list(map(str, command)), f"http://127.0.0.1:{port}", "/health", log, None) as server:
        yield Llama(server.url, server.pid)
