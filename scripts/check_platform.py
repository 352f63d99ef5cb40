"""Fail if code outside src/platform/ calls the operating system, or converts between text and a path by itself.

Usage: check_platform.py PROGRAM [SOURCE_FOLDER]

The source shows system headers, constants and folders. It does not show `folder / name`, where a string silently
becomes a path. So PROGRAM must be built by the dev preset: without optimisation every conversion stays a call, and
the line tables give its place. A clang-tidy check would see the same, but takes minutes.
"""

import bisect
import platform
import re
import struct
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

IN_SOURCE = {
    r"#include <(sys/|arpa/|net|linux/|(unistd|fcntl|poll|spawn|signal|termios|pthread|sched|dlfcn|dirent|pwd|errno"
    r"|windows)\.h|csignal|cerrno|fstream)": "a system header",
    r'#include "platform/\w+/': "one system's part of platform/",
    r"\b(SIG[A-Z]{3,6}|STD(IN|OUT|ERR)_FILENO|(pid|ssize|off|mode)_t)\b": "a name from a system header",
    r'"/(proc|sys|dev|bin|tmp|usr/share)\b': "a system folder",
    r"#\s*if.*(_WIN32|__linux__)": "code for one system",
    r"\b(fs|filesystem)::(absolute|(weakly_)?canonical|relative)\(": "a call that loses a network share on Windows",
}

# What the C library offers on every system, and the compiler calls by itself. All the rest of it is refused.
PORTABLE_C = re.compile(
    r"mem(chr|cmp|cpy|move|set)|str(len|n?cmp|to\w+)|[mc]alloc|realloc|free|abort|mktime|l?l?abs|is(alpha|digit|space)"
    r"|to(lower|upper)|(l?l?round|floor|ceil|trunc|exp(2|m1)?|log(2|10|1p)?|pow|sqrt|hypot"
    r"|f(abs|min|max|mod)|tanh|erfc?)f?"
    r"|__(cxa|assert|stack_chk|tls_get|libc_start)\w+"
)
PATH = r"std::filesystem::(__cxx11::)?path::"
FROM_TEXT = re.compile(PATH + r"(path|operator(=|/=|\+=)|assign|append|concat|compare)[<(].*\bchar\b")
FROM_LITERAL = re.compile(r"char \[\d+\]")
TO_TEXT = re.compile(PATH + r"((generic_)?string|native|c_str)\b|" + PATH + r"operator std::|filesystem.*operator<<")
CONVERTS_FOR_ITSELF = re.compile(r"/bits/fs_|/CLI/")  # std::filesystem, and validators of CLI11 that we do not use
FILE_STREAM = re.compile(r"std::basic_([io]?fstream|filebuf)<[^(]*::(basic_|open)|filesystem::temp_directory_path")


def output_of(*command: str | Path, given: str = "") -> str:
    return subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout


def source_faults(source: Path) -> Iterator[str]:
    for file in sorted(source.rglob("*.[ch]pp")):
        folders = file.relative_to(source).parts[:-1]
        if folders[:1] == ("platform",) and len(folders) > 1:
            continue
        for number, line in enumerate(file.read_text().splitlines(), 1):
            code = re.sub(r"(^|\s)//.*", "", line)
            for pattern, what in IN_SOURCE.items():
                is_portable_stream = folders == ("platform",) and code == "#include <fstream>"
                if re.search(pattern, code) and not is_portable_stream:
                    yield f"{file}:{number}: {what}"


