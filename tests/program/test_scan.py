"""What the statistics find in a book, with no model."""

import pytest

from support.books import write_epub
from support.stories import genders, scan, scenes_of


def test_aliases_are_grouped_and_relatives_kept_apart(tomeglot, translator):
    rows = scan(
        tomeglot,
        [
            "That spring Margaret Holloway came home, and her brother Edmund Holloway met her at the gate.",
            *scenes_of("Margaret", "she") * 3,
            '"Come in, Maggie," said Mrs. Holloway. "You look tired, Maggie."',
            '"Good evening, Miss Holloway," said the vicar, and he bowed to Miss Holloway again.',
            *scenes_of("Edmund"),
            *scenes_of("Mr. Holloway"),
            *scenes_of("Mrs. Holloway", "she"),
            "Nobody in the town liked the Holloways, and the Holloways knew it.",
        ],
    )
    assert genders(rows) == {
        "Margaret Holloway": "female",
        "Edmund Holloway": "male",
        "Mr. Holloway": "male",
        "Mrs. Holloway": "female",
    }
    assert set(rows["Margaret Holloway"]["aliases"].split("|")) == {"Margaret", "Maggie", "Miss Holloway"}
    assert rows["Edmund Holloway"]["aliases"] == "Edmund"
    assert translator.requests == []


def test_places_and_terms_are_told_from_people_and_from_ordinary_words(tomeglot):
    scene = [
        "On Monday they arrived in Greyhaven, where the English traders live in Cable Street.",
        "Suddenly the Skarn rose from the sea. Heaven help us! Don't look at the tide-glass in the drawing-room.",
    ]
    rows = scan(tomeglot, [*scenes_of("Velda", "she"), *scenes_of("Tuck"), *scene * 3])
    assert {source: (row["category"], row["gender"]) for source, row in rows.items()} == {
        "Velda": ("character", "female"),
        "Tuck": ("character", "male"),
        "Greyhaven": ("location", ""),
        "Cable Street": ("location", ""),
        "Skarn": ("term", ""),
        "tide-glass": ("term", ""),
    }


def test_a_noun_that_is_in_no_dictionary_is_a_term(tomeglot):
    book = ["The wooden-legged man fed the glimmerwick in the parlour of the theatre."] * 3
    assert list(scan(tomeglot, book)) == ["glimmerwick"]


def test_german_nouns_are_no_names(tomeglot):
    scene = [
        "»Der Brief liegt auf dem Tisch«, sagte Wendelgard, und sie nahm ihre Lampe.",
        "Am Fenster wartete Herr Brodersen, denn er hatte seinen Hut in Lüttenow gelassen.",
        "»Die alte Kutsche fährt nach Lüttenow«, sagte der Kutscher zu Wendelgards Schwester.",
    ]
    rows = scan(tomeglot, scene * 3, "de")
    assert genders(rows) == {"Wendelgard": "female", "Herr Brodersen": "male", "Lüttenow": ""}
    assert rows["Wendelgard"]["mentions"] == "6"


def test_russian_cases_are_one_name_and_verbs_give_the_gender(tomeglot):
    scene = [
        "— Уже поздно, — сказала Вельда и протянула Моррину лампу.",
        "— Знаю, — ответил Моррин. Вчера он говорил с Вельдой о доме Моррина.",
    ]
    rows = scan(tomeglot, scene * 2, "ru")
    assert {source: (row["gender"], row["mentions"]) for source, row in rows.items()} == {
        "Моррин": ("male", "6"),
        "Вельда": ("female", "4"),
    }


def test_japanese_names_are_found_with_their_readings(tomeglot):
    scene = (
        "<p>朝、<ruby>志乃<rt>しの</rt></ruby>さんは窓を開けた。彼女の部屋は静かだった。</p>"
        "<p>「行こう」とレオンは言った。彼はテーブルの上の地図を見た。</p>"
        "<p>お婆さんは<ruby>源<rt>げん</rt></ruby>さんと白峰村へ行った。</p>"
        "<p>絵の具箱は重い。絵の具箱が落ちた。袖の波模様は美しい。</p>"
    )
    write_epub(tomeglot.folder / "book.epub", [scene * 3])
    rows = scan(tomeglot, language="ja", book="book.epub")
    assert {source: (row["category"], row["reading"]) for source, row in rows.items()} == {
        "志乃": ("character", "しの"),
        "レオン": ("character", ""),
        "源さん": ("character", "げんさん"),
        "白峰村": ("location", ""),
    }
    assert (rows["志乃"]["gender"], rows["レオン"]["gender"]) == ("female", "male")


