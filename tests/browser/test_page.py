"""The page of `tomeglot review`, in Chromium: from a dropped book to its download."""

import json
import re
import threading
import tomllib

from playwright.sync_api import expect

from support import tiny_models
from support.books import body_of, chaptered, write_epub
from support.fake_hub import FakeHub
from support.llama_release import CPU, LlamaRelease
from support.other_servers import OpenRouter
from support.page import (
    MARK,
    PROJECT,
    choose_file,
    download,
    drop,
    expect_heading,
    expect_saved,
    go,
    open_text,
    picture,
    press,
    row_of,
    text_of,
)
from support.program import ROOT, wait_until
from support.review import Review
from support.scripted_server import flawless, translate
from support.stories import drafts, scenes_of, work_of
from support.word_editing import WordFile


def test_from_a_dropped_book_to_the_edited_download(tomeglot, translator, open_tab):
    scenes = "".join(f"<p>{text}</p>" for text in scenes_of("Morrin"))
    rest = f"<p>Mine is a long and a sad tale.</p><p>There were 12 of them.</p><p>I <em>said</em> no.{MARK} Twice.</p>"
    book = write_epub(tomeglot.folder / "The Storm.epub", [scenes + rest])
    translator.on("draft", then=drafts({"There were 12 of them.": "Их там было ровно 15."}))

    def marks_the_pun(request):
        numbers = [number for number, text in enumerate(request.paragraphs, 1) if translate("tale") in text]
        return {"notes": [{"paragraph": number, "problem": "pun: tale and tail"} for number in numbers]}

    translator.on("review", then=marks_the_pun)
    page = open_tab(Review(tomeglot, running=[translator]))
    expect(page.get_by_role("radio", name="llama-server running")).to_be_checked()
    assert "token" not in page.url
    drop(page, book)
    page.get_by_label("Into").select_option(label="Russian")
    press(page, "Translate")
    expect(page.get_by_role("heading", name="The translation is done")).to_be_visible()
    expect(page.get_by_role("row", name="Draft")).to_be_visible()
    expect(page.get_by_text("The latest run has taken")).to_contain_text(str(translator.port))
    expect(page.get_by_role("img", name="What each server did")).not_to_have_js_property("naturalWidth", 0)

    go(page, "Queue")
    expect(page.get_by_role("note")).to_contain_text(["tale and tail", "12"])
    page.keyboard.press("a")
    expect(page.get_by_role("note")).to_have_count(1)
    for key in ("Enter", "Control+End", "ArrowLeft", "Backspace", "2"):
        page.keyboard.press(key)
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()

    go(page, "Text")
    text_of(page, "Twice").click()
    page.keyboard.press("Control+End")
    page.keyboard.type(' "Моррин" ушёл.')
    text_of(page, "At the door").click()
    page.keyboard.press("Control+End")
    page.keyboard.type(" Да.")

    go(page, "Names")
    expect(page.get_by_role("button", name=re.compile("Моррин. 4"))).to_be_visible()
    page.get_by_role("textbox", name="Translation").fill("Морган")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("The name is replaced in 4 paragraphs")
    assert "Моррин" in next(tomeglot.folder.rglob("glossary.csv")).read_text()
    press(page, "Apply")
    expect(page.get_by_role("button", name=re.compile("Морган. 4"))).to_be_visible()

    page.reload()
    go(page, "Text")
    expect(text_of(page, "At the door")).to_have_text(re.compile("Морган.* Да.$"))
    saved = download(page, tomeglot.folder)
    body = body_of(saved)
    assert (saved.name, body.count("Морган")) == ("The Storm.ru.epub", 4)
    assert "<p>Их там было ровно 12.</p>" in body
    assert f"<p>И <em>саид</em> но.{MARK} Тшице. «Моррин» ушёл.</p>" in body


