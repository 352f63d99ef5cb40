"""A Word file for an editor, out and back."""

import random
from unittest.mock import ANY

import pytest

from support.books import prose
from support.edited_story import PROJECT
from support.other_books import WORD, entries_of, field, paragraph, run, word_paragraphs, write_docx, write_zip
from support.scripted_server import translate
from support.word_editing import WordFile, element, new_run, text_of

LAYOUTS = pytest.mark.parametrize("layout", ["text", "table"])
TRACKING = pytest.mark.parametrize("tracked", [False, True], ids=["plain", "tracked"])
NOTE_MARK = '<a id="r" href="#n" epub:type="noteref">1</a>'
QUICKLY = ("--mode", "draft", "--skip", "glossary,summary")


def kinds(remarks):
    return [remark["kind"] for remark in remarks]


def test_the_editor_gets_the_book_with_its_findings_as_comments(story):
    book, text = story.export("book.docx", "--as", "book"), story.export("text.docx")
    assert "word/comments.xml" not in entries_of(book)
    assert [each.replace("[commentReference]", "") for each in word_paragraphs(text)] == word_paragraphs(book)
    assert word_paragraphs(text, "footnotes") == word_paragraphs(book, "footnotes")
    [(place, comment)] = WordFile(text).comments()
    assert place.startswith("Ночью")
    assert "Too <dry> & flat" in comment
    assert b"/word/comments.xml" in entries_of(text)["[Content_Types].xml"]
    assert "\U0010f7a6".encode() not in b"".join(entries_of(text).values())

    table = WordFile(story.export("table.docx", "--as", "table"))
    rows = [[text_of(cell) for cell in row] for row in table.all("tr")]
    assert ['"Look at the map," said the cook.', "— Посмотри на карту, — сказал кок."] in rows
    assert ["A Test Book", translate("A Test Book")] in rows
    assert table.comments() == [(place, comment)]


@pytest.mark.parametrize("flags", [[], ["--as", "table"], ["--as", "book"], ["--bilingual"]], ids=" ".join)
def test_a_file_that_was_only_saved_again_changes_nothing_with_or_without_its_stamp(story, tomeglot, flags):
    word = WordFile(story.export("out.docx", *flags)).save_again()
    for file in (word.save(story.folder / "saved.docx"), word.drop_bookmarks().save()):
        report = tomeglot.take_in(file)
        assert (report["changed"], report["remarks"], tomeglot.edits()) == (0, [], [])
        assert report["unchanged"] >= 9
    assert tomeglot.take_in(word.replace("Капитан", "Шкипер").save())["changed"] == 1
    assert story.changes() == ["Шкипер молчал весь тот день."]


@LAYOUTS
@TRACKING
def test_edits_keep_their_markup_and_survive_a_rerun(story, tomeglot, translator, layout, tracked):
    word = WordFile(story.export("out.docx", "--as", layout), tracked)
    word.replace("сказал нет.", "крикнул", within="Дважды").replace("Дважды", "Нет! Трижды")
    word.replace("Посмотри", "Взгляни").replace("карту", "эту схему").replace("палубу", "доски")
    word.replace("красной", '<b2> & "алой"').replace("Хлеб", "Сухари").replace("старых", "бывалых")
    word.replace("Капитан молчал весь тот день.", "Ни звука от шкипера!").replace("Буря", "Шторм")
    assert tomeglot.take_in(word.save_again().save())["changed"] == 8
    expected = [
        "Шторм",
        f"Я <em>крикнул</em>{NOTE_MARK} Нет! Трижды, и никто не услышал.",
        "Ни звука от шкипера!",
        '— Взгляни на <a href="https://example.org/">эту схему</a>, — сказал кок.',
        "Дождь падал на доски<br/>и на море.",
        "На табличке было &lt;i1&gt; &lt;\u2060b2&gt; &amp; «алой» краской.",
        "Сухари и соль",
        "Слово бывалых моряков.",
    ]
    assert story.changes() == expected

    tomeglot.run("redo", PROJECT, "--chapters", "1")
    assert set(expected) < set(story.rerun())
    assert tomeglot.take_in("out.docx")["changed"] == 0


