"""A folder or a zip of chapters: every file is used or named, and each takes its place."""

import pytest

from support.books import page, write_epub
from support.imports import import_book
from support.other_books import entries_of, fb2, paragraph, png, run, write_docx, write_zip


def write_serial(tomeglot, files, kind="folder"):
    if kind == "zip":
        return write_zip(tomeglot.folder / "serial.zip", files).name
    for name, content in files.items():
        path = tomeglot.folder / "serial" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return "serial"


def paragraphs_of(book):
    return [block for block in book.blocks if not block.startswith("<")]


@pytest.mark.parametrize("kind", ["folder", "zip"])
def test_every_file_is_used_or_named(tomeglot, kind):
    files = {
        "1.md": "One.\n\n![Map](map.png)",
        "2.txt": "",
        "3": "Three.",
        "4. The Storm": "Four.",
        "5.html": "<html><body></body></html>",
        "Prologue.txt": "Before.",
        "map.png": png(),
        "spare.png": png(),
        "notes.json": "{}",
        "core": bytes(9),
        ".draft.txt": "No.",
        ".DS_Store": bytes(9),
    }
    book = import_book(tomeglot, write_serial(tomeglot, files, kind))
    assert paragraphs_of(book) == ["Before.", "One.", "Three.", "Four."]
    assert "<h2>4. The Storm</h2>" in book.blocks
    assert "2.txt: passed over, as it is empty" in book.told
    assert "5.html: passed over, as it has no text" in book.told
    assert "4 files, neither a chapter nor a picture in one: .draft.txt, core, notes.json, spare.png\n" in book.told


@pytest.mark.parametrize("flag", ["--dry-run", "--pseudo"])
def test_a_run_with_no_model_names_them_too(tomeglot, flag):
    name = write_serial(tomeglot, {"1.txt": "One.", "2.txt": "\n"})
    assert "serial/2.txt: passed over" in tomeglot.translate(flag, "--from", "en", book=name).stderr


@pytest.mark.parametrize(
    "names",
    [
        ["The author's preface", "Prologue", "Chapter 2", "Chapter 10", "Epilogue 1", "Epilogue 2", "Afterword"],
        ["Предисловие", "Пролог", "Глава 1", "Часть 2", "Эпилог", "Послесловие"],
        ["Vorwort", "Prolog", "Kapitel 1", "Epilog", "Nachwort"],
        ["Préface", "Prólogo", "1", "Épilogue", "Postface"],
        ["まえがき", "プロローグ", "第一話", "第十話", "エピローグ", "あとがき"],
        ["楔子", "第1章", "尾声", "番外1", "后记"],
        ["프롤로그", "1화", "에필로그", "후기"],
        ["01 Rain", "02 Prologue to war", "03 Epilogue", "04 Dawn"],
        ["Book 1 - Prologue", "Book 1 - Ch 1", "Book 1 - Epilogue", "Book 2 - Prologue", "Book 2 - Ch 1"],
        ["Prologue", "Part 1/Prologue", "Part 1/1", "Part 1/Epilogue", "Part 2/1", "Epilogue"],
        ["Alpha", "Introspection", "Zeta"],
    ],
    ids=lambda names: names[0],
)
def test_named_parts_take_their_places(tomeglot, names):
    texts = [f"Text {number}." for number in range(len(names))]
    files = {f"{name}.txt": text for name, text in zip(names, texts, strict=True)}
    assert paragraphs_of(import_book(tomeglot, write_serial(tomeglot, files))) == texts


def unzipped_epub(tomeglot, folder):
    """The names of its files sort against its spine."""
    write_epub(tomeglot.folder / "made.epub", ["<p>First.</p>", "<p>Second.</p>"])
    entries = entries_of(tomeglot.folder / "made.epub")
    return {folder + name.replace("ch 1", "z"): text.replace(b"ch%201", b"z") for name, text in entries.items()}


@pytest.mark.parametrize("kind", ["folder", "zip"])
@pytest.mark.parametrize("folder", ["The Quay.epub/", "books/quay/"])
def test_an_epub_in_a_subfolder_keeps_its_spine(tomeglot, kind, folder):
    epub = unzipped_epub(tomeglot, folder)
    name = write_serial(tomeglot, {**epub, f"__MACOSX/{folder}._mimetype": bytes(9), "site.url": "x"}, kind)
    book = import_book(tomeglot, name)
    assert {folder + entry: content for entry, content in entries_of(book.epub).items()} == epub
    assert "site.url" in book.told
    tomeglot.translate("--mode", "draft", "--skip", "glossary", "--from", "en", "-o", "out.txt", book=name)
    text = (tomeglot.folder / "out.txt").read_text()
    assert text.index("Фирст") < text.index("Сецонд")


def test_an_epub_in_a_subfolder_may_be_one_part_of_several(tomeglot):
    name = write_serial(tomeglot, {**unzipped_epub(tomeglot, "1/"), "2.txt": "Third."}, "zip")
    assert paragraphs_of(import_book(tomeglot, name)) == ["First.", "Second.", "Third."]


def test_no_format_raises_a_false_alarm(tomeglot):
    files = {
        "1.txt": "It was _late_.\n\n｜青い山《あおいやま》［＃「山」に傍点］",
        "2.md": "---\ntitle: Sea\n---\n# Top {#top}\n\nA [map](https://a.example) &amp; b[^note].\n\n[^note]: Far.\n",
        "3.html": "<meta charset=windows-1251><title>T</title><script>go()</script><p>Мо<b>ре</b>.".encode("cp1251"),
        "4.fb2": fb2("<section><p>The <emphasis>sea</emphasis>.</p></section>"),
    }
    name = write_serial(tomeglot, files)
    write_docx(tomeglot.folder / "serial/5.docx", paragraph(run("The qu"), run("ay.")))
    write_epub(tomeglot.folder / "serial/6.epub", ["<p>The end.</p>"])
    book = import_book(tomeglot, name)
    assert "missing" not in book.told
    assert paragraphs_of(book)[-2:] == ["The quay.", "The end."]


def test_words_that_a_reader_does_not_reach_are_reported_with_their_file(tomeglot):
    """The fault is planted in a package, which does not list one of its pages."""
    write_epub(tomeglot.folder / "made.epub", ["<p>The sea.</p>"])
    name = write_serial(tomeglot, {"1.txt": "One."})
    entries = {**entries_of(tomeglot.folder / "made.epub"), "lost.xhtml": page("<p>They left Zanzibar.</p>")}
    write_zip(tomeglot.folder / "serial/2.epub", entries)
    told = tomeglot.translate("--dry-run", "--from", "en", book=name).stderr
    assert 'serial/2.epub: 3 words are missing from the imported book: "They left Zanzibar."' in told
