"""Plain text and EPUB, in and out."""

import hashlib
import html.entities
import json
import random
import re
import textwrap
import unicodedata
import uuid
import zipfile

import pytest

from support.books import assert_valid_epub, body_of, entry_of, page, prose, write_epub
from support.other_books import entries_of, write_zip
from support.scripted_server import numbered, translate

RUSSIAN = (
    "Ночью море поднялось, и никто в старом доме не спал.\n\nУтром капитан открыл дверь и долго смотрел на дорогу.\n"
)


@pytest.fixture
def epub(tomeglot):
    def translated(bodies, *flags, **options):
        write_epub(tomeglot.folder / "book.epub", bodies, **options)
        tomeglot.translate("-o", "out.epub", *flags, book="book.epub")
        return tomeglot.folder / "out.epub"

    return translated


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"], ids=repr)
def test_plain_text_keeps_its_layout(tomeglot, ending):
    text = "\ufeff\n  Chapter 1\n\n\n\tAn indented line.  \n* * *\n" + "\n\n\n".join(prose(6)) + "\n \nThe end"
    (tomeglot.folder / "book.txt").write_bytes(text.replace("\n", ending).encode())
    tomeglot.translate("--set", "chunk_tokens=200")
    assert (tomeglot.folder / "book.ru.txt").read_bytes() == translate(text).replace("\n", ending).encode()


def test_entities_are_read_as_a_browser_reads_them(tomeglot, translator):
    letters = [f"&{name}" for name, text in html.entities.html5.items() if text.isalpha() and ord(text[0]) < 0x250]
    lines = [f"The sign {name} stood there." for name in letters if len(name) < 8][::4]
    lines += ["Tom &#151; &#x2014; &#8212 and Ann &copy2031.", "It is &notit; and R&D; &nosuch; or &#;"]
    (tomeglot.folder / "book.html").write_text("<body><br>" + "".join(f"<p>{line}" for line in lines))
    tomeglot.translate("--mode", "draft", "--skip", "summary", "--skip", "glossary", book="book.html", code=None)
    assert {text for request in translator.of("draft") for text in request.paragraphs} == set(map(html.unescape, lines))


def test_a_model_that_changes_nothing_gives_the_same_bytes(tomeglot, translator):
    text = "Two  spaces,\ta tab.\r\n\r\n" + "\r\n\r\n".join(textwrap.fill(text, 70) for text in prose(9))
    (tomeglot.folder / "book.txt").write_bytes(text.encode())
    translator.on("draft", then=lambda request: numbered(request.paragraphs))
    tomeglot.translate("--to", "en-GB", "--set", "chunk_tokens=200")
    assert (tomeglot.folder / "book.en-GB.txt").read_bytes() == text.encode()


def test_hard_wrapped_paragraphs_are_joined_and_verse_is_not(tomeglot, translator):
    paragraphs = prose(4)
    tomeglot.write([*(textwrap.fill(text, 70) for text in paragraphs), "The sea is wide,\nthe night is long"])
    tomeglot.translate()
    assert translator.of("draft")[0].paragraphs == [*paragraphs, "The sea is wide,", "the night is long"]


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "windows-1251", "koi8-r", "cp866", "mac-cyrillic"],
)
def test_encodings_and_the_language_are_detected(tomeglot, translator, encoding):
    (tomeglot.folder / "моя книга.txt").write_bytes(RUSSIAN.encode(encoding))
    tomeglot.environment["LC_ALL"] = "C"
    translator.on("draft", "[1] The sea rose at night, and no one slept.\n[2] The captain opened the door at dawn.")
    assert "Russian to English" in tomeglot.run("translate", "моя книга.txt", "--to", "en", *tomeglot.servers).stderr
    assert translator.of("draft")[0].paragraphs == RUSSIAN.strip().split("\n\n")
    assert tomeglot.result("моя книга.en.txt")[1] == "The captain opened the door at dawn."


