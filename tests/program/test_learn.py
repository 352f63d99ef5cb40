"""A series learns from a published translation, and `eval` lines a reference up in the same way."""

import json
import random
import sqlite3
from contextlib import closing
from xml.sax.saxutils import escape

import pytest

from support.books import as_text, prose, write_epub
from support.published_story import MOTTO, MOTTO_RU, PAIRS, PREFACE, SOURCE, TRANSLATION
from support.scripted_server import translate
from support.stories import drafts

NAMES = {"Morrin": "Моррин", "Velda": "Вельда", "Tobin": "Тобин", "Ashby": "Эшби", "Corvath": "Корват"}
CUT = 10
SEQUEL = [f"Morrin met Velda at Corvath again. {MOTTO}", "Velda called Tobin in from the rain."]


def reparagraphed(paragraphs):
    """Pairs of paragraphs are joined, and then cut after their first sentence."""
    joined = [" ".join(paragraphs[at : at + 2]) for at in range(0, len(paragraphs), 2)]
    return [part for text in joined for part in text.replace(". ", ".\n", 1).split("\n")]


@pytest.fixture
def books(tomeglot):
    tomeglot.write(SOURCE, "one.txt")
    kept = [text for number, text in enumerate(TRANSLATION) if number != CUT]
    tomeglot.write(PREFACE + kept[:2] + reparagraphed(kept[2:10]) + kept[10:], "published.txt")


def learn(tomeglot, *flags, files=("one.txt", "published.txt")):
    return json.loads(tomeglot.run("learn", *files, "--series", "saga", "--json", *flags).stdout)


def refusal(tomeglot, *arguments):
    return tomeglot.run("learn", *arguments, "--series", "saga", code=2).stderr


def stored(tomeglot, sql="SELECT source, translation FROM paragraphs ORDER BY rowid"):
    with closing(sqlite3.connect(tomeglot.folder / "saga/series.db")) as database:
        return database.execute(sql).fetchall()


def targets(tomeglot):
    return {source: row["target"] for source, row in tomeglot.glossary("saga").items()}


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def varied_prose(count, seed):
    """Its sentences differ in length as those of a novel do."""
    rng = random.Random(seed)
    words = " ".join(prose(40, seed=seed)).lower().replace(".", "").split()

    def sentence():
        return " ".join(rng.choices(words, k=2 + int(rng.lognormvariate(2, 0.7)))).capitalize() + "."

    return [" ".join(sentence() for _ in range(rng.randint(1, 5))) for _ in range(count)]


def test_the_pairs_are_found_despite_a_preface_a_cut_and_other_paragraphs(tomeglot, books):
    report = learn(tomeglot)
    assert (report["from"], report["to"], report["volume"]) == ("en", "ru", 1)
    pairs = stored(tomeglot)
    assert set(pairs) <= set(PAIRS) - {PAIRS[CUT]}
    assert len(pairs) >= len(PAIRS) - 3
    assert stored(tomeglot, "SELECT DISTINCT by_person FROM paragraphs") == [(1,)]


def test_the_next_volume_is_shown_the_published_voice(tomeglot, translator, books):
    learn(tomeglot)
    tomeglot.write(["A stranger came to the town one evening, and asked for a bed."], "two.txt")
    tomeglot.translate("--series", "saga", "--mode", "draft", book="two.txt")
    examples = translator.of("draft")[0].user.split("these lines:\n")[1].split("\n\n")[0].splitlines()
    assert examples
    assert all(line.split(" = ")[1] in " ".join(TRANSLATION) for line in examples)


def test_names_come_in_their_dictionary_forms_with_genders(tomeglot, books):
    learn(tomeglot)
    assert targets(tomeglot) == NAMES  # Корват is never in the nominative
    rows = tomeglot.glossary("saga")
    assert [rows[name]["gender"] for name in ("Morrin", "Velda", "Tobin")] == ["male", "female", "male"]
    assert {row["origin"] for row in rows.values()} == {"learned"}


def test_the_next_volume_is_told_the_names_the_phrases_and_the_forms_of_address(tomeglot, translator, books):
    assert (
        "Velda addresses Tobin informally (ты)"
        in tomeglot.run("learn", "one.txt", "published.txt", "--series", "saga").stdout
    )
    tomeglot.write(SEQUEL)
    assert "It is volume 2" in tomeglot.translate("--series", "saga", "--mode", "draft").stderr
    prompt = translator.of("draft")[0].user
    for line in (
        "Вельда",
        "Корват",
        MOTTO_RU,
        "Morrin addresses Velda formally (вы)",
        "Velda addresses Tobin informally (ты)",
    ):
        assert line in prompt
    assert "Tobin addresses" not in prompt
    assert NAMES.items() <= targets(tomeglot).items()