def test_italics_follow_the_editor(story, tomeglot):
    word = WordFile(story.export("out.docx"))
    word.italicise("сказал нет", on=False).italicise("никто").italicise("молчал")
    assert tomeglot.take_in(word.save())["remarks"] == []
    assert story.changes() == [
        f"Я сказал нет.{NOTE_MARK} Дважды, и <em>никто</em> не услышал.",
        "Капитан <em>молчал</em> весь тот день.",
    ]
    tomeglot.take_in(
        WordFile(story.export("again.docx")).italicise("никто", on=False).italicise("молчал", on=False).save()
    )
    assert story.changes() == [f"Я сказал нет.{NOTE_MARK} Дважды, и никто не услышал."]


def test_a_note_mark_can_be_moved_but_not_lost(story, tomeglot):
    word = WordFile(story.export("out.docx"))
    mark = word.all("footnoteReference")[0].getparent()
    mark.getparent().append(mark)
    tomeglot.take_in(word.save())
    assert story.changes() == [f"Я <em>сказал</em> нет. Дважды, и никто не услышал.{NOTE_MARK}"]
    word.remove(mark)
    report = tomeglot.take_in(word.replace("Дважды", "Трижды").save(), code=3)
    assert (kinds(report["remarks"]), kinds(report["left_out"])) == (["markup"], ["deleted"])
    assert story.changes() == [f"Я <em>сказал</em> нет.{NOTE_MARK} Трижды, и никто не услышал."]


@LAYOUTS
@TRACKING
def test_a_paragraph_is_split(story, tomeglot, layout, tracked):
    word = WordFile(story.export("out.docx", "--as", layout), tracked)
    word.split_before("Он порвал").split_before("Мы гребли").replace("Мы гребли до рассвета", "Все сидели на вёслах")
    word.split_before("Дважды")
    assert tomeglot.take_in(word.save())["remarks"] == []
    assert story.rerun()[1:6] == [
        f"Я <em>сказал</em> нет.{NOTE_MARK}",
        "Дважды, и никто не услышал.",
        "Ночью поднялся ветер.",
        "Он порвал парус.",
        "Все сидели на вёслах.",
    ]


@TRACKING
def test_paragraphs_are_joined_and_parted_again(story, tomeglot, tracked):
    word = WordFile(story.export("out.docx"), tracked).merge_with_next("рассвета")
    for words, new, joined in (
        ("тот", "этот", "Ночью поднялся ветер. Он порвал парус. Мы гребли до рассвета. Капитан молчал весь этот день."),
        (
            "рассвета.",
            "рассвета, а",
            "Ночью поднялся ветер. Он порвал парус. Мы гребли до рассвета, а Капитан молчал весь этот день.",
        ),
        (
            "ветер. Он порвал парус. Мы гребли",
            "ветер",
            "Ночью поднялся ветер до рассвета, а Капитан молчал весь этот день.",
        ),
    ):
        assert tomeglot.take_in(word.replace(words, new).save())["remarks"] == []
        assert story.rerun() == [*story.before[:2], joined, *story.before[4:]]
    tomeglot.take_in(WordFile(story.export("again.docx"), tracked).split_before("Капитан").save())
    assert story.rerun()[2:4] == ["Ночью поднялся ветер до рассвета, а", "Капитан молчал весь этот день."]


def test_a_heading_is_neither_joined_nor_left_out(story, tomeglot):
    merged = WordFile(story.export("out.docx")).merge_with_next("Буря")
    assert (kinds(tomeglot.take_in(merged.save())["remarks"]), story.changes()) == (["merged"], [])
    report = tomeglot.take_in(WordFile(story.export("again.docx")).delete("Буря").save(), code=3)
    assert (kinds(report["left_out"]), story.changes()) == (["deleted"], [])


def test_typed_dashes_and_nested_quotes_get_the_books_typography(story, tomeglot):
    word = WordFile(story.export("out.docx")).replace(
        "Капитан молчал", '- Судно «шхуна «Заря»» - не "яхта", – сказал он и молчал'
    )
    tomeglot.take_in(word.add_note_after("парус", 'То есть "грот" - главный.').save())
    noted, said = (text.replace("\u00a0", " ") for text in tomeglot.edits())
    assert "<n0>То есть «грот» — главный.</n0>" in noted
    assert said == "— Судно «шхуна „Заря“» — не «яхта», — сказал он и молчал весь тот день."


