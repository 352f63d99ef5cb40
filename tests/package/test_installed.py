"""The program, installed where there is no checkout."""

import shutil
import subprocess

from support.program import BINARY, ROOT
from support.scripted_server import translate


def run(*command, folder):
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def check_it_translates(tomeglot, prefix):
    tomeglot.binary = prefix / "bin/tomeglot"
    shutil.copy(prefix / "share/doc/tomeglot/examples/the-lighthouse.txt", tomeglot.folder / "book.txt")
    tomeglot.translate()
    assert tomeglot.result() == [translate(text) for text in tomeglot.result("book.txt")]
    assert str(ROOT).encode() not in tomeglot.binary.read_bytes()


def test_from_the_deb(tomeglot, tmp_path):
    run("cpack", "--config", BINARY.parent / "CPackConfig.cmake", "-B", tmp_path, folder=tmp_path)
    (package,) = tmp_path.glob("tomeglot_*.deb")
    assert "libcurl" in run("dpkg-deb", "--field", package, "Depends", folder=tmp_path)
    run("dpkg-deb", "--extract", package, "root", folder=tmp_path)
    check_it_translates(tomeglot, tmp_path / "root/usr")


def test_from_cmake_install(tomeglot, tmp_path):
    run("cmake", "--install", BINARY.parent, "--prefix", tmp_path / "prefix", folder=tmp_path)
    check_it_translates(tomeglot, tmp_path / "prefix")
