"""The model sees whole words, sentences and paragraphs, and what it does not see survives."""

import json
import re
import textwrap
from xml.etree import ElementTree

import pytest

from support.books import body_of, entry_of, page, prose, write_epub
from support.other_books import entries_of, fb2, paragraph, run, word_paragraphs, write_docx
from support.scripted_server import numbered, translate

QUICK = ("--mode", "draft", "--skip", "glossary")
LABELS = {"A Test Book", "The Storm", "Page", "A tale."}


class Shelf:
    """Translates a book of one page, and gives what the model was sent and what was written."""

    def __init__(self, tomeglot, translator):
        self.tomeglot, self.translator, self.folder = tomeglot, translator, tomeglot.folder

    def translated(self, name, *flags):
        out = self.folder / f"out.{name.split('.')[-1]}"
        self.tomeglot.translate("-o", out, *QUICK, *flags, book=name)
        texts = [text for request in self.translator.of("draft") for text in request.paragraphs]
        return [text for text in texts if text not in LABELS], out

    def epub(self, body, *flags, css=None):
        extra = {}
        if css:
            package = entry_of(write_epub(self.folder / "book.epub", [""]), "OPS/book.opf")
            items = "".join(f'<item id="{name}" href="{name}.css" media-type="text/css"/>' for name in "ab")
            extra = {
                "OPS/book.opf": package.replace("</manifest>", f"{items}</manifest>"),
                "OPS/Text/ch 1.xhtml": page(body).replace("</head>", '<link rel="stylesheet" href="../a.css"/></head>'),
                "OPS/a.css": '@import url("b.css");',
                "OPS/b.css": css,
            }
        write_epub(self.folder / "book.epub", [body], extra=extra)
        sent, out = self.translated("book.epub", *flags)
        return sent, body_of(out)

    def docx(self, body, *flags):
        write_docx(self.folder / "book.docx", body)
        return self.translated("book.docx", *flags)

    def file(self, name, content, *flags):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        sent, out = self.translated(name, *flags)
        return sent, out.read_text()

    def paragraphs(self, kind, texts, *flags):
        """A book with no markup but its paragraphs. What was written comes back as paragraphs too."""
        markup = "\n".join(f"<p>{text}</p>" for text in texts)
        if kind == "docx":
            sent, out = self.docx("".join(paragraph(run(text)) for text in texts), *flags)
            return sent, word_paragraphs(out)
        if kind in ("md", "txt"):
            sent, out = self.file(f"book.{kind}", "\n\n".join(texts) + "\n", *flags)
            return sent, out.strip().split("\n\n")
        if kind == "epub":
            sent, out = self.epub(markup, *flags)
        else:
            sent, out = self.file(
                f"book.{kind}", fb2(f"<section>{markup}</section>") if kind == "fb2" else markup, *flags
            )
        return sent, re.findall("<p>(.*?)</p>", out.split("</description>")[-1])

    def answer(self, *lines):
        self.translator.on("draft", numbered(lines))


@pytest.fixture
def shelf(tomeglot, translator):
    return Shelf(tomeglot, translator)


EVERY_FORMAT = pytest.mark.parametrize("kind", ["epub", "html", "fb2", "docx", "md", "txt"])


def assert_seen_as(shelf, rows, **options):
    sent, written = shelf.epub("".join(f"<p>{source}</p>" for source, _ in rows), **options)
    assert sent == [seen for _, seen in rows]
    return written


def test_kobo_spans_are_not_sent_and_come_back_around_their_sentences(shelf):
    def kepub(*sentences):
        spans = (f'<span class="koboSpan" id="kobo.{n}.1">{text}</span>' for n, text in enumerate(sentences, 1))
        return f"<p>{''.join(spans)}</p>"

    shelf.answer("Паром в тот вечер пришёл поздно. Ни <i1>одной</i1> лампы. Она ушла домой.")
    sent, written = shelf.epub(kepub("The ferry was late. ", "Nobody had a <i>single</i> lamp. ", "She went home."))
    assert sent == ["The ferry was late. Nobody had a <i1>single</i1> lamp. She went home."]
    assert written == kepub("Паром в тот вечер пришёл поздно. ", "Ни <i>одной</i> лампы. ", "Она ушла домой.")


