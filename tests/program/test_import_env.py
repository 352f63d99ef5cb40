"""`rig import-env`."""

import tomllib

import pytest

from support.program import Program, quoted
from support.scripted_server import ScriptedServer

ENV = """# A comment
SOURCE_LANG=english
export TARGET_LANG = "russian"  # another
COUNTRY='Россия "\\'#1\\'"'
FILE=books/my book.epub
API_KEY_TRANSLATE=s3cret
API_BASE_TRANSLATE=http://gpu:8080/v1
MODEL_TRANSLATE=Gemma4-26B # a third
TEMP_TRANSLATE=.01
TIMEOUT_TRANSLATE=7200
NOTHINK_TRANSLATE=1
EXTRA_BODY_TRANSLATE='{"provider":
  {"sort": "price"}}'
API_BASE_PROOFREAD=http://gpu:8081/v1
NOTHINK_PROOFREAD=false
TEMP_REFLECTION=0.2
MAX_LEN_CHUNK=10000
LENGTH_CHECK_THRESHOLD=15
FAST_TRANS=on
JSON_MODE=True
DICTIONARY=names.dic
NERMODEL=
NER=true
"""


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_every_setting_is_carried_over_or_named(tomeglot: Program, encoding: str, line_end: str) -> None:
    (tomeglot.folder / ".env").write_text(ENV, encoding, newline=line_end)
    result = tomeglot.run("rig", "import-env", ".env")
    translator = {"url": "http://gpu:8080/v1", "model": "Gemma4-26B", "temperature": 0.01, "timeout": 7200}
    assert tomllib.loads(result.stdout) == {
        "from": "english",
        "to": "russian",
        "style": "Write for readers in Россия \"'#1'\".",
        "glossary": str(tomeglot.folder / "names.dic"),
        "mode": "draft",
        "json_mode": True,
        "chunk_tokens": 2500,
        "length_tolerance": 0.15,
        "translator": {**translator, "thinking": False, "extra_body": '{"provider":\n  {"sort": "price"}}'},
        "proofreader": {"url": "http://gpu:8081/v1", "thinking": True},
        "stages": {"review": {"temperature": 0.2}},
    }
    assert "s3cret" not in result.stdout + result.stderr
    assert all(
        part in result.stderr
        for part in ("TOMEGLOT_TRANSLATOR_KEY", ": NER.", "translate " + quoted("books/my book.epub"))
    )


def test_the_result_translates_a_book_and_is_never_overwritten(tomeglot: Program, translator: ScriptedServer) -> None:
    (tomeglot.folder / ".env").write_text(
        f"SOURCE_LANG=en\nTARGET_LANG=russian\nAPI_BASE_TRANSLATE={translator.url}/v1"
    )
    tomeglot.run("rig", "import-env", ".env", "-o", "tomeglot.toml")
    tomeglot.write(["The sea rose over the rocks."])
    tomeglot.run("translate", "book.txt")
    assert len(tomeglot.result()) == 1
    assert "exists already" in tomeglot.run("rig", "import-env", ".env", "-o", "tomeglot.toml", code=2).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A='x\ny'\nTEMP_TRANSLATE=warm", ".env:3: TEMP_TRANSLATE: expected a number"),
        ("TEMP_PROOFREAD=7", ".env:1: TEMP_PROOFREAD: proofreader.temperature: expected a number from 0 to 2"),
        ("TARGET_LANG=elvish", "'elvish' is not a language"),
        ("\nTARGET_LANG", ".env:2: expected NAME=VALUE"),
        ('TARGET_LANG="ru', ".env:1: a quotation mark is not closed"),
        ("DEBUG=1", "none of Sunny Narrator's settings"),
    ],
)
def test_a_mistake_is_named(tomeglot: Program, text: str, message: str) -> None:
    (tomeglot.folder / ".env").write_text(text)
    assert message in tomeglot.run("rig", "import-env", ".env", code=2).stderr