def test_a_change_of_address_counts_as_it_stands_at_the_end(tomeglot):
    errands = [("bring the oil", "масло"), ("mend the net before dark", "сеть до темноты"), ("shut the door", "дверь")]
    later = [
        (f"“Will you {en}, Velda?” asked Morrin.", f"— Ты возьмёшь на себя {ru}, Вельда? — спросил Моррин.")
        for en, ru in errands
    ]
    tomeglot.write(SOURCE + [en for en, _ in later], "one.txt")
    tomeglot.write(TRANSLATION + [ru for _, ru in later], "published.txt")
    forms = {(each["speaker"], each["listener"]): each["form"] for each in learn(tomeglot)["addresses"]}
    assert forms == {("Morrin", "Velda"): "informal", ("Velda", "Morrin"): "formal", ("Velda", "Tobin"): "informal"}


def test_it_outranks_a_model_s_rows_but_not_a_person_s_and_can_be_undone(tomeglot, books):
    tomeglot.write(SOURCE)
    tomeglot.translate("--series", "saga", "--volume", "2", "--mode", "draft")
    tomeglot.edit_glossary("Tobin", "saga", target="Тоби")
    tomeglot.edit_glossary("Ashby", "saga")
    before = targets(tomeglot)
    assert before["Velda"] != NAMES["Velda"]

    outcomes = {name["source"]: name["outcome"] for name in learn(tomeglot, "--volume", "1")["names"]}
    assert [outcomes[name] for name in ("Velda", "Tobin", "Ashby")] == ["changed", "overruled", "deleted"]
    assert [targets(tomeglot).get(name) for name in ("Velda", "Tobin", "Ashby")] == ["Вельда", "Тоби", None]
    assert json.loads(tomeglot.run("history", "saga", "--json").stdout)["versions"][0]["cause"] == "import"
    tomeglot.run("undo", "saga")
    assert targets(tomeglot) == before


def test_a_model_s_longer_name_follows_the_published_spelling(tomeglot, books):
    tomeglot.write(["Captain Velda came.", *["They saw Velda Hall, and went to Velda Hall with Velda."] * 3])
    tomeglot.translate("--series", "saga", "--mode", "draft")
    by_model = targets(tomeglot)
    assert by_model["Velda"] != NAMES["Velda"]
    learn(tomeglot)
    assert targets(tomeglot)["Velda Hall"] == by_model["Velda Hall"].replace(by_model["Velda"], NAMES["Velda"])


def test_a_series_that_has_only_learned_can_take_the_names_back(tomeglot, books):
    learn(tomeglot)
    tomeglot.run("undo", "saga")
    assert targets(tomeglot) == {}


def test_a_published_volume_is_never_asked_for_again_nor_replaced_by_a_run(tomeglot, books):
    learn(tomeglot)
    pairs = stored(tomeglot)
    tomeglot.edit_glossary("Velda", "saga", target="Велда")
    assert "was learned from" in tomeglot.translate("--series", "saga", "--volume", "1", book="one.txt", code=2).stderr
    said = tomeglot.translate("--series", "saga", "--mode", "draft", book="one.txt").stderr
    assert "It is volume 2" in said
    assert "Names have changed" not in said
    assert stored(tomeglot, "SELECT source, translation FROM paragraphs WHERE volume = 1 ORDER BY rowid") == pairs


def test_the_same_book_in_another_format_replaces_its_volume(tomeglot, books):
    learn(tomeglot, "--volume", "3")
    write_epub(tomeglot.folder / "one.epub", ["".join(f"<p>{text}</p>" for text in SOURCE)])
    revised = as_text(TRANSLATION).replace("Вельд", "Уэлд")
    (tomeglot.folder / "revised.txt").write_bytes(revised.encode("cp1251"))
    report = learn(tomeglot, "--encoding", "cp1251", files=("one.epub", "revised.txt"))
    assert (report["volume"], report["replaced"]) == (3, True)
    assert stored(tomeglot, "SELECT number FROM volumes") == [(3,)]
    assert targets(tomeglot)["Velda"] == "Уэлда"
    assert not any("Вельд" in translation for _, translation in stored(tomeglot))


def test_a_dry_run_says_the_same_and_changes_nothing(tomeglot, books):
    planned = learn(tomeglot, "--dry-run")
    assert not (tomeglot.folder / "saga").exists()
    assert learn(tomeglot) == planned | {"dry_run": False}
    before = files_of(tomeglot.folder / "saga")
    assert {name["outcome"] for name in learn(tomeglot, "--dry-run")["names"]} == {"same"}
    assert files_of(tomeglot.folder / "saga") == before


