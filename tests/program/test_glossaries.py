"""Glossary files as people and other tools save them."""

import pytest

CSV = "source,target,category,gender,aliases\nMara Voss,Мара Восс,character,female,\nGreyhaven,Грейхейвен,location,,\n"
DIC = "# Vocabulary\n\nMara Voss = Мара Восс,PERSON,she,\n*Greyhaven* = Грейхейвен,LOC,,\nmara voss = нет\nsea =\n"
EXPECTED = "Glossary:\nMara Voss = Мара Восс (female)\nGreyhaven = Грейхейвен\n\n"


@pytest.fixture(autouse=True)
def book(tomeglot):
    tomeglot.write(["Mara Voss came to Greyhaven by sea."])


FILES = {
    "plain.csv": CSV.encode(),
    "excel.csv": CSV.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
    "legacy.csv": CSV.encode("windows-1251"),
    "unicode.txt": CSV.replace(",", "\t").encode("utf-16"),
    "titled.csv": f"My names,,,,\n,,,,\n{CSV},,,,\n".encode(),
    "other-tool.csv": 'Sex,Source_Term,Translation\nF,"Mara Voss", Мара Восс\n,Greyhaven,Грейхейвен'.encode(),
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
        ("a.dic", DIC + "Tam Тэм\n", "a.dic:7: expected 'source = target"),
    ],
)
def test_a_mistake_is_named_with_its_line(tomeglot, translator, name, text, message):
    (tomeglot.folder / name).write_text(text)
    assert message in tomeglot.translate("--glossary", name, code=2).stderr
    assert translator.requests == []
