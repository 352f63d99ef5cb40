"""Works the review page as a person does.

If TOMEGLOT_SCREENS names a folder, `picture` leaves pictures of the screens there.
"""

import os

from playwright.sync_api import expect

from support.books import write_epub
from support.review import Review

PROJECT = "book.ru.tomeglot"
MARK = '<a id="n" href="#n">1</a>'


def go(page, view):
    page.get_by_role("navigation", name="Views").get_by_role("link", name=view).click()


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def row_of(page, words):
    return page.locator(".row", has=page.locator(".source", has_text=words))


def text_of(page, words):
    return row_of(page, words).get_by_role("textbox", name="Translation")


def expect_saved(page):
    expect(page.locator(".saving")).to_contain_text("Saved")


def picture(page, name):
    if folder := os.environ.get("TOMEGLOT_SCREENS"):
        page.evaluate("scrollTo(0, 0)")
        page.screenshot(path=f"{folder}/{name}.png", full_page=page.get_by_role("dialog").count() == 0)


def expect_heading(page, name, **options):
    expect(page.get_by_role("heading", name=name)).to_be_visible(**options)


def choose_file(page, opener, path):
    with page.expect_file_chooser() as chooser:
        opener.click()
    chooser.value.set_files(path)


def drop(page, path, on=".drop"):
    files = page.evaluate_handle(
        """([name, bytes]) => {
            const files = new DataTransfer();
            files.items.add(new File([new Uint8Array(bytes)], name));
            return files;
        }""",
        [path.name, list(path.read_bytes())],
    )
    page.locator(on).dispatch_event("drop", {"dataTransfer": files})


def download(page, folder):
    press(page, "Download")
    with page.expect_download() as saved:
        press(page, "Save the file")
    saved.value.save_as(folder / saved.value.suggested_filename)
    return folder / saved.value.suggested_filename


def open_text(tomeglot, open_tab, body, *flags):
    write_epub(tomeglot.folder / "book.epub", [body])
    tomeglot.translate(*flags, book="book.epub")
    review = Review(tomeglot, PROJECT, *tomeglot.servers)
    page = open_tab(review)
    go(page, "Text")
    return review, page


def select(page, paragraph, words, caret=None):
    """Selects the words in a translation, or puts the caret at their "start" or "end"."""
    text = text_of(page, paragraph)
    text.focus()
    text.evaluate(
        """(element, [words, caret]) => {
            const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
            while (!walker.nextNode().data.includes(words));
            const node = walker.currentNode, start = node.data.indexOf(words), end = start + words.length;
            getSelection().setBaseAndExtent(node, caret === "end" ? end : start, node, caret === "start" ? start : end);
        }""",
        [words, caret],
    )
