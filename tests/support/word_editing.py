"""Edits a Word file as Word does: in runs, with or without tracked changes."""

import copy
import subprocess
from pathlib import Path

from lxml import etree

from support.other_books import WORD, entries_of, write_zip


def w(name):
    return f"{{{WORD}}}{name}"


def element(name, *children, **attributes):
    node = etree.Element(w(name), {w(key): value for key, value in attributes.items()})
    node.extend(children)
    return node


def new_run(text, properties=None):
    words = element("t")
    words.text = text
    words.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    return element("r", *([] if properties is None else [copy.deepcopy(properties)]), words)


def text_of(node):
    return "".join(each.text or "" for each in node.iter(w("t")))


def saved_by_libreoffice(path):
    folder = path.parent / "libreoffice"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "docx", "--outdir", folder, path], check=True)
    return folder / path.name


class WordFile:
    """Each method takes some words, and works on the last paragraph that has them."""

    def __init__(self, path, tracked=False):
        self.path, self.tracked, self.changes = Path(path), tracked, 1000
        self.entries = entries_of(path)
        names = ("word/document.xml", "word/footnotes.xml")
        self.parts = {name: etree.fromstring(self.entries[name]) for name in names if name in self.entries}

    def save(self, path=None):
        parts = {name: etree.tostring(root, encoding="UTF-8") for name, root in self.parts.items()}
        return write_zip(path or self.path, self.entries | parts)

    def all(self, name):
        return [node for root in self.parts.values() for node in root.iter(w(name))]

    def paragraph(self, words):
        """`words` may be the paragraph itself."""
        return [each for each in self.all("p") if words in text_of(each)][-1] if isinstance(words, str) else words

    def comments(self):
        """The words of the paragraph that each is on, and its own."""
        said = {node.get(w("id")): text_of(node) for node in etree.fromstring(self.entries["word/comments.xml"])}
        return [(text_of(node.getparent()), said[node.get(w("id"))]) for node in self.all("commentRangeStart")]

    def runs(self, words, within=None):
        """Cuts the runs at both ends of the words, and returns those between."""
        paragraph, found, at = self.paragraph(words if within is None else within), [], 0
        start = text_of(paragraph).index(words)
        for text in list(paragraph.iter(w("t"))):
            run, whole = text.getparent(), text.text or ""
            begin, end = max(start - at, 0), max(start + len(words) - at, 0)
            at += len(whole)
            if whole[begin:end]:
                parts = [new_run(part, run.find(w("rPr"))) for part in (whole[:begin], whole[begin:end], whole[end:])]
                parent, index = run.getparent(), run.getparent().index(run)
                parent[index : index + 1] = filter(text_of, parts)
                found.append(parts[1])
        return found

    def change(self, kind, *children):
        self.changes += 1
        return element(kind, *children, id=str(self.changes), author="Editor", date="2030-01-01T00:00:00Z")

    def inserted(self, run):
        return self.change("ins", run) if self.tracked else run

    def remove(self, run):
        marker = self.change("del")
        run.addprevious(marker)
        marker.append(run)
        for text in run.iter(w("t")):
            text.tag = w("delText")
        if not self.tracked:
            marker.getparent().remove(marker)

    def mark_end(self, paragraph, kind):
        if paragraph.find(w("pPr")) is None:
            paragraph.insert(0, element("pPr"))
        if self.tracked:
            paragraph[0].append(element("rPr", self.change(kind)))

    def replace(self, words, new, within=None):
        runs = self.runs(words, within)
        runs[0].addprevious(self.inserted(new_run(new, runs[0].find(w("rPr")))))
        for run in runs:
            self.remove(run)
        return self

    def italicise(self, words, on=True):
        for run in self.runs(words):
            run[:] = [element("rPr", element("i", val=str(int(on)))), run.find(w("t"))]
        return self

    def embolden(self, words):
        for run in self.runs(words):
            run.find(w("t")).addprevious(run.find(w("rPr")) if len(run) > 1 else element("rPr"))
            run[0].insert(0, element("b"))
        return self

    def add_note_after(self, words, text):
        number = str(max(int(note.get(w("id"))) for note in self.all("footnote")) + 1)
        note = element("p", element("r", element("footnoteRef")), new_run(f" {text}"))
        self.parts["word/footnotes.xml"].append(element("footnote", note, id=number))
        self.runs(words)[-1].addnext(self.inserted(element("r", element("footnoteReference", id=number))))
        return self.number_notes()

    def number_notes(self):
        """As Word does when it saves: in the order of their marks, and without those that have lost theirs."""
        notes = {note.get(w("id")): note for note in self.all("footnote") if note.get(w("type")) is None}
        for note in notes.values():
            note.getparent().remove(note)
        for number, mark in enumerate(self.all("footnoteReference"), 1):
            self.parts["word/footnotes.xml"].append(note := notes[mark.get(w("id"))])
            note.set(w("id"), str(number))
            mark.set(w("id"), str(number))
        return self

    def comment_on(self, words, text, author="Editor"):
        """The file must have comments already."""
        root, runs, self.changes = (
            etree.fromstring(self.entries["word/comments.xml"]),
            self.runs(words),
            self.changes + 1,
        )
        number = str(self.changes)
        root.append(element("comment", element("p", new_run(text)), id=number, author=author))
        self.entries["word/comments.xml"] = etree.tostring(root, encoding="UTF-8")
        runs[0].addprevious(element("commentRangeStart", id=number))
        runs[-1].addnext(element("r", element("commentReference", id=number)))
        runs[-1].addnext(element("commentRangeEnd", id=number))
        return self

    def split_before(self, words, within=None):
        run = self.runs(words, within)[0]
        paragraph = next(run.iterancestors(w("p")))
        while run.getparent() is not paragraph:
            run = run.getparent()
        paragraph.addnext(element("p", run, *run.itersiblings()))
        self.mark_end(paragraph, "ins")
        return self

    def merge_with_next(self, words):
        paragraph = self.paragraph(words)
        paragraph.append(self.inserted(new_run(" ")))
        self.mark_end(paragraph, "del")
        if not self.tracked:
            following = paragraph.getnext()
            paragraph.extend(node for node in following if node.tag != w("pPr"))
            following.getparent().remove(following)
        return self

    def delete(self, words):
        paragraph = self.paragraph(words)
        for run in list(paragraph.iter(w("r"))):
            self.remove(run)
        self.mark_end(paragraph, "del")
        if not self.tracked:
            paragraph.getparent().remove(paragraph)
        return self.number_notes()

    def add_after(self, words, new):
        added = element("p", self.inserted(new_run(new)))
        self.mark_end(added, "ins")
        self.paragraph(words).addnext(added)
        return self

    def move_after(self, words, other):
        self.paragraph(other).addnext(self.paragraph(words))
        return self

    def drop_bookmarks(self):
        for node in self.all("bookmarkStart") + self.all("bookmarkEnd"):
            node.getparent().remove(node)
        return self

    def save_again(self):
        """As word processors do: runs are cut anywhere, bookmarks leave their paragraphs, and notes get new numbers."""
        for paragraph in self.all("p"):
            for run in self.runs(text_of(paragraph)[3:-3], paragraph):
                run.addnext(element("proofErr", type="spellStart"))
                run.append(element("lastRenderedPageBreak"))
        for node in self.all("bookmarkStart"):
            node.getparent().addprevious(node)
        for node in self.all("footnote") + self.all("footnoteReference"):
            node.set(w("id"), str(50 - int(node.get(w("id")))))
        for node in self.all("footnote"):
            node.getparent().insert(0, node)
        return self
