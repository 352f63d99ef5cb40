"""A book with its translation, and reviewers of known worth."""

import itertools
import json
import os

from support.scripted_server import translate

PEOPLE = [("Anna", "Анна"), ("Mara", "Мара"), ("Boris", "Борис"), ("Denis", "Денис")]
PLACES = [("house", "дома"), ("bridge", "моста"), ("garden", "сада"), ("tower", "башни"), ("river", "реки")]
TIMES = [("In the morning", "Утром"), ("In the evening", "Вечером"), ("At night", "Ночью"), ("In winter", "Зимой")]
WEATHER = [("rain", "дождь"), ("snow", "снег")]


def parallel_story():
    """English and Russian paragraphs, each with a place for every kind of fault."""
    pairs = []
    for (name, who), (place, where), (time, when), (fall, what) in itertools.product(PEOPLE, PLACES, TIMES, WEATHER):
        he, pronoun, ending = ("she", "она", "а") if name.endswith("a") else ("he", "он", "")
        english = (
            f"{time} {name} waited near the old {place} for two hours. Then {he} said that the heavy {fall} would not "
            f"stop before dawn. The road by the {place} was empty and very dark."
        )
        russian = (
            f"{when} {who} ждал{ending} возле {where} целых два часа. Потом {pronoun} сказал{ending}, что "
            f"сильный {what} не кончится до рассвета. Дорога около {where} была пустой и очень тёмной."
        )
        pairs.append((english, russian))
    return [english for english, _ in pairs], [russian for _, russian in pairs]


def in_both_lists(items):
    return {"notes": [item | {"problem": "Wrong"} for item in items], "edits": items}


def fix_for(shown, good):
    """The words that differ, with enough around them to be unique."""
    wrong, right = shown.split(" "), good.split(" ")
    start = len(os.path.commonprefix([wrong, right]))
    end = len(os.path.commonprefix([wrong[start:][::-1], right[start:][::-1]]))
    more = 1
    while True:
        find, replace = (" ".join(words[max(start - more, 0) : len(words) - end + more]) for words in (wrong, right))
        if shown.count(find) == 1:
            return {"find": find, "replace": replace}
        more += 1


def perfect(sources, translations=None):
    """It knows the good text by heart."""
    good = dict(zip(sources, translations or map(translate, sources), strict=True))

    def review(request):
        asked = sorted((source for source in good if source in request.user), key=request.user.index)
        pairs = enumerate(zip(request.paragraphs, map(good.get, asked), strict=True), 1)
        return in_both_lists(
            [{"paragraph": n} | fix_for(shown, right) for n, (shown, right) in pairs if shown != right]
        )

    return review


def flags_everything(request):
    numbers = range(1, len(request.paragraphs) + 1)
    return {"notes": [{"paragraph": n, "problem": "Dull", "find": "", "replace": ""} for n in numbers], "edits": []}


def audition(tomeglot, *flags, code=0, to="ru"):
    return json.loads(tomeglot.run("audition", "book.txt", "--to", to, "--json", *flags, code=code).stdout)


def counts(share):
    return share["count"], share["total"]
