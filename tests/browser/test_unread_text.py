"""The overview names text that was not read, and does not call such a book done."""

from playwright.sync_api import expect

from support.other_books import write_docx_with_diagram
from support.review import Review


def test_the_overview_lists_unread_text(tomeglot, open_tab):
    book = write_docx_with_diagram(tomeglot.folder / "book.docx", "as &lt;b&gt;all&lt;/b&gt; knew")
    tomeglot.translate(book=book.name, code=3)
    page = open_tab(Review(tomeglot, "book.ru.tomeglot"))
    page.get_by_role("navigation", name="Views").get_by_role("link", name="Overview").click()
    expect(page.get_by_role("region", name="Text that was not read")).to_contain_text("as <b>all</b> knew")
    expect(page.get_by_role("region", name="The run")).to_contain_text("The translation is incomplete")