@pytest.mark.parametrize(
    "reply",
    [
        "<i1>Раз. Два.</i1> <a2>Три. Четыре.</a2>",
        "Раз <a2>и <i1>два</i1></a2>",
        "<a2>Раз два. <i1>Три</i1> да.</a2> Всё",
    ],
)
def test_link_targets_survive_wherever_the_model_puts_its_tags(shelf, reply):
    shelf.answer(reply)
    source = (
        '<p><span id="a">One <i>two</i>. </span><span id="b">Th<a id="c"/>ree <!-- kept --><a name="d">four</a>. '
        '</span><span id="e"><a href="#a">Five</a> <span id="f" lang="en">six</span>.</span></p>'
    )
    sent, written = shelf.epub(source)
    assert sent == ["One <i1>two</i1>. Three four. <a2>Five</a2> six."]
    assert sorted(re.findall('(?:id|name)="(.)"', written)) == list("abcdef")
    root = ElementTree.fromstring(written)
    assert "".join(root.itertext()) == re.sub("<.*?>", "", reply)
    assert "<!-- kept -->" in written and not root.findall(".//a//a")


def test_no_tag_stands_within_a_word(shelf):
    rows = [
        (
            '<span lang="en-GB">So Fran</span><span lang="ar">ç</span><span lang="en-GB">oise came.</span>',
            "So Françoise came.",
        ),
        ('So Zo<span style="font-family: X">ë</span> didn<font face="X">’</font>t.', "So Zoë didn’t."),
        ("It read N<small>O</small> S<small>TRANGERS</small> now.", "It read NO STRANGERS now."),
        ("It was <i>un</i>kind of him.", "It was <i1>unkind</i1> of him."),
        ('On the <i>Bel</i><i class="a">l</i><i>ona</i> <i>herself</i>, sir.', "On the <i1>Bellona herself</i1>, sir."),
        ("<b>Th</b>e <b>fer</b>ry <b>ca</b>me <b>ve</b>ry <b>la</b>te.", "The ferry came very late."),
        ('See the <a href="#m">map</a>s of Lon<wbr/>don.', "See the <a1>maps</a1> of London."),
        ("Ask M<sup>lle</sup> Roux.", "Ask M<s1>lle</s1> Roux."),
        ('He said <span lang="fr">merci</span> and left the house.', "He said <s1>merci</s1> and left the house."),
        ('It was<span class="space"> </span>late.', "It was late."),
    ]
    assert_seen_as(shelf, rows)


CSS = """
/* .plain { color: red } */
p { font-family: "Minion"; font-size: 11pt }
span { margin: 0; font: inherit; vertical-align: baseline }
.plain { font-family: Minion, serif; font-size: 1.02em; font-weight: 400; color: #000; letter-spacing: -0.01em }
span.slanted, .other { font-style: italic !important }
p span.slanted { font-style: normal }
.heavy { font-weight: 700 }
.caps { font-variant: small-caps }
blockquote .quoted, div > .quoted { color: red }
@media print { .printed { text-decoration: underline } }
.line { display: block }
.courier { font-family: Courier }
.koboSpan { -webkit-text-combine: inherit }
"""


def test_a_span_is_tagged_only_if_the_style_sheet_gives_it_a_look(shelf):
    rows = [
        ('One <span class="plain">two</span> <span class="unknown koboSpan">three</span>.', "One two three."),
        (
            'One <span class="slanted">two</span> <span class="plain heavy">four</span>.',
            "One <i1>two</i1> <b2>four</b2>.",
        ),
        ('One <span class="caps">two</span> <span class="quoted">five</span>.', "One <s1>two</s1> five."),
        ('One <span class="printed">six</span>.', "One <s1>six</s1>."),
        ('One <i>two <span class="other">seven</span></i>.', "One <i1>two seven</i1>."),
        ('One <span style="mso-bidi-font-weight: bold">eight</span>.', "One eight."),
        ('<span class="line">the sea</span><span class="line">the sky</span>', "<s1>the sea</s1><s2>the sky</s2>"),
    ]
    assert 'Оне <span class="slanted">тшо</span>' in assert_seen_as(shelf, rows, css=CSS)


def test_the_look_that_all_the_text_has_is_kept_without_a_tag(shelf):
    shelf.answer("Он <i1>не</i1> пришёл.")
    typed = '<span class="courier"{}>{}</span>'.format
    sent, written = shelf.epub(
        "<p>" + typed(' id="a"', "He did ") + '<span class="other">not</span>' + typed("", " come.") + "</p>", css=CSS
    )
    assert sent == ["He did <i1>not</i1> come."]
    italic = '<span class="other">не</span>'
    assert written == "<p>" + typed(' id="a"', "") + typed("", "Он ") + italic + typed("", " пришёл.") + "</p>"


