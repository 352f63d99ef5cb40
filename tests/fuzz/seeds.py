"""Writes a few inputs for one parser into a folder, for the fuzzer to begin from."""

import sys
from pathlib import Path

from support import tiny_models
from support.books import page
from support.other_books import fb2, field, paragraph, run

HTML = [
    '<h1>The Storm</h1><p><span class="dc">T</span>he <i>sea</i><a id="r" href="#n">1</a><br/>rose&nbsp;high.</p>'
    '<ol><li id="n">A note. <a href="#r">↩</a></li></ol>',
    '<hgroup><h2>I</h2><p>Rain</p></hgroup><p><a href="#a">I: Rain</a></p><pre>Up\n down</pre><hr/>'
    '<table><tr><td id="a">Salt</td><td/></tr></table><blockquote class="verse"><p>"Sea," he said.</p></blockquote>',
    '<p lang="fr" dir="ltr"><ruby>山<rt>やま</rt></ruby> <img src="data:,R0lGODlh" alt="A ship"> <code>x</code> '
    "<svg><text>Word</text></svg><p>One<br><br>Two <![CDATA[a]]><!-- c --><script>a<b</script>",
    "<style>p { writing-mode: vertical-rl; margin: 1em 0; max-height: 2em }</style><p style='direction: ltr'>Sea</p>",
]
PACKAGE = (
    '<package version="3.0" unique-identifier="i"><identifier id="i">a</identifier><title>I: The Storm</title>'
    '<language/><meta name="cover" content="a"/><item id="a" href="a.xhtml" media-type="text/html" properties="nav"/>'
    '<spine page-progression-direction="rtl"><itemref idref="a"/></spine></package>'
)
WORD = [
    paragraph(run("I "), run("said", "<w:i/>"), "<w:r><w:br/><w:tab/></w:r>", field('HYPERLINK "a"', "map")),
    paragraph(run("T"), properties='<w:framePr w:dropCap="drop"/>')
    + paragraph(f"<w:ins>{run('he')}</w:ins><w:sdt><w:sdtContent>{run('sea')}</w:sdtContent></w:sdt>"),
    "<w:tbl><w:tr><w:tc>"
    + paragraph(
        f'<w:r><w:drawing><w:docPr descr="A ship"/><w:txbxContent>{paragraph(run("Box"))}</w:txbxContent></w:drawing>'
        f'<w:footnoteReference w:id="1"/></w:r><w:hyperlink w:anchor="a">{run("Top")}</w:hyperlink>',
        properties='<w:outlineLvl w:val="0"/>',
    )
    + "</w:tc></w:tr></w:tbl>",
]
PRINTED_LINES = [(20, "SEA"), (60, "The remem-"), (72, "bered sea."), (84, "بحر بحر"), (300, "{}")]

SEEDS = {
    "docx": [f"<w:document><w:body>{body}</w:body></w:document>" for body in WORD],
    "epub": [PACKAGE, *map(page, HTML)],
    "fb2": [
        fb2(
            '<section><title><p>One</p></title><p>I <emphasis>said</emphasis><a l:href="#n" type="note">1</a></p>'
            '<poem><stanza><v>Sea</v></stanza></poem><subtitle>Air</subtitle><image l:href="#c.png"/></section>',
            '<section id="n"><title><p>1</p></title><p>A note.</p></section>',
        )
    ],
    "glossary": [
        'source,target,category,gender,aliases\nAnna,Анна,person,female,Annie; Nan\n\'=x,"a, b",,,\n',
        "# Names\nTom Gray = Том Грей,PERSON,he,a sailor\nIron Gate = Железные ворота,LOC,,\n",
        '[{"source": "Anna", "target": "Анна", "gender": "f"}]',
        '<martif><termEntry><langSet xml:lang="en"><tig><term>Anna</term></tig></langSet></termEntry></martif>',
        '"I saw Mr. Gray," said Miss Anna Gray. She had 1,200. Анна сказал: «Нет». 山田さんは「はい」と言った。',
    ],
    "html": HTML,
    "markdown": [
        '---\ntitle: "Sea"\n---\n# Top {#a}\n\nI *said **no*** [map](a "t") `x` $y$ <a:b> ~~it~~[^1]\n\n[^1]: Note\n',
        "> Up  \n> down\n\n1. ![Sea](a) [b] <b>c</b> &amp; \\*\n\n|a|\n|-|\n|b|\n\n```\nx\n```\n<p>Raw</p>\n\n[b]: c\n",
    ],
    "pdf": [
        "".join(
            "1\t\t\t\t\t\t0\t0\t600\t800\t\t\n"
            + "".join(
                f"5\t\t\t\t\t\t{50 * column}\t{top}\t40\t10\t\t{word.format(number)}\n"
                for top, line in PRINTED_LINES
                for column, word in enumerate(line.split())
            )
            for number in range(3)
        )
    ],
    "text": [
        '*** START OF THE PROJECT GUTENBERG EBOOK ***\r\n\r\nChapter 1\r\n\r\n"I _said_ no," - he said.\r\n',
        "第一話\n　｜青い山《あおいやま》と海《うみ》［＃「海」は大見出し］\n",
        "A line of prose that is long enough to have been wrapped at its\nend by the program that saved it.\n",
    ],
}


def main(parser: str, folder: Path) -> None:
    if parser == "gguf":
        for write in (tiny_models.write_plain, tiny_models.write_hybrid_with_mtp, tiny_models.write_windowed):
            seed = write(folder / write.__name__)
            seed.write_bytes(seed.read_bytes()[:12000])
    for number, text in enumerate(SEEDS.get(parser, [])):
        (folder / f"seed-{number}").write_text(text)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