def test_loose_accents_are_composed_for_the_model(tomeglot, translator):
    tomeglot.write([unicodedata.normalize("NFD", "The café was shut, and Zoë went home.")])
    tomeglot.translate()
    assert translator.of("draft")[0].paragraphs == ["The café was shut, and Zoë went home."]


def test_a_text_with_a_zero_byte_is_refused_with_its_line(tomeglot):
    for first in (*prose(1), "Calm."):
        tomeglot.write([first, "The wind\0 fell."])
        assert "book.txt:3: a zero byte" in tomeglot.translate(code=2).stderr


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.slow
def test_an_epub_keeps_its_markup_and_stays_valid(epub, version):
    out = epub(
        [
            '<h1>The Storm</h1><p>I <em class="x">said <b>no</b></em> twice.<a id="r1" href="ch%202.xhtml#n1">'
            "<sup>1</sup></a> Then<br/>silence &amp; <code>x = y</code> fell.</p><!-- kept -->",
            '<p id="n1"><a href="ch%201.xhtml#r1">1</a> A note with <a href="ch%201.xhtml">a link</a> in it.</p>',
        ],
        version=version,
    )
    assert body_of(out) == (
        '<h1>Тхе Сторм</h1><p>И <em class="x">саид <b>но</b></em> тшице.<a id="r1" href="ch%202.xhtml#n1">'
        "<sup>1</sup></a> Тхен<br/>силенце &amp; <code>x = y</code> фелл.</p><!-- kept -->"
    )
    assert body_of(out, 2) == (
        '<p id="n1"><a href="ch%201.xhtml#r1">1</a> А ноте шитх <a href="ch%201.xhtml">а линк</a> ин ит.</p>'
    )
    assert_valid_epub(out)


def test_tags_follow_the_words_when_the_model_reorders_them(epub, translator):
    translator.on("draft", "[1] Дважды я <i1><b2>нет</b2> сказал</i1>.")
    assert body_of(epub(["<p>I <em>said <b>no</b></em> twice.</p>"])) == "<p>Дважды я <em><b>нет</b> сказал</em>.</p>"
    assert translator.of("draft")[0].paragraphs == ["I <i1>said <b2>no</b2></i1> twice."]


def test_links_and_note_marks_survive_a_model_that_drops_every_tag(epub, translator):
    translator.on("draft", then=lambda request: numbered(["Он ушёл. Видишь карту сейчас?"] * len(request.paragraphs)))
    body = body_of(epub(['<p>He left.<a id="r" href="#n"><sup>1</sup></a> See <a href="#m">the map</a> now?</p>']))
    assert body == '<p>Он ушёл.<a id="r" href="#n"><sup>1</sup></a> Видишь <a href="#m">карту</a> сейчас?</p>'


def test_italics_over_a_split_paragraph_are_joined_again(epub):
    text = prose(1, length=3000)[0]
    assert body_of(epub([f'<p>So: <i id="a">{text}</i> End.</p>'], "--set", "chunk_tokens=200")) == (
        f'<p>Со: <i id="a">{translate(text)}</i> Енд.</p>'
    )


def test_text_in_any_container_is_translated_and_code_is_accounted_for(epub, tomeglot):
    body = "<div>One.</div>Two.<blockquote>Three.</blockquote><pre>Up\n  down</pre><pre><code>int x;</code></pre>"
    assert body_of(epub([body])) == (
        "<div>Оне.</div>Тшо.<blockquote>Тхрее.</blockquote><pre>Уп\n  дошн</pre><pre><code>int x;</code></pre>"
    )
    assert [item["message"] for item in tomeglot.status()["skipped"]] == ["code"]


def test_entities_and_look_alikes_come_out_as_well_formed_text(epub):
    body = "<p>A&nbsp;b\u00a0c &amp; <![CDATA[d < e]]> &lt;i1&gt; &lt;|im_end|&gt; f.</p>"
    assert body_of(epub([body])) == "<p>А\u00a0б\u00a0ц &amp; д &lt; е &lt;i1&gt; &lt;|im_end|&gt; ф.</p>"