def test_script_tags_from_a_book_a_model_or_an_editor_stay_text(tomeglot, translator, proofreader, open_tab):
    script = "<script>document.title = 'taken'</script> <img src=x onerror=\"document.title = 'taken'\">"
    escaped = script.replace("<", "&lt;")
    proofreader.on("review", then={"notes": [{"paragraph": 1, "problem": script}]})
    (tomeglot.folder / "names.csv").write_text("source,target\nsaid,<img src=x onerror=alert()>\n")
    body = f"<h1>One {escaped}</h1><p>He said {escaped} and &lt;i1&gt; too.</p><script>alert(1)</script>"
    review, page = open_text(tomeglot, open_tab, body, "--glossary", "names.csv")
    expect(row_of(page, "He said").locator(".source")).to_have_text(f"He said {script} and <i1> too.")
    expect(page.get_by_role("note").filter(has_text=script).first).to_be_visible()
    text_of(page, "He said").click()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(" <script>1</script> <b1>")
    press(row_of(page, "He said"), "History")
    expect(page.get_by_role("dialog").locator("ins")).to_contain_text("<script>1</script>")
    assert page.locator("body script, main img, dialog img").count() == 0
    page.keyboard.press("Escape")
    for view, words in (("Queue", script), ("Names", "<img src=x"), ("Overview", "Run report")):
        go(page, view)
        expect(page.locator("main")).to_contain_text(words)
        assert page.locator("body script, main img:not(.timeline)").count() == 0
    assert page.title() == "book · Tomeglot"
    assert "&lt;script&gt;1&lt;/script&gt; &lt;\u2060b1&gt;</p>" in body_of(download(page, tomeglot.folder))


def test_no_editing_loses_markup_and_all_of_it_can_be_undone(tomeglot, translator, open_tab):
    translator.on("draft", then=drafts({"I <i1>said</i1> no.<x2/> Twice.": "Я <i1>сказал</i1> нет.<x2/> Два."}))
    review, page = open_text(tomeglot, open_tab, f"<p>I <em>said</em> no.{MARK} Twice.</p>")

    def stored_after(*keys):
        for key in keys:
            page.keyboard.press(key) if key.isascii() else page.keyboard.type(key)
        expect_saved(page)
        return review.unit("Twice")["text"]

    text_of(page, "Twice").click()
    assert stored_after("Control+End", *["Backspace"] * 7, "ь") == "Я <i1>сказал</i1> неть<x2/>"
    assert stored_after("Control+a", "Ни за что") == "Ни за что<x2/><i1></i1>"
    assert stored_after("Home", "Control+Shift+ArrowRight", "Control+i") == "<i1>Ни</i1> за что<x2/>"
    press(page, "Note mark 1")
    assert stored_after() == "<i1>Ни</i1><x2/> за что"
    page.keyboard.press("Control+End")
    typing = page.context.new_cdp_session(page)
    typing.send("Input.imeSetComposition", {"text": "やま", "selectionStart": 2, "selectionEnd": 2})
    typing.send("Input.insertText", {"text": "山"})
    assert stored_after() == "<i1>Ни</i1><x2/> за что山"
    assert stored_after(*["Control+z"] * 20) == "Я <i1>сказал</i1> нет.<x2/> Два."
    assert stored_after(*["Control+Shift+z"] * 20) == "<i1>Ни</i1><x2/> за что山"

    for key in ("Control+a", "Delete", "Escape", "h"):
        page.keyboard.press(key)
    press(page.get_by_role("listitem").filter(has_text="writer"), "Restore")
    expect(text_of(page, "Twice").locator("em")).to_have_text("сказал")
    assert review.unit("Twice")["text"] == "Я <i1>сказал</i1> нет.<x2/> Два."


def test_two_tabs_do_not_undo_each_other_and_the_model_only_proposes(tomeglot, translator, open_tab):
    review, first = open_text(tomeglot, open_tab, "<p>It was a dark night.</p>")
    second = open_tab(review)
    go(second, "Text")
    expect(text_of(second, "dark")).to_be_visible()
    second.route("**/state?", lambda route: route.abort())  # it has not heard of the other's edit
    text_of(first, "dark").fill("Ночь была тёмной.")
    expect_saved(first)
    text_of(second, "dark").fill("Стояла тёмная ночь.")
    for page in (second, first):
        expect(page.get_by_role("note")).to_contain_text("Стояла")
        expect(text_of(page, "dark")).to_have_text("Ночь была тёмной.")
    second.unroute("**/state?")
    press(second, "Use it")
    expect(text_of(first, "dark")).to_have_text("Стояла тёмная ночь.")
    first.keyboard.press("Control+z")
    expect(first.get_by_text("changed elsewhere")).to_be_visible()

    translator.on("correct", "[1] Темна была та ночь.")
    press(first, "Ask the model")
    first.get_by_label("Instruction").fill("More solemn")
    first.keyboard.press("Enter")
    expect(first.get_by_role("note")).to_contain_text("More solemn")
    assert review.unit("dark")["text"] == "Стояла тёмная ночь."
    press(first, "Use it")
    expect(text_of(second, "dark")).to_have_text("Темна была та ночь.")