def test_any_class_may_have_a_look_if_the_style_sheet_is_elsewhere(shelf):
    source = "<link rel=stylesheet href=site.css><p>One <span class=a>two</span> <span id=b>three</span>."
    assert shelf.file("book.html", source)[0] == ["One <s1>two</s1> three."]


def test_a_drop_cap_within_a_kobo_span_stays_one(shelf):
    shelf.answer("Море встало. Всё.")
    sent, written = shelf.epub('<p><span id="a"><big>T</big>he sea rose. </span><span id="b">The end.</span></p>')
    assert sent == ["The sea rose. The end."]
    assert written == '<p><span id="a"><big>М</big>оре встало. </span><span id="b">Всё.</span></p>'


def test_word_runs_that_look_alike_are_one(shelf):
    bookmark = '<w:bookmarkStart w:id="0" w:name="_GoBack"/><w:bookmarkEnd w:id="0"/>'
    fitted = '<w:color w:val="000000"/><w:spacing w:val="-3"/><w:kern w:val="2"/><w:szCs w:val="20"/><w:b w:val="0"/>'
    pieces = [
        run("So Fran"),
        run("ç", '<w:rFonts w:ascii="X"/>'),
        run("oise ca"),
        bookmark,
        run("me "),
        run("home ", fitted),
    ]
    sent, out = shelf.docx(
        paragraph(*pieces, run("late", '<w:color w:val="FF0000"/>'), run(" and "), run("un", "<w:i/>"), run("seen."))
    )
    assert sent == ["So Françoise came home <s1>late</s1> and <i2>unseen</i2>."]
    assert word_paragraphs(out) == [translate("So Françoise came home late and *unseen*.")]
    assert bookmark in entries_of(out)["word/document.xml"].decode()


def test_fb2_styles_with_no_look_are_not_sent(shelf):
    body = '<section><p>So <style name="a">Fran</style>çoise was <emphasis>un</emphasis>seen.</p></section>'
    assert shelf.file("book.fb2", fb2(body))[0] == ["So Françoise was <i1>unseen</i1>."]


def test_html_within_markdown_is_sifted_too(shelf):
    shelf.answer("Она <a3>там</a3> <b2>совсем</b2> <i1>одна</i1>.")
    sent, written = shelf.file(
        "book.md", '<span id="a">Fran</span>çoise was *un*seen, <b>all</b> <a href="x">alone</a>.\n'
    )
    assert sent == ["Françoise was <i1>unseen</i1>, <b2>all</b2> <a3>alone</a3>."]
    assert written == '<span id="a">Она </span><a href="x">там</a> <b>совсем</b> *одна*.\n'


@EVERY_FORMAT
def test_typesetting_characters_are_plain_letters_for_the_model(shelf, kind):
    sent, _ = shelf.paragraphs(
        kind, ["Old Mor\u00adrin ﬁnally re\u200bmem\u200dbered\u2060—Jean\u2011Luc\ufeff.", "\u200b"]
    )
    assert sent == ["Old Morrin finally remembered—Jean-Luc."]


def test_a_name_with_a_soft_hyphen_reaches_the_prompt(tomeglot, translator):
    write_epub(tomeglot.folder / "book.epub", ["<p>That evening old Mor\u00adrin came home.</p>"])
    (tomeglot.folder / "names.csv").write_text("source,target\nMorrin,Маррен\n")
    tomeglot.translate("--mode", "draft", "--glossary", "names.csv", book="book.epub", code=None)
    assert "Маррен" in json.dumps(translator.of("draft")[0].body, ensure_ascii=False)


