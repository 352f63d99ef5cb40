"""The server of `tomeglot review`: its guards, its shelf, and the runs that it starts."""

import threading

import pytest

from support.books import as_text, prose
from support.program import ON_WINDOWS, wait_until
from support.review import Review
from support.scripted_server import HttpError, ScriptedServer, translate

BOOK = prose(3, 150)


def drop(review, name="book.txt", text=BOOK, status=200, **query):
    return review.drop(name, text, status, **query)


def test_only_its_own_page_with_the_token_is_answered(tomeglot):
    review = Review(tomeglot)
    assert review.address.startswith("http://127.0.0.1:")
    for status, path, body, headers in [
        (200, "/api/books", None, {"Origin": f"http://127.0.0.1:{review.port}"}),
        (200, "/api/books", None, {"Host": "localhost:9", "Range": "bytes=0-1,0-1", "Accept_Encoding": "br, gzip"}),
        (401, "/api/books", None, {"Authorization": None}),
        (401, "/api/quit", b"", {"Authorization": f"Bearer {review.token[:-1]}"}),
        (403, "/", None, {"Host": f"books.example:{review.port}"}),
        (403, "/api/books", None, {"Host": "127.0.0.1.books.example"}),
        (403, "/api/quit", b"", {"Origin": "http://books.example"}),
        (403, "/api/quit", b"", {"Origin": "null"}),
        (413, "/api/quit", b"", {"Content_Length": 65 << 20}),
        (413, "/api/books", b"", {"Content_Length": 513 << 20}),
        (411, "/api/quit", b"", {"Transfer_Encoding": "chunked"}),
        (415, "/api/quit", b"", {"Content_Encoding": "gzip"}),
        (404, "/../project.db", None, {}),
        (404, "/api/books/../state", None, {}),
        (400, "/api/books/x/edits", b'{"edits": ' + b"[" * 100_000, {}),
    ]:
        response = review.send(path, body, **headers)
        assert (response.status, response.body[:2]) == (status, b'{"'), (path, headers)
        assert "default-src 'none'" in response.getheader("Content-Security-Policy")
    assert review.token.encode() not in review.send("/", Authorization=None).body
    review.call("/api/quit", {})
    tomeglot.finish(review.process)


def test_a_taken_port_and_a_folder_that_is_no_project_are_refused(tomeglot):
    assert "not a project" in tomeglot.run("review", ".", "--no-browser", code=2).stderr
    review = Review(tomeglot)
    drop(review)
    project = review.call(f"/api/books/{review.book}")["folder"]
    assert str(review.port) in tomeglot.run("review", project, "--no-browser", "--port", review.port, code=1).stderr


def test_a_second_start_opens_the_page_of_the_first(tomeglot):
    review = Review(tomeglot)
    opener = tomeglot.folder / "xdg-open"
    opener.write_text('#!/bin/sh\nsleep 0.2; echo "$1" > opening && mv opening opened\n')
    opener.chmod(0o755)
    tomeglot.environment |= {"DISPLAY": "none", "PATH": f"{tomeglot.folder}:/usr/bin:/bin"}
    assert tomeglot.run("review").stdout.strip() == review.address
    wait_until((tomeglot.folder / "opened").exists)
    assert (tomeglot.folder / "opened").read_text().strip() == review.address
    assert ON_WINDOWS or (tomeglot.folder / "data/tomeglot/review").stat().st_mode & 0o077 == 0


def test_dropped_books_stay_in_the_library_and_a_bad_one_leaves_nothing(tomeglot):
    review = Review(tomeglot)
    first = drop(review, "../../-Мой роман.txt")["id"]
    assert drop(review, "Мой роман.txt")["id"] == first
    assert (
        len({first, drop(review, "Мой роман.txt", to="de")["id"], drop(review, "Мой роман.txt", BOOK[:2])["id"]}) == 3
    )
    assert drop(review, "empty.txt", [], 400)["error"].startswith("empty.txt: ")
    assert "English already" in drop(review, "same.txt", status=400, to="en")["error"]
    assert "not a language" in drop(review, status=400, to="Elvish")["error"]
    drop(review, "..", status=400)
    library = tomeglot.folder / "data/tomeglot/books"
    assert sorted(path.name for path in library.iterdir()) == ["Мой роман", "Мой роман (2)"]