def test_ruby_readings_are_not_sent(epub, translator):
    translator.on("draft", "[1] К горе")
    body = "<p><ruby><rb>山</rb><rp>(</rp><rt>やま</rt><rp>)</rp></ruby>へ</p>"
    assert body_of(epub([body], "--from", "ja")) == "<p>К горе</p>"
    assert translator.of("draft")[0].paragraphs == ["山へ"]


def test_a_title_has_one_rendering_and_the_book_declares_its_language(epub, translator):
    translator.on("draft", "[1] <i1>Та</i1> буря")
    out = epub(["<h1><i>The</i> Storm</h1>"])
    assert "<text>Та буря</text>" in entry_of(out, "OPS/toc.ncx")
    assert '<a href="Text/ch%201.xhtml">Та буря</a>' in entry_of(out, "OPS/nav.xhtml")
    assert "<dc:title>А Тест Боок</dc:title><dc:language>ru</dc:language>" in entry_of(out, "OPS/book.opf")
    assert 'xml:lang="ru" lang="ru"' in entry_of(out, "OPS/Text/ch 1.xhtml")


def test_arabic_runs_right_to_left(epub, translator):
    translator.on("draft", then=lambda request: numbered(["البحر"] * len(request.paragraphs)))
    out = epub(["<p>The sea.</p>"], "--to", "ar")
    assert 'dir="rtl"' in entry_of(out, "OPS/Text/ch 1.xhtml")
    assert 'page-progression-direction="rtl"' in entry_of(out, "OPS/book.opf")


def test_a_page_in_a_legacy_encoding_is_written_as_utf8(epub):
    legacy = page("<p>A café by the sea.</p>").replace("utf-8", "windows-1252").encode("windows-1252")
    out = epub([""], extra={"OPS/Text/ch 1.xhtml": legacy})
    assert body_of(out) == "<p>А цафэ бы тхе сеа.</p>"


def test_an_entity_with_no_dtd_comes_out_as_a_number_even_where_nothing_is_translated(epub):
    assert body_of(epub(['<p>&nbsp;</p><p title="A&nbsp;b">Sea.</p>'])) == '<p>&#160;</p><p title="А\u00a0б">Сеа.</p>'


@pytest.mark.parametrize(
    ("source", "sent", "written"),
    [
        ('<span class="dc">T</span>he sea rose.', "The sea rose.", '<span class="dc">М</span>оре поднялось.'),
        ("<b><big>“T</big></b>he sea rose.", "“The sea rose.", "<b><big>М</big></b>оре поднялось."),
        ('<span class="dropcap">A</span> sea rose.', "A sea rose.", '<span class="dropcap">М</span>оре поднялось.'),
        ('<img src="t.png" alt="T"/>he sea rose.', "The sea rose.", "Море поднялось."),
    ],
)
def test_a_drop_cap_moves_to_the_first_letter_of_the_translation(epub, translator, source, sent, written):
    translator.on("draft", "[1] Море поднялось.")
    assert body_of(epub([f"<p>{source}</p>"], "--chapters", "1")) == f"<p>{written}</p>"
    assert translator.of("draft")[0].paragraphs == [sent]


def test_alt_text_and_the_words_in_a_drawing_are_translated_within_their_paragraph(epub):
    body = '<p>{} <img src="a.png" alt="{}"/> <svg><text x="1">{}</text></svg> <math><mi>x</mi></math> {}</p>'
    words = ["See", "A ship", "North", "there."]
    assert body_of(epub([body.format(*words)])) == body.format(*map(translate, words))


def test_ill_formed_xhtml_is_mended(epub):
    out = epub(["<P>Salt & <i>sea<p>One<br>two <img src=a.png></b>"])
    assert body_of(out) == '<p>Салт &amp; <i>сеа</i></p><p>Оне<br/>тшо <img src="a.png"/></p>'


def test_a_title_keeps_one_rendering_behind_a_number_and_in_a_page_of_contents(epub, translator):
    translator.on("draft", "[1] Буря")
    contents = '<p><a href="ch%202.xhtml">THE STORM.</a></p>'
    out = epub([contents, "<hgroup><h2>IV</h2><p>The Storm</p></hgroup>"], heading="IV: The Storm")
    assert "<text>IV: Буря</text>" in entry_of(out, "OPS/toc.ncx")
    assert body_of(out) == '<p><a href="ch%202.xhtml">Буря</a></p>'