def test_a_misspelt_name_is_fixed_with_one_click_and_a_card_gets_a_fact(tomeglot, translator, open_tab):
    translator.on("draft", then=drafts({"Morrin left.": "Морин ушёл."}))
    body = "".join(f"<p>{text}</p>" for text in [*scenes_of("Morrin"), "Morrin left."])
    _, page = open_text(tomeglot, open_tab, body)
    press(page, "Fix")
    expect(text_of(page, "Morrin left")).to_have_text("Моррин ушёл.")
    expect(page.get_by_role("note")).to_have_count(0)
    go(page, "Names")
    page.get_by_text("Add a fact of your own").click()
    page.get_by_label("How").fill("slow and grave")
    press(page, "Add the fact")
    expect(page.get_by_role("listitem").filter(has_text="slow and grave")).to_be_visible()
    assert "slow and grave" in tomeglot.run("cards", PROJECT).stdout


def test_search_and_replace_keeps_markup_and_capitals(tomeglot, open_tab):
    review, page = open_text(tomeglot, open_tab, "<p>Lamp, <em>lamp</em> oil (lamps).</p><p>A lamp by the door.</p>")
    go(page, "Search")
    page.get_by_label("Find").fill("(ламп")
    expect(page.get_by_text("1 match in 1 paragraph")).to_be_visible()
    page.get_by_label("Find").fill("ламп")
    page.get_by_label("Whole words").check()
    page.get_by_label("Replace with").fill("свет $&")
    page.get_by_label("Replace this one").last.uncheck()
    press(page, "Replace 2")
    expect(page.get_by_text("Replaced in 1 paragraph")).to_be_visible()
    assert review.unit("oil")["text"] == "Свет $&, <i1>свет $&</i1> оил (лампс)."
    assert not review.unit("door")["edited"]
    press(page, "Undo")
    expect(page.get_by_text("3 matches")).to_be_visible()


def test_one_edits_while_it_runs_right_to_left_and_pauses(tomeglot, translator, open_tab):
    paragraphs = tomeglot.write(chaptered(2, 1, 80))
    tomeglot.run("translate", "book.txt", "--from", "en", "--to", "he", *tomeglot.servers, "--mode", "glossary")
    released = threading.Event()

    def in_hebrew(request):
        released.wait(60)
        return request.prose(
            re.sub("[A-Za-z]", lambda at: chr(0x5D0 + ord(at[0]) % 27), it) for it in request.paragraphs
        )

    translator.on("draft", then=in_hebrew)
    review = Review(tomeglot, "book.he.tomeglot", *tomeglot.servers)
    page = open_tab(review)
    page.set_viewport_size({"width": 380, "height": 700})
    press(page, "Translate")
    wait_until(lambda: translator.of("draft"))
    press(page, "Pause")
    expect(page.get_by_role("heading", name="Not translated yet")).to_be_visible()
    press(page, "Translate")
    wait_until(lambda: len(translator.of("draft")) == 2)
    go(page, "Text")
    text_of(page, paragraphs[1]).click()
    page.keyboard.type("שלום")
    expect_saved(page)
    released.set()
    expect(text_of(page, "Chapter 1")).to_have_text(re.compile("[א-ת]+ 1"))
    review.wait_for_run()
    expect(text_of(page, paragraphs[1])).to_have_css("direction", "rtl")
    assert tomeglot.result("book.he.txt")[1] == "שלום"
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_the_run_is_shown_as_it_goes_and_a_far_finish_brings_the_offer_of_a_draft(tomeglot, translator, open_tab):
    tomeglot.write(chaptered(2, 1, 80))
    tomeglot.translate("--mode", "glossary")
    released = threading.Event()
    translator.on("draft", then=lambda request: released.wait(60) and flawless(request))
    page = open_tab(Review(tomeglot, PROJECT, *tomeglot.servers))
    press(page, "Translate")
    expect(page.get_by_role("region", name="The run")).to_contain_text(re.compile("drafting chapter 1", re.I))
    expect(page.get_by_role("button", name="Draft first")).to_have_count(0)

    def with_nine_hours_left(route):
        state = route.fetch().json()
        route.fulfill(json=state | {"progress": state["progress"] and state["progress"] | {"seconds_left": 9 * 3600}})

    page.route("**/state?", with_nine_hours_left)
    expect(page.get_by_role("heading", name="Done in 9 h")).to_be_visible()
    press(page, "Draft first")
    page.unroute_all(behavior="wait")
    wait_until(lambda: len(translator.of("draft")) == 2)
    released.set()
    expect(page.get_by_role("heading", name="The draft is ready")).to_be_visible()