def test_page_numbers_are_kept_and_not_sent(shelf, tomeglot):
    marks = [
        '<span epub:type="pagebreak" id="p47">47</span>',
        '<span class="pagenum"><a id="p48">[Pg 48]</a></span>',
        '<span role="doc-pagebreak" id="p49" aria-label="49"/>',
        '<span class="page-number">xii</span>',
        "[Pg 51]",
    ]
    source = "<p>He brought {}horses and remem{}bered the ro{}ad. {}It was {} long.</p>".format(*marks)
    sent, written = shelf.epub(source + '<p><span class="pagenum">[Page 52]</span></p>')
    assert sent == ["He brought horses and remembered the road. It was long."]
    assert written.startswith(f"<p>Хе броугхт {marks[0]}хорсес")
    assert re.fullmatch(".*".join(map(re.escape, ["", *marks, " лонг.</p>", ""])), written)
    assert re.sub("|".join(map(re.escape, marks)), "", written).startswith(f"<p>{translate(sent[0][:-6])} ")
    assert [item["message"] for item in tomeglot.status()["skipped"]] == ["a page number"]


def test_a_numeral_that_starts_a_new_page_is_still_a_heading(tomeglot):
    write_epub(tomeglot.folder / "book.epub", ['<p>One.</p><h2 class="page-break">2</h2><p>Two.</p>'])
    assert chapter_titles(tomeglot, "book.epub", "en")[:2] == ["", "2"]


def test_a_page_number_in_plain_text_is_kept_and_not_sent(shelf):
    assert shelf.file("book.txt", "He brought [Pg 7] horses.\n") == (
        ["He brought horses."],
        "Хе броугхт [Pg 7] хорсес.\n",
    )


def test_a_letter_that_is_drawn_as_a_picture_is_that_letter(shelf):
    shelf.answer("Ёсида", "Мори <x1/> Огай")
    body = (
        '<p><img class="gaiji" id="g" src="a.png" alt="𠮷"/>田さんが来た。</p>'
        '<p>森<ruby><img src="b.png" alt="鷗"/>外<rt>おうがい</rt></ruby>の<img src="c.png" alt="絵"/>だ。</p>'
    )
    sent, written = shelf.epub(body, "--from", "ja", "--chapters", "1")
    assert sent == ["𠮷田さんが来た。", "森鷗外の<x1/>だ。"]
    assert written == '<p><span id="g"></span>Ёсида</p><p>Мори <img src="c.png" alt="絵"/> Огай</p>'


def test_a_picture_of_a_letter_within_a_word_is_that_letter_in_word_too(shelf):
    picture = '<w:r><w:drawing><w:docPr descr="ō"/></w:drawing></w:r>'
    assert shelf.docx(paragraph(run("To Ky"), picture, run("to we went.")))[0] == ["To Kyōto we went."]


PRINTED = [
    "The harbour master told the whole crew on that wet morning that he would not give up the lease, whatever Mr. "
    "Morrin and the council might decide about it.",
    "Had she seen the lantern?",
    "On the day after that she carried the letter down to the water and waited there until the tide had turned, though "
    "nobody had asked her to do so and nobody at all came down to look at her.",
    "Nobody on the quay had thought to bring a lamp, so that the crates were counted twice in the dark.",
]
PRINTED_LINES = [line for text in PRINTED for line in textwrap.wrap(text, 56)]


@EVERY_FORMAT
def test_printed_lines_are_joined_into_paragraphs(shelf, kind):
    assert shelf.paragraphs(kind, PRINTED_LINES) == (PRINTED, [translate(text) for text in PRINTED])


def test_printed_lines_that_end_in_line_breaks_are_joined(shelf):
    sent, written = shelf.epub(f"<p>{'<br/>'.join(PRINTED_LINES)}</p>")
    assert (sent, written) == (PRINTED, f"<p>{'<br/>'.join(map(translate, PRINTED))}</p>")


def test_joined_lines_keep_their_targets_their_italics_and_whole_words(shelf):
    body = (
        "<p>The harbour master told the <i>whole crew on that wet</i></p>\n"
        '<p id="a"><i>morning</i> that he would not give up the well-known lan-</p><a id="b"/>'
        "<p>tern on the north quay, whatever the very same well-</p>"
        "<p>known council might then decide about it at the next</p><p>meeting.</p>"
    )
    sent, written = shelf.epub(body)
    assert sent == [
        "The harbour master told the <i1>whole crew on that wet morning</i1> that he would not give up the well-known "
        "lantern on the north quay, whatever the very same well-known council might then decide about it at the "
        "next meeting."
    ]
    assert (written.count("<p"), re.findall('id="(.)"', written)) == (1, ["a", "b"])


