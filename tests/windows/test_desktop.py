"""Explorer, the console, cmd, sleep, and the user's folders."""

import os
import pty
import signal
import urllib.request
from contextlib import suppress

from support import wine
from support.books import prose
from support.program import BINARY, wait_until
from support.review import Review
from support.scripted_server import Reply


def test_a_double_click_opens_the_page_in_the_browser(tomeglot, start_tool):
    browser = tomeglot.folder / "bin/xdg-open"  # which Wine hands an address to
    browser.parent.mkdir()
    browser.write_text(f'#!/bin/sh\necho "$1" >> {tomeglot.folder}/opened\n')
    browser.chmod(0o755)
    tomeglot.environment |= {"PATH": f"{browser.parent}:/usr/bin", "TOMEGLOT_REVIEW_SERVERS": "none"}
    opened = tomeglot.folder / "opened"
    opened.touch()
    first = start_tool("click", wine.on_drive(BINARY))
    wait_until(lambda: opened.read_text().endswith("\n"))
    address, token = opened.read_text().strip().split("#token=")
    assert b"main.js" in urllib.request.urlopen(address).read()

    assert start_tool("click", wine.on_drive(BINARY)).wait(60) == 0
    wait_until(lambda: opened.read_text().split() == [f"{address}#token={token}"] * 2)
    urllib.request.urlopen(urllib.request.Request(f"{address}api/quit", b"{}", {"Authorization": f"Bearer {token}"}))
    assert first.wait(60) == 0


def test_the_console_shows_any_script(tomeglot):
    tomeglot.write(prose(1), "Кот 猫.txt")
    screen, terminal = pty.openpty()
    tomeglot.translate(book="Кот 猫.txt", stdin=terminal, stdout=terminal, stderr=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while more := os.read(screen, 65536):
            shown += more
    os.close(screen)
    assert "Кот 猫.ru.txt" in shown.decode().replace("\x1b[C", " ")


def test_a_pipe_gets_the_same_bytes_as_on_linux(tomeglot):
    process = tomeglot.start("--version")
    assert process.stdout.buffer.read().endswith(b".0\n")


def test_cmd_gets_a_name_as_text(tomeglot):
    name = "Tom & mkdir pwned & (50%) ^ !PATH!.txt"
    (tomeglot.folder / "in").mkdir()
    tomeglot.write(prose(1), f"in/{name}")
    hook = 'echo %TOMEGLOT_EVENT%> event& copy "%tomeglot_output%" copy.txt& exit 7'
    errors = tomeglot.translate("--on-finish", hook, book=f"in/{name}").stderr
    assert "The on_finish command exited with code 7" in errors
    assert (tomeglot.folder / "event").read_text() == "finish\n"
    assert not list(tomeglot.folder.rglob("pwned"))
    tomeglot.write(prose(1), "in/Кот & кит.txt")
    tomeglot.translate("--on-finish", hook, book="in/Кот & кит.txt")
    assert tomeglot.result("copy.txt") == tomeglot.result("in/Кот & кит.ru.txt")


def test_a_run_keeps_the_machine_awake_and_the_idle_page_does_not(tomeglot):
    tomeglot.write(prose(1))
    tomeglot.environment["WINEDEBUG"] = "-all,warn+ntdll"  # Wine only logs the request
    request = "NtSetThreadExecutionState (0x80000001"
    assert request in tomeglot.translate().stderr
    page = Review(tomeglot).process
    page.send_signal(signal.SIGINT)
    assert request not in tomeglot.finish(page, code=None).stderr


def test_pause_lets_the_run_end_by_itself(tomeglot, translator):
    translator.on("draft", then=Reply(then="pings"))
    review = Review(tomeglot, *tomeglot.servers)
    review.drop("book.txt", prose(3), **{"from": "en"})
    review.call("run", {})
    wait_until(lambda: translator.of("draft"))
    review.call("pause", {})
    assert "Stopped. Run the same command" in next(tomeglot.folder.rglob("run.log")).read_text()
    assert not review.call("state")["running"]