def test_running_servers_are_found_unless_the_settings_name_one(tomeglot, translator):
    with ScriptedServer("ollama", models=["big", "nomic-embed-text"]) as ollama, ScriptedServer("openai") as other:
        review = Review(tomeglot, running=[ollama, translator, other])
        assert [(server["kind"], server["models"]) for server in review.call("/api/engines")["servers"]] == [
            ("Ollama", ["big"]),
            ("llama-server", ["writer"]),
            ("OpenAI-compatible server", ["scripted"]),
        ]
        drop(review)
        review.call("run", {}, status=409)
        review.call("engine", {"url": ollama.url, "model": "big"})
        project = review.call(f"/api/books/{review.book}")["folder"]

        tomeglot.environment["TOMEGLOT_TRANSLATOR_KEY"] = "secret"
        configured = Review(tomeglot, project, "--translator", translator.url, "--set", "style=terse", running=[ollama])
        assert configured.call("/api/engines")["servers"] == []
        configured.call("run", {})
        assert configured.wait_for_run()["failure"] == ""
        assert ("terse" in translator.of("draft")[0].system, ollama.requests) == (True, [])


def test_a_run_is_paused_goes_on_as_a_draft_and_tells_why_it_failed(tomeglot, translator):
    review = Review(tomeglot, "--translator", translator.url)
    drop(review)
    translator.outage = HttpError(401, "Wrong key")
    review.call("run", {})
    assert "Wrong key" in review.wait_for_run()["failure"]

    translator.outage, released = None, threading.Event()
    translator.on("draft", lambda request: released.wait(60) and None)
    review.call("run", {})
    wait_until(lambda: translator.of("draft"))
    review.call("run", {}, status=409)
    review.call("pause", {})
    released.set()
    assert [review.call("state")[key] for key in ("running", "failure")] == [False, ""]

    review.call("run", {"draft": True})
    review.wait_for_run()
    assert (translator.of("review"), review.call("report")["proofread"]) == ([], [0])
    assert review.call("download", format=".txt").decode() == as_text(map(translate, BOOK))
    review.call("download", format="/../x.txt", status=400)


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_its_run_ends_with_it(tomeglot, translator, ending):
    tomeglot.write(BOOK)
    tomeglot.translate("--mode", "glossary")
    review = Review(tomeglot, "book.ru.tomeglot", "--translator", translator.url)
    translator.on("draft", lambda request: translator.closing.wait(60) and None)
    review.call("run", {})
    wait_until(lambda: translator.of("draft"))
    assert tomeglot.status()["running"]
    getattr(review.process, ending)()
    wait_until(lambda: not tomeglot.status()["running"])


def test_a_run_gets_every_server_and_its_failure_is_told_in_full(tomeglot, translator, proofreader):
    prompts = tomeglot.folder / "prompts"
    prompts.mkdir()
    servers = ["--translator", translator.url, "--translator", proofreader.url]
    review = Review(tomeglot, *servers, "--set", "prompts=prompts", "--set", "mode=classic")
    drop(review)
    (prompts / "unheard-of.txt").write_text("No stage has this prompt.")
    review.call("run", {})
    state = review.wait_for_run()
    said = tomeglot.translate("--prompts", "prompts", code=2).stderr
    assert (f"tomeglot: {state['failure']}\n", state["is_draft"]) == (said, False)

    (prompts / "unheard-of.txt").unlink()
    review.call("run", {"draft": True})
    state = review.wait_for_run()
    assert (state["failure"], state["is_draft"]) == ("", True)
    assert translator.requests and proofreader.requests
    assert translator.of("review") + proofreader.of("review") == []
