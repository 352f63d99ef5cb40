"""Measure the review page in Chromium: how soon a chapter and a search show, and how soon an edit is stored.

    python3 bench/review.py BOOK.epub

Scripted servers translate the book first, and leave a note on a tenth of it. A chapter or a search is timed inside
the page, from the event until the frame that shows it is drawn. An edit is timed from the request until the answer,
which follows the commit. The yardstick for the first two is the same wait for a frame with nothing to do, and for an
edit a synced write of a small file.
"""

import argparse
import os
import random
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from support.program import Program  # noqa: E402
from support.review import CHROMIUM, Review  # noqa: E402
from support.scripted_server import Request, ScriptedServer, translate  # noqa: E402

SAMPLES = 40

TIMED = """async ([action, argument]) => {
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const view = document.getElementById('view'), start = performance.now();
    if (action === 'turn') {
        location.hash = argument;
        await new Promise((resolve) => new MutationObserver(resolve).observe(view, {childList: true}));
    } else if (action === 'search') {
        const box = view.querySelector('[type=search]');
        box.value = argument;
        box.dispatchEvent(new Event('input', {bubbles: true}));
    }
    await frame();
    return performance.now() - start;
}"""


def carping(request: Request) -> object:
    if request.stage != "review":
        return None
    return {"notes": [{"paragraph": n + 1, "problem": "Too stiff"} for n in range(0, len(request.paragraphs), 10)]}


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def show(label: str, times: list[float], yardstick: list[float], target: int) -> None:
    median = statistics.median(times)
    ratio = median / statistics.median(yardstick)
    print(f"{label:<26} median {median:6.1f} ms, worst {max(times):6.1f} ms ({ratio:.1f} yardsticks; target {target})")


def measure_page(page: Page, review: Review, rng: random.Random) -> None:
    def timed(action: str, argument: str = "") -> float:
        return float(page.evaluate(TIMED, [action, argument]))

    units = review.call("units")["units"]
    chapters = rng.sample(sorted({unit["chapter"] for unit in units}), SAMPLES)
    words = [rng.choice(unit["source"].split()) for unit in rng.sample(units, SAMPLES - 3)] + ["e", "the", "no such"]
    page.goto(review.address)
    page.locator(".tile").first.wait_for()
    page.locator("table").wait_for()
    frames = [timed("nothing") for _ in range(SAMPLES)]
    show("A chapter", [timed("turn", f"#/{review.book}/text/{number}") for number in chapters], frames, 200)
    timed("turn", f"#/{review.book}/search")
    show("A search", [timed("search", translate(word)) for word in words], frames, 200)
    for view, sign in (("text", ".row"), ("search", "[type=search]"), ("queue", ".row")):
        timed("turn", f"#/{review.book}/{view}")
        start = time.perf_counter()
        page.reload(wait_until="commit")
        page.locator(sign).first.wait_for()
        print(f"Loading the page on '{view}': {1000 * (time.perf_counter() - start):.0f} ms")


def measure_edits(review: Review, folder: Path, rng: random.Random) -> None:
    def write_and_sync() -> None:
        with (folder / "yardstick").open("ab", buffering=0) as file:
            file.write(bytes(4096))
            os.fsync(file.fileno())

    edits, writes = [], []
    for unit in rng.sample([unit for unit in review.call("units")["units"] if unit["text"]], SAMPLES):
        start = time.perf_counter()
        outcome = review.edit(unit, unit["text"] + " Да.")["outcome"]
        edits.append(1000 * (time.perf_counter() - start))
        writes.append(milliseconds(write_and_sync))
        if outcome != "stored":
            sys.exit(f"an edit was not stored: {outcome}")
    show("An edit", edits, writes, 50)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("book", type=Path, help="or a project, of which a copy is used")
    book: Path = parser.parse_args().book.resolve()
    rng = random.Random(1)

    with tempfile.TemporaryDirectory() as folder, ScriptedServer() as translator, ScriptedServer() as proofreader:
        proofreader.script = carping
        translator.characters_per_token = 40  # fewer events, as the run itself is not measured
        program = Program(Path(folder), translator, proofreader)
        try:
            if book.is_dir():
                shutil.copytree(book, Path(folder) / "project")
            else:
                program.translate("--project", "project", "-o", "out.epub", "--skip", "correct,proofread", book=book)
            review = Review(program, "project")
            counts, names = program.status("project")["paragraphs"], len(program.glossary("project"))
            print(f"{book.name}: {counts['translated']} paragraphs, {names} names")
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(**CHROMIUM)
                measure_page(browser.new_page(viewport={"width": 1400, "height": 900}), review, rng)
                measure_edits(review, Path(folder), rng)  # with the page open, and following them
        finally:
            program.stop_all()


if __name__ == "__main__":
    main()
