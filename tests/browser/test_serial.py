"""A reader follows a serial: each new download updates the book, and only what is new is translated."""

import zipfile

import pytest
from playwright.sync_api import expect

from support.books import chaptered, prose
from support.page import drop, expect_heading, go, picture, press
from support.review import Review
from support.scripted_server import translate
from support.stories import forget_requests


@pytest.fixture
def shelf(tomeglot, translator, open_tab):
    """With the first two chapters translated."""
    review = Review(tomeglot, "--translator", translator.url)
    review.drop("Serial.txt", chaptered(2, 3, 80))
    review.run()
    forget_requests(translator)
    return review, open_tab(review)


def download_of(tomeglot, name, paragraphs):
    tomeglot.write(paragraphs, name)
    return tomeglot.folder / name


def saved_file(page):
    with page.expect_download() as saved:
        press(page, "Save the file")
    return saved.value.path()


def test_a_new_download_on_the_shelf_and_the_next_on_the_open_book(shelf, tomeglot, translator):
    review, page = shelf
    first = chaptered(2, 3, 80)[1]
    review.edit(review.unit(first), "Моя правка.")
    drop(page, download_of(tomeglot, "Serial (1).txt", chaptered(3, 3, 80)))
    page.get_by_label("Into").select_option(label="Russian")
    press(page, "Translate")
    expect(page.locator(".news")).to_contain_text("1 new chapter, 4 new paragraphs.")
    picture(page, "50-updated")
    press(page, "Go on")
    expect_heading(page, "The translation is done")
    assert [text for draft in translator.of("draft") for text in draft.paragraphs] == chaptered(3, 3, 80)[8:]

    go(page, "Read")
    expect(page.get_by_role("article")).to_contain_text("Моя правка.")
    expect(page.get_by_role("article")).not_to_contain_text(first)
    drop(page, download_of(tomeglot, "Serial (2).txt", chaptered(5, 3, 80)), on="main")
    expect(page.locator(".news")).to_contain_text("2 new chapters, 8 new paragraphs.")
    expect(page.locator(".tile")).to_have_count(5)
    assert len(review.call("/api/books")["books"]) == 1


def test_another_book_is_taken_only_on_the_users_word(shelf, tomeglot):
    review, page = shelf
    page.get_by_role("link", name="Serial").click()
    expect_heading(page, "The translation is done")
    before = review.call("units")
    other = download_of(tomeglot, "Other.txt", prose(6, 80, seed=77))
    drop(page, other, on="main")
    expect(page.get_by_role("dialog")).to_contain_text("seems to be another book")
    picture(page, "51-another-book")
    press(page, "Cancel")
    assert review.call("units") == before
    drop(page, other, on="main")
    press(page, "Update it anyway")
    expect(page.locator(".news")).to_contain_text("6 new paragraphs, 8 paragraphs gone")


def test_the_download_has_the_finished_chapters_or_a_range_in_any_layout(shelf):
    review, page = shelf
    texts = chaptered(3, 3, 80)
    review.drop("Serial.txt", texts)
    one, two, three = texts[1::4]
    page.get_by_role("link", name="Serial").click()
    press(page, "Download")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("4 paragraphs will still be in the source language")
    dialog.get_by_label("Chapters").select_option("finished")
    text = saved_file(page).read_text()
    assert translate(one) in text and translate(two) in text and three not in text

    press(page, "Download")
    dialog.get_by_label("Chapters").select_option("range")
    dialog.get_by_label("Their numbers").fill("two")
    press(page, "Save the file")
    expect(dialog.get_by_role("alert")).to_contain_text("such as 1-3")
    dialog.get_by_label("Their numbers").fill("2")
    dialog.get_by_label("Keep the source").check()
    dialog.get_by_label("Layout").select_option(label="The translation first")
    picture(page, "52-download")
    text = saved_file(page).read_text()
    assert translate(one) not in text and text.index(translate(two)) < text.index(two)

    press(page, "Download")
    dialog.get_by_label("Format").select_option(".epub")
    dialog.get_by_label("Keep the source").check()
    dialog.get_by_label("Layout").select_option(label="Two columns")
    with zipfile.ZipFile(saved_file(page)) as book:
        assert any(b"<table" in book.read(name) for name in book.namelist())
