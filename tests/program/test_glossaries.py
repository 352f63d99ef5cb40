"""Glossary files as people and other tools save them."""

import csv
import io
import json
import zipfile
from xml.etree import ElementTree

import pytest

CSV = "source,target,category,gender,aliases\nMara Voss,Мара Восс,character,female,\nGreyhaven,Грейхейвен,location,,\n"
DIC = "# Vocabulary\n\nMara Voss = Мара Восс,PERSON,she,\n*Greyhaven* = Грейхейвен,LOC,,\nmara voss = нет\nsea =\n"
EXPECTED = "Glossary:\nMara Voss = Мара Восс (female)\nGreyhaven = Грейхейвен\n\n"


@pytest.fixture(autouse=True)
def book(tomeglot):
    tomeglot.write(["Mara Voss came to Greyhaven by sea."])


def workbook(*sheets):
    """As Excel saves one: shared strings in runs, with phonetic guides, and no cell where there is no value."""
    strings, parts = [], {}
    for number, rows in enumerate(sheets, 1):
        body = ""
        for line, row in enumerate(rows, 1):
            body += f'<row r="{line}">'
            for column, value in zip("ABCDEF", row, strict=False):
                if isinstance(value, int):
                    body += f'<c r="{column}{line}"><v>{value:d}</v></c>'
                elif value:
                    body += f'<c r="{column}{line}" t="s"><v>{len(strings)}</v></c>'
                    strings.append(f"<si><r><t>{value[:2]}</t></r><r><t>{value[2:]}</t></r><rPh><t>ヨミ</t></rPh></si>")
            body += "</row>"
        parts[f"worksheets/sheet{number}.xml"] = f"<worksheet><sheetData>{body}</sheetData></worksheet>"
    names = "".join(f'<sheet name="List {n}" r:id="{part}"/>' for n, part in enumerate(parts, 1))
    parts["sharedStrings.xml"] = f"<sst>{''.join(strings)}</sst>"
    links = "".join(f'<Relationship Id="{part}" Type="x/{part[:-4]}" Target="{part}"/>' for part in parts)
    parts["workbook.xml"] = f'<workbook xmlns:r="r"><sheets>{names}</sheets></workbook>'
    parts["_rels/workbook.xml.rels"] = f"<Relationships>{links}</Relationships>"
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in parts.items():
            archive.writestr(f"xl/{name}", text)
    return file.getvalue()


TBX_3 = """<tbx type="TBX-Basic" xml:lang="en" xmlns="urn:iso:std:iso:30042:ed-2"><text><body>
<conceptEntry id="a"><langSec xml:lang="de"><termSec><term>Mara Voß</term></termSec></langSec>
 <langSec xml:lang="en-GB"><termSec><term>Mara Voss</term></termSec></langSec><langSec xml:lang="ru">
 <termSec><term>Маша</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></termSec>
 <termSec><term>Мара Восс</term><termNote type="grammaticalGender">feminine</termNote></termSec></langSec>
</conceptEntry>
<conceptEntry id="b"><langSec xml:lang="ru"><termSec><term>Грейхейвен</term></termSec></langSec>
 <langSec xml:lang="en"><termSec><term>Greyhaven</term></termSec></langSec></conceptEntry></body></text></tbx>"""
TBX_2 = (
    TBX_3.replace("<tbx", "<martif")
    .replace("</tbx", "</martif")
    .replace("conceptEntry", "termEntry")
    .replace("langSec", "langSet")
    .replace("<termSec>", "<ntig><termGrp>")
    .replace("</termSec>", "</termGrp></ntig>")
)
TERMS = [
    {"source": "Mara Voss", "target": "Мара Восс", "category": "character", "gender": "woman"},
    {"source_term": "Greyhaven", "translated_term": "Грейхейвен", "type": "location", "gender": None},
]

