"""FB2, DOCX, Markdown and HTML translated in place, and what plain text marks by custom."""

import json
from xml.etree import ElementTree

import pytest

from support.books import prose
from support.other_books import entries_of, fb2, field, paragraph, run, word_paragraphs, write_docx, write_zip
from support.scripted_server import numbered, translate

NOTE_MARK = '<w:r><w:footnoteReference w:id="1"/></w:r>'
HEADING = '<w:pStyle w:val="Kop1"/>'


@pytest.fixture
def translated(tomeglot):
    def text_of(name, content, *flags):
        (tomeglot.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        output = tomeglot.folder / f"out.{name.split('.')[-1]}"
        tomeglot.translate("-o", output, "--mode", "draft", "--skip", "glossary", *flags, book=name)
        return output.read_bytes().decode()

    return text_of


@pytest.fixture
def word(tomeglot):
    def document_of(body, *flags, note=None):
        write_docx(tomeglot.folder / "book.docx", body, note)
        tomeglot.translate("-o", "out.docx", "--mode", "draft", "--skip", "glossary", *flags, book="book.docx")
        return tomeglot.folder / "out.docx"

    return document_of


def sent(translator):
    return [text for request in translator.of("draft") for text in request.paragraphs]


def test_fb2_keeps_its_markup_and_declares_its_language(translated):
    body = (
        "<section><title><p>The Storm</p></title><epigraph><p>Wind.</p><text-author>Anon</text-author></epigraph>"
        '<p>I <emphasis>said</emphasis> no.<a l:href="#n1" type="note">[1]</a> Then rain.</p>'
        '<poem><stanza><v>The sea</v></stanza></poem><image l:href="#c.png" alt="A ship"/></section>'
    )
    notes = '<section id="n1"><title><p>1</p></title><p>A note.</p></section>'
    expected = fb2(body, notes).replace("<lang>en</lang>", "<lang>ru</lang><src-lang>en</src-lang>")
    for words in ("The Storm", "A tale.", "Wind.", "Anon", ">I ", "said", " no.", "Then rain.", "The sea", "A ship"):
        expected = expected.replace(words, translate(words))
    out = translated("book.fb2", fb2(body, notes))
    identifier = ElementTree.fromstring(out).find(".//{*}id").text
    assert identifier != "first"
    assert out == expected.replace("A note.", "А ноте.").replace(">first<", f">{identifier}<")


def test_a_zipped_fb2_in_a_legacy_encoding_comes_back_zipped_as_utf8(tomeglot):
    book = fb2("<section><p>A café.</p></section>", encoding="windows-1252").encode("windows-1252")
    write_zip(tomeglot.folder / "book.fb2.zip", {"a.fb2": book, "read.me": "kept"})
    tomeglot.translate(book="book.fb2.zip")
    entries = entries_of(tomeglot.folder / "book.ru.fb2.zip")
    assert entries["read.me"] == b"kept"
    assert ElementTree.fromstring(entries["a.fb2"]).find("{*}body//{*}p").text == "А цафэ."
    tomeglot.run("export", "book.ru.tomeglot", "-o", "plain.fb2")
    assert (tomeglot.folder / "plain.fb2").read_bytes() == entries["a.fb2"]


def test_an_ill_formed_fb2_is_mended(translated):
    out = translated("book.fb2", fb2("<section><p>Salt & <emphasis>sea<p>Next\x01 one.</p></section>"))
    assert "<p>Салт &amp; <emphasis>сеа</emphasis></p><p>Нехт оне.</p>".replace("Нехт", translate("Next")) in out
    ElementTree.fromstring(out)


def test_word_runs_are_joined_and_keep_their_looks(word, translator):
    pieces = [run("I "), run("sa", "<w:i/>"), "<w:proofErr/>", run("id", '<w:i/><w:lang w:val="en"/>'), run(" no")]
    translator.on("draft", "[1] Нет<x2/>, <i1>сказал</i1> я.")
    out = word(paragraph(*pieces, NOTE_MARK, run(" twice.")), note="A note.")
    assert sent(translator) == ["I <i1>said</i1> no<x2/> twice.", "A note."]
    assert word_paragraphs(out) == ["Нет[footnoteReference], *сказал* я."]
    assert word_paragraphs(out, "footnotes") == ["[footnoteRef] А ноте."]
    assert b'<w:lang w:val="ru"/>' in entries_of(out)["word/document.xml"]


def test_word_keeps_tracked_changes_links_and_fields(word, translator):
    deleted = '<w:del w:id="1"><w:r><w:delText>not </w:delText></w:r></w:del>'
    inserted, link = (
        f'<w:ins w:id="2">{run("now ")}</w:ins>',
        f'<w:hyperlink r:id="hyperlink">{run("map")}</w:hyperlink>',
    )
    out = word(paragraph(run("See "), deleted, inserted, link, run(" on "), field("PAGE", "7"), run(".")))
    assert sent(translator) == ["See <x1/><s2>now </s2><a3>map</a3> on <x4/>."]
    assert word_paragraphs(out) == ["Сее [delText]нош мап он [fldChar][instrText][fldChar]7[fldChar]."]
    document = entries_of(out)["word/document.xml"].decode()
    assert deleted in document
    assert ElementTree.fromstring(document).find(".//{*}hyperlink//{*}t").text == "мап"


def test_a_word_heading_and_its_line_of_contents_share_a_rendering(word, translator):
    entry = f'<w:hyperlink w:anchor="a">{run("The Storm")}<w:r><w:tab/></w:r>{field("PAGEREF a", "2")}</w:hyperlink>'
    out = word(paragraph(entry) + paragraph(run("The Storm"), properties=HEADING))
    assert sent(translator) == ["The Storm"]
    assert word_paragraphs(out) == ["Тхе Сторм[tab][fldChar][instrText][fldChar]2[fldChar]", "Тхе Сторм"]


def test_word_tables_text_boxes_alt_text_and_drop_caps_are_translated(word, translator):
    box = f"<w:txbxContent>{paragraph(run('Boxed.'))}</w:txbxContent>"
    drawing = f'<w:r><w:drawing><w:docPr descr="A ship"/>{box}</w:drawing></w:r>'
    out = word(
        paragraph(run("T"), properties='<w:framePr w:dropCap="drop"/>')
        + paragraph(run("he sea "), drawing, run("rose."))
        + f"<w:tbl><w:tr><w:tc>{paragraph(run('A cell.'))}</w:tc></w:tr></w:tbl>"
    )
    assert sorted(sent(translator)) == ["A cell.", "A ship", "Boxed.", "The sea <x1/>rose."]
    assert word_paragraphs(out)[0] == "Т"
    assert word_paragraphs(out)[1].startswith("хе сеа [drawing]")
    assert word_paragraphs(out)[2:] == [translate("Boxed."), "А целл."]
    assert 'descr="А схип"' in entries_of(out)["word/document.xml"].decode()


def test_word_runs_right_to_left_in_arabic(word, translator):
    translator.on("draft", "[1] البحر")
    document = entries_of(word(paragraph(run("Sea", "<w:i/>"), properties='<w:jc w:val="both"/>'), "--to", "ar"))
    assert (
        '<w:bidi/><w:jc w:val="both"/></w:pPr><w:r><w:rPr><w:i/><w:iCs/><w:rtl/>'
        in document["word/document.xml"].decode()
    )


MARKDOWN = """---
title: «The Storm»
slug: the-storm
---

# «The Storm» {#top}

«I» *«said» **«no»*** «to» [«the map»](a(1).html "t") «and» `x = y`, $a_b$ «or» <https://example.org/a>.[^1]

> «Up»\\
> «down»

1. «One» ![«A ship»](ship.png)
2. ~~«Two»~~

| «Name» | 12 |
|---|---|
| «Salt» | <b>«sea»</b> |

```
int code;
```

<p class="x">«Raw» &amp; <i>«well»</i></p>

[^1]: «Note»
[^2]: «Another note.»
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=repr)
def test_markdown_keeps_all_but_its_words(translated, ending):
    parts = MARKDOWN.replace("\n", ending).replace("»", "«").split("«")
    expected = "".join(translate(part) if index % 2 else part for index, part in enumerate(parts))
    assert translated("book.md", "".join(parts)) == expected.replace("title: Тхе Сторм", "title: 'Тхе Сторм'")


def test_a_reference_link_in_markdown_keeps_its_address(translated):
    assert translated("book.md", "See [the map] now.\n\n[the map]: a.html\n").startswith("Сее [тхе мап][the map] нош.")


@pytest.mark.parametrize(
    ("reply", "written"),
    [
        ("1. Раз * два [три](х) <i1>нет</i1>", r"1\. Раз \* два \[три\](х) _нет_"),
        ("+ Он сказал<i1> нет </i1>дважды", r"\+ Он сказал _нет_ дважды"),
        ("Он <i1>не</i1>рад <img src=x>", r"Он <em>не</em>рад \<img src=x>"),
    ],
)
def test_a_reply_stays_text_in_markdown(translated, translator, reply, written):
    translator.on("draft", then=lambda request: numbered([reply]))
    assert translated("book.md", "He said _no_ twice to me.\n") == written + "\n"


def test_html_as_browsers_take_it_keeps_its_bytes(translated):
    page = (
        "<!DOCTYPE html>\n<HTML lang=en><head><meta charset=windows-1252><title>{}</title>"
        "<script>if (a<b) x('<p>No</p>')</script></head><body><P class=a>{} <B>{}</B><p>{}<br><br>{}"
        "<ul><li>{}<li><img src=a.png alt={}></ul></font>"
    )
    words = ["Title", "A café", "bold", "One", "Two", "Item", "Ship"]
    expected = page.format(*map(translate, words)).replace("lang=en", 'lang="ru"').replace("windows-1252", '"utf-8"')
    assert translated("book.html", page.format(*words).encode("windows-1252")) == expected.replace("Схип", '"Схип"')


def test_a_page_with_no_charset_is_given_one(translated):
    assert translated("book.htm", "<p>The sea.") == '<meta charset="utf-8"/><p>Тхе сеа.'


def test_aozora_ruby_is_not_sent_and_headings_are_found(tomeglot, translator):
    text = (
        "第一話　山\n\n　｜青い山《あおいやま》と海《うみ》へ［＃「へ」に傍点］行く。\n第二話\n　《红楼梦》を読む。\n"
    )
    (tomeglot.folder / "book.txt").write_text(text)
    translator.on("draft", then=lambda request: numbered(["Слова"] * len(request.paragraphs)))
    tomeglot.translate("--from", "ja", "--mode", "draft", "--skip", "glossary", "--set", "tries=1", code=None)
    assert {"青い山と海へ<x1/>行く。", "《红楼梦》を読む。"} <= set(sent(translator))
    chapters = json.loads(tomeglot.translate("--from", "ja", "--dry-run", "--json").stdout)["chapters"]
    assert [chapter["title"] for chapter in chapters] == ["第一話　山", "第二話"]


def test_underscores_are_italics_in_plain_text(translated, translator):
    assert translated("book.txt", "I _said_ no to a_b.\n") == "И _саид_ но то а_б.\n"
    assert sent(translator) == ["I <i1>said</i1> no to a_b."]


def test_a_project_gutenberg_wrapper_is_left_as_it_is(translated, tomeglot):
    header = "The Project Gutenberg eBook of Sea\n\n*** START OF THE PROJECT GUTENBERG EBOOK SEA ***\n\n"
    licence = "\n\nEnd of Project Gutenberg's Sea\n\n*** END OF THE PROJECT GUTENBERG EBOOK SEA ***\n\nTerms of use.\n"
    story = prose(1)[0]
    assert translated("book.txt", header + story + licence) == header + translate(story) + licence
    assert {item["message"] for item in tomeglot.status()["skipped"]} == {"Project Gutenberg's header or licence"}


def test_the_content_decides_the_format_and_not_the_extension(tomeglot):
    write_docx(tomeglot.folder / "моя книга.epub", paragraph(run("The sea.")))
    (tomeglot.folder / "other.txt").write_text(fb2("<section><p>The sea.</p></section>"))
    tomeglot.translate("other.txt", book="моя книга.epub")
    assert word_paragraphs(tomeglot.folder / "моя книга.ru.docx") == ["Тхе сеа."]
    assert "<p>Тхе сеа.</p>" in (tomeglot.folder / "other.ru.fb2").read_text()


@pytest.mark.parametrize(
    ("name", "content", "source_first"),
    [
        ("book.txt", "The sea.\r\n", "> The sea.\r\nТхе сеа.\r\n"),
        ("book.md", "# Top\n\nThe *sea*.\n", "# <small>Top</small><br>Топ\n\n> The *sea*.\n\nТхе *сеа*.\n"),
        (
            "book.fb2",
            fb2('<section><p id="a">The sea.</p></section>'),
            '<p xml:lang="en"><emphasis>The sea.</emphasis></p><p id="a">Тхе сеа.</p>',
        ),
        (
            "book.html",
            "<p id=a>The sea.",
            '<p class="tomeglot-source" lang="en" dir="ltr" style="color: gray">The sea.</p><p id=a>Тхе сеа.',
        ),
    ],
    ids=["text", "markdown", "fb2", "html"],
)
def test_a_bilingual_book_has_the_source_first_and_styled_apart(translated, name, content, source_first):
    assert source_first in translated(name, content, "--bilingual")


def test_a_bilingual_word_file_repeats_no_mark_and_no_heading(word):
    body = paragraph(run("Top"), properties=HEADING) + paragraph(run("Sea"), NOTE_MARK, run(" air."))
    out = word(body, "--bilingual", note="Note.")
    assert word_paragraphs(out) == ["Top[br]Топ", "Sea air.", "Сеа[footnoteReference] аир."]
    assert word_paragraphs(out, "footnotes") == ["[footnoteRef] Note.[br]Ноте."]
    assert entries_of(out)["word/document.xml"].count(b'<w:color w:val="808080"/>') == 3
