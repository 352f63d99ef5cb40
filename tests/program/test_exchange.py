"""XLIFF out and back, TMX and JSONL out, and what an import does about the work that has gone on meanwhile."""

import json
import re
import shutil

import pytest
from lxml import etree
from translate.storage import tmx, xliff
from translate.storage.placeables import StringElem

from support.books import prose
from support.edited_story import PARAGRAPHS, PROJECT
from support.other_books import write_zip
from support.scripted_server import numbered
from support.word_editing import WordFile

WIND = "Ночью поднялся ветер. Он порвал парус. Мы гребли до рассвета."
NOTE_MARK = '<a id="r" href="#n" epub:type="noteref">1</a>'
SAID = r"(?s)<trans-unit id=\"(\d+)\"[^>]*>\s*<source>I <g.*?</trans-unit>"


def edited(file, *pairs):
    """Replaces words in an XLIFF or a Word file."""
    if file.suffix == ".docx":
        word = WordFile(file)
        for old, new in pairs:
            word.replace(old, new)
        return word.save()
    text = file.read_text()
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    file.write_text(text)
    return file


def without_stamp(file):
    if file.suffix == ".docx":
        return WordFile(file).drop_bookmarks().save()
    return edited(file, ("build-num", "product-version"))


def kinds(remarks):
    return [remark["kind"] for remark in remarks]


BOTH_FORMATS = pytest.mark.parametrize("kind", ["xlf", "docx"])


def test_xliff_has_codes_notes_and_states(story):
    text = story.export("out.xliff").read_text()
    assert 'Я <g id="1" ctype="italic">сказал</g> нет.<x id="2" ctype="x-note-mark"/> Дважды' in text
    assert '<x id="1" ctype="x-literal" equiv-text="&lt;i1&gt;"/>' in text
    units = {unit.source: unit for unit in xliff.xlifffile.parsestring(text.encode()).units}
    assert "* * *" not in units
    [doubted] = [unit for unit in units.values() if unit.isreview()]
    assert (doubted.target, "Too <dry> & flat" in doubted.getnotes()) == (WIND, True)


def test_an_edit_made_with_translate_toolkit_reaches_the_book_and_survives_a_rerun(story, tomeglot):
    file = xliff.xlifffile.parsefile(str(story.export("out.xlf")))
    file.save()
    assert (tomeglot.take_in("out.xlf")["unchanged"], tomeglot.edits()) == (11, [])

    units = {unit.source[:6]: unit for unit in file.units}
    [said] = units["I said"].rich_target
    said.apply_to_strings(lambda words: words.replace("сказал", "крикнул"))
    units["I said"].rich_target = [said]
    units["The ca"].target = "Шкипер молчал <i1> & всё."
    units["The ca"].addnote("He is no captain", origin="translator")
    for start, new in (('"Look ', "схему"), ("Rain f", "карту")):
        units[start].rich_target = [StringElem(units[start].target.replace("карту", new))]  # which drops the codes
    file.save()
    report = tomeglot.take_in("out.xlf")
    assert (report["changed"], kinds(report["remarks"])) == (3, ["markup"])
    expected = [
        f"Я <em>крикнул</em> нет.{NOTE_MARK} Дважды, и никто не услышал.",
        "Шкипер молчал &lt;\u2060i1&gt; &amp; всё.",
        '— Посмотри на <a href="https://example.org/">схему</a>, — сказал кок.',
    ]
    assert story.changes() == expected
    assert ("imported from out.xlf: He is no captain",) in tomeglot.query("SELECT reason FROM revisions")
    tomeglot.run("redo", PROJECT, "--chapters", "1")
    assert set(expected) < set(story.rerun())
    assert story.export("again.xlf").read_text().count('state="signed-off"') == 3


