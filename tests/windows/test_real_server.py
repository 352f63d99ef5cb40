"""The Windows program against the real llama-server, which runs on Linux with a tiny random model."""

import json
import random
import signal
import subprocess
import time

from support import tiny_models
from support.books import body_of, prose, write_epub
from support.program import wait_until
from support.real_servers import llama_server

KEY = "secret"
# Without the cache, the same request gets the same reply whatever came before it.
REPLY = {"grammar": 'root ::= "[1] " [а-я]{3,8} (" " [а-я]{3,8}){12,16} "."', "cache_prompt": False}


def test_twenty_kills_give_the_same_book(tomeglot):
    chapters = ["".join(f"<p>{text}</p>" for text in prose(20, length=90, seed=n)) for n in range(4)]
    write_epub(tomeglot.folder / "Книга.epub", chapters)
    model = tiny_models.write_plain(tomeglot.folder / "tiny.gguf")
    flags = ["--mode", "draft", "--skip", "summary", "--skip", "glossary", "--set", "chunk_tokens=40"]
    flags += ["--set", f"translator.key={KEY}", "--set", f"stages.draft.extra_body={json.dumps(REPLY)}"]
    rng = random.Random(19)

    def requests():
        return model.with_suffix(".log").read_bytes().count(b"processing task")

    with llama_server(model, 8192, KEY) as server:
        tomeglot.servers = ["--translator", server.url]
        tomeglot.translate(*flags, "--project", "unbroken", "-o", "unbroken.epub", book="Книга.epub")
        progress, needed = set(), requests()
        for kill in range(20):
            # Some kills land in the start-up, and the rest at any point of a request or a commit.
            goal = requests() + (0 if kill % 5 == 0 else rng.randint(3, needed // 20))
            process = tomeglot.start(*tomeglot.command(*flags, book="Книга.epub"), stderr=subprocess.DEVNULL)
            wait_until(lambda goal=goal: requests() >= goal)
            time.sleep(rng.uniform(0, 0.5 if kill % 5 == 0 else 0.05))
            process.kill()
            tomeglot.finish(process, code=-signal.SIGKILL)
            if kill > 0:
                progress.add(tomeglot.status("Книга.ru.tomeglot")["paragraphs"]["translated"])
        tomeglot.translate(*flags, book="Книга.epub")

    book = tomeglot.folder / "Книга.ru.epub"
    assert book.read_bytes() == (tomeglot.folder / "unbroken.epub").read_bytes()
    assert len(progress) > 5 and tomeglot.status("Книга.ru.tomeglot")["complete"]
    assert len(set(body_of(book).split("<p>"))) > 20, "the model wrote the same everywhere"
    assert tomeglot.query("PRAGMA integrity_check", "Книга.ru.tomeglot") == [("ok",)]
