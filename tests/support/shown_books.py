"""What a reader sees of a book in any format: its paragraphs, with _italics_, **bold** and [^notes] in their places."""

import re
from posixpath import dirname, join, normpath
from urllib.parse import unquote

from lxml import etree

from support.other_books import entries_of
from support.word_editing import w


def marked(pieces):
    """`pieces` are (text, is_italic, is_bold). Each word gets its own marks, so it is all one how runs are cut."""
    letters = [(letter, italic, bold) for text, italic, bold in pieces for letter in text]
    text, look = "", ""
    for letter, italic, bold in [*letters, (" ", False, False)]:
        now = "" if letter.isspace() else "**" * bold + "_" * italic
        text += (look[::-1] + now) * (now != look) + letter
        look = now
    return " ".join(text.split())


def named(root, name):
    return list(root.iter(f"{{*}}{name}"))


def pieces_of(node, note_at, italic=False, bold=False):
    """`note_at` gives the text of the note that a link leads to, if it leads to one."""
    name = etree.QName(node).localname
    italic, bold = italic or name in ("em", "emphasis", "i"), bold or name in ("strong", "b")
    if name == "a" and (note := note_at(node)) is not None:
        return [(f"[^{note}]" * bool(note), False, False)]
    inner = [
        piece
        for child in node
        for piece in (*pieces_of(child, note_at, italic, bold), (child.tail or "", italic, bold))
    ]
    return [(node.text or "", italic, bold), *inner]


def text_of_note(note):
    paragraphs = [each for each in named(note, "p") if etree.QName(each.getparent()).localname != "title"]
    return marked(piece for each in paragraphs for piece in pieces_of(each, lambda link: ""))


def outside(notes, paragraphs):
    return [each for each in paragraphs if not any(holder in notes for holder in each.iterancestors())]


def shown_in_pages(pages):
    """Fails unless each note has a link back to its mark."""
    places = {(path, node.get("id")): node for path, root in pages.items() for node in root.iter("{*}*")}
    paths = {root: path for path, root in pages.items()}
    notes = []

    def target(link):
        path, (file, _, place) = paths[link.getroottree().getroot()], unquote(link.get("href")).partition("#")
        return places[normpath(join(dirname(path), file)) if file else path, place]

    def note_at(link):
        if not named(link, "sup"):
            return None
        notes.append(target(link))
        assert link in [target(back) for back in named(notes[-1], "a")]
        return text_of_note(notes[-1])

    shown = {each: marked(pieces_of(each, note_at)) for root in pages.values() for each in named(root, "p")}
    return [shown[each] for each in outside(notes, shown)]


def shown_in_fb2(root):
    notes = {f"#{section.get('id')}": section for section in named(root, "section")}

    def note_at(link):
        return (
            text_of_note(notes[link.get("{http://www.w3.org/1999/xlink}href")]) if link.get("type") == "note" else None
        )

    body = named(root, "body")[0]
    return [marked(pieces_of(each, note_at)) for each in outside(named(body, "title"), named(body, "p"))]


def shown_in_docx(entries):
    notes = {note.get(w("id")): note for note in etree.fromstring(entries.get("word/footnotes.xml", "<none/>"))}

    def pieces(paragraph):
        for run in paragraph.iter(w("r")):
            looks = [run.find(f"{w('rPr')}/{w(name)}") for name in "ib"]
            italic, bold = (look is not None and look.get(w("val")) not in ("0", "false") for look in looks)
            yield "".join(text.text or "" for text in run.iter(w("t"))), italic, bold
            for mark in run.iter(w("footnoteReference")):
                yield f"[^{marked(pieces(notes[mark.get(w('id'))]))}]", False, False

    body = etree.fromstring(entries["word/document.xml"])
    return [marked(pieces(each)) for each in body.iter(w("p")) if "Heading" not in etree.tostring(each).decode()]


def shown_in_text(text):
    paragraphs = re.split("\n\n+", text.strip())
    mark = r"\[(?:\*|\^tr)?\d+\]"
    notes = dict(found.groups() for each in paragraphs if (found := re.fullmatch(f"({mark}):? (.*)", each)))
    prose = [
        re.sub(mark, lambda found: f"[^{notes[found[0]]}]", each) for each in paragraphs if not re.match(mark, each)
    ]
    return [re.sub(r"(?<!\*)\*(?!\*)", "_", each) for each in prose]


def shown_in(path):
    """Without the headings, except in plain text and Markdown."""
    if path.suffix == ".epub":
        pages = {name: etree.fromstring(data) for name, data in entries_of(path).items() if name.endswith(".xhtml")}
        return shown_in_pages(pages)
    if path.suffix == ".html":
        return shown_in_pages({"page": etree.fromstring(path.read_text(), etree.HTMLParser())})
    if path.suffix == ".fb2":
        return shown_in_fb2(etree.fromstring(path.read_bytes()))
    return shown_in_docx(entries_of(path)) if path.suffix == ".docx" else shown_in_text(path.read_text())