RESAVED = {
    "sentences marked": (
        '<trans-unit id="{id}"><source>I <g id="1">said</g> no.<x id="2"/> Twice, and nobody heard it.</source>'
        '<seg-source>ignored</seg-source><target><mrk mtype="seg" mid="1">Я <g id="1">сказал</g> нет.<x id="2"/></mrk>'
        '<mrk mtype="seg" mid="2">{times}<mrk mtype="x-sdl-deleted">Раз</mrk>, и никто не услышал.</mrk></target>'
        "<alt-trans><target>Другое</target></alt-trans></trans-unit>"
    ),
    "sentences apart": (
        '<group id="g"><trans-unit id="a"><source>I <g id="7">said</g> no.<x id="8"/></source><target>Я <g id="7">'
        'сказал</g> нет.<x id="8"/></target></trans-unit><trans-unit id="1"><source>Twice, and nobody heard it.'
        "</source><target>{times}, и никто не услышал.</target></trans-unit></group>"
    ),
    "other codes": (
        '<trans-unit id="{id}"><source>I <bpt id="5" rid="0">&lt;i></bpt>said<ept id="6" rid="0">&lt;/i></ept> no.'
        '<ph id="1">&lt;a/></ph> Twice, and nobody heard it.</source><target>Я <bx id="5" rid="0"/>сказал'
        '<ex id="6" rid="0"/> нет.<ph id="1">&lt;a/></ph> <![CDATA[{times}]]>, и никто не услышал.'
        "</target></trans-unit>"
    ),
    "indented": (
        '<trans-unit id="{id}">\n <source>\n  I <g id="1">said</g> no.<x id="2"/> Twice,\n  and nobody heard it.\n '
        '</source><target>\n  Я <g id="1">сказал</g> нет.<x id="2"/>\n  {times},\n  и никто не услышал.\n </target>'
        "</trans-unit>"
    ),
}


def test_xliff_that_another_tool_has_saved_or_split_still_imports(story, tomeglot):
    text = story.export("out.xlf").read_text()
    for number, (shape, unit) in enumerate(RESAVED.items()):
        for times, changed in (("Дважды", 0), (f"{number} раза", 1)):
            saved = re.sub(SAID, unit.format(id=re.search(SAID, text)[1], times=times), text)
            (story.folder / "back.xlf").write_bytes(saved.replace("UTF-8", "UTF-16").encode("utf-16"))
            report = tomeglot.take_in("back.xlf")
            assert (shape, report["changed"], report["remarks"]) == (shape, changed, [])
        assert tomeglot.edits()[-1] == f"Я <i1>сказал</i1> нет.<x2/> {times}, и никто не услышал."


def test_one_slip_in_xliff_costs_one_paragraph(story, tomeglot):
    file = edited(
        story.export("out.xlf"),
        ("The captain kept", "The skipper kept"),
        ("Капитан", "Шкипер"),
        ("Хлеб и соль", ""),
        ("Слово старых моряков.", "A word of the old sailors."),
        (WIND, '<mrk mtype="seg">Ночью задуло.</mrk> <mrk mtype="seg"/>'),
        ('нет.<x id="2" ctype="x-note-mark"/> Дважды', 'нет.<x id="9"/> Трижды'),
        ("Буря", "Шторм"),
    )
    report = tomeglot.take_in(file, code=3)
    assert kinds(report["left_out"]) == ["deleted", "unmatched", "deleted", "outdated"]
    assert report["left_out"][1]["text"] == "Шкипер молчал весь тот день."
    assert kinds(report["remarks"]) == ["markup"]
    assert story.changes() == ["Шторм", f"Я <em>сказал</em> нет.{NOTE_MARK} Трижды, и никто не услышал."]


def test_signing_off_closes_the_findings_and_is_no_edit(story, tomeglot):
    file = story.export("out.xlf")
    assert tomeglot.take_in(edited(file, ('xml:space="preserve"', 'approved="yes"')))["approved"] == 0
    assert tomeglot.take_in(edited(file, ("needs-review-translation", "final")))["approved"] == 1
    assert (tomeglot.findings(), tomeglot.edits()) == ([], [])


