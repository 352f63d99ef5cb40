"""The page's own words: both languages are whole, and the browser or the user picks one."""

import re

import pytest
from playwright.sync_api import expect

from support.page import PROJECT, press
from support.program import ROOT
from support.review import Review
from support.stories import drafts

CODE = "".join(file.read_text() for file in (ROOT / "src/review/page").glob("*.js") if "words-" not in file.name)
# The server gives these names, or the code puts them together.
GROUPS = {"finding", "stage", "doing", "gender", "category", "view"}
IN_ANY_LANGUAGE = {"Word", "http", "Ctrl", "Alt", "Shift", "Enter", "Backspace", "Delete"}


@pytest.fixture
def words(tomeglot, open_tab):
    page = open_tab(Review(tomeglot))
    languages = page.evaluate("import('./wording.js').then((module) => module.LANGUAGES)")
    plurals = "(code) => Array.from({length: 200}, (_, count) => new Intl.PluralRules(code).select(count))"
    return {code: (each["words"], set(page.evaluate(plurals, code))) for code, each in languages.items()}


def test_every_language_has_every_phrase_with_its_placeholders_and_plural_forms(words):
    def placeholders(phrase):
        forms = [phrase] if isinstance(phrase, str) else phrase.values()
        return {frozenset(re.findall(r"\{\w+\}", form)) for form in forms}

    english, _ = words["en"]
    assert words.keys() >= {"en", "ru"}
    for phrases, plurals in words.values():
        assert phrases.keys() == english.keys()
        for key, phrase in phrases.items():
            assert placeholders(phrase) == placeholders(english[key]) and len(placeholders(phrase)) == 1, key
            assert isinstance(phrase, type(english[key])), key
            assert isinstance(phrase, str) or phrase.keys() == plurals, key


def test_the_code_uses_the_keys_that_there_are(words):
    english, _ = words["en"]
    assert set(re.findall(r'\bt\(\s*"([^"]+)"', CODE)) - english.keys() == set()
    assert [key for key in english if f'"{key}"' not in CODE and key.split(".")[0] not in GROUPS] == []
    kinds = re.findall(r'\{FindingKind::\w+, "(.+?)", "(.+?)"', (ROOT / "src/checks/finding_kinds.hpp").read_text())
    assert {key: it for key, it in english.items() if key.startswith("finding.")} == {
        f"finding.{kind}": label for kind, label in kinds
    }


def test_the_page_follows_the_browser_until_the_user_picks_a_language(tomeglot, translator, open_tab):
    translator.on("draft", then=drafts({"There were 12 of them.": "Их там было ровно 15."}))
    tomeglot.write(["There were 12 of them.", *(f"The lamp went out {'again ' * n}." for n in range(21))])
    tomeglot.translate("--mode", "draft")
    review = Review(tomeglot, PROJECT)
    page = open_tab(review, "ru-RU")
    expect(page.locator("html")).to_have_attribute("lang", "ru")
    expect(page.get_by_role("heading", name="Отчёт о работе")).to_be_visible()
    own_words = """() => {
        const copy = document.body.cloneNode(true);
        copy.querySelectorAll('.source, .note p, .home, h1, noscript, #bar option').forEach((each) => each.remove());
        const labels = [...copy.querySelectorAll('*')].flatMap((each) =>
            ['title', 'aria-label', 'placeholder', 'alt'].map((name) => each.getAttribute(name)));
        return [copy.textContent, ...labels].join(' ');
    }"""
    for view in page.locator("#bar nav a").all():
        view.click()
        expect(view).to_have_attribute("aria-current", "page")
        expect(page.locator("main")).not_to_have_attribute("aria-busy", "true")
        assert set(re.findall("[A-Za-z]{2,}", page.evaluate(own_words))) <= IN_ANY_LANGUAGE

    page.get_by_role("link", name="Замечания").click()
    expect(page.get_by_role("note").filter(has_text="Числа")).to_be_visible()
    page.get_by_role("link", name="Поиск").click()
    for sought, found in {
        "ламп": "21 совпадение в 21 абзаце",
        ".": "22 совпадения в 22 абзацах",
        "щщ": "0 совпадений",
    }.items():
        page.get_by_label("Найти").fill(sought)
        expect(page.locator(".summary")).to_contain_text(found)

    page.get_by_label("Язык страницы").select_option("en")
    expect(page.get_by_role("heading", name="Search and replace")).to_be_visible()
    again = open_tab(review, "ru-RU")
    press(again, "Keys")
    expect(again.get_by_role("dialog")).to_contain_text("Italics, bold")
