"""Each kind of edit that a person can make on the page, its undoing, and its way into the book."""

import random
import re
import zipfile

import pytest
from playwright.sync_api import expect

from support.books import body_of
from support.page import download, expect_saved, go, open_text, picture, press, row_of, select, text_of
from support.stories import drafts

TEXTS = {
    "The night was dark. The wind rose.": "Ночь была тёмной. Поднялся ветер.",
    "Nobody came to the door.": "Никто не подошёл к двери.",
    "She said <i1>never again, not once</i1> and left.": "Она сказала <i1>больше никогда, ни разу</i1> и ушла.",
    "The lamp went out.": "Лампа погасла.",
}
NIGHT, DOOR, SAID, LAMP = TEXTS.values()


class Chapter:
    def __init__(self, review, page):
        self.review, self.page = review, page

    def keys(self, *keys):
        """Presses those that are named in English, and types the others."""
        for key in keys:
            (self.page.keyboard.press if re.fullmatch(r"[A-Za-z+]+", key) else self.page.keyboard.type)(key)

    def stored(self, words, *keys):
        self.keys(*keys)
        expect_saved(self.page)
        return self.review.unit(words)["text"]


@pytest.fixture
def chapter(tomeglot, translator, open_tab):
    translator.on("draft", then=drafts(TEXTS))
    body = "<h1>The Storm</h1>" + "".join(f"<p>{text.replace('i1', 'em')}</p>" for text in TEXTS)
    return Chapter(*open_text(tomeglot, open_tab, body))


def test_a_paragraph_is_split_and_another_added(chapter, tomeglot):
    page = chapter.page
    select(page, "night", "Поднялся", "start")
    assert chapter.stored("night", "Shift+Enter", "Вдруг ") == "Ночь была тёмной. <p0/>Вдруг Поднялся ветер."
    assert chapter.stored("night", *["Backspace"] * 7) == NIGHT
    chapter.keys("Shift+Enter", "Control+End")
    press(page, "New paragraph")
    split = "Ночь была тёмной. <p0/>Поднялся ветер. <p0/>Стало тихо."
    assert chapter.stored("night", "Стало тихо.") == split
    chapter.keys("Shift+Enter", "Escape")  # one that stays empty is dropped
    expect(text_of(page, "night").locator(".part")).to_have_text(
        ["Ночь была тёмной.", "Поднялся ветер.", "Стало тихо."]
    )
    body = body_of(download(page, tomeglot.folder))
    assert re.search(r"<p>Ночь была тёмной.</p>\s*<p>Поднялся ветер.</p>\s*<p>Стало тихо.</p>", body)
    assert chapter.stored("night", *["Control+z"] * 12) == NIGHT

    select(page, "never", "ни разу", "start")
    inside = "Она сказала <i1>больше никогда, <p0/>да-да, ни разу</i1> и ушла."
    assert chapter.stored("never", "Shift+Enter", "да-да, ") == inside
    assert chapter.stored("never", "Control+a", "Ушла.") == "Ушла.<i1></i1>"


def test_a_paragraph_is_joined_left_out_and_brought_back(chapter, tomeglot):
    page = chapter.page
    select(page, "night", "Ночь", "start")
    chapter.keys("Backspace")
    expect(page.get_by_text("no paragraph right before this one")).to_be_visible()
    select(page, "door", "Никто", "start")
    assert chapter.stored("door", "Backspace") == "<j0/>" + DOOR
    assert chapter.stored("door", "Shift+Enter") == DOOR
    press(page, "Join")
    assert chapter.stored("door", "Control+End", " Никто.") == f"<j0/>{DOOR} Никто."

    text_of(page, "never").click()
    press(page, "Leave out")
    expect(row_of(page, "never")).to_have_class(re.compile("left-out"))
    body = body_of(download(page, tomeglot.folder))
    assert f"<p>{NIGHT} {DOOR} Никто.</p>" in body and "ушла" not in body and "never" not in body
    go(page, "Read")
    expect(page.locator("article p")).to_have_text([f"{NIGHT} {DOOR} Никто.", LAMP])
    chapter.keys("Control+z")
    expect(page.locator("article em")).to_have_text("больше никогда, ни разу")
    chapter.keys("Control+Shift+z")
    expect(page.locator("article p")).to_have_count(2)

    go(page, "Text")
    page.reload()
    press(row_of(page, "never"), "Bring it back")
    expect(text_of(page, "never")).to_contain_text("и ушла")
    assert chapter.stored("never") == SAID
    chapter.keys("Delete")
    expect(text_of(page, "never")).to_have_text("")


def test_italics_and_bold_go_on_any_words(chapter, tomeglot):
    page = chapter.page
    select(page, "door", "не подошёл ")
    assert chapter.stored("door", "Control+i") == "Никто <i0>не подошёл</i0> к двери."
    select(page, "door", "подо", "end")
    press(page, "Bold")
    assert chapter.stored("door") == "Никто <i0>не</i0> <b0><i0>подошёл</i0></b0> к двери."
    assert chapter.stored("door", "Control+i") == "Никто <i0>не</i0> <b0>подошёл</b0> к двери."
    assert re.search("<(strong|b)>подошёл</", body_of(download(page, tomeglot.folder)))
    assert chapter.stored("door", *["Control+z"] * 3) == DOOR

    select(page, "never", "никогда,")
    assert chapter.stored("never", "Control+i") == "Она сказала <i1>больше </i1>никогда, <i0>ни разу</i0> и ушла."