@TRACKING
@pytest.mark.parametrize("is_stamped", [True, False])
def test_what_is_added_or_missing_is_listed_and_taken_if_the_file_is_known(story, tomeglot, tracked, is_stamped):
    word = WordFile(story.export("out.docx"), tracked).replace("Хлеб и", "Хлеб да").replace("* * *", "§")
    word.delete("Капитан").replace("парус", "кливер").add_after("Дождь", "Проверить это место!")
    (word if is_stamped else word.drop_bookmarks()).move_after("На табличке", "соль").save()

    said = tomeglot.run("import", PROJECT, "out.docx", "--dry-run", code=3).stdout
    assert ("Проверить это место!" in said, "Would import" in said, tomeglot.edits()) == (True, True, [])
    report = tomeglot.take_in("out.docx", code=3)
    assert {each["kind"]: each["text"] for each in report["left_out"] + report["remarks"]} == {
        "omitted" if is_stamped else "deleted": "Капитан молчал весь тот день.",
        "fixed": "§",
        "inserted" if is_stamped else "added": "Проверить это место!",
        "moved": ANY,  # either of the two that have changed places
    }
    expected = [text.replace("парус", "кливер").replace("Хлеб и", "Хлеб да") for text in story.before]
    if is_stamped:
        expected = [*expected[:3], *expected[4:7], "Проверить это место!", *expected[7:]]
    assert story.rerun() == expected


