"""The page of drafts that `audition` writes."""

from types import SimpleNamespace

from playwright.sync_api import expect

from support.audition import audition
from support.books import chaptered, prose
from support.scripted_server import translate

MARK = "ъъъ"


def open_drafts(tomeglot, open_tab, *flags):
    audition(tomeglot, "--from", "en", "--skip", "review,proofread", "-o", "drafts.html", *flags)
    return open_tab(SimpleNamespace(address=(tomeglot.folder / "drafts.html").as_uri()))


def test_the_models_are_named_only_after_a_choice(tomeglot, proofreader, open_tab):
    tomeglot.write(chaptered(10, paragraphs=4))
    proofreader.on("draft", then=lambda request: request.prose(f"{translate(t)} {MARK}." for t in request.paragraphs))
    page = open_drafts(tomeglot, open_tab, *tomeglot.servers)
    passages, reveal = page.locator("section"), page.get_by_role("button", name="Show the models")
    expect(passages).to_have_count(10)
    expect(reveal).to_be_disabled()
    marked = page.locator(".draft", has_text=MARK)
    assert set(marked.locator("h3").all_inner_texts()) == {"Draft A", "Draft B"}

    marked.nth(0).get_by_role("radio").check()
    marked.nth(1).get_by_role("radio").check()
    passages.nth(2).locator(".draft", has_not_text=MARK).get_by_role("radio").check()
    expect(page.get_by_role("status")).to_have_text("You have chosen in 3 of 10.")
    assert not any(name in page.locator("main").inner_html() for name in ("writer", "reader"))

    reveal.click()
    expect(page.get_by_role("status")).to_have_text("You chose reader in 2, writer in 1.")
    assert set(marked.locator("h3").all_inner_texts()) == {"Draft A: reader", "Draft B: reader"}
    expect(marked.nth(3).get_by_role("radio")).to_be_disabled()

    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_text_from_the_book_and_the_model_stays_text(tomeglot, translator, open_tab):
    markup = "</script><script>document.title = 'run'</script><img src=x onerror=alert(1)><!-- /* script */"
    source = [f"{text} {markup}" for text in prose(3, length=900)]
    tomeglot.write(source)
    translator.on("draft", then=lambda r: r.prose(translate(t.removesuffix(markup)) + markup for t in r.paragraphs))
    translator.models = ["<script><b>bold"]
    page = open_drafts(tomeglot, open_tab, "--translator", translator.url)
    expect(page.locator(".draft h3").first).to_have_text("<script><b>bold")
    assert sorted(page.locator(".source p").all_text_contents()) == sorted(source)
    expect(page.locator(".draft p").first).to_contain_text("<img src=x")
    expect(page.locator("main :is(script, img, b)")).to_have_count(0)
    expect(page).to_have_title("Audition: book.txt")
    expect(page.get_by_role("radio")).to_have_count(0)
