"""Put beside tomeglot.exe what it needs to run, and with a second folder, write the zip there.

windows.py BUILD_FOLDER [OUTPUT_FOLDER]
"""

import argparse
import json
import re
import shutil
import tempfile
from pathlib import Path

from bundling import add_notices, output_of
from wheels import NAME, ROOT

LIBRARIES = ROOT / ".tools/windows"
WORD_LISTS = [Path("/usr/share/dict", name) for name in ("american-english-large", "british-english")]
PART_OF_WINDOWS = re.compile(r"api-ms-|ucrtbase")
# llama.cpp's builds need these too, and find them here.
FOR_LLAMA_CPP = ["msvcp140.dll", "msvcp140_codecvt_ids.dll", "vcruntime140.dll", "vcruntime140_1.dll"]

ABOUT = """Tomeglot for Windows comes with these packages of conda-forge, unchanged.
Each has a folder here with its notices. Its recipe at conda-forge names its source.
You may replace any DLL with your own build.

"""


def libraries_of(program: Path) -> list[Path]:
    folders = [LIBRARIES / "conda/Library/bin", LIBRARIES / "built/bin"]
    known = {file.name.lower(): file for folder in folders for file in folder.glob("*.dll")}
    found = [program, *(known[name] for name in FOR_LLAMA_CPP)]
    for file in found:
        for name in re.findall(r"dll name: (\S+)", output_of("x86_64-w64-mingw32-objdump", "-p", file).lower()):
            if name in known and known[name] not in found and not PART_OF_WINDOWS.match(name):
                found.append(known[name])
    return found[1:]


def complete(folder: Path) -> list[Path]:
    libraries = libraries_of(folder / "tomeglot.exe")
    (folder / "words").mkdir(exist_ok=True)
    for file in [*libraries, *WORD_LISTS]:
        shutil.copy(file, folder / ("words" if file in WORD_LISTS else ""))
    return libraries


def add_conda_notices(libraries: list[Path], folder: Path) -> None:
    names = {f"Library/bin/{file.name}" for file in libraries}
    lines = []
    for record in sorted((LIBRARIES / "conda/conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        if names.intersection(package["files"]):
            notices = Path(package["extracted_package_dir"], "info/licenses")
            if notices.exists():  # SQLite is in the public domain, and has none
                shutil.copytree(notices, folder / package["name"])
            lines.append(f"{package['name']} {package['version']}: {package['license']}\n")
    (folder / "README.txt").write_text(ABOUT + "".join(lines))


def add_debian_notices(folder: Path) -> None:
    headers = [link.resolve() for link in (LIBRARIES / "built/include").iterdir() if link.is_symlink()]
    compiler = "x86_64-w64-mingw32-g++-posix"
    runtimes = [Path(output_of(compiler, f"-print-file-name=lib{name}.a").strip()) for name in ("stdc++", "winpthread")]
    add_notices([str(file.resolve()) for file in [*headers, *runtimes, *WORD_LISTS]], folder)
    with (folder / "README.txt").open("a") as listing:
        for description in sorted(LIBRARIES.glob("sources/*/*.dsc")):
            source = description.parent / "source"
            notice = next(file for file in (source / "debian/copyright", source / "LICENSE.md") if file.exists())
            shutil.copy(notice, folder / f"{description.parent.name}.txt")
            listing.write(f"{description.parent.name}: {description.stem.replace('_', '=')}\n")


def write_zip(build: Path, output: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, NAME)
        for name in ("docs", "examples"):
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.desktop", "*.service"))
        for file in (build / "tomeglot.exe", ROOT / "README.md", ROOT / "ARCHITECTURE.md", ROOT / "LICENSE"):
            shutil.copy(file, folder)
        add_conda_notices(complete(folder), folder / "licences/conda-forge")
        add_debian_notices(folder / "licences/debian")
        return shutil.make_archive(str(output / f"{NAME}-windows-x64"), "zip", scratch, NAME)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("output", type=Path, nargs="?")
    arguments = parser.parse_args()
    if arguments.output:
        print(write_zip(arguments.build, arguments.output))
    else:
        complete(arguments.build)


if __name__ == "__main__":
    main()