def test_chinese_names_are_found_without_spaces(tomeglot):
    paragraphs = [
        "沈月棠说：“天黑了。”她把灯放在桌子上。",
        "门外很冷，沈月棠笑了，她没有回答。",
        "陆远舟问：“你要去青石镇吗？”他看着窗外。",
        "第二天，陆远舟说他已经到了青石镇。",
        "雨停了，月棠说她想回青石镇。",
        "夜里很静，月棠问她的母亲。",
    ]
    rows = scan(tomeglot, paragraphs, "zh")
    assert genders(rows) == {"沈月棠": "female", "陆远舟": "male", "青石镇": ""}
    assert rows["沈月棠"]["aliases"] == "月棠"


def test_the_words_of_a_gutenberg_licence_are_no_entries(tomeglot):
    licence = ["You may copy it under the Project Gutenberg License, says the Literary Archive Foundation."] * 4
    marks = [f"*** {edge} OF THE PROJECT GUTENBERG EBOOK THE LAMP ***" for edge in ("START", "END")]
    assert list(scan(tomeglot, [*licence, marks[0], *scenes_of("Morrin"), marks[1], *licence])) == ["Morrin"]


def test_the_words_of_a_publisher_s_page_are_no_entries(tomeglot):
    imprint = (
        "<p>This ebook is by Acme Press. Ask Acme Press or Ida Morrin about its copyright, or thank Acme Press.</p>"
    )
    write_epub(tomeglot.folder / "book.epub", [imprint, "".join(f"<p>{text}</p>" for text in scenes_of("Morrin") * 2)])
    assert list(scan(tomeglot, book="book.epub")) == ["Morrin"]


def test_a_word_that_stands_before_a_name_by_chance_is_no_part_of_it(tomeglot):
    journey = ["They lived in Greyhaven.", "The road ran into Greyhaven.", "We stayed in Greyhaven in August."] * 2
    chances = ["While in Greyhaven Morrin was ill, in August.", "We all called Morrin Morrin."]
    assert list(scan(tomeglot, [*chances, *scenes_of("Morrin") * 2, *journey])) == ["Morrin", "Greyhaven"]


def test_a_title_is_one_in_any_spelling_and_a_particle_stays_with_its_name(tomeglot):
    rows = scan(tomeglot, [*scenes_of("Dr. Tuck") * 2, *scenes_of("Doctor Tuck"), *scenes_of("Madame d'Orsel", "she")])
    assert {source: row["aliases"] for source, row in rows.items()} == {"Dr. Tuck": "Doctor Tuck", "Madame d'Orsel": ""}


def test_a_name_is_not_found_in_the_word_that_it_spells(tomeglot, translator):
    (tomeglot.folder / "names.csv").write_text("source,target\nRose,Роуз\nDon,Дон\nBaker,Бейкер\nBaker Street,Улица\n")
    tomeglot.write(["She rose from the table. Don't go to Baker Street."])
    tomeglot.translate("--glossary", "names.csv", "--mode", "draft")
    assert "Glossary:\nBaker Street = Улица\n\n" in translator.of("draft")[0].user


def test_the_narrator_is_the_one_who_is_spoken_to_but_never_told_of(tomeglot, translator):
    scene = ['"Sit down, Agnes," said Morrin, and he gave me his chair.', "I sat, for I was tired."]
    tomeglot.write(scene * 3)
    tomeglot.translate("--mode", "draft", "--skip", "summary")
    assert "the narrator (female)" in translator.of("draft")[0].user


def test_a_second_scan_keeps_edits_and_deletions(tomeglot):
    book = [*scenes_of("Morrin"), *scenes_of("Tuck")]
    assert list(scan(tomeglot, book)) == ["Morrin", "Tuck"]
    (tomeglot.folder / "names.csv").write_text("source;target;gender;checked\nMorrin;Моррин;female;yes\n")
    for _ in range(2):
        rows = scan(tomeglot, [*book, *scenes_of("Velda", "she")])
        assert genders(rows) == {"Morrin": "female", "Velda": "female"}
        assert (rows["Morrin"]["target"], rows["Morrin"]["checked"], rows["Morrin"]["origin"]) == ("Моррин", "yes", "")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-o", "names.csv"], "--to, or give --no-model"),
        (["--no-model", "-o", "names.xlsx"], "written as .csv, .dic or .tbx"),
        (["--no-model", "-o", "names.tbx"], "TBX states its languages"),
        (["--no-model", "-o", "book.txt"], "this is the book"),
    ],
)
def test_a_mistake_is_named(tomeglot, flags, message):
    tomeglot.write(scenes_of("Morrin"))
    assert message in tomeglot.run("glossary", "scan", "book.txt", *flags, code=2).stderr