def test_books_that_do_not_match_are_refused_and_change_nothing(tomeglot, books):
    sentences = " ".join(TRANSLATION).split(". ")
    random.Random(1).shuffle(sentences)
    tomeglot.write([f"{sentence}." for sentence in sentences], "other.txt")
    assert "one.txt and other.txt do not match" in refusal(tomeglot, "one.txt", "other.txt")
    assert not (tomeglot.folder / "saga").exists()
    learn(tomeglot)
    before = files_of(tomeglot.folder / "saga")
    assert "do not match" in refusal(tomeglot, "one.txt", "other.txt")
    assert "this series goes from en to ru" in refusal(tomeglot, "published.txt", "one.txt")
    assert files_of(tomeglot.folder / "saga") == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["one.txt"], "give a book and its translation"),
        (["one.txt", "missing.txt"], "missing.txt"),
        (["one.txt", "one.txt"], "both seem to be in English"),
        (["one.txt", "short.txt"], "too short"),
        (["one.txt", "published.txt", "--to", "klingonish"], "--to: 'klingonish' is not a language"),
    ],
)
def test_bad_input_is_named(tomeglot, books, arguments, message):
    tomeglot.write(TRANSLATION[:3], "short.txt")
    assert message in refusal(tomeglot, *arguments)
    assert not (tomeglot.folder / "saga").exists()


def test_a_part_is_found_in_a_long_book_by_its_lengths_alone(tomeglot):
    """The mock translation keeps no name and no number."""
    source = tomeglot.write(varied_prose(900, seed=1), "one.txt")
    kept = source[500:560] + source[700:760]
    tomeglot.write(reparagraphed([translate(text) for text in varied_prose(20, seed=2) + kept]), "published.txt")
    learn(tomeglot, "--from", "en", "--to", "ru")
    pairs = stored(tomeglot)
    assert all(translation == translate(text) for text, translation in pairs)
    assert len({text for text, _ in pairs} & set(kept)) >= len(kept) - 4


def memory_of(pairs, languages=("EN-US", "ru-RU"), attribute="xml:lang"):
    def variant(language, text):
        marked = escape(text).replace("Velda", '<bpt i="1">&lt;b&gt;</bpt>Vel<hi>da</hi><ept i="1">&lt;/b&gt;</ept>')
        return f'<tuv {attribute}="{language}"><note>checked</note><seg>{marked}</seg></tuv>'

    units = "\n".join(f"<tu>{''.join(map(variant, languages, pair))}</tu>" for pair in pairs)
    return (
        f'<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n<tmx version="1.4"><header srclang="EN-US"/><body>\n{units}</body></tmx>'
    )


@pytest.mark.parametrize(("encoding", "attribute"), [("utf-8", "xml:lang"), ("utf-16", "lang")])
def test_another_tool_s_memory_is_read(tomeglot, encoding, attribute):
    memory = memory_of([*PAIRS, ("Not translated yet.",)], attribute=attribute)
    (tomeglot.folder / "memory.tmx").write_text(f'<?xml version="1.0" encoding="{encoding}"?>{memory}', encoding)
    report = learn(tomeglot, files=["memory.tmx"])
    assert (report["from"], report["to"], stored(tomeglot), targets(tomeglot)) == ("en", "ru", PAIRS, NAMES)
    assert {"speaker": "Velda", "listener": "Tobin", "form": "informal"} in report["addresses"]


HARD_NAMES = [
    ("They bowed to the White Queen.", "Они поклонились Белой Королеве."),
    ("Then the White Queen said no.", "Тогда Белая Королева сказала нет."),
    ("Nobody feared the White Queen.", "Никто не боялся Белой Королевы."),
    ("At noon Mr. Orlov came in.", "В полдень вошёл мистер Орлов."),
    ("She wrote to Mr. Orlov.", "Она написала мистеру Орлову."),
    ("It was the hat of Mr. Orlov.", "Это была шляпа мистера Орлова."),
    ("Later Mrs. Orlov laughed.", "Потом миссис Орлова засмеялась."),
    ("He dined with Mrs. Orlov.", "Он обедал с миссис Орловой."),
    ("We saw Mrs. Orlov there.", "Там мы видели миссис Орлову."),
    ("They lived in Tanner Street.", "Они жили на Таннер-стрит."),
    ("A cab turned into Tanner Street.", "Кеб свернул на Таннер-стрит."),
    ("At last Elizabeth said yes.", "Наконец Елизавета согласилась."),
    ("The letter was for Elizabeth.", "Письмо было для Елизаветы."),
    ("I gave the key to Paul.", "Я отдал ключ Павлу."),
    ("But Paul said nothing.", "Но Павел промолчал."),
    ("We went with Paul.", "Мы пошли с Павлом."),
    ("The dog ran to Quillon.", "Собака побежала к хозяину."),
    ("And Quillon said that it would rain.", "А старик заметил, что будет дождь."),
]