def test_the_options_of_the_command_line_and_the_names_first(tomeglot, translator, proofreader, open_tab):
    proofreader.key = "secret"
    tomeglot.write(["Chapter 1", *scenes_of("Morrin"), "Chapter 2", "It was a dark night."], "The Storm.txt")
    names = tomeglot.folder / "names.csv"
    names.write_text("source,target\nlamp,фонарь,extra\n")
    review = Review(tomeglot, running=[translator])
    page = open_tab(review)
    expect(page.get_by_label("Style")).to_be_hidden()
    drop(page, tomeglot.folder / "The Storm.txt")
    page.get_by_label("Into").select_option(label="Russian")
    page.get_by_text("More options").click()
    page.get_by_label("How far").select_option("names")
    page.get_by_label("A glossary of your own").set_input_files(names)
    for label, value in {"Style": "Terse and plain", "Chapters": "1", "Series": "Saga"}.items():
        page.get_by_label(label).fill(value)
    second = page.get_by_role("group", name="Proofreader")
    second.get_by_label("A second model").select_option(label="On another server")
    second.get_by_label("Address").fill(proofreader.url)
    second.get_by_label("Key").fill("secret")
    press(page, "Translate")
    expect(page.get_by_role("alert")).to_contain_text("names.csv:2: this row has more cells")
    picture(page, "20-more-options-with-a-bad-glossary")
    names.write_text("source,target\nlamp,ламп\n")
    page.get_by_label("A glossary of your own").set_input_files(names)
    press(page, "Translate")

    expect_heading(page, "The names are ready")
    expect(page.get_by_text("volume 1 of Saga")).to_be_visible()
    picture(page, "21-names-ready")
    press(page, "Look at the names")
    page.get_by_role("button", name="lamp").click()
    page.get_by_role("textbox", name="Translation").fill("фонарь")
    press(page, "Save…")
    expect(page.get_by_role("button", name="фонарь")).to_be_visible()
    picture(page, "22-names-first")
    assert translator.of("draft") == []
    press(page, "Translate the book")
    expect_heading(page, "The chosen chapters are done")
    picture(page, "23-chapters-done")
    (draft,) = translator.of("draft")
    assert "Terse and plain" in draft.system and "фонарь" in draft.user and proofreader.of("review")

    review.call("/api/quit", {})
    tomeglot.finish(review.process)
    page.close()
    page = open_tab(Review(tomeglot, running=[translator]))
    page.get_by_role("link", name="The Storm").click()
    press(page, "Options")
    page.get_by_label("Style").fill("Lofty")
    picture(page, "24-options")
    press(page, "Save")
    press(page, "Translate the rest")
    expect_heading(page, "Give the key again")
    page.get_by_role("group", name="Proofreader").get_by_label("Key").fill("secret")
    picture(page, "25-key-again")
    press(page.get_by_role("dialog"), "Translate")
    expect_heading(page, "The translation is done")
    assert "Lofty" in translator.of("draft")[-1].system
    assert "secret" not in page.evaluate("JSON.stringify([localStorage, sessionStorage, location])")


