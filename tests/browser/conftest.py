import pytest
from playwright.sync_api import expect, sync_playwright

from support.review import CHROMIUM

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**CHROMIUM)


@pytest.fixture
def open_tab(browser):
    """Fails the test if a page throws, breaks its content policy, or asks anyone but its server for anything."""
    contexts = {}
    faults = []

    def open_tab(review, locale="en-GB"):
        if locale not in contexts:
            contexts[locale] = browser.new_context(viewport={"width": 1400, "height": 900}, locale=locale)
        page, origin = contexts[locale].new_page(), review.address.split("#")[0]
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
        page.on("request", lambda request: origin in request.url or faults.append(request.url))
        page.goto(review.address)
        return page

    yield open_tab
    for context in contexts.values():
        context.close()
    assert faults == []
