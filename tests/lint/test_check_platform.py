"""scripts/check_platform.py, on a small program with planted faults."""

import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/check_platform.py"

PLATFORM = """
#include <unistd.h>
#include <filesystem>
std::filesystem::path to_path(const std::string& text) { ::getpid(); return text; }
"""

# A comment after a line is the start of what must be said about it.
PROGRAM = """
#include <algorithm>
#include <filesystem>
#include <fstream>  // a system header
#include <optional>
#include <sys/stat.h>  // a system header
#include <vector>
namespace fs = std::filesystem;
fs::path to_path(const std::string& text);

int main(int, char** arguments) {
  const std::string name = arguments[0];
  fs::path path = to_path(name) / "plain.txt";
  path += ".old";
  std::vector<fs::path> paths{path.stem(), path.extension()};
  std::ranges::sort(paths);
  const std::u8string good = path.filename().u8string();

  path = path / name;  // text becomes a path
  path = name;  // text becomes a path
  path /= std::string_view(name);  // text becomes a path
  path += name;  // text becomes a path
  path += name.c_str();  // text becomes a path
  path = path / "книга";  // text becomes a path
  fs::exists(arguments[0]);  // text becomes a path
  fs::exists(name + ".txt");  // text becomes a path
  paths.emplace_back(name);  // text becomes a path
  std::ranges::transform(good, std::back_inserter(paths), [&](char8_t) { return name; });  // text becomes a path
  const std::string implicit = path;  // a path becomes text
  const std::optional<std::string> wrapped(path);  // a path becomes text
  path.string();  // a path becomes text
  path.c_str();  // a path becomes text
  path.native();  // a path becomes text
  std::ifstream("plain.txt");  // a file stream
  fs::temp_directory_path();  // a file stream or a temporary folder
  std::getenv("HOME");  // a call to getenv
  ::umask(0);  // a call to umask
  const pid_t child = 0;  // a name from a system header
  fs::exists("/proc/meminfo");  // a system folder
  fs::canonical(path);  // a call that loses a network share
#ifdef _WIN32  // code for one system
#endif
}
"""


def test_it_names_every_planted_fault_and_nothing_else(tmp_path: Path) -> None:
    (tmp_path / "platform/posix").mkdir(parents=True)
    (tmp_path / "platform/posix/path.cpp").write_text(PLATFORM)
    (tmp_path / "main.cpp").write_text(PROGRAM)
    flags = ["-std=c++20", "-O0", "-gline-tables-only", "-fuse-ld=mold", "-w"]
    subprocess.run(["clang++-19", *flags, "main.cpp", "platform/posix/path.cpp"], cwd=tmp_path, check=True)

    run = subprocess.run([sys.executable, SCRIPT, tmp_path / "a.out", tmp_path], capture_output=True, text=True)

    said = dict(line.removeprefix(f"{tmp_path}/").split(": ", 1) for line in run.stderr.splitlines())
    planted = {
        f"main.cpp:{number}": line.split("// ")[1]
        for number, line in enumerate(PROGRAM.split("\n"), 1)
        if "// " in line
    }
    assert run.returncode == 1
    assert {place: text[: len(planted.get(place, text))] for place, text in said.items()} == planted
