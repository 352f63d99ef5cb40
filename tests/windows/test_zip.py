"""The zip, unpacked on a Windows that has seen nothing of ours."""

import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from support import wine
from support.books import entry_of, prose
from support.program import BINARY, ROOT
from support.review import Review
from support.scripted_server import translate

IN_EVERY_WINDOWS = re.compile(
    r"api-ms-win-.*|(advapi32|bcrypt|crypt32|iphlpapi|kernel32|msvcrt|ntdll|ole32|secur32|setupapi|shell32|shlwapi"
    r"|user32|wldap32|ws2_32)\.dll"
)
SOURCES = ROOT / ".tools/windows/sources"
DISPLAYS = "{4d36e968-e325-11ce-bfc1-08002be10318}"


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fresh")
    subprocess.run([sys.executable, ROOT / "scripts/packages/windows.py", BINARY.parent, folder], check=True)
    with wine.booted(folder / "wine") as prefix, zipfile.ZipFile(*folder.glob("tomeglot-*-windows-x64.zip")) as archive:
        archive.extractall(prefix / "drive_c/Мои программы")
        yield next((prefix / "drive_c/Мои программы").iterdir())
    shutil.rmtree(folder)


@pytest.fixture
def installed(tomeglot, unpacked):
    tomeglot.binary = unpacked / "tomeglot.exe"
    tomeglot.environment = {name: value for name, value in tomeglot.environment.items() if "XDG_" not in name}
    tomeglot.environment |= wine.for_wine(unpacked.parents[2])
    return tomeglot


def test_it_translates_its_example(installed, unpacked):
    installed.translate("-o", "out.epub", book=rf"C:\Мои программы\{unpacked.name}\examples\the-lighthouse.epub")
    assert f"<em>{translate('the cat')}</em>" in entry_of(installed.folder / "out.epub", "story.xhtml")


def test_the_page_runs_a_book_in_the_usual_folders(installed, unpacked):
    (user,) = (unpacked.parents[1] / "users").glob("*/AppData")
    review = Review(installed, *installed.servers)
    review.drop("Буря.txt", prose(3), **{"from": "en"})
    review.run()
    assert (user / "Local/tomeglot/books/Буря/Буря.ru.txt").exists()
    (user / "Roaming/tomeglot/profiles").mkdir(parents=True)
    shutil.copy(ROOT / "profiles/cpu.toml", user / "Roaming/tomeglot/profiles/mine.toml")
    installed.run("rig", "plan", "--profile", "mine")


def test_it_carries_its_libraries_and_their_licences(unpacked):
    """Wine has stand-ins for Microsoft's C++ libraries, which a new Windows lacks, so the imports are read."""
    files = [unpacked / "tomeglot.exe", *unpacked.glob("*.dll")]
    listing = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", *files], text=True).lower()
    outside = set(re.findall(r"dll name: (\S+)", listing)) - {file.name.lower() for file in files}
    assert "kernel32.dll" in outside and [name for name in outside if not IN_EVERY_WINDOWS.fullmatch(name)] == []
    assert "Daniel Stenberg" in (unpacked / "licences/conda-forge/libcurl/COPYING").read_text()
    assert "Lesser General Public" in (unpacked / "licences/debian/libcsv.txt").read_text()
    assert all((unpacked / f"licences/debian/{log.stem}.txt").exists() for log in SOURCES.glob("*.log"))
    assert "GPL" not in (unpacked / "licences/conda-forge/README.txt").read_text()
    assert (unpacked / "words/american-english-large").exists()


def test_cards_are_found_without_nvidia_smi(installed, start_tool):
    def add(key, name, kind, value):
        key = rf"HKLM\System\CurrentControlSet\{key}"
        assert start_tool("add", key, "/v", name, "/t", kind, "/d", value, "/f", program="reg").wait() == 0

    def plug_in(vendor, number, mebibytes):
        device = rf"Enum\PCI\VEN_{vendor}&DEV_0001\{number}"
        add(device, "ClassGUID", "REG_SZ", DISPLAYS)
        add(device, "HardwareID", "REG_MULTI_SZ", rf"PCI\VEN_{vendor}&DEV_0001\0PCI\VEN_{vendor}&DEV_0001&CC_0300")
        add(device, "Driver", "REG_SZ", rf"{DISPLAYS}\{number}")
        add(
            rf"Control\Class\{DISPLAYS}\{number}", "HardwareInformation.qwMemorySize", "REG_QWORD", str(mebibytes << 20)
        )

    plug_in("10DE", "0007", 0)
    assert "there is an NVIDIA card, but no nvidia-smi" in installed.run("rig", "doctor", "--json").stdout
    plug_in("1002", "0008", 16368)
    assert "-DGGML_VULKAN=ON" in installed.run("rig", "doctor", "--json").stdout