@BOTH_FORMATS
def test_an_old_export_undoes_nothing(story, tomeglot, kind):
    old = story.export(f"old.{kind}")
    newer = [("ветер", "шквал"), ("Капитан", "Шкипер"), ("Хлеб", "Сухари")]
    tomeglot.take_in(edited(story.export("new.xlf"), *newer))
    assert tomeglot.take_in(old)["changed"] == 0

    edited(old, ("рассвета", "утра"), ("Капитан", "Боцман"), ("Буря", "Шторм"))
    rehearsal = tomeglot.take_in(old, "--dry-run", code=3)
    assert tomeglot.take_in(old, code=3) == rehearsal | {"dry_run": False}
    assert (kinds(rehearsal["remarks"]), kinds(rehearsal["left_out"])) == (["combined"], ["conflict"])
    assert "proposal" in tomeglot.findings()
    assert story.changes() == [
        "Шторм",
        "Ночью поднялся шквал. Он порвал парус. Мы гребли до утра.",
        "Шкипер молчал весь тот день.",
        "Сухари и соль",
    ]

    tomeglot.take_in(edited(story.export("new.xlf"), ("Шторм", "Буря"), ("утра", "рассвета")))
    assert tomeglot.take_in(old)["changed"] == 0


@BOTH_FORMATS
def test_an_old_file_without_a_stamp_undoes_nothing(story, tomeglot, kind):
    old = without_stamp(story.export(f"old.{kind}"))
    tomeglot.take_in(edited(story.export("new.xlf"), ("ветер", "шквал"), ("Капитан", "Шкипер"), ("Хлеб", "Сухари")))
    edited(old, ("рассвета", "утра"), ("Хлеб и соль", "Нечто иное"))
    assert kinds(tomeglot.take_in(old, code=3)["left_out"]) == ["outdated", "conflict"]
    assert story.changes() == [
        "Ночью поднялся шквал. Он порвал парус. Мы гребли до утра.",
        "Шкипер молчал весь тот день.",
        "Сухари и соль",
    ]


@BOTH_FORMATS
def test_the_same_file_can_come_back_after_more_work(story, tomeglot, kind):
    file = edited(story.export(f"out.{kind}"), ("ветер", "шквал"), ("парус", "кливер"))
    tomeglot.take_in(file)
    first = file.read_bytes()
    tomeglot.take_in(edited(file, ("шквал", "ураган"), ("кливер", "парус")))
    file.write_bytes(first)
    tomeglot.take_in(file)
    assert story.changes() == [WIND.replace("ветер", "ураган")]


@BOTH_FORMATS
def test_what_models_and_settings_have_changed_since_the_export_is_no_edit(story, tomeglot, translator, kind):
    file = edited(story.export(f"out.{kind}"), ("Капитан", "Шкипер"))
    retranslated = PARAGRAPHS | {"Bread and salt": "Соль и хлеб", "The captain kept silent all that day.": "Он молчал."}
    translator.on("draft", then=lambda request: numbered(retranslated[text] for text in request.paragraphs))
    tomeglot.run("redo", PROJECT, "--chapters", "1")
    story.rerun("--set", "typography.enabled=false")
    assert tomeglot.take_in(file)["changed"] == 1
    assert tomeglot.edits() == ["Шкипер молчал весь тот день."]
    assert "Соль и хлеб" in story.changes()


@BOTH_FORMATS
def test_an_edit_of_a_paragraph_whose_source_has_changed_is_listed(tomeglot, kind):
    source = tomeglot.write(["The sea was calm.", "The ship was slow.", "The night was long."])
    tomeglot.translate("--mode", "draft")
    tomeglot.run("export", PROJECT, "-o", f"out.{kind}")
    tomeglot.write([source[0], "The ship was fast.", source[2]])
    tomeglot.translate("--mode", "draft")
    file = edited(tomeglot.folder / f"out.{kind}", ("слош", "медленным"), ("лонг", "длинной"))
    assert kinds(tomeglot.take_in(file, code=3)["left_out"]) == ["unmatched"]
    assert tomeglot.edits() == ["Тхе нигхт шас длинной."]