def test_a_book_goes_to_word_and_back_and_survives_a_slip_of_removing_it(tomeglot, translator, open_tab):
    review = Review(tomeglot, "--translator", translator.url)
    review.drop("The Storm.txt", scenes_of("Morrin"))
    review.run()
    page = open_tab(review)
    page.get_by_role("link", name="The Storm").click()
    press(page, "Edit in Word")
    with page.expect_download() as saved:
        press(page, "Save the file")
    file = tomeglot.folder / saved.value.suggested_filename
    WordFile(saved.value.path()).replace(translate("coat"), "плащ").italicise(translate("door")).save(file)
    choose_file(page, page.get_by_role("button", name="Choose the edited file"), file)
    expect(page.get_by_role("dialog")).to_contain_text("changes 2 paragraphs")
    picture(page, "26-word-and-back")
    assert not review.unit("coat")["edited"]
    press(page, "Take the changes")
    go(page, "Text")
    expect(text_of(page, "coat")).to_contain_text("плащ")
    expect(text_of(page, "door").locator("em")).to_have_text(translate("door"))

    page.locator("#bar .home").click()
    press(page, "Remove The Storm")
    picture(page, "27-remove")
    page.keyboard.press("Enter")  # the focus is on Cancel
    for way_back in ("Undo", "Restore"):
        press(page, "Remove The Storm")
        press(page, "Remove")
        page.locator("summary", has_text="Removed books").click()
        expect(page.get_by_role("link", name="The Storm")).to_have_count(0)
        picture(page, "28-removed")
        press(page, way_back)
        expect(page.get_by_role("link", name="The Storm")).to_be_visible()
        assert "плащ" in review.unit("coat")["text"]
    press(page, "Remove The Storm")
    press(page, "Remove")
    page.locator("summary", has_text="Removed books").click()
    press(page, "Delete…")
    picture(page, "29-delete")
    press(page, "Delete for good")
    expect(page.get_by_text("The Storm is deleted")).to_be_visible()
    assert list((tomeglot.folder / "data/tomeglot/books").iterdir()) == []


def test_a_hosted_service_gets_its_key_and_shows_its_cost(tomeglot, open_tab):
    tomeglot.write(scenes_of("Morrin"))
    with OpenRouter() as service:
        service.key = "secret"
        page = open_tab(Review(tomeglot))
        drop(page, tomeglot.folder / "book.txt")
        page.get_by_label("Into").select_option(label="Russian")
        page.get_by_role("radio", name="Another server").check()
        page.get_by_role("textbox", name="Address").fill(service.url + "/api/v1")
        press(page, "Translate")
        expect(page.get_by_role("region", name="The run")).to_contain_text(re.compile("key is missing.*type the key"))
        picture(page, "30-key-missing")
        press(page, "Choose the model")
        page.get_by_role("group", name="Translator").get_by_label("Key").fill("secret")
        picture(page, "31-key")
        press(page, "Use it")
        press(page, "Try again")
        expect_heading(page, "The translation is done")
        expect(page.get_by_text(f"has cost {len(work_of(service)) * service.PRICE:.4f} so far")).to_be_visible()
        picture(page, "32-cost")


