"""Approving, commenting, dismissing findings, looking words up, and what the program learns meanwhile."""

import re

from playwright.sync_api import expect

from support.page import PROJECT, expect_saved, go, open_text, picture, press, row_of, select, text_of
from support.review import Review
from support.scripted_server import HttpError
from support.stories import drafts

THREE = "<p>The night was dark.</p><p>Nobody came to the door.</p><p>The lamp went out.</p>"

CARRIAGES = {
    "The carriage stood by the gate all through the long night.": "Повозка стояла у ворот всю долгую ночь.",
    "A black carriage came down the hill before dawn.": "Чёрная повозка спустилась с холма до рассвета.",
    "Nobody knew whose carriage had broken the fence.": "Никто не знал, чья повозка сломала забор.",
    "When it rained, her carriage sank into the mud.": "Когда шёл дождь, её повозка вязла в грязи.",
    "Our carriage creaked, and the children laughed.": "Наша повозка скрипела, а дети смеялись.",
    "At noon this carriage left for town.": "В полдень эта повозка уехала в город.",
    "He sold his carriage in spring.": "Весной он продал свою повозку.",
}


def test_paragraphs_and_a_chapter_are_approved_and_another_tab_sees_it(tomeglot, open_tab):
    review, page = open_text(tomeglot, open_tab, THREE)
    other = open_tab(review)
    go(other, "Text")
    text_of(page, "night").click()
    page.keyboard.press("Control+End")
    page.keyboard.type(" Да.")
    page.keyboard.press("Control+Shift+Enter")
    expect(text_of(page, "door")).to_be_focused()
    expect(other.get_by_text(re.compile(r"^1 of \d approved"))).to_be_visible()
    assert review.unit("night")["approved"] and review.unit("night")["text"].endswith(" Да.")

    press(page, "Approve the chapter")
    expect(page.locator(".row:not(.approved, .skipped)")).to_have_count(0)
    page.keyboard.press("Control+z")
    expect(page.locator(".row.approved")).to_have_count(1)
    page.keyboard.press("Control+Shift+z")
    expect(other.locator(".row:not(.approved, .skipped)")).to_have_count(0)
    text_of(page, "door").click()
    press(page, "Withdraw approval")  # which makes no revision
    expect(row_of(other, "door")).not_to_have_class(re.compile("approved"))
    go(page, "Overview")
    approved = sum(unit["approved"] for unit in review.call("units")["units"])
    assert approved >= 2
    expect(page.locator(".figures div", has_text="Approved")).to_contain_text(f"{approved} of")


def test_a_comment_is_made_listed_resolved_and_deleted(tomeglot, open_tab):
    review, page = open_text(tomeglot, open_tab, THREE)
    select(page, "lamp", "ламп")
    page.keyboard.press("Control+Alt+m")
    page.get_by_label("Your comment").fill("Oil or <b>gas</b>?")
    page.get_by_label("Your name").fill("Vera")
    picture(page, "41-comment")
    page.keyboard.press("Enter")
    comment = page.locator(".comment")
    expect(comment).to_contain_text(re.compile("Vera.*ламп.*Oil or <b>gas</b>"))
    assert not review.unit("lamp")["edited"]

    page.reload()
    go(page, "Queue")
    page.get_by_role("link", name="Comments 1").click()
    expect(page.locator(".row .source")).to_have_text(["The lamp went out."])
    press(page, "Delete")
    expect(comment).to_have_count(0)
    press(page, "Undo")
    press(page, "Resolve")
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    assert [each["resolved"] for each in review.call("comments")["comments"]] == [True]
    page.get_by_text("1 resolved comment").click()
    press(page, "Reopen")
    expect(page.get_by_role("link", name="Comments 1")).to_be_visible()


def test_findings_are_dismissed_in_bulk_and_a_proposal_is_spared(tomeglot, translator, proofreader, open_tab):
    def marks_puns(request):
        return {"notes": [{"paragraph": n + 1, "problem": "pun: lost"} for n in range(len(request.paragraphs))]}

    proofreader.on("review", then=marks_puns)
    review, page = open_text(tomeglot, open_tab, THREE)
    translator.on("correct", "[1] Лампа погасла совсем.")
    text_of(page, "lamp").click()
    press(page, "Ask the model")
    page.get_by_label("Instruction").fill("Plainer")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Use it")).to_be_visible()
    before = review.call("units")
    count = len(before["findings"]) - 1
    go(page, "Queue")
    press(page, f"Dismiss {count} findings, keep the text")
    expect(page.get_by_role("note")).to_contain_text(["Proposed change"])
    expect(page.get_by_role("note")).to_have_count(1)
    assert review.call("units")["units"] == before["units"]
    press(page, "Undo")
    expect(page.get_by_role("note")).to_have_count(count + 1)


