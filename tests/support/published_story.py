"""A short story and a free Russian translation of it, paragraph by paragraph. Both were written for these tests."""

MOTTO = "The tide keeps no ledger and forgives no debt."
MOTTO_RU = "Прилив счетов не ведёт и долгов не прощает."

PAIRS = [
    ("Chapter 1", "Глава 1"),
    (
        "Morrin came to Ashby in the autumn of 1871, with one trunk and no friends. The town did not notice him. "
        "He took a room over the chandler's shop and paid for it a month ahead.",
        "Моррин приехал в Эшби осенью 1871 года, с одним сундуком и без единого друга. Город его не заметил. "
        "Он снял комнату над свечной лавкой и заплатил за месяц вперёд.",
    ),
    (
        "On the third day he walked out to the light at Corvath. The path was steep, and the wind tore at his coat all "
        "the way. A woman was mending a net by the door.",
        "На третий день он отправился к маяку в Корвате. Тропа была крутая, и ветер всю дорогу рвал с него пальто. "
        "У двери женщина чинила сеть.",
    ),
    ("“Are you the keeper, Velda?” asked Morrin.", "— Это вы смотрительница, Вельда? — спросил Моррин."),
    (
        "“I am. And who sent you up here in such weather, Morrin?” said Velda.",
        "— Я. А кто вас послал сюда в такую погоду, Моррин? — сказала Вельда.",
    ),
    (
        "“Nobody. I was told that you need a man for the winter.”",
        "— Никто. Мне говорили, что вам нужен человек на зиму.",
    ),
    (
        f"Velda looked at his hands for a long time before she answered. Over her head, somebody had cut a line of "
        f"words into the stone. {MOTTO} Morrin read it twice and said nothing.",
        f"Вельда долго разглядывала его руки, прежде чем ответить. Над её головой кто-то высек в камне строку. "
        f"{MOTTO_RU} Моррин прочёл её дважды и промолчал.",
    ),
    (
        "A boy of about 12 came round the corner with a bucket. He stopped dead when he saw the stranger.",
        "Из-за угла вышел мальчик лет 12 с ведром. Увидев чужака, он застыл на месте.",
    ),
    ("“What are you staring at, Tobin?” said Velda.", "— Ты чего уставился, Тобин? — сказала Вельда."),
    ("Tobin dropped the bucket and ran!", "Тобин бросил ведро и убежал!"),
    (
        "They gave Morrin the loft. It smelled of oil and old rope, and the roof let in the rain in two places, but he "
        "slept there better than he had slept for years. In the morning Tobin brought him bread.",
        "Моррину отвели чердак. Там пахло маслом и старыми канатами, а крыша протекала в двух местах, но спал он так, "
        "как не спал уже много лет. Утром Тобин принёс ему хлеба.",
    ),
    ("Chapter 2", "Глава 2"),
    (
        "The first storm reached Corvath in November. It blew for 9 days. No boat could leave Ashby, and by the end of "
        "the week there was nothing in the house but flour and salt fish.",
        "Первый шторм дошёл до Корвата в ноябре. Он не стихал 9 дней. Ни одна лодка не могла выйти из Эшби, и к концу "
        "недели в доме остались только мука да солёная рыба.",
    ),
    (
        "Morrin kept the night watch with Velda. They hardly spoke. She trimmed the wicks, he carried the oil up the "
        "stairs, and between them the lamp never once went out.",
        "Ночную вахту Моррин нёс вместе с Вельдой. Они почти не разговаривали. Она подрезала фитили, он таскал по "
        "лестнице масло, и лампа у них не погасла ни разу.",
    ),
    ("“Why did you leave the sea, Morrin?” asked Velda.", "— Почему вы бросили море, Моррин? — спросила Вельда."),
    (
        "“I lost a ship off Corvath. Do you remember the night when your light was dark?”",
        "— Я потерял корабль у Корвата. Вы помните ночь, когда ваш маяк не горел?",
    ),
    (
        "She remembered. Her father had lain dying below, and she had been 15, and there had been nobody else to send "
        "up the stairs. She had never told it to anyone.",
        "Она помнила. Внизу умирал отец, ей было 15, и послать наверх было больше некого. Она никому об этом не "
        "рассказывала.",
    ),
    (
        "“Go to bed, Tobin! You hear too much,” said Velda.",
        "— Иди спать, Тобин! Слишком много ты слышишь, — сказала Вельда.",
    ),
    (
        "The stairs creaked. Morrin waited until a door had shut behind Tobin, and then he put more oil in the lamp, "
        "although it needed none.",
        "Скрипнула лестница. Моррин дождался, пока за Тобином закроется дверь, и подлил в лампу масла, хотя нужды в "
        "этом не было.",
    ),
    (
        "Toward dawn the wind fell. A sail showed in the east, and then another. Was it the fleet from Ashby? Velda "
        "went down to boil the kettle, and Morrin stayed at the glass.",
        "К рассвету ветер стих. На востоке показался парус, за ним другой. Не из Эшби ли идут рыбаки? Вельда "
        "спустилась поставить чайник, а Моррин остался у стекла.",
    ),
    (
        "He had meant to leave in the spring. He was still at Corvath 30 years later.",
        "Он собирался уехать весной. И через 30 лет он всё ещё жил в Корвате.",
    ),
]
SOURCE = [source for source, _ in PAIRS]
TRANSLATION = [translation for _, translation in PAIRS]
PREFACE = [
    "Автор этой повести родился в семье портового писаря и никогда не видел маяка изнутри. Писать он начал поздно.",
    "Перевод сделан по последнему прижизненному изданию, в котором автор исправил множество мелких неточностей.",
]