class Program:
    """The functions of a linked program, and where each is called."""

    def __init__(self, file: Path) -> None:
        self.file = file
        symbols = re.findall(r"^(\w+) [TtWw] (.+)", output_of("nm", "--demangle", file), re.M)
        self.names = {int(address, 16): name for address, name in symbols}
        self.starts = sorted(self.names)
        self.c_library = set(re.findall(r" (\w+)@+GLIBC_", output_of("nm", "--dynamic", "--undefined-only", file)))

        # A call is the byte E8 and a distance. Such bytes also occur within other instructions: see `is_call`.
        (text,) = re.findall(r"\.text +(\w+) +(\w+) +\w+ +(\w+)", output_of("objdump", "--section-headers", file))
        size, address, offset = (int(field, 16) for field in text)
        self.to_offset = offset - address
        code = file.read_bytes()[offset : offset + size]
        self.calls: dict[int, list[int]] = defaultdict(list)
        for call in re.finditer(rb"\xe8", code[:-4]):
            target = address + call.end() + 4 + struct.unpack_from("<i", code, call.end())[0]
            if target in self.names:
                self.calls[target].append(address + call.start())

    def function_at(self, address: int) -> int:
        return self.starts[bisect.bisect(self.starts, address) - 1]

    def is_call(self, address: int) -> bool:
        """Whether an instruction starts there. Disassembling all of the program would take far longer."""
        start, place = self.function_at(address) + self.to_offset, address + self.to_offset
        span = [f"--start-address={start}", f"--stop-address={place + 5}"]
        listing = output_of("objdump", "-D", "-b", "binary", "-m", "i386:x86-64", "--wide", *span, self.file)
        return re.search(rf"^ *{place:x}:\te8 ", listing, re.M) is not None

    def imports(self) -> Iterator[tuple[int, str]]:
        """The stubs through which it calls shared libraries, by mold's names for them."""
        stubs = {address: name.split("$")[0] for address, name in self.names.items() if "$plt" in name}
        if not stubs:
            sys.exit(f"{self.file}: build it with the dev preset")
        yield from zip(stubs, output_of("c++filt", given="\n".join(stubs.values())).splitlines(), strict=True)

    def places(self, addresses: list[int]) -> Iterator[tuple[Path, int]]:
        asked = "".join(f"{address:#x}\n" for address in addresses)
        answer = output_of("llvm-symbolizer-19", "--obj", self.file, "--functions=none", "--no-inlines", given=asked)
        for file, line in re.findall(r"^(.+):(\d+):\d+$", answer, re.M):
            yield Path(file).resolve(), int(line)


def is_allowed(name: str, line: str) -> bool:
    """An ASCII literal reads the same in every code page. `+=` takes one as a pointer."""
    is_literal = FROM_LITERAL.search(name) or (name.endswith("+=(char const*)") and '+= "' in line)
    return bool(is_literal) and line.isascii()


def program_faults(program: Program, source: Path) -> Iterator[str]:
    refused: dict[int, tuple[str, str]] = {}  # for each function, what a call to it amounts to, and through what
    for address, name in (program.names | dict(program.imports())).items():
        if name in program.c_library and not PORTABLE_C.fullmatch(name):
            refused[address] = (f"a call to {name}", name)
        elif FILE_STREAM.search(name):
            refused[address] = ("a file stream or a temporary folder", name)
        elif FROM_TEXT.search(name):
            refused[address] = ("text becomes a path without to_path", name)
        elif TO_TEXT.search(name):
            refused[address] = ("a path becomes text without path_text", name)

    # A library's template may convert for us, as `paths.emplace_back(text)` does, so its callers are looked at next.
    functions = list(refused)
    while functions:
        calls = [(call, refused[function]) for function in functions for call in program.calls[function]]
        functions = []
        for (call, (what, name)), (file, line) in zip(calls, program.places([c for c, _ in calls]), strict=True):
            caller = program.function_at(call)
            if file.is_relative_to(source):
                is_platform = file.is_relative_to(source / "platform")
                text = file.read_text().split("\n")[line - 1]
                if not is_platform and not is_allowed(name, text) and program.is_call(call):
                    yield f"{file}:{line}: {what}"
            elif (
                "path" in what
                and not CONVERTS_FOR_ITSELF.search(str(file))
                and caller not in refused
                and program.is_call(call)
            ):
                refused[caller] = (what, name)
                functions.append(caller)


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    source = Path(sys.argv[2]).resolve() if len(sys.argv) == 3 else ROOT / "src"
    faults = set(source_faults(source))
    if platform.machine() == "x86_64":
        faults.update(program_faults(Program(Path(sys.argv[1])), source))
    else:
        print("Only the source was checked: calls are found in x86-64 code alone.")
    sys.exit("\n".join(sorted(faults)) or None)


if __name__ == "__main__":
    main()