FILES = {
    "bare.json": json.dumps(TERMS).encode(),
    "named.json": json.dumps({"name": "Saga", "source_lang": "English", "terms": TERMS}).encode("utf-8-sig"),
    "from-a-chat.json": f"```json\n{json.dumps(TERMS)[:-1].replace('null', 'NaN')},]\n```\n".encode(),
    "two-sheets.xlsx": workbook([["Read me"]], [["Names"], [], *(line.split(",") for line in CSV.splitlines())]),
    "version-3.tbx": TBX_3.encode(),
    "version-2.tbx": TBX_2.encode("utf-16"),
    "plain.csv": CSV.encode(),
    "excel.csv": CSV.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
    "legacy.csv": CSV.encode("windows-1251"),
    "unicode.txt": CSV.replace(",", "\t").encode("utf-16"),
    "titled.csv": f"My names,,,,\n,,,,\n{CSV},,,,\n".encode(),
    "other-tool.csv": 'Sex,Source_Term,Translation\nF,"Mara Voss", Мара Восс\n,Greyhaven,Грейхейвен'.encode(),
    "russian.csv": "Оригинал;Перевод;Пол\nMara Voss;Мара Восс;жен\nGreyhaven;Грейхейвен;\n".encode(),
    "plain.dic": DIC.encode(),
    "windows.dic": DIC.replace("\n", "\r\n").encode("utf-8-sig"),
    "bars.dic": "Mara Voss = Мара Восс | PERSON | жен\nGreyhaven = Грейхейвен\n".encode(),
    "json.dic": '# Old\n[{"source": "Mara Voss", "target": "Мара Восс", "gender": "f"},\n'
    '{"source": "Greyhaven", "target": "Грейхейвен", "gender": null}]'.encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_entries(tomeglot, translator, name):
    (tomeglot.folder / name).write_bytes(FILES[name])
    tomeglot.translate("--glossary", name, "--skip", "glossary")
    assert EXPECTED in translator.of("draft")[0].user
    assert (tomeglot.folder / name).read_bytes() == FILES[name]


def test_the_given_file_wins_over_the_project_s_own(tomeglot, translator):
    (tomeglot.folder / "book.ru.tomeglot").mkdir()
    (tomeglot.folder / "book.ru.tomeglot/glossary.csv").write_text(CSV.replace("Мара Восс", "Маша"))
    (tomeglot.folder / "mine.dic").write_text("Mara Voss = Мара Восс,PERSON,она\n")
    tomeglot.translate("--glossary", "mine.dic")
    assert EXPECTED in translator.of("draft")[0].user


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "Mara,Мара\n", "a.csv:1: no header row"),
        ("a.csv", CSV + ",Имя\n", "a.csv:4: this row has a target but no source"),
        ("a.csv", CSV + '\n"Tam,Тэм\nRoe,Роу\n', "a.csv:5: a quotation mark"),
        ("a.csv", "source,target\nVoss, Mara,Мара\n", "a.csv:2: this row has more cells"),
        ("a.txt", "Mara -> Мара\nTam -> Тэм\nRoe\n", "a.txt:3: expected 'source -> target"),
        ("a.txt", "Mara\nМара\nTam\nТэм\n", "a.txt:3: expected a blank line"),
        ("a.json", '[{"src": "Mara",\n"dst": }]', "a.json: this JSON is damaged: parse error at line 2"),
        ("a.json", '[{"name": "Mara"}]', "a.json: entry 1: expected an object"),
        ("a.json", "[" * 50_000, "nested too deeply"),
        ("a.tbx", "<html/>", "a.tbx:1: this is not TBX"),
        ("a.tbx", TBX_3.replace('"ru"', '"pl"'), "no terms in 'ru'. Its languages are de, en, pl"),
        ("a.dic", DIC + "Tam Тэм\n", "a.dic:7: expected 'source = target"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_with_its_line(tomeglot, translator, name, text, message):
    (tomeglot.folder / name).write_text(text)
    assert message in tomeglot.translate("--glossary", name, code=2).stderr
    assert translator.requests == []


def rows_of(path, *columns):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [tuple(row[column] for column in columns) for row in csv.DictReader(file)]


def convert(tomeglot, name, content, *columns):
    (tomeglot.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    remarks = tomeglot.run("glossary", "export", name, "-o", "out.csv").stderr
    return rows_of(tomeglot.folder / "out.csv", *columns), remarks


NOTED = {
    "book-maker.txt": "# Names\nmara voss → Маша\nMara Voss → Мара Восс # female, captain\nGreyhaven -> Грейхейвен\n",
    "galtransl.txt": "Mara Voss\tМара Восс/Марья\t人名，女性\nGreyhaven    Грейхейвен\nstray\n",
    "galtransl-arrows.txt": "Mara Voss->Мара Восс #female\nGreyhaven->Грейхейвен\n",
    "lingua.json": '[{"src": "Mara Voss", "dst": "Мара Восс", "info": "female name", "regex": false},'
    '{"srt": "Greyhaven", "dst": "Грейхейвен", "info": "place", "count": 12}]',
    "characters.json": '[{"original_name": "Mara Voss", "translated_name": "Мара Восс", "gender": "女", "age": "30"},'
    '{"original_name": "Greyhaven", "translated_name": "Грейхейвен"}]',
    "keyword.xlsx": workbook(
        [
            ["src", "dst", "info", "regex", "count"],
            ["Mara Voss", "Мара Восс", "female name", False, 1],
            ["Greyhaven", "Грейхейвен", "", False, 12],
        ]
    ),
}


@pytest.mark.parametrize("name", NOTED)
def test_a_gender_is_read_from_free_text(tomeglot, name):
    rows, _ = convert(tomeglot, name, NOTED[name], "source", "target", "gender")
    assert rows == [("Mara Voss", "Мара Восс", "female"), ("Greyhaven", "Грейхейвен", "")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("calibre.txt", "\ufeffGreyhaven\r\n\r\nMara\r\nМара\r\n"),
        ("kv.json", '{"Greyhaven": "Greyhaven", "Mara": "Мара"}'),
    ],
)
def test_bare_pairs_are_read(tomeglot, name, text):
    assert convert(tomeglot, name, text, "source", "target")[0] == [("Greyhaven", "Greyhaven"), ("Mara", "Мара")]


def test_counts_are_read_as_a_spreadsheet_shows_them(tomeglot):
    counts = ["1204", "1,204", "1.204", "1\u00a0204", "1204.0", "1,204E+03", "１２０４"]
    text = "".join(f"Name {index};;{count}\n" for index, count in enumerate(counts))
    rows, _ = convert(tomeglot, "a.csv", f"source;target;mentions\n{text}Total;;8428\n", "mentions")
    assert rows == [("1204",)] * len(counts)


def test_a_regular_expression_is_taken_as_names_or_reported(tomeglot):
    patterns = [{"src": source, "dst": "Мара", "regex": True} for source in (r"\b(?:Mara|Voss)\b", "Ma+ra")]
    rows, remarks = convert(tomeglot, "a.json", json.dumps(patterns), "source", "aliases")
    assert rows == [("Mara", "Voss")]
    assert "a.json: entry 2: 'Ma+ra' is a regular expression" in remarks


def test_no_cell_is_a_formula_and_all_comes_back(tomeglot):
    entries = [
        {"source": "=SUM(A1)", "target": "+1", "notes": "@home", "checked": "-yes"},
        {"source": "'=x", "target": 'a "b"; c, d', "aliases": r"Tam=Тэм|Roe\, Jr.", "forms": ["Тэма", "Тэму"]},
    ]
    rows, _ = convert(tomeglot, "a.json", json.dumps(entries), "source", "target", "notes", "checked")
    assert rows == [("'=SUM(A1)", "'+1", "'@home", "'-yes"), ("''=x", 'a "b"; c, d', "", "")]
    tomeglot.run("glossary", "export", "out.csv", "-o", "again.csv")
    assert (tomeglot.folder / "again.csv").read_bytes() == (tomeglot.folder / "out.csv").read_bytes()
    tomeglot.run("glossary", "export", "out.csv", "-o", "out.tbx", "--from", "en", "--to", "ru")
    terms = [term.text for term in ElementTree.parse(tomeglot.folder / "out.tbx").iterfind(".//{*}term")]
    assert terms == ["=SUM(A1)", "+1", "'=x", "Tam", "Roe, Jr.", 'a "b"; c, d', "Тэм"]
    assert "cannot hold '='" in tomeglot.run("glossary", "export", "out.csv", "-o", "out.dic").stderr


@pytest.mark.parametrize("name", ["out.csv", "out.dic", "out.tbx"])
def test_a_project_takes_entries_in_and_gives_them_out(tomeglot, name):
    tomeglot.translate("--mode", "draft")
    (tomeglot.folder / "a.csv").write_text(
        'source,target,category,gender,notes\nMara Voss,Мара Восс,character,female,"<b>, & | c"\n'
    )
    report = tomeglot.run("glossary", "import", "book.ru.tomeglot", "a.csv", "--json").stdout
    assert json.loads(report)["added"] == 1
    tomeglot.run("glossary", "export", "book.ru.tomeglot", "-o", name)
    tomeglot.run("glossary", "import", "back.csv", name)
    rows = rows_of(tomeglot.folder / "back.csv", "source", "target", "category", "gender", "notes", "origin")
    assert rows == [("Mara Voss", "Мара Восс", "character", "female", "<b>, & | c", "")]


def test_a_faulty_import_changes_nothing(tomeglot):
    (tomeglot.folder / "names.csv").write_text(CSV)
    (tomeglot.folder / "good.dic").write_text("Tam = Тэм\n")
    (tomeglot.folder / "bad.xlsx").write_bytes(workbook([["one", "two"]]))
    result = tomeglot.run("glossary", "import", "names.csv", "good.dic", "bad.xlsx", code=2)
    assert "bad.xlsx: no sheet has a header row" in result.stderr
    assert "the glossary itself" in tomeglot.run("glossary", "export", "names.csv", "-o", "./names.csv", code=2).stderr
    assert (tomeglot.folder / "names.csv").read_text() == CSV
