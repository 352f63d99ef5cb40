"""Add to an installed program the libraries that it needs, with their licences. It asks dpkg whose they are."""

import re
import shutil
import subprocess
from pathlib import Path

# Every system has these (PEP 600), and its name services may need its own versions.
ON_EVERY_SYSTEM = re.compile(r"lib(c|dl|gcc_s|m|pthread|resolv|rt|stdc\+\+)\.so")

ABOUT = """Tomeglot is compiled with, or comes with, parts of these packages of {system}, unchanged.
Each has its notice in this folder. The notices refer to the texts in common-licenses.
`apt-get source NAME=VERSION` gets the source of one. You may replace any shared library with your own build.

"""


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def libraries_of(program: Path) -> list[Path]:
    found = re.findall(r"^\t(\S+) => (/\S+)", output_of("ldd", program), re.MULTILINE)
    return [Path(path) for name, path in found if not ON_EVERY_SYSTEM.match(name)]


def headers_used_in(build: Path) -> set[str]:
    """They show the libraries that are compiled in."""
    return set(re.findall(r"^ +(/usr/include/\S+)", output_of("ninja", "-C", build, "-t", "deps"), re.MULTILINE))


def add_notices(files: list[str], folder: Path) -> None:
    owners = {re.split("[:,]", line)[0] for line in output_of("dpkg-query", "--search", *files).splitlines()}
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    for package in owners:
        shutil.copy(f"/usr/share/doc/{package}/copyright", folder / f"{package}.txt")
    sources = output_of(
        "dpkg-query", "--show", "--showformat=${Package}: ${source:Package}=${source:Version}\n", *owners
    )
    system = re.findall(r'PRETTY_NAME="(.*)"', Path("/etc/os-release").read_text())[0]
    (folder / "README.txt").write_text(ABOUT.format(system=system) + sources)


def bundle(build: Path, prefix: Path) -> None:
    libraries = libraries_of(prefix / "bin/tomeglot")
    (prefix / "lib/tomeglot").mkdir(parents=True, exist_ok=True)
    for library in libraries:
        shutil.copy(library, prefix / "lib/tomeglot")
    # dpkg knows a library under /lib or under /usr/lib, as its package has it.
    patterns = [f"*/{library.parent.name}/{library.name}" for library in libraries]
    notices = prefix / "share/doc/tomeglot/licences"
    add_notices([*patterns, *headers_used_in(build)], notices)
    # The add-on's CUDA kernel is linked with NVIDIA's runtime.
    for nvcc in re.findall(r"^CMAKE_CUDA_COMPILER:\w+=(/.+)", (build / "CMakeCache.txt").read_text(), re.MULTILINE):
        toolkit = Path(nvcc).parents[1]
        for notice in (*toolkit.glob("LICENSE"), *toolkit.glob("EULA.txt")):
            shutil.copy(notice, notices / "cuda-runtime.txt")
