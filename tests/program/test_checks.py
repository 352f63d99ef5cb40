"""The checks, on good translations and on faulty ones."""

import json

import pytest

from support.stories import drafts

NAMES = {
    "ru": "Morrin,Моррин,male,\nMara Voss,Мара Восс,female,Mara|Voss|Molly=Молли|Mare\nLev,Лев,male,\n"
    "Elizabeth,Элизабет,female,\nLondon,Лондон,,\ntide-glass,приливное стекло,,\nWill,Уилл,male,\n"
    "Mrs. Roe,Мрс. Роу,female,\nSkarn,Скарн,male,\n",
    "de": "Morrin,Morrin,male,\nGreyhaven,Grauhafen,,\n",
    "pl": "Marek,Marek,male,\nMara,Mara,female,\n",
    "fi": "Lisa,Liisa,female,\nCaptain Voss,Kapteeni Voss,male,Voss\n",
    "ja": "Al,アル,male,\nMara Voss,マーラ・ヴォス,female,Mara\n",
}

# A source, its translation, and a part of each finding that it should get.
CASES = {
    "ru": [
        ("They gave it to Morrin.", "Это отдали Моррину."),
        ("She left with Morrin.", "Она ушла с Морином.", 'name: "Морином" should be "Моррином"'),
        ("Morrin nodded, and Morrin left.", "Моррин кивнул и ушёл."),
        ("Morrin waved, and Morrin sat.", "Моррин помахал, и Морринн сел.", 'name: "Морринн" should be "Моррин"'),
        ("Morrin sang, and Morrin wept.", "Моррин пел, а потом Джордж плакал.", 'name: "Джордж" should be "Моррин"'),
        ("Morrin begged, for Christ's sake, and Morrin wept.", "Моррин молил, ради Христа, и плакал."),
        ("Dupin said that Morrin lied, and Morrin left.", "По словам Дюпена, Моррин солгал и ушёл."),
        ("Morrin met Mrs. Roe, and Morrin bowed.", "Моррин встретил Мрс. Роу и поклонился."),
        ("We all saw Morrin.", "Мы все видели Morrin.", 'name: "Morrin" should be "Моррин"'),
        ("Nobody had heard of Morrin.", "Никто вовсе не слышал.", 'name: "Morrin" should be rendered as "Моррин"'),
        ("Nobody had written to Morrin.", "Никто ему не писал."),
        ("Morrin bowed to her.", "Он поклонился Элизабет."),
        ("Mara went away early.", "Он ушёл рано.", 'name: "Mara" should be rendered as'),
        ("We saw the Skarn, and then more Skarn.", "Мы увидели скарнов, а потом и других скарнов."),
        ("At 0700 we rose, and at 1430 we ate.", "В 07:00 мы встали, а в 14:30 поели."),
        ("We met at 0700, and at 9:00 again.", "Мы сошлись в семь утра, а в девять опять."),
        ("We left at 0700 sharp.", "Мы вышли ровно в 08:00.", "numbers: the source has the number 7"),
        ("Some 2nd lieutenants came.", "Пришли младшие лейтенанты."),
        ("It was the 2nd door.", "Это была та дверь.", "numbers: the number 2 is missing"),
        ('"I am sure of it," said Mrs. Roe.', "— Я уверен в этом, — сказала Мрс. Роу.", "the speaker is female"),
        ('"No," he said. "I was not ready."', "«Нет, — сказал он. — Я не была готова».", "the speaker is male"),
        ('"No," he said, "I was glad."', "— Нет, — сказал он, — я был рада.", "the speaker is male"),
        ('"I am glad," said Mara.', "— Я очень рада, — сказала Мара."),
        ('"He says, I am tired," she said.', "— Он говорит: я устал, — сказала она."),
        ('"I am ready," she heard.', "— Я готов, — услышала она."),
        ('"You err, dear. I respect your nerves."', "— Вы ошибаетесь, дорогая. Я уважаю твои нервы.", "address: "),
        ('"You stay," he said. "It is your turn."', "«Ты останься», — сказал он. «Ваша очередь».", "address: "),
        ('"You know that I love you both."', "— Ты знаешь, что я люблю вас обеих."),
        ('"Is it you?" The old man rose. "Is it you, sir?"', "«Это ты?» Старик встал. «Это вы, сэр?»"),
        ("He wrote to Captain Voss.", "Он написал капитану Фосс.", 'name: "Фосс" should be "Восс"'),
        ("He loved Mara and Marie.", "Он любил Мару и Марию."),
        ("He called her Molly.", "Он звал её Моли.", 'name: "Моли" should be "Молли"'),
        ("He called her Mare.", "Он звал её Кобылкой."),
        ("I spoke with Lev.", "Я говорила со Львом."),
        ("The fog of London was thick.", "Лондонский туман был густым."),
        ("She looked into the tide-glass.", "Она всмотрелась в глубь приливного стекла."),
        ("He broke the tide-glass.", "Он разбил морское зеркало.", "name: "),
        ("Will you come?", "Ты придёшь?"),
        ("Will asked for tea.", "Потом Джордж попросил чаю.", 'name: "Джордж" should be "Уилл"'),
        ("Mara said nothing.", "Мара ничего не сказал.", 'gender: "Мара ничего не сказал"'),
        ('"Go," said Morrin.', "— Иди, — сказала Моррин.", 'gender: "сказала Моррин"'),
        ("Elizabeth's father came.", "Отец Элизабет пришёл."),
        ("I was tired.", "Я устал.", "the narrator is female"),
        ('"I was tired," he said, and I left.', "— Я устал, — сказал он, и я ушла."),
        ("It cost 1,500 crowns in 1893.", "В 1893 году это стоило 1 500 крон."),
        ("He was 22 at 5 pm.", "В 17 часов ему было двадцать два."),
        ("It was 6 miles off.", "До него было 10 км."),
        ("There were 40 ships.", "Там было 14 кораблей.", "numbers: the source has the number 40"),
        ("They came in 1893 by sea.", "Они прибыли морем.", "numbers: the number 1893 is missing"),
        ("It was very dark.", "Было very темно.", 'leftover: "very"'),
        ("He said bon voyage to us.", "Он пожелал нам bon voyage."),
        ("The house was dark.", "Дoм был тёмным.", "mixed-alphabets: "),
        ('"Stay here," he said.', "«Останься здесь, — сказал он.", "quotes: "),
        ('"And the tale goes on.', "«И рассказ продолжается."),
        ("It rained. We stayed in.", "Шёл дождь. Шёл дождь. Мы остались.", "doubled: "),
        ("No. No. Never that.", "Нет. Нет. Только не это."),
        ("The wind rose in the night and tore the roof off the old barn.", "Дул ветер.", "length: "),
    ],
    "de": [
        ("It was Morrin's boat.", "Es war Morrins Boot."),
        ("He took the Greyhaven road.", "Er nahm die Grauhafenstraße."),
        ("He came from Greyhaven.", "Er kam aus Greyhaven.", 'name: "Greyhaven" should be "Grauhafen"'),
        ("They greeted Morrin.", "Sie grüßten Frau Morrin.", "gender: "),
        ("He knew that it was late, and went home.", "Er wusste that it was late und ging nach Hause.", "leftover: "),
    ],
    "pl": [
        ("She told Marek about Mara.", "Powiedziała Markowi o Marze."),
        ("Mara came back.", "Mara wrócił.", "gender: "),
    ],
    "fi": [
        ("He gave it to Lisa.", "Hän antoi sen Liisalle."),
        ("Then Voss met the pilot.", "Sitten Voss tapasi Luotsin."),
        ("There he saw Lisa.", "Siellä oli Lisa.", 'name: "Lisa" should be "Liisa"'),
    ],
    "ja": [
        ("Mara laughed.", "マーラは笑った。"),
        ("Mara came, and Mara left.", "マーラが来て、マーナは去った。", 'name: "マーナ" should be "マーラ"'),
        ("Al drank it.", "アルコールを飲んだ。", 'name: "Al" should be rendered as "アル"'),
        ("There were 6 of them.", "全部で六人いた。"),
    ],
}


