"""The program, installed where there is no checkout."""

import subprocess

from support.books import entry_of
from support.program import BINARY, ROOT
from support.review import Review
from support.scripted_server import translate
from support.tiny_models import write_plain


def run(*command, folder):
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def check_it_translates(tomeglot, prefix):
    tomeglot.binary = prefix / "bin/tomeglot"
    tomeglot.translate("-o", "out.epub", book=prefix / "share/doc/tomeglot/examples/the-lighthouse.epub")
    assert f"<em>{translate('the cat')}</em>" in entry_of(tomeglot.folder / "out.epub", "story.xhtml")
    assert str(ROOT).encode() not in tomeglot.binary.read_bytes()
    launcher = (prefix / "share/applications/tomeglot.desktop").read_text()
    _, command, *flags = launcher.split("Exec=")[1].splitlines()[0].split()
    assert (command, (prefix / "share/icons/hicolor/scalable/apps/tomeglot.svg").exists()) == ("review", True)
    assert b"main.js" in Review(tomeglot, *flags).send("/").body

    write_plain(tomeglot.folder / "model.gguf")
    plan = tomeglot.run("rig", "plan", "--model", "model.gguf", "--profile", "cpu", "--set", "rig.addon=true").stdout
    assert f"LD_PRELOAD={prefix}/lib/tomeglot/libtomeglot-addon.so " in plan


def test_from_the_deb(tomeglot, tmp_path):
    run("cpack", "--config", BINARY.parent / "CPackConfig.cmake", "-B", tmp_path, folder=tmp_path)
    (package,) = tmp_path.glob("tomeglot_*.deb")
    assert "libcurl" in run("dpkg-deb", "--field", package, "Depends", folder=tmp_path)
    run("dpkg-deb", "--extract", package, "root", folder=tmp_path)
    check_it_translates(tomeglot, tmp_path / "root/usr")


def test_from_cmake_install(tomeglot, tmp_path):
    run("cmake", "--install", BINARY.parent, "--prefix", tmp_path / "prefix", folder=tmp_path)
    check_it_translates(tomeglot, tmp_path / "prefix")
