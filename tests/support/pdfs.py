"""A small typesetter, for PDFs whose every line is in a known place. All type is Courier: a letter is 0.6 em wide."""

import re
import textwrap
import zlib
from dataclasses import dataclass

FONTS = {"roman": "Courier", "italic": "Courier-Oblique", "bold": "Courier-Bold"}
LEFT, TOP, PITCH = 100, 100, 12


@dataclass
class Text:
    """`y` is the baseline, from the top. What stands between underscores is in italics."""

    x: float
    y: float
    text: str
    size: float = 10
    font: str = "roman"
    is_slanted: bool = False


@dataclass
class Picture:
    x: float
    y: float
    width: float
    height: float
    shade: int = 0


def lines_of(paragraphs, width=60, indent=3):
    return [line for text in paragraphs for line in textwrap.wrap(text, width, initial_indent=" " * indent) or [""]]


def set_lines(lines, x=LEFT, y=TOP, size=10):
    """Leading spaces are an indent."""
    return [
        Text(x + 0.6 * size * (len(line) - len(line.lstrip())), y + PITCH * row, line.lstrip(), size)
        for row, line in enumerate(lines)
        if line
    ]


def paginate(lines, length=25):
    return [set_lines(lines[start : start + length]) for start in range(0, len(lines), length)]


def draw(item, codes):
    if isinstance(item, Picture):
        pixels = zlib.compress(bytes([item.shade] * 4)).hex()
        place = f"{item.width} 0 0 {item.height} {item.x} {800 - item.y - item.height} cm"
        return f"q {place} BI /W 2 /H 2 /BPC 8 /CS /G /F [/AHx /Fl] ID {pixels}> EI Q\n"
    turn = "0.7 0.7 -0.7 0.7" if item.is_slanted else "1 0 0 1"
    runs = "".join(
        f"/{'italic' if index % 2 else item.font} {item.size} Tf<{bytes(codes.get(c, ord(c)) for c in run).hex()}>Tj"
        for index, run in enumerate(item.text.split("_"))
    )
    return f"BT {turn} {item.x} {800 - item.y} Tm{runs} ET\n"


def make_pdf(pages):
    """Each page is a list of texts and pictures."""
    letters = "".join(item.text for page in pages for item in page if isinstance(item, Text))
    codes = {letter: code for code, letter in enumerate(sorted(set(re.findall(r"[^ -~]", letters))), 128)}
    names = "".join(f"/uni{ord(letter):04X}" for letter in codes)
    shape = f"/FirstChar 0/LastChar 255/Widths[{'600 ' * 256}]"
    encoding = f"/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[128{names}]>>"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", ""]
    objects += [f"<</Type/Font/Subtype/Type1/BaseFont/{font}{shape}{encoding}>>" for font in FONTS.values()]
    fonts = "".join(f"/{name} {number} 0 R" for number, name in enumerate(FONTS, 3))
    kids = ""
    for page in pages:
        stream = "".join(draw(item, codes) for item in page)
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}endstream")
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects)} 0 R/Resources<</Font<<{fonts}>>>>>>")
        kids += f"{len(objects)} 0 R "
    objects[1] = f"<</Type/Pages/Count {len(pages)}/MediaBox[0 0 600 800]/Kids[{kids}]>>"
    file, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{file}{table}trailer<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF\n".encode()