def test_a_footnote_is_written_changed_found_and_printed(chapter, tomeglot):
    page = chapter.page
    select(page, "lamp", "Лампа", "end")
    chapter.keys("Control+Alt+f", "Масляная <n0> лампа", "Control+Shift+ArrowLeft", "Control+i")
    picture(page, "40-footnote")
    note = "Масляная <\u2060n0> <i0>лампа</i0>"
    assert chapter.stored("lamp", "Enter", ", увы,") == f"Лампа<n0>{note}</n0>, увы, погасла."
    press(page.get_by_role("group", name="Translator’s footnote"), "Edit")
    page.get_by_role("textbox", name="Text of the footnote").fill("Лампа на масле.")
    assert chapter.stored("lamp", "Enter") == "Лампа<n0>Лампа на масле.</n0>, увы, погасла."

    go(page, "Search")
    page.get_by_label("Find").fill("лампа")
    page.get_by_label("Replace with").fill("плошка")
    expect(page.get_by_role("listitem")).to_contain_text(["[Лампа на масле.]", "Footnote"])
    press(page, "Replace 2")
    expect(page.get_by_text("Replaced in 1 paragraph")).to_be_visible()
    assert chapter.stored("lamp") == "Плошка<n0>Плошка на масле.</n0>, увы, погасла."

    go(page, "Read")
    press(page, "Footnote 1")
    expect(page.get_by_role("list", name="Translator’s footnotes")).to_have_text("1 Плошка на масле.")
    chapter.keys("Enter")
    expect(page.get_by_role("button", name="Footnote 1", exact=True)).to_be_focused()
    with zipfile.ZipFile(download(page, tomeglot.folder)) as book:
        pages = "".join(book.read(name).decode() for name in book.namelist() if name.endswith(".xhtml"))
    assert "noteref" in pages and "Плошка на масле." in pages

    go(page, "Text")
    press(page.get_by_role("group", name="Translator’s footnote"), "Remove")
    assert chapter.stored("lamp") == "Плошка, увы, погасла."


def test_the_history_and_a_proposal_show_the_marks_and_keep_them(chapter, translator):
    page = chapter.page
    select(page, "night", "Ночь")
    chapter.keys("Control+b")
    select(page, "night", "Поднялся", "start")
    chapter.stored("night", "Shift+Enter")
    press(page, "History")
    expect(page.get_by_role("dialog").locator("ins")).to_have_text(["Ночь", "¶ "])
    expect(page.get_by_role("dialog").locator("ins strong")).to_have_text("Ночь")
    press(page, "Close")
    translator.on("correct", "[1] Ночь была чёрной. Поднялся ветер.")
    press(page, "Ask the model")
    chapter.keys("Мрачнее", "Enter")
    expect(page.get_by_role("note")).to_contain_text("¶ Поднялся")
    expect(page.get_by_role("note").locator("ins")).to_have_text("чёрной")
    press(page, "Use it")
    expect(text_of(page, "night")).to_contain_text("чёрной")
    assert chapter.stored("night") == "<b0>Ночь</b0> была чёрной. <p0/>Поднялся ветер."


def test_typed_dashes_and_nested_quotes_are_the_books(chapter):
    text_of(chapter.page, "lamp").click()
    typed = '- Кто-то читал "Журнал "Нива"" - да--и "всё", 1-2.'
    assert chapter.stored("lamp", "Control+a", typed) == "— Кто-то читал «Журнал „Нива“» — да — и «всё», 1-2."
    assert chapter.stored("lamp", "Shift+Enter", "-- Нет.").endswith("1-2. <p0/>— Нет.")


@pytest.mark.parametrize("seed", range(2))
def test_after_any_keys_the_store_has_what_the_page_shows(chapter, seed):
    def shown():
        expect_saved(chapter.page)
        text = text_of(chapter.page, "never")
        paragraphs = [line.split() for line in text.inner_text().splitlines() if line.strip()]
        looks = ["".join(text.locator(f"{name}:not({name} *)").all_inner_texts()) for name in ("em", "strong")]
        return paragraphs, ["".join(words.split()) for words in looks]

    moves = ["ArrowLeft", "ArrowRight", "Control+ArrowLeft", "Control+Shift+ArrowLeft", "Shift+ArrowRight", "End"]
    changes = ["Shift+Enter", "Backspace", "Delete", "Control+i", "Control+b", "да ", "нет", '"', " - "]
    rng = random.Random(seed)
    select(chapter.page, "never", "больше", "end")
    for _ in range(4):
        chapter.keys(*rng.choices(moves + changes, k=40), "я", "Escape")
        before = shown()
        chapter.page.reload()
        assert shown() == before
        assert re.findall(r"</?i1>", chapter.stored("never")) == ["<i1>", "</i1>"]
        select(chapter.page, "never", "я", "end")
