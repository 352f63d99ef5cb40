"""FB2, DOCX and PDF files made for tests, and ways to look into what comes back."""

import base64
import struct
import zipfile
import zlib
from xml.etree import ElementTree

from support.pdfs import Text, make_pdf

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def png(width=3, height=2):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes((width + 1) * height)))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def write_zip(path, entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return path


def entries_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def fb2(body, notes="", encoding="utf-8"):
    return (
        f'<?xml version="1.0" encoding="{encoding}"?>\n<FictionBook xmlns="http://www.gribuser.ru/xml/fictionbook/2.0" '
        'xmlns:l="http://www.w3.org/1999/xlink"><description><title-info><genre>prose_classic</genre>'
        "<author><first-name>Ann</first-name><last-name>Lee</last-name></author><book-title>The Storm</book-title>"
        '<annotation><p>A tale.</p></annotation><coverpage><image l:href="#c.png"/></coverpage><lang>en</lang>'
        "</title-info><document-info><id>first</id></document-info></description>\n"
        f'<body>{body}</body>\n<body name="notes">{notes}</body>\n'
        f'<binary id="c.png" content-type="image/png">{base64.b64encode(png()).decode()}</binary></FictionBook>\n'
    )


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def field(instruction, shown):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{run(shown)}{end}"


def write_docx(path, body, note=None):
    """The style `Kop1` is a heading, as in a Dutch Word."""

    def part(root, content):
        return f'<?xml version="1.0"?>\n<w:{root} xmlns:w="{WORD}" xmlns:r="{RELATION}">{content}</w:{root}>'

    def relationships(**targets):
        items = (f'<Relationship Id="{k}" Type="{RELATION}/{k}" Target="{v}"/>' for k, v in targets.items())
        return f"<Relationships>{''.join(items)}</Relationships>"

    mark = "<w:r><w:footnoteRef/></w:r>"
    return write_zip(
        path,
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": relationships(officeDocument="word/document.xml"),
            "word/_rels/document.xml.rels": relationships(
                styles="styles.xml", footnotes="footnotes.xml", image="a.png", hyperlink="https://example.org/"
            ),
            "word/document.xml": part("document", f"<w:body>{body}</w:body>"),
            "word/styles.xml": part("styles", '<w:style w:styleId="Kop1"><w:name w:val="heading 1"/></w:style>'),
            "word/footnotes.xml": part(
                "footnotes", f'<w:footnote w:id="1">{paragraph(mark, run(f" {note}"))}</w:footnote>' if note else ""
            ),
            "word/a.png": png(),
        },
    )


def word_paragraphs(path, part="document"):
    """The text of each, with *italics* marked, and other things in a run named in brackets."""

    def spell(run):
        texts = [(node.tag.split("}")[-1], node.text) for node in run]
        text = "".join(text if tag == "t" else f"[{tag}]" for tag, text in texts if tag != "rPr")
        return text if run.find("{*}rPr/{*}i") is None else f"*{text}*"

    root = ElementTree.fromstring(entries_of(path)[f"word/{part}.xml"])
    return ["".join(map(spell, each.iter(f"{{{WORD}}}r"))) for each in root.iter(f"{{{WORD}}}p")]


def pdf(pages):
    """Each page is a list of (x, y from the top, size, text), set in Courier."""
    return make_pdf([[Text(x, y, text, size) for x, y, size, text in lines] for lines in pages])


def kindle(encryption=0):
    """No more than the headers that are read before Calibre is called."""
    header = bytes(60) + b"BOOKMOBI" + bytes(8) + struct.pack(">HII", 1, 86, 0)
    return header + bytes(12) + struct.pack(">H", encryption) + bytes(100)


def write_docx_with_diagram(path, words):
    """A Word file with SmartArt, whose words the reader does not take."""
    write_docx(path, paragraph(run("The ferry came in late that evening.")))
    entries = entries_of(path)
    link = f'<Relationship Id="d" Type="{RELATION}/diagramData" Target="diagrams/data1.xml"/></Relationships>'
    links = "word/_rels/document.xml.rels"
    entries[links] = entries[links].replace(b"</Relationships>", link.encode())
    entries["word/diagrams/data1.xml"] = (
        f'<dgm:dataModel xmlns:dgm="d" xmlns:a="a"><dgm:pt><dgm:t><a:p><a:r><a:t>{words}</a:t></a:r></a:p>'
        "</dgm:t></dgm:pt></dgm:dataModel>"
    )
    return write_zip(path, entries)
