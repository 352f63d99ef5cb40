"""A loopback copy of llama.cpp's pinned release: its archives, and what GitHub's API says of them.

Names and layout follow llama.cpp's .github/workflows/release.yml. The archive for the CPU holds the real llama-server
from PATH. A test adds those for GPUs, with a stand-in for a server.
"""

import hashlib
import io
import json
import platform
import shlex
import shutil
import tarfile
import threading
import zipfile
from functools import cache
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any

from support import wine
from support.program import ON_WINDOWS
from support.scripted_server import QuietServer

TAG = "b12359"
PROCESSOR = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine())
CPU, VULKAN, CUDA = (f"llama-{TAG}-bin-ubuntu-{kind}{PROCESSOR}.tar.gz" for kind in ("", "vulkan-", "cuda-12.8-"))
CUDA_LIBRARIES = f"cudart-{CUDA}"
if ON_WINDOWS:
    CPU, VULKAN, CUDA = (f"llama-{TAG}-bin-win-{kind}-x64.zip" for kind in ("cpu", "vulkan", "cuda-12.4"))
    CUDA_LIBRARIES = "cudart-llama-bin-win-cuda-12.4-x64.zip"
EXE = ".exe" if ON_WINDOWS else ""

# A file's content, or what a symbolic link points to.
Entries = dict[str, bytes | Path]


def zipped(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def for_this_system(entries: Entries) -> Entries:
    """On Windows there are no links, and the server is a twin of the script."""
    if not ON_WINDOWS:
        return entries
    twin = {"llama-server.exe": (wine.TOOLS / "relay.exe").read_bytes()} if "llama-server" in entries else {}
    return twin | {name: content for name, content in entries.items() if isinstance(content, bytes)}


def pack(entries: Entries, top: str = f"llama-{TAG}") -> bytes:
    if ON_WINDOWS:
        return zipped(for_this_system(entries))
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1, format=tarfile.GNU_FORMAT) as archive:
        folder = tarfile.TarInfo(top)
        folder.type, folder.mode = tarfile.DIRTYPE, 0o755
        archive.addfile(folder)
        for name, content in entries.items():
            entry = tarfile.TarInfo(name if name.startswith("/") else f"{top}/{name}")
            if isinstance(content, Path):
                entry.type, entry.linkname = tarfile.SYMTYPE, str(content)
                archive.addfile(entry)
            else:
                entry.size, entry.mode = len(content), 0o644 if name == "LICENSE" else 0o755
                archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


@cache
def real_build() -> Entries:
    """A build with its libraries beside it is packed whole. Any other stays where they are, behind a script."""
    found = shutil.which("llama-server")
    assert found, "these tests need a real llama-server on PATH"
    program = Path(found).resolve()
    libraries = sorted(program.parent.glob("lib*.so*"))
    if ON_WINDOWS or not any(file.name.startswith("libggml") for file in libraries):
        return {"llama-server": f'#!/bin/sh\nexec {shlex.quote(str(program))} "$@"\n'.encode(), "LICENSE": b"MIT"}
    return {file.name: file.readlink() if file.is_symlink() else file.read_bytes() for file in [program, *libraries]}


@cache
def real_archive() -> bytes:
    return pack(real_build())


class ReleaseHandler(BaseHTTPRequestHandler):
    def log_message(self, *args: object) -> None:
        pass

    def reply(self, status: int, body: bytes = b"", **headers: str) -> None:
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        release = self.server.release  # type: ignore[attr-defined]
        folder, _, name = self.path.rpartition("/")
        release.requests.append(self.path)
        if self.path == f"/releases/tags/{TAG}":
            self.reply(200, json.dumps(release.listing()).encode())
        elif folder == f"/releases/download/{TAG}" and name in release.archives:
            self.reply(302, Location=f"/stored/{name}")
        elif folder == "/stored":
            self.reply(200, release.archives[name])
        else:
            self.reply(404)


class LlamaRelease:
    """Use it in a `with`, and give `url` to the program as TOMEGLOT_RIG_LLAMA_MIRROR."""

    def __init__(self) -> None:
        self.archives = {CPU: real_archive()}
        self.claims: dict[str, Any] = {}  # what the listing says of every archive, in place of the truth
        self.requests: list[str] = []
        self.server = QuietServer(("127.0.0.1", 0), ReleaseHandler)
        self.server.release = self  # type: ignore[attr-defined]
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self) -> "LlamaRelease":
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.server.shutdown()
        self.server.server_close()

    def add_build(self, name: str, script: str) -> None:
        library: Entries = {"libggml.so.0": Path("libggml.so.0.1"), "libggml.so.0.1": b"ggml"}
        self.archives[name] = pack({"llama-server": script.encode(), **library, "LICENSE": b"MIT"})
        if name == CUDA:
            libraries: Entries = {f"lib{each}.so.12": b"cuda" for each in ("cudart", "cublas", "cublasLt")}
            self.archives[CUDA_LIBRARIES] = pack(libraries, top=CUDA_LIBRARIES.removesuffix(".tar.gz"))

    def listing(self) -> dict[str, Any]:
        assets = [
            {
                "name": name,
                "size": len(content),
                "digest": f"sha256:{hashlib.sha256(content).hexdigest()}",
                "browser_download_url": f"{self.url}/releases/download/{TAG}/{name}",
            }
            | self.claims
            for name, content in self.archives.items()
        ]
        return {"tag_name": TAG, "prerelease": True, "assets": assets}

    @property
    def fetched(self) -> list[str]:
        return [path.removeprefix("/stored/") for path in self.requests if path.startswith("/stored/")]
