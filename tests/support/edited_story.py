"""A short book with every kind of markup, and a translation of it that reads like one."""

import re

from support.books import body_of, write_epub
from support.scripted_server import numbered, translate

PROJECT = "book.ru.tomeglot"

PARAGRAPHS = {
    "The Storm": "Буря",
    "I <i1>said</i1> no.<x2/> Twice, and nobody heard it.": "Я <i1>сказал</i1> нет.<x2/> Дважды, и никто не услышал.",
    "The wind rose at night. It tore the sail. We rowed until dawn.": (
        "Ночью поднялся ветер. Он порвал парус. Мы гребли до рассвета."
    ),
    "The captain kept silent all that day.": "Капитан молчал весь тот день.",
    '"Look at the <a1>map</a1>," said the cook.': '"Посмотри на <a1>карту</a1>," сказал кок.',
    "Rain fell on the deck<x1/> and on the sea.": "Дождь падал на палубу<x1/> и на море.",
    "The sign read <x1/> in red paint.": "На табличке было <x1/> красной краской.",
    "Bread and salt": "Хлеб и соль",
    "A word of the old sailors.": "Слово старых моряков.",
}

PAGE = (
    '<h1>The Storm</h1><p>I <em>said</em> no.<a id="r" href="#n" epub:type="noteref">1</a> Twice, and nobody heard it.'
    "</p><p>The wind rose at night. It tore the sail. We rowed until dawn.</p>"
    '<p>The captain kept silent all that day.</p><p>"Look at the <a href="https://example.org/">map</a>," said the '
    "cook.</p><p>* * *</p><p>Rain fell on the deck<br/>and on the sea.</p><p>The sign read &lt;i1&gt; in red paint.</p>"
    '<ul><li>Bread and salt</li></ul><aside id="n" epub:type="footnote"><p>A word of the old sailors.</p></aside>'
)


class Story:
    """Its second paragraph of prose has a note of the reviewer's."""

    def __init__(self, tomeglot, translator, proofreader):
        def review(request):
            found = [number for number, text in enumerate(request.paragraphs, 1) if "парус" in text or "sail" in text]
            return {
                "notes": [{"paragraph": n, "problem": "Too <dry> & flat", "find": "", "replace": ""} for n in found]
            }

        self.program, self.folder = tomeglot, tomeglot.folder
        write_epub(self.folder / "book.epub", [PAGE])
        translator.on("draft", then=lambda ask: numbered(PARAGRAPHS.get(t) or translate(t) for t in ask.paragraphs))
        proofreader.on("review", then=review)
        self.before = self.rerun()

    def rerun(self, *flags):
        self.program.translate("--skip", "glossary,summary", *flags, book="book.epub")
        return self.blocks("book.ru.epub")

    def blocks(self, name):
        return re.findall(r"<(?:h1|p|li)>(.*?)</(?:h1|p|li)>", body_of(self.folder / name))

    def changes(self):
        """The paragraphs of the book that are no longer as the models left them."""
        now = self.blocks(self.export("now.epub").name)
        return [new for old, new in zip(self.before, now, strict=True) if new != old]

    def export(self, name, *flags):
        self.program.run("export", PROJECT, "-o", name, *flags)
        return self.folder / name