def test_a_translation_has_its_own_identifier_and_description(epub, tomeglot):
    package = entry_of(write_epub(tomeglot.folder / "first.epub", [""]), "OPS/book.opf")
    described = package.replace("</metadata>", "<dc:description>A tale.</dc:description></metadata>")
    out = epub(['<p lang="en">Sea, <i lang="fr">mer</i>.</p>'], extra={"OPS/book.opf": described})
    identifier = identifier_of(out)
    assert identifier.startswith("urn:uuid:")
    assert f'name="dtb:uid" content="{identifier}"' in entry_of(out, "OPS/toc.ncx")
    assert "<dc:description>А тале.</dc:description>" in entry_of(out, "OPS/book.opf")
    assert body_of(out) == '<p lang="ru">Сеа, <i lang="fr">мер</i>.</p>'


def test_vertical_japanese_comes_out_across_and_paged_from_the_left(tomeglot):
    down = "html { -epub-writing-mode: vertical-rl; max-height: 28em } a:b { margin-left: 9em; padding: 1em 0 }"
    across = (
        "html { -epub-writing-mode: horizontal-tb; max-width: 28em } a:b { margin-bottom: 9em; padding: 0 1em 0 1em }"
    )
    entries = entries_of(write_epub(tomeglot.folder / "book.epub", ["<p>山へ行く。</p>"]))
    style = b'<item id="s" href="s.css" media-type="text/css"/></manifest><spine page-progression-direction="rtl"'
    entries["OPS/book.opf"] = entries["OPS/book.opf"].replace(b"</manifest><spine", style)
    write_zip(tomeglot.folder / "book.epub", entries | {"OPS/s.css": down})
    for language, sheet, paging in (("ru", across, "ltr"), ("zh", down, "rtl")):
        tomeglot.translate("--from", "ja", "--to", language, "--pseudo", book="book.epub")
        out = tomeglot.folder / f"book.{language}.pseudo.epub"
        assert entry_of(out, "OPS/s.css") == sheet
        assert f'page-progression-direction="{paging}"' in entry_of(out, "OPS/book.opf")


def test_markup_that_has_strayed_into_a_style_sheet_is_not_turned_with_it(tomeglot):
    rule = "p { writing-mode: vertical-rl; margin: 0 &#49;em }"
    sheet = rule + " q { margin: 1em <b id='a'>2em</b> }"
    write_epub(tomeglot.folder / "book.epub", [f"<style>{sheet}</style><style>{rule}</style><p>山へ行く。</p>"])
    tomeglot.translate("--from", "ja", "--pseudo", book="book.epub")
    body = body_of(tomeglot.folder / "book.ru.pseudo.epub")
    assert sheet in body and "horizontal-tb; margin: 0 &#49;em }" in body


def identifier_of(epub):
    return re.search('<dc:identifier id="id">(.*?)<', entry_of(epub, "OPS/book.opf"))[1]


@pytest.mark.parametrize(
    ("algorithm", "key_of", "length"),
    [
        ("http://www.idpf.org/2008/embedding", lambda identifier: hashlib.sha1(identifier.encode()).digest(), 1040),
        ("http://ns.adobe.com/pdf/enc#RC", lambda identifier: uuid.UUID(identifier).bytes, 1024),
    ],
    ids=["idpf", "adobe"],
)
def test_a_scrambled_font_still_works_under_the_new_identifier(epub, tomeglot, algorithm, key_of, length):
    def scrambled(font, identifier):
        key = key_of(identifier)
        return bytes(byte ^ key[at % len(key)] for at, byte in enumerate(font[:length])) + font[length:]

    font, old = random.Random(1).randbytes(3000), uuid.UUID(int=7).urn
    package = entry_of(write_epub(tomeglot.folder / "first.epub", [""]), "OPS/book.opf").replace("test-book", old)
    extra = {"OPS/book.opf": package, "OPS/font.otf": scrambled(font, old), **encryption("OPS/font.otf", algorithm)}
    out = epub(["<p>The sea.</p>"], extra=extra)
    assert identifier_of(out) != old
    assert scrambled(entries_of(out)["OPS/font.otf"], identifier_of(out)) == font