def test_titles_adjectives_and_a_wife_s_surname_keep_their_own_forms(tomeglot):
    (tomeglot.folder / "memory.tmx").write_text(memory_of(HARD_NAMES))
    assert learn(tomeglot, files=["memory.tmx"])["unsettled"] == ["Quillon"]
    assert targets(tomeglot) == {
        "White Queen": "Белая Королева",
        "Mr. Orlov": "мистер Орлов",
        "Mrs. Orlov": "миссис Орлова",
        "Tanner Street": "Таннер-стрит",
        "Elizabeth": "Елизавета",
        "Paul": "Павел",
    }


def test_a_memory_in_several_languages_needs_a_choice(tomeglot):
    memory = memory_of([(*pair, "Ein Satz.") for pair in PAIRS], ("en", "ru", "de"))
    (tomeglot.folder / "memory.tmx").write_text(memory)
    assert "has de, en, ru. Choose with --to" in refusal(tomeglot, "memory.tmx")
    assert "nothing from English into French" in refusal(tomeglot, "memory.tmx", "--to", "fr")
    assert learn(tomeglot, "--to", "ru", files=["memory.tmx"])["pairs"] == len(PAIRS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<tmx><body>\n<tu><tuv></tu></body></tmx>", "memory.tmx:2"),
        ("<xliff/>", "memory.tmx:1: this is not TMX"),
        ("<tmx><body/></tmx>", "no translations"),
        ("<tmx><body>\n\n<tu><tuv><seg>Yes</seg></tuv></tu></body></tmx>", "memory.tmx:3: this <tuv> does not say"),
    ],
)
def test_a_bad_memory_is_refused_with_its_place(tomeglot, content, message):
    (tomeglot.folder / "memory.tmx").write_text(content)
    assert message in refusal(tomeglot, "memory.tmx")
    assert not (tomeglot.folder / "saga").exists()


def translate_as_published(tomeglot, translator, *flags):
    tomeglot.write(SOURCE)
    translator.on("draft", then=drafts(dict(PAIRS)))
    tomeglot.translate("--mode", "draft", "--skip", "glossary,summary", *flags, code=None)


def test_our_own_memory_gives_no_model_s_text_as_a_sample_of_voice(tomeglot, translator):
    translate_as_published(tomeglot, translator)
    tomeglot.run("export", "book.ru.tomeglot", "-o", "memory.tmx")
    learn(tomeglot, files=["memory.tmx"])
    assert targets(tomeglot) == NAMES
    assert stored(tomeglot, "SELECT DISTINCT by_person FROM paragraphs") == [(0,)]


def evaluate(tomeglot, translation, reference):
    tomeglot.write(reference, "reference.txt")
    return json.loads(tomeglot.run("eval", translation, "--reference", "reference.txt", "--json").stdout)


def test_a_reference_for_one_chapter_scores_that_chapter(tomeglot, translator):
    translate_as_published(tomeglot, translator)
    result = evaluate(tomeglot, "book.ru.tomeglot", reparagraphed(TRANSLATION[12:]))
    assert (result["aligned_by"], result["paragraphs"]) == ("sentence", len(PAIRS))
    assert result["compared"] in (8, 9)
    assert result["chrf"] > 95  # the typesetter has been at the draft


def test_a_trial_chapter_is_scored_against_the_whole_published_book(tomeglot, translator):
    translate_as_published(tomeglot, translator, "--chapters", "2")
    result = evaluate(tomeglot, "book.ru.tomeglot", PREFACE + reparagraphed(TRANSLATION))
    assert result["aligned_by"] == "sentence"
    assert 8 <= result["compared"] <= result["paragraphs"] == 10
    assert result["chrf"] > 95


def test_as_many_paragraphs_are_not_taken_for_the_same_paragraphs(tomeglot):
    tomeglot.write(TRANSLATION, "ours.txt")
    assert evaluate(tomeglot, "ours.txt", TRANSLATION)["aligned_by"] == "paragraph"
    shifted = [
        TRANSLATION[0],
        *TRANSLATION[1].replace(". ", ".\n", 1).split("\n"),
        *TRANSLATION[2:-2],
        " ".join(TRANSLATION[-2:]),
    ]
    result = evaluate(tomeglot, "ours.txt", shifted)
    assert (result["aligned_by"], result["chrf"]) == ("sentence", 100)
