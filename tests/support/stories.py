"""Small books with people in them, and models that get their names wrong."""

import csv
import re

from support.scripted_server import translate


def scenes_of(name, he="he"):
    """Enough for the scan to take it for a person's name."""
    his = {"he": "his", "she": "her"}[he]
    return [
        f'"It is late," said {name}, and {he} put on {his} coat.',
        f"At the door {name} stopped, for {he} had left {his} lamp behind.",
        f"Nobody saw {name} when {he} crossed the yard with {his} dog.",
        f'"Is anyone there?" asked {name}, but {he} heard only {his} own voice.',
    ]


def scan(tomeglot, paragraphs=None, language="en", book="book.txt"):
    if paragraphs:
        tomeglot.write(paragraphs)
    tomeglot.run("glossary", "scan", book, "--no-model", "--from", language, "-o", "names.csv")
    with (tomeglot.folder / "names.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["source"]: row for row in csv.DictReader(file)}


def genders(rows):
    return {source: row["gender"] for source, row in rows.items()}


def work_of(*servers):
    return [request for server in servers for request in server.requests if request.stage != "trial"]


def forget_requests(*servers):
    for server in servers:
        server.requests.clear()


def follow_notes(request):
    """A correction that makes every replacement of the form '"this" should be "that"'."""
    paragraphs = request.paragraphs
    for number, note in re.findall(r"^Note on (\d+): (.*)$", request.user, re.MULTILINE):
        for wrong, right in re.findall(r'"([^"]+)" should be "([^"]+)"', note):
            paragraphs[int(number) - 1] = re.sub(rf"\b{re.escape(wrong)}\b", right, paragraphs[int(number) - 1])
    return request.prose(paragraphs)


def drafts(translations):
    """A translator that has some paragraphs by heart."""
    return lambda request: request.prose(translations.get(text, translate(text)) for text in request.paragraphs)