def test_what_is_not_translated_keeps_its_bytes(tomeglot):
    body = "\n".join(f'<p class="a">{line}</p>' for line in PRINTED_LINES)
    body += '<p><span id="a">Fran</span>ç<a id="b"/>oi\u00adse <span class="pagenum">4</span>came.</p>'
    write_epub(tomeglot.folder / "book.epub", ["<p>One.</p>", body])
    tomeglot.translate("--pseudo", "--chapters", "1", "-o", "out.epub", book="book.epub")
    assert body_of(tomeglot.folder / "out.epub", 2) == body


def test_a_bilingual_book_has_the_joined_source_once(shelf):
    _, written = shelf.epub("".join(f"<p>{line}</p>" for line in PRINTED_LINES), "--bilingual")
    texts = ["".join(each.itertext()) for each in ElementTree.fromstring(f"<a>{written}</a>")]
    assert texts == [text for source in PRINTED for text in (source, translate(source))]


VERSES = {
    "capitals": [
        "The harbour lights were burning low along the northern shore",
        "And all the boats that left at dawn would come to us no more",
        "The women waited on the quay until the tide had turned",
        "And no one spoke of what they saw or what the sea had earned.",
    ],
    "free": [
        "so much was left",
        "on the quay that morning when the boats had gone",
        "a lamp",
        "and the rain",
        "falling.",
    ],
    "even": [
        "the harbour lights were burning low along the shore,",
        "and all the boats that left at dawn came back no more;",
        "the women waited on the quay and watched the tide,",
        "and no one spoke of what they saw, and no one cried.",
    ],
    "ode": [
        "O harbour! O lantern! O all you boats that go out at dawn and come not back!",
        "Have we not waited long enough?",
        "O tide!",
    ],
}


def test_verse_stays_verse(shelf):
    as_lines = "".join(f"<div>{''.join(f'<p>{line}</p>' for line in lines)}</div>" for lines in VERSES.values())
    with_breaks = "".join(f"<p>{'<br/>'.join(lines)}</p>" for lines in VERSES.values())
    labelled = f'<div class="poem">{"".join(f"<p>{line}</p>" for line in PRINTED_LINES)}</div>'
    sent, _ = shelf.epub(as_lines + with_breaks + labelled)
    assert [re.sub(r"<x\d/> ", "/", text) for text in sent] == [
        *(line for lines in VERSES.values() for line in lines),
        *("/".join(lines) for lines in VERSES.values()),
        *PRINTED_LINES,
    ]


@pytest.mark.parametrize("kind", ["epub", "spans", "md", "docx"])
def test_paragraphs_that_one_line_break_parts_are_a_paragraph_each(shelf, kind):
    texts = [*prose(2, length=90), "Yes.", "The sea is wide,", "the night is long.", *prose(1, length=90, seed=2)]
    if kind == "docx":
        sent, out = shelf.docx(paragraph("<w:r><w:br/></w:r>".join(map(run, texts))))
        assert word_paragraphs(out) == ["[br]".join(map(translate, texts))]
    elif kind == "md":
        sent, written = shelf.file("book.md", "\\\n".join(texts))
        assert written.count("\\\n") == len(texts) - 1
    else:
        line = "{}<br/>\n" if kind == "epub" else "<span>{}<br/></span>"
        sent, written = shelf.epub(f"<div>{''.join(map(line.format, texts))}</div>")
        assert written.count("<br/>") == len(texts)
    verse = "The sea is wide,<x1/> the night is long." + "<x2/>" * (kind == "spans")
    assert sent == [*texts[:3], verse, texts[-1]]


def chapter_titles(tomeglot, book, language):
    report = json.loads(tomeglot.translate("--from", language, "--dry-run", "--json", book=book).stdout)
    return [chapter["title"] for chapter in report["chapters"]]


def test_episodes_are_chapters(tomeglot):
    titles = [
        "1화",
        "002화. 비가 왔다.",
        "제 3 화",
        "[4화]",
        "바다의 노래 5화",
        "6話",
        "７話　雨",
        "【第8話】港",
        "九章",
    ]
    sentences = ["1화를 읽었다.", "3장 남았다.", "2話まで読んだ。", "1話、2話と読んで", "그는 전화"]
    tomeglot.write([text for title in titles for text in (title, *sentences)])
    assert chapter_titles(tomeglot, "book.txt", "ko") == titles