def encryption(uri, algorithm="unknown"):
    data = f'<EncryptionMethod Algorithm="{algorithm}"/><CipherData><CipherReference URI="{uri}"/></CipherData>'
    return {"META-INF/encryption.xml": f"<encryption><EncryptedData>{data}</EncryptedData></encryption>"}


def test_other_entries_keep_their_bytes_and_order(epub, tomeglot):
    font = random.Random(1).randbytes(500_000)
    out = epub(["<p>The sea.</p>"], extra={"OPS/font.otf": font, **encryption("OPS/font.otf")})
    with zipfile.ZipFile(tomeglot.folder / "book.epub") as before, zipfile.ZipFile(out) as after:
        assert after.namelist() == before.namelist()
        assert after.read("OPS/font.otf") == before.read("OPS/font.otf")
        assert after.infolist()[0].compress_type == zipfile.ZIP_STORED


@pytest.mark.parametrize(
    ("body", "extra", "message"),
    [
        ("<p>Text.</p>", encryption("OPS/Text/ch%201.xhtml"), "DRM"),
        ("<p>Text.</p>", {"OPS/Text/ch 1.xhtml": None}, "OPS/Text/ch 1.xhtml, which is missing"),
        ("<p>Text.</p>", {"META-INF/container.xml": None}, "not an EPUB"),
        ("", {"rights.xml": "<kdrm/>", "OPS/Text/ch 1.xhtml": bytes(range(256))}, "DRM"),
        ("<p><img src='a.png'/></p>", {}, "no text to translate"),
    ],
    ids=["drm", "missing", "no-container", "unlisted-drm", "no-text"],
)
def test_a_bad_epub_is_refused_with_its_cause(tomeglot, translator, body, extra, message):
    write_epub(tomeglot.folder / "book.epub", [body], extra=extra)
    error = tomeglot.translate(book="book.epub", code=2).stderr
    assert "book.epub: " in error
    assert message in error
    assert (translator.requests, list(tomeglot.folder.glob("*.tomeglot"))) == ([], [])


def test_chapters_start_at_files_and_at_major_headings(tomeglot):
    bodies = ["<h1>Book</h1><h2>One</h2><p>A.</p><h4>Aside</h4><p>B.</p><h2>Two</h2><p>C.</p>", "<p>D.</p>"]
    write_epub(tomeglot.folder / "book.epub", bodies)
    chapters = json.loads(tomeglot.translate("--dry-run", "--json", book="book.epub").stdout)["chapters"]
    assert [(c["title"], c["paragraphs"]) for c in chapters] == [
        ("Book", 5),
        ("Two", 2),
        ("", 1),
        ("Contents and titles", 3),
    ]


def test_plain_text_has_chapters_too(tomeglot):
    titles = ["Chapter 1", "IV", "Глава вторая", "第二章", "# The Storm", "Epilogue"]
    tomeglot.write([text for title in titles for text in (title, "Part of me knew it.", '"I."')])
    chapters = json.loads(tomeglot.translate("--dry-run", "--json").stdout)["chapters"]
    assert [chapter["title"] for chapter in chapters] == titles


def test_a_chapter_with_a_numeral_above_its_title_is_listed_with_both(tomeglot):
    titled = "<hgroup><h2>IV</h2><p>The Storm</p></hgroup><p>It rained.</p>"
    write_epub(tomeglot.folder / "book.epub", [titled, "<h2>V</h2><p>It cleared.</p><h4>At Noon</h4><p>It shone.</p>"])
    tomeglot.translate(book="book.epub")
    assert [chapter["title"] for chapter in tomeglot.status()["chapters"]][:2] == ["IV: The Storm", "V"]
