"""Runs Windows programs under Wine, so that the tests of the Linux program serve for the Windows one too.

Wine shows the Linux root as drive Z. A stand-in that a test has written as a script gets a twin, NAME.exe, which is
tests/windows/relay.cpp. So the program starts, watches and kills a real Windows process.
"""

import os
import re
import selectors
import shutil
import signal
import socketserver
import struct
import subprocess
import threading
import uuid
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / "build-windows/tests"
POPPLER = ROOT / ".tools/windows/poppler/Library/bin"
PREFIX = ROOT / ".tools/windows/wine"
INTERRUPTED = 0xC000013A & 0xFF


def for_wine(prefix=PREFIX):
    """No dialog about .NET, no entry in the desktop's menu, and no window."""
    quiet = {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=", "DISPLAY": ""}
    return quiet | {"WINEPREFIX": str(prefix)}


@contextmanager
def booted(prefix=PREFIX):
    """Keeps Wine's own processes up. Else each program would start them, and they would hold its pipes open."""
    prefix.mkdir(parents=True, exist_ok=True)
    options = {"env": os.environ | for_wine(prefix), "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wineserver", "--persistent"], **options)
    try:
        subprocess.run(["wineboot", "--init"], check=True, **options)
        yield prefix
    finally:
        subprocess.run(["wineserver", "--kill"], **options)


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


def without_drive(text):
    return re.sub(r"\bZ:(?=/)", "", text)


def linux_path(text, prefix):
    if not re.match(r"[CZ]:[\\/]", text):
        return text
    return (f"{prefix}/drive_c" if text[0] == "C" else "") + text[2:].replace("\\", "/")


class RelayHandler(socketserver.StreamRequestHandler):
    def start_script(self):
        (size,) = struct.unpack("<i", self.rfile.read(4))
        program, folder, count, *rest = self.rfile.read(size).decode("utf-16-le").split("\0")[:-1]
        variables = dict(each.split("=", 1) for each in rest[int(count) :] if not each.startswith("="))
        prefix = variables.get("RELAY_PREFIX")
        variables = {name: linux_path(value, prefix) for name, value in variables.items()}
        program, folder, *arguments = (linux_path(each, prefix) for each in [program, folder, *rest[: int(count)]])
        script = Path(program).with_suffix("")
        return subprocess.Popen(
            [*([] if os.access(script, os.X_OK) else ["/bin/sh"]), script, *arguments],  # as it comes out of a zip
            cwd=folder,
            env=variables | {"PATH": variables["RELAY_PATH"]},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )

    def pass_on(self, script):
        """Returns when the script has closed its streams, or the twin is dead."""
        with selectors.DefaultSelector() as selector:
            for stream, number in ((self.connection, 0), (script.stdout, 1), (script.stderr, 2)):
                selector.register(stream, selectors.EVENT_READ, number)
            while len(selector.get_map()) > 1:
                for key, _ in selector.select():
                    if key.data == 0:
                        return
                    if data := os.read(key.fd, 65536):
                        self.wfile.write(struct.pack("<ii", key.data, len(data)) + data)
                    else:
                        selector.unregister(key.fileobj)
        code = script.wait()
        self.wfile.write(struct.pack("<ii", 0, code if code >= 0 else 128 - code))

    def handle(self):
        with suppress(ConnectionError, struct.error), self.start_script() as script:
            try:
                self.pass_on(script)
            finally:
                if script.returncode is None:
                    os.killpg(script.pid, signal.SIGKILL)


@cache
def relay_port():
    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), RelayHandler)
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_address[1]


def give_scripts_twins(folder):
    for parent, _, names in os.walk(folder):
        for file in (Path(parent, name) for name in names if "." not in name):
            twin = file.with_suffix(".exe")
            if file.is_file() and os.access(file, os.X_OK) and not twin.exists():
                shutil.copy(TOOLS / "relay.exe", twin)


class WineProcess(subprocess.Popen):
    """Any signal that asks it to end is Ctrl-C, and its exit code then names that signal, as on Linux."""

    def __init__(self, command, cwd, env, **options):
        self.asked_by = signal.SIGINT
        env = for_wine() | env | {"LC_ALL": "C.UTF-8", "WINE_TEST_FAMILY": uuid.uuid4().hex}
        give_scripts_twins(cwd)
        folders = env["PATH"].split(":")
        programs = [each for each in folders if Path(each).is_relative_to(cwd)] + [POPPLER] * ("/usr/bin" in folders)
        env |= {"WINEPATH": ";".join(map(on_drive, programs)), "RELAY_PORT": str(relay_port())}
        env |= {"RELAY_PATH": env["PATH"], "RELAY_PREFIX": env["WINEPREFIX"], "PATH": env["PATH"] + ":/usr/bin"}
        if Path(env.get("HOME", "/")).is_relative_to(cwd):  # Wine takes the user's folders from its registry
            places = {"XDG_DATA_HOME": ".local/share", "XDG_CONFIG_HOME": ".config", "XDG_CACHE_HOME": ".cache"}
            env = {name: f"{env['HOME']}/{place}" for name, place in places.items()} | env
        # With random addresses, Linux now and then puts the heap where Wine must map Windows' own pages.
        super().__init__(["setarch", "-R", "wine", *command], cwd=cwd, env=env, **options)

    def send_signal(self, number):
        self.asked_by = number
        super().send_signal(signal.SIGINT if number in (signal.SIGTERM, signal.SIGHUP) else number)

    def communicate(self, *arguments, **options):
        texts = super().communicate(*arguments, **options)
        self.returncode = -self.asked_by if self.returncode == INTERRUPTED else self.returncode
        return tuple(text and without_drive(text) for text in texts)
