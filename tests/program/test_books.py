"""Plain text and EPUB, in and out."""

import json
import random
import subprocess
import textwrap
import zipfile

import pytest

from support.books import body_of, entry_of, page, prose, write_epub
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "windows-1251", "koi8-r"])
def test_encodings_and_the_language_are_detected(tomeglot, translator, encoding):
    (tomeglot.folder / "моя книга.txt").write_bytes(RUSSIAN.encode(encoding))
    tomeglot.environment["LC_ALL"] = "C"
    translator.on("draft", "[1] The sea rose at night, and no one slept.\n[2] The captain opened the door at dawn.")
    assert "Russian to English" in tomeglot.run("translate", "моя книга.txt", "--to", "en", *tomeglot.servers).stderr
    assert translator.of("draft")[0].paragraphs == RUSSIAN.strip().split("\n\n")
    assert tomeglot.result("моя книга.en.txt")[1] == "The captain opened the door at dawn."


@pytest.mark.parametrize("version", [2, 3])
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
        "<sup>1</sup></a> Тхен<br/> силенце &amp; <code>x = y</code> фелл.</p><!-- kept -->"
    )
    assert body_of(out, 2) == (
        '<p id="n1"><a href="ch%201.xhtml#r1">1</a> А ноте шитх <a href="ch%201.xhtml">а линк</a> ин ит.</p>'
    )
    check = subprocess.run(["java", "-jar", "/usr/share/java/epubcheck.jar", out], capture_output=True, text=True)
    assert check.returncode == 0, check.stderr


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
        "<div>Оне.</div>Тшо.<blockquote>Тхрее.</blockquote><pre>Уп \n  дошн</pre><pre><code>int x;</code></pre>"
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


def encryption(uri):
    return {
        "META-INF/encryption.xml": f'<encryption><CipherData><CipherReference URI="{uri}"/></CipherData></encryption>'
    }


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
        ("<p>Text.", {}, "OPS/Text/ch 1.xhtml:3: this is not well-formed XML"),
        ("<p><img src='a.png'/></p>", {}, "no text to translate"),
        ("<div>" * 5000 + "Deep." + "</div>" * 5000, {}, "nested deeper than the limit"),
    ],
    ids=["drm", "missing", "no-container", "ill-formed", "no-text", "deep"],
)
def test_a_bad_epub_is_refused_with_its_cause(tomeglot, translator, body, extra, message):
    write_epub(tomeglot.folder / "book.epub", [body], extra=extra)
    error = tomeglot.translate(book="book.epub", code=2).stderr
    assert "book.epub: " in error
    assert message in error
    assert (translator.requests, list(tomeglot.folder.glob("*.tomeglot"))) == ([], [])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.epub", b"PK\x03\x04" + b"\x00" * 100, "cut off"),
        ("page.epub", b"<html>404</html>", "not an EPUB"),
        ("book.pdf", b"%PDF-1.7", "not supported"),
        ("empty.txt", b" \n", "no text"),
        ("damaged.txt", RUSSIAN.encode() + b"\xff\n", "damaged.txt:4: this line is not valid UTF-8"),
    ],
)
def test_a_file_that_is_no_book_is_refused_with_its_cause(tomeglot, name, content, message):
    (tomeglot.folder / name).write_bytes(content)
    assert message in tomeglot.translate(book=name, code=2).stderr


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