@pytest.mark.parametrize("language", CASES)
def test_faults_are_found_and_good_work_is_left_alone(tomeglot, translator, proofreader, language):
    cases = CASES[language]
    tomeglot.write([source for source, *_ in cases])
    (tomeglot.folder / "names.csv").write_text("source,target,gender,aliases\n" + NAMES[language])
    translator.on("draft", then=drafts({source: text for source, text, *_ in cases}))
    proofreader.on("summary", then={"summary": "-", "people": [], "narrator": "female"})
    tomeglot.translate("--to", language, "--glossary", "names.csv", "--mode", "draft", "--skip", "glossary")

    findings = json.loads(tomeglot.run("check", f"book.{language}.tomeglot", "--json").stdout)["findings"]
    for number, (_, text, *expected) in enumerate(cases):
        found = [f"{each['kind']}: {each['message']}" for each in findings if each["place"] == f"line {2 * number + 1}"]
        assert len(found) == len(expected), (text, found)
        assert all(part in whole for part, whole in zip(expected, found, strict=True)), (text, found)


def test_check_goes_by_the_glossary_as_it_is_now_and_asks_no_model(tomeglot, translator):
    tomeglot.write(["They all waited for Morrin."])
    tomeglot.translate("--mode", "draft")
    translator.requests.clear()
    assert "should be" not in tomeglot.run("check", "book.ru.tomeglot").stdout
    tomeglot.edit_glossary("Morrin", target="Морин")
    assert '"Моррин" should be "Морин"' in tomeglot.run("check", "book.ru.tomeglot").stdout
    assert translator.requests == []