def test_a_variant_takes_the_place_of_the_selected_words_only(tomeglot, translator, open_tab):
    translator.on("draft", then=drafts({"It was <i1>dark</i1>, so dark.": "Было <i1>темно</i1>, так темно."}))
    review, page = open_text(tomeglot, open_tab, "<p>It was <em>dark</em>, so dark.</p>")
    translator.on("variants", HttpError(400, "no such model"))
    select(page, "dark", "так темно")
    press(page, "Variants")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("no such model")
    press(page, "Ask again")
    expect(page.locator(".variants button")).to_have_count(3)
    picture(page, "42-variants")
    assert not review.unit("dark")["edited"]
    press(page, "почти так темно")
    expect(text_of(page, "dark")).to_have_text("Было темно, почти так темно.")
    expect_saved(page)
    assert review.unit("dark")["text"] == "Было <i1>темно</i1>, почти так темно."


def test_the_concordance_shows_both_languages_across_the_series(tomeglot, translator, open_tab):
    first, second = "The black dog barked at the gate.", "A 😀 cat as black as night slept there."
    texts = {first: "Чёрный пёс лаял у ворот.", second: "Там спал 😀 кот, черный как ночь."}
    translator.on("draft", then=drafts(texts))
    for volume, (name, text) in enumerate({"first.txt": first, "book.txt": second}.items(), 1):
        tomeglot.write([text, "Nobody came to the door."], name)
        tomeglot.translate("--series", "saga", "--volume", str(volume), book=name)
    page = open_tab(Review(tomeglot, PROJECT))
    go(page, "Concordance")
    page.get_by_label("Find").fill("черный")
    expect(page.locator("mark")).to_have_text(["черный", "Чёрный"])
    expect(page.get_by_role("listitem")).to_contain_text([second, re.compile(f"Volume 1.*{first}")])
    page.get_by_label("Regular expression").check()
    page.get_by_label("Find").fill("(dog|cat")
    expect(page.get_by_role("search").locator("..").get_by_role("alert")).to_be_visible()
    page.get_by_label("Find").fill(r"\b(dog|cat)\b")
    expect(page.locator("mark")).to_have_text(["cat", "dog"])
    page.get_by_role("link", name="Volume 2").click()
    expect(row_of(page, "cat")).to_be_focused()


def test_five_edits_are_learned_and_can_be_applied_or_dropped(tomeglot, translator, open_tab):
    translator.on("draft", then=drafts(CARRIAGES))
    review, page = open_text(tomeglot, open_tab, "".join(f"<p>{text}</p>" for text in CARRIAGES))
    for source, text in list(CARRIAGES.items())[:5]:
        text_of(page, source).fill(text.replace("повозка", "карета").replace("Повозка", "Карета"))
    go(page, "Learned")
    choice = page.get_by_role("region", name="Word choices").get_by_role("listitem")
    expect(choice).to_contain_text([re.compile("carriage.*повозка карета.*in 5 paragraphs")])

    press(choice, "Apply to the draft…")
    preview = page.get_by_role("dialog").get_by_role("listitem")
    expect(preview).to_have_count(2)
    picture(page, "43-apply-a-choice")
    preview.filter(has_text="полдень").get_by_role("checkbox").uncheck()
    press(page, "Change 1 paragraph")
    expect(page.get_by_text("Replaced in 1 paragraph")).to_be_visible()
    assert review.unit("sold")["text"] == "Весной он продал свою карету."
    assert "повозка" in review.unit("noon")["text"]
    press(page, "Undo")
    expect(page.get_by_text("Undid the change to 1 paragraph")).to_be_visible()
    assert review.unit("sold")["text"] == "Весной он продал свою повозку."

    example = page.get_by_role("region", name="Examples of your voice").get_by_role("listitem").first
    for item, kind in ((choice, "choices"), (example, "examples")):
        for label, after, dropped in (("Drop", "Use again", 1), ("Use again", "Drop", 0)):
            press(item, label)
            expect(item.get_by_role("button", name=after)).to_be_visible()
            assert sum(each["dropped"] for each in review.call("learned")[kind]) == dropped
