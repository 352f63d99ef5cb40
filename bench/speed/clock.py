"""A clock that runs fast while Tomeglot waits for its servers, and by its CPU time while it computes.

One thread serves every simulated server from here. A clock that was always fast would magnify our own CPU time, and
every hiccup of the machine, by its whole factor.
"""

import heapq
import itertools
import os
import selectors
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

Action = Callable[[], None]

# Between looks at a client that computes.
SHORTEST_PAUSE, LONGEST_PAUSE = 0.002, 0.02


def cpu_seconds(pid: int) -> float:
    with suppress(OSError):
        return time.clock_gettime((~pid << 3) | 2)  # the clock that clock_getcpuclockid gives on Linux
    return 0


def is_asleep(pid: int) -> bool:
    """Whether every thread waits. One may wake another while we look, so none may have run meanwhile either."""
    try:
        before = cpu_seconds(pid)
        for thread in os.scandir(f"/proc/{pid}/task"):
            if Path(thread.path, "stat").read_bytes().rpartition(b") ")[2][:1] != b"S":
                return False
        return cpu_seconds(pid) == before
    except OSError:
        return False


class Clock:
    def __init__(self, speed: float) -> None:
        self.speed = speed
        self.now = 0.0
        self.client_may_compute = True
        self._timers: list[tuple[float, int, Action]] = []
        self._order = itertools.count()
        self._sockets = selectors.SelectSelector()  # epoll would round each wait up to a millisecond

    def after(self, seconds: float, action: Action) -> None:
        heapq.heappush(self._timers, (self.now + seconds, next(self._order), action))

    def watch(self, connection: socket.socket, on_readable: Action) -> None:
        self._sockets.register(connection, selectors.EVENT_READ, on_readable)

    def close(self, connection: socket.socket) -> None:
        if connection.fileno() >= 0:
            self._sockets.unregister(connection)
            connection.close()

    def run_until_exit(self, client: subprocess.Popen[bytes]) -> None:
        pause, computed = SHORTEST_PAUSE, 0.0
        while client.poll() is None:
            started = time.monotonic()
            if self.client_may_compute:
                asleep = is_asleep(client.pid)
                ready = self._sockets.select(0 if asleep else pause)
                pause = SHORTEST_PAUSE if ready else min(2 * pause, LONGEST_PAUSE)
                self.client_may_compute = bool(ready) or not asleep
                more = max(cpu_seconds(client.pid) - computed, 0)
                self.now, computed = self.now + more, computed + more
            else:
                due = self._timers[0][0] if self._timers else self.now + 1
                ready = self._sockets.select(max(due - self.now, 0) / self.speed)
                self.now = min(self.now + (time.monotonic() - started) * self.speed, max(due, self.now))
            for key, _ in ready:
                self.client_may_compute = True
                key.data()
            while self._timers and self._timers[0][0] <= self.now:
                heapq.heappop(self._timers)[2]()