def test_from_an_empty_home_to_a_downloaded_book_by_clicks(machine, open_tab):
    """The real llama-server runs a tiny random model. A grammar dictates its draft, and it is spared the rest."""
    program, home = machine.program, machine.folder / "home"
    book, model = machine.folder / "The Sea.fb2", machine.folder / "tiny.gguf"
    book.write_text(
        '<FictionBook xmlns="http://www.gribuser.ru/xml/fictionbook/2.0"><description><title-info><lang>en</lang>'
        "</title-info></description><body><section><p>The sea rose in the night.</p></section></body></FictionBook>"
    )
    tiny_models.write_plain(model)
    wanted = tomllib.loads((ROOT / "profiles/cpu.toml").read_text())["translator"]["model"].split("/", 2)[2]
    program.environment |= {
        "TOMEGLOT_TRANSLATOR_EXTRA_BODY": json.dumps({"grammar": 'root ::= "[1] Ночью море поднялось."'}),
        "TOMEGLOT_RIG_THREADS": "1",
        "TOMEGLOT_RIG_ADDON": "false",
        "TOMEGLOT_MODE": "draft",
        "TOMEGLOT_STAGES_SUMMARY_ENABLED": "false",
    }
    with LlamaRelease() as release, FakeHub() as hub:
        hub.commit({wanted: model.read_bytes()})
        program.environment |= {"TOMEGLOT_RIG_LLAMA_MIRROR": release.url, "HF_ENDPOINT": hub.url}
        assert not home.exists()
        page = open_tab(Review(program))
        run = page.get_by_role("region", name="The run")
        expect(page.get_by_role("radio", name="It will ask to download llama.cpp and the models")).to_be_checked()
        picture(page, "01-first-screen")
        choose_file(page, page.get_by_text("Drop a book here"), book)
        press(page, "Translate")
        expect(page.get_by_role("alert")).to_contain_text("in English already. Choose another language under “Into”")
        picture(page, "02-same-language")
        page.get_by_label("Into").select_option(label="Russian")
        press(page, "Translate")

        expect(run.locator(".file")).to_contain_text([f"from {release.url}", f"from {hub.url}"])
        picture(page, "03-consent")
        press(page, "Not now")
        expect_heading(page, "Not translated yet")
        picture(page, "04-not-now")
        assert (release.fetched, hub.starts) == ([], [])

        release.claims["digest"] = "sha256:" + "0" * 64
        press(page, "Translate")
        press(page, "Yes, go ahead")
        expect(run.get_by_role("alert")).to_contain_text("wrong checksum, and was deleted. Try again")
        picture(page, "05-damaged-download")
        assert (list(home.rglob("llama-server")), hub.starts) == ([], [])

        release.claims.clear()
        hub.breaks = [model.stat().st_size // 2]
        hub.may_close.clear()
        press(page, "Try again")
        press(page, "Yes, go ahead")
        expect_heading(page, re.compile("Downloading: (49|50)%"), timeout=60_000)
        picture(page, "06-downloading")
        press(page, "Pause")
        expect(page.get_by_role("button", name="Translate", exact=True)).to_be_visible()  # it has stopped
        hub.may_close.set()
        press(page, "Translate")
        expect(run.locator(".file")).to_contain_text(["of it is here"])
        picture(page, "07-consent-to-go-on")
        press(page, "Yes, go ahead")
        expect_heading(page, "The draft is ready", timeout=60_000)
        picture(page, "08-done")
        assert (set(release.fetched), hub.starts) == ({CPU}, [0, model.stat().st_size // 2 - 1])

    go(page, "Text")
    expect(text_of(page, "The sea rose")).to_have_text("Ночью море поднялось.")
    picture(page, "09-text")
    press(page, "Download")
    expect_heading(page, "Download")
    picture(page, "10-download")
    press(page, "Close")
    assert "<p>Ночью море поднялось.</p>" in download(page, machine.folder).read_text()


def test_a_set_up_that_cannot_go_on_says_what_to_do_on_the_page(machine, open_tab):
    machine.install("nvidia-smi", "#!/bin/sh\necho NVIDIA-SMI has failed; exit 9\n")
    machine.program.write(scenes_of("Morrin"))
    page = open_tab(Review(machine.program))
    expect(page.get_by_role("radio", name="Mend the NVIDIA driver")).to_be_checked()
    drop(page, machine.folder / "book.txt")
    page.get_by_label("Into").select_option(label="Russian")
    press(page, "Translate")
    failure = page.get_by_role("region", name="The run").get_by_role("alert")
    expect(failure).to_have_text(re.compile("Mend the NVIDIA driver.$"))
    picture(page, "11-no-driver")
    press(page, "Use the CPU, which is much slower")
    expect(failure).to_contain_text("with the commands below")  # there is no release to fetch one from
    expect(failure).not_to_contain_text("--")
    expect(page.locator(".steps")).to_contain_text("cmake --build")
    picture(page, "12-build-steps")


def test_names_offers_the_way_back_from_a_bad_save(tomeglot, open_tab):
    tomeglot.write([*scenes_of("Morrin"), *scenes_of("Tuck")])
    tomeglot.translate("--mode", "draft")
    file = tomeglot.folder / PROJECT / "glossary.csv"
    file.write_bytes(b"")
    page = open_tab(Review(tomeglot, PROJECT))
    go(page, "Names")
    expect(page.get_by_text("the file is empty")).to_be_visible()
    page.get_by_role("button", name="Go back to the last good version").click()
    expect(page.get_by_role("heading", name="Morrin")).to_be_visible()
    file.write_text("source,target\n")
    page.reload()
    expect(page.get_by_text("deleted Morrin = Моррин")).to_be_visible()
    picture(page, "33-mass-change")
    page.get_by_role("button", name="Apply these changes").click()
    expect(page.get_by_text("deleted Morrin = Моррин")).to_be_hidden()
    tomeglot.translate("--mode", "draft")
    assert tomeglot.glossary() == {}
