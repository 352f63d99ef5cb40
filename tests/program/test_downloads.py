"""Models are fetched from a stand-in for Hugging Face."""

import os
import pty
import signal
import threading
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import pytest

from support.books import prose
from support.program import wait_until
from support.scripted_server import QuietServer

MODEL = ["--set", "rig.translator.model=hf:owner/models/m.gguf", "--set", "rig.translator.model_gb=2.2"]


class HubHandler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def reply(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        hub = self.server.hub
        hub.tokens.append(self.headers["Authorization"])
        if self.path != "/stored":
            hub.paths.append(self.path)
            self.reply(hub.status, {"Location": hub.store + "/stored", "Content-Length": 0})
            return
        start = int(self.headers.get("Range", "0").removeprefix("bytes=").rstrip("-")) * hub.takes_ranges
        hub.starts.append(start)
        size = len(hub.content)
        headers = {"ETag": hub.version, "Content-Length": size - start}
        self.reply(206 if start else 200, headers | {"Content-Range": f"bytes {start}-{size - 1}/{size}"})
        self.wfile.write(hub.content[start : hub.breaks.pop(0) if hub.breaks else size])
        hub.may_close.wait()


@pytest.fixture
def hub(tomeglot, rig):
    hub = SimpleNamespace(paths=[], starts=[], tokens=[], breaks=[], status=302, takes_ranges=True, version='"1"')
    hub.content, hub.may_close = (tomeglot.folder / "writer.gguf").read_bytes(), threading.Event()
    hub.may_close.set()
    hub.file = tomeglot.folder / "data/tomeglot/models/owner/models/m.gguf"
    servers = [QuietServer(("127.0.0.1", 0), HubHandler) for _ in range(2)]
    tomeglot.environment["HF_ENDPOINT"], hub.store = (f"http://127.0.0.1:{each.server_port}" for each in servers)
    for server in servers:
        server.hub = hub
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    tomeglot.write(prose(1))
    yield hub
    hub.may_close.set()
    for server in servers:
        server.shutdown()
        server.server_close()


def test_nothing_is_fetched_unasked(tomeglot, hub):
    errors = tomeglot.translate(code=1).stderr
    assert "Using the profile" in errors and ".gguf (about 1" in errors and "Add --yes to download about" in errors
    assert hub.paths == []


@pytest.mark.parametrize(("answer", "code"), [("y", 0), ("", 1)])
def test_a_terminal_is_asked(tomeglot, hub, answer, code):
    ours, theirs = pty.openpty()
    tomeglot.environment["TERM"] = "xterm"
    process = tomeglot.start(*tomeglot.command(*MODEL), stdin=theirs, stderr=theirs)
    shown = b""
    while b"[y/N]" not in shown:
        shown += os.read(ours, 4096)
    assert b"Download about 2.0 GiB?" in shown
    os.write(ours, f"{answer}\n".encode())
    while code == 0 and b"[####################] 100%" not in shown:
        shown += os.read(ours, 4096)
    tomeglot.finish(process, code)
    assert hub.file.exists() == (code == 0)
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize(("takes_ranges", "starts"), [(True, [0, 9999, 29999]), (False, [0, 0, 0])])
def test_a_broken_connection_is_taken_up_again(tomeglot, hub, takes_ranges, starts):
    hub.breaks, hub.takes_ranges = [10000, 30000], takes_ranges
    tomeglot.environment["HF_TOKEN"] = "secret"
    tomeglot.translate(*MODEL, "--yes")
    assert hub.file.read_bytes() == hub.content
    assert hub.starts == starts
    assert set(hub.paths) == {"/owner/models/resolve/main/m.gguf"}
    assert hub.tokens == ["Bearer secret", None] * 3, "the token does not follow a redirect"
    assert list(hub.file.parent.iterdir()) == [hub.file]


@pytest.mark.parametrize(("version", "starts"), [('"1"', [0, 9999]), ('"2"', [0, 9999, 0])])
def test_a_killed_download_goes_on_unless_the_file_has_changed(tomeglot, hub, version, starts):
    hub.breaks = [10000]
    hub.may_close.clear()
    part = hub.file.with_suffix(".gguf.part")
    process = tomeglot.start(*tomeglot.command(*MODEL, "--yes"))
    wait_until(lambda: part.exists() and part.stat().st_size == 10000)
    assert "another run is downloading it" in tomeglot.translate(*MODEL, "--yes", "--project", "other", code=1).stderr
    process.kill()
    tomeglot.finish(process, code=-signal.SIGKILL)
    hub.may_close.set()
    hub.version = version
    tomeglot.translate(*MODEL, "--yes")
    assert hub.file.read_bytes() == hub.content
    assert hub.starts == starts


@pytest.mark.parametrize(
    ("fault", "report"),
    [({"status": 404}, "HTTP 404"), ({"status": 401}, "HF_TOKEN"), ({"content": b"<html>Log in"}, "not a GGUF file")],
)
def test_a_failed_download_leaves_no_model(tomeglot, hub, fault, report):
    vars(hub).update(fault)
    assert report in tomeglot.translate(*MODEL, "--yes", code=1).stderr
    assert not hub.file.exists()