@BOTH_FORMATS
def test_a_file_from_another_book_changes_nothing(tomeglot, kind):
    for name, seed in (("book", 1), ("other", 2)):
        tomeglot.write(["Chapter 1", *prose(6, seed=seed)], f"{name}.txt")
        tomeglot.translate("--mode", "draft", "--skip", "glossary,summary", book=f"{name}.txt")
    tomeglot.run("export", "other.ru.tomeglot", "-o", f"out.{kind}")
    file = edited(tomeglot.folder / f"out.{kind}", ("Цхаптер", "Глава"))
    assert "from another book" in tomeglot.run("import", PROJECT, file, code=2).stderr
    assert "less than half" in tomeglot.run("import", PROJECT, without_stamp(file), code=2).stderr
    assert tomeglot.edits() == []


def test_a_file_can_go_to_another_project_of_the_same_book(story, tomeglot):
    shutil.copytree(story.folder / PROJECT, story.folder / "copy")
    tomeglot.run("export", "copy", "-o", "out.xlf")
    file = edited(story.folder / "out.xlf", ("Капитан", "Шкипер"))
    assert tomeglot.take_in(file)["changed"] == 1
    edited(file, ('build-num="', 'build-num="0'), ("Буря", "Шторм"))
    assert "--same-book" in tomeglot.run("import", PROJECT, file, code=2).stderr
    assert tomeglot.take_in(file, "--same-book")["changed"] == 1
    edited(file, ('target-language="ru"', 'target-language="de-DE"'))
    assert "into German" in tomeglot.run("import", PROJECT, file, "--same-book", code=2).stderr


def test_what_cannot_be_read_or_written_is_refused_with_its_cause(story, tomeglot):
    whole = story.export("out.xlf").read_bytes()
    for content, cause in (
        (whole[:900], "not well-formed"),
        (b'<xliff version="2.0"/>', "XLIFF 1.2"),
        (story.export("out.tmx").read_bytes(), "neither DOCX nor XLIFF"),
        (b"", "neither DOCX nor XLIFF"),
        (write_zip(story.folder / "a.odt", {"content.xml": ""}).read_bytes(), "neither DOCX nor XLIFF"),
        (story.export("out.docx").read_bytes()[:900], "bad.xlf"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "password"),
    ):
        (story.folder / "bad.xlf").write_bytes(content)
        assert cause in tomeglot.run("import", PROJECT, "bad.xlf", code=2).stderr
    for flags, cause in (
        (["out.po"], ".xlf, .tmx or .jsonl"),
        (["out.epub", "--as", "table"], "--as is for"),
        (["out.docx", "--as", "columns"], "text, table or book"),
        (["out.tmx", "--bilingual"], "leave out"),
    ):
        assert cause in tomeglot.run("export", PROJECT, "-o", *flags, code=2).stderr


def test_an_export_never_overwrites_an_editors_work(story):
    work = edited(story.export("out.xlf"), ("Буря", "Шторм")).read_text()
    story.export("out.xlf")
    story.export("out.xlf")
    assert [path.read_text() for path in story.folder.glob("out.old*")] == [work]


def test_tmx_and_jsonl_have_every_paragraph(story, tomeglot):
    tomeglot.take_in(edited(story.export("out.xlf"), ("Капитан", "Шкипер")))
    memory = story.export("out.tmx")
    pairs = {unit.source: unit.target for unit in tmx.tmxfile.parsefile(str(memory)).units}
    assert (len(pairs), pairs["The captain kept silent all that day."]) == (11, "Шкипер молчал весь тот день.")
    said = etree.parse(memory).findall(".//seg")[3]
    assert [(code.tag, code.get("type")) for code in said] == [("bpt", "italic"), ("ept", None), ("ph", "x-note-mark")]

    lines = {each["plain_source"]: each for each in map(json.loads, story.export("out.jsonl").open())}
    assert len(lines) == tomeglot.status()["paragraphs"]["total"]
    assert (lines["* * *"]["skipped"], lines["* * *"]["translation"]) == ("no words", None)
    assert lines["The sign read <i1> in red paint."]["translation"] == "На табличке было <x1/> красной краской."
    captain = lines["The captain kept silent all that day."]
    draft, edit = captain["revisions"]
    assert (draft["stage"], draft["model"], edit["stage"], edit["parent"]) == ("draft", "writer", "edit", draft["id"])
    assert (captain["edited"], captain["revision"]) == (True, edit["id"])