@pytest.mark.parametrize("line", ["<p>{}</p>", "{}<br/>"])
def test_episodes_within_one_page_are_chapters(tomeglot, line):
    story = "その朝、彼女は港で古い船を待っていたが、だれも来なかったので、静かに家へ帰っていった。"
    lines = "".join(map(line.format, ["1話", story, story, "2話", story, story]))
    write_epub(tomeglot.folder / "book.epub", [f"<div>{lines}</div>"])
    assert chapter_titles(tomeglot, "book.epub", "ja")[:2] == ["1話", "2話"]


def test_a_wrong_language_on_a_paragraph_becomes_the_targets(shelf):
    shelf.answer("Паром опоздал.", "Да.", "Guten Morgen, mein lieber Freund.")
    body = '<p lang="{0}" xml:lang="{0}">{1}</p><p><span lang="{0}">{2}</span></p><p lang="de-DE">{3}</p>'.format
    german = "Guten Morgen, mein lieber Freund."
    _, written = shelf.epub(body("de-DE", "The ferry was late.", "Yes.", german), "--chapters", "1")
    assert written == body("ru", "Паром опоздал.", "Да.", german)


def test_a_wrong_language_is_noticed_within_one_script(shelf):
    spanish = "El transbordador llegó tarde aquella noche, y nadie en el muelle había pensado en traer una lámpara."
    french = "Il ne faut jamais dire que la mer est calme avant que le dernier bateau ne soit rentré au port."
    shelf.answer(spanish, "Sí.", french)
    body = '<p lang="{0}">{1}</p><p lang="{0}">{2}</p><p lang="fr">{3}</p>'.format
    _, written = shelf.epub(body("de", PRINTED[3], "Yes.", french), "--to", "es", "--chapters", "1")
    assert written == body("es", spanish, "Sí.", french)


def test_a_wrong_language_in_fb2_becomes_the_targets(shelf):
    _, written = shelf.file("book.fb2", fb2('<section xml:lang="de"><p xml:lang="de">The sea.</p></section>'))
    assert '<section xml:lang="ru"><p xml:lang="ru">Тхе сеа.</p>' in written


@pytest.mark.parametrize(
    "head",
    [
        '<meta name="viewport"><script charset="utf-8" src="a.js"></script><meta charset="windows-1251">',
        '<!-- <meta charset="utf-8"> --><meta http-equiv="Content-Type" content="text/html; charset = windows-1251">',
        f'<meta name="a" content="charset=utf-8"><script>{"a();" * 2000}</script><META CHARSET=windows-1251>',
    ],
    ids=["script", "comment", "late"],
)
def test_only_a_meta_element_declares_a_pages_encoding(shelf, head):
    shelf.answer("Yes.")
    sent, written = shelf.file("book.html", f"<head>{head}</head><p>Да.".encode("cp1251"), "--from", "ru", "--to", "en")
    assert sent == ["Да."] and "1251" not in written


@pytest.mark.parametrize(
    ("name", "media_type"),
    [
        ("a.xhtm", "application/xhtml+xml; charset=utf-8"),
        ("a.xml", "application/xml"),
        ("a", "text/x-oeb1-document"),
        ("a.html", ""),
    ],
)
def test_a_chapter_is_translated_whatever_its_media_type(shelf, name, media_type):
    package = entry_of(write_epub(shelf.folder / "book.epub", [""]), "OPS/book.opf")
    package = package.replace("</manifest>", f'<item id="a" href="{name}" media-type="{media_type}"/></manifest>')
    extra = {
        "OPS/book.opf": package.replace("<itemref", '<itemref idref="a"/><itemref'),
        f"OPS/{name}": page("<p>One.</p>"),
    }
    write_epub(shelf.folder / "book.epub", ["<p>Two.</p>"], extra=extra)
    sent, out = shelf.translated("book.epub")
    assert sent == ["One.", "Two."] and "<p>Оне.</p>" in entry_of(out, f"OPS/{name}")


@pytest.mark.parametrize("kind", ["epub", "html", "fb2", "md"])
def test_words_in_bare_angle_brackets_are_text(shelf, kind):
    texts = [
        "So: <You should not be here, little one.>",
        "He used <Night Eye>.",
        "So: <I am here>",
        "A <sigh> and <Title>.",
    ]
    sent, written = shelf.paragraphs(kind, texts)
    assert sent == texts
    assert [text.replace("&lt;", "<").replace("&gt;", ">").replace("\\", "") for text in written] == [
        *map(translate, texts)
    ]