def test_the_bold_that_a_word_processor_writes_into_a_whole_cell_is_no_edit(tomeglot):
    cells = "".join(f"<w:tc>{paragraph(run(text))}</w:tc>" for text in ("Wind and weather", "Days at sea"))
    write_docx(tomeglot.folder / "book.docx", f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>")
    tomeglot.translate(*QUICKLY, book="book.docx")
    tomeglot.run("export", PROJECT, "-o", "out.docx")
    tomeglot.take_in(
        WordFile(tomeglot.folder / "out.docx").embolden(translate("Wind and weather")).embolden("сеа").save()
    )
    assert tomeglot.edits() == [translate("Days at <b0>sea</b0>")]


def test_half_a_chapter_that_is_missing_at_the_end_stays_in_the_book(tomeglot):
    texts = [translate(text) for text in tomeglot.write(prose(12, 60))]
    tomeglot.translate(*QUICKLY)
    tomeglot.run("export", PROJECT, "-o", "out.docx")
    word = WordFile(tomeglot.folder / "out.docx")
    for text in texts[6:]:
        word.delete(text)
    assert (kinds(tomeglot.take_in(word.save(), code=3)["left_out"]), tomeglot.edits()) == (["deleted"], [])


def test_a_table_may_lose_rows_and_have_its_source_touched(story, tomeglot):
    word = WordFile(story.export("out.docx", "--as", "table"))
    word.replace("captain", "skipper").replace("Капитан молчал весь тот день.", "Ни звука.")
    row = word.paragraph("Хлеб").getparent().getparent()
    row.insert(0, element("trPr", word.change("del")))
    assert kinds(tomeglot.take_in(word.save(), code=3)["left_out"]) == ["fixed"]
    assert story.changes() == ["Ни звука.", ""]
    word = WordFile(story.export("again.docx", "--as", "table")).replace("∅", "Сухари")
    tomeglot.take_in(word.save())
    assert story.changes() == ["Ни звука.", "Сухари"]


@LAYOUTS
def test_an_editor_can_translate_what_the_models_have_not(tomeglot, layout):
    source = tomeglot.write(["Chapter 1", *prose(2, 60), "Chapter 2", "Yes.", "Yes.", "Yes."])
    tomeglot.translate(*QUICKLY, "--chapters", "1")
    tomeglot.run("export", PROJECT, "-o", "out.docx", "--as", layout, code=3)
    word = WordFile(tomeglot.folder / "out.docx")
    assert [place for place, _ in word.comments()] == source[3:]
    places = [mark.getparent() for mark in word.all("commentRangeStart")]
    tomeglot.take_in(word.replace("Yes.", "Да.", places[1]).replace("Yes.", "Ага.", places[3]).save())
    tomeglot.translate(*QUICKLY)
    assert tomeglot.result()[4:] == ["Да.", translate("Yes."), "Ага."]


def test_a_book_that_came_as_docx_keeps_its_own_comments_and_comes_back(tomeglot, proofreader):
    said = paragraph(run("I "), run("said", "<w:i/>"), run(" no."), '<w:r><w:footnoteReference w:id="1"/></w:r>')
    book = write_docx(
        tomeglot.folder / "book.docx",
        said + paragraph(run("The sea rose in "), field("DATE", "May"), run(", and it stayed high for many weeks.")),
        "A short note.",
    )
    entries = entries_of(book)
    relationship = '<Relationship Id="c" Type="a/comments" Target="said.xml"/></Relationships>'
    links = "word/_rels/document.xml.rels"
    entries[links] = entries[links].replace(b"</Relationships>", relationship.encode())
    own = f'<w:comment w:id="0">{paragraph(run("Mine."))}</w:comment>'
    write_zip(book, entries | {"word/said.xml": f'<w:comments xmlns:w="{WORD}">{own}</w:comments>'})
    flat = {"notes": [{"paragraph": 1, "problem": "Flat"}]}
    proofreader.on("review", then=lambda request: flat if "short note" in request.user else None)
    tomeglot.translate("--skip", "glossary,summary", book="book.docx")

    tomeglot.run("export", PROJECT, "-o", "out.docx")
    mine, ours = word_paragraphs(tomeglot.folder / "out.docx", "said")
    assert (mine, ours) == (translate("Mine."), "“А схорт ноте.” note: Flat")
    # LibreOffice opens no file with a comment in a footnote.
    assert word_paragraphs(tomeglot.folder / "out.docx")[0].endswith("[footnoteReference][commentReference]")
    for name, words, new in (("out.docx", "said", "крикнул"), ("book.ru.docx", "short", "краткая")):
        word = WordFile(tomeglot.folder / name).replace(translate(words), new)
        word.all("t")[[each.text for each in word.all("t")].index(translate("May"))].text = "июнь"  # as on opening
        tomeglot.take_in(word.save(), code=None)
    assert tomeglot.edits() == ["И <i1>крикнул</i1> но.", "А краткая ноте."]


@TRACKING
@pytest.mark.slow
def test_any_mix_of_edits_lands_in_the_right_paragraphs(tomeglot, tracked):
    """The book has only 60 different words, which makes every paragraph look like its neighbours."""
    rng = random.Random(7)
    expected = [translate(text) for text in tomeglot.write(prose(150, 150))]
    tomeglot.translate(*QUICKLY)
    tomeglot.run("export", PROJECT, "-o", "out.docx")
    word, listed = WordFile(tomeglot.folder / "out.docx", tracked), []
    paragraphs = word.all("p")[: len(expected)]
    for index, node in enumerate(paragraphs):
        for old in rng.sample([each for each in expected[index].split() if expected[index].count(each) == 1], 3):
            word.replace(old, old.upper() + "ь" if old[-1] != "." else old, node)
        expected[index] = text_of(node)
    for index in range(1, len(expected) - 1, 3):
        node, action = paragraphs[index], rng.choice(["split", "merge", "delete", "add", "rewrite"])
        if action == "split":
            word.split_before(expected[index].split(". ", 1)[1], node)
            expected[index] = expected[index].replace(". ", ".\n", 1)
        elif action == "merge":
            word.merge_with_next(node)
            expected[index : index + 2] = [" ".join(expected[index : index + 2]), ""]
        elif action == "delete":
            word.delete(node)
            expected[index] = ""
            listed.append("omitted")
        elif action == "add":
            word.add_after(node, added := translate(prose(1, 150, seed=index + 1)[0]))
            expected[index] += f"\n{added}"
            listed.append("inserted")
        else:
            expected[index] = f"Совсем другое начало номер {index}."
            node[:] = [new_run(expected[index])]
    assert kinds(tomeglot.take_in(word.save())["remarks"]) == listed
    tomeglot.translate(*QUICKLY)
    assert tomeglot.result() == [part for text in expected for part in text.splitlines()]
