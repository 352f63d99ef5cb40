"""What later drafts learn from a person's edits."""

import shutil

import pytest

from support.books import WORDS, prose
from support.edited_story import PROJECT
from support.program import wait_until
from support.review import Review
from support.scripted_server import numbered, translate

QUICKLY = ("--mode", "draft", "--skip", "glossary,summary")
# The source, the model's words, and the editor's.
SCENES = [
    ("The carriage stood at the gate.", "Экипаж стоял у ворот.", "Карета стояла у ворот."),
    ("She would not get into the carriage.", "Она не хотела садиться в экипаж.", "Она не хотела садиться в карету."),
    ("A dog ran after the carriage.", "Собака бежала за экипажем.", "Собака бежала за каретой."),
    ("Two carriages had lost their way.", "Два экипажа сбились с пути.", "Сбились с пути две кареты."),
    ("He owned no carriage of any kind.", "У него не было коляски.", "У него не было кареты."),
    ("It was cold in the carriage.", "В экипаже было холодно.", "В карете было холодно."),
]
LATER = {"We walked behind the carriage.": "Мы шли за экипажем.", "The crew was late.": "Экипаж опоздал."}
TOLD = "carriage = карета"


def as_drafted(request):
    known = {source: draft for source, draft, _ in SCENES} | LATER
    return numbered(known.get(text) or translate(text) for text in request.paragraphs)


@pytest.fixture
def review(tomeglot, translator):
    """Chapter 1 is drafted. Of the others, only 2 and 4 have the word."""
    translator.on("draft", then=as_drafted)
    first = [source for source, _, _ in SCENES]
    later = ["Chapter 2", *LATER, "Chapter 3", *prose(2), "Chapter 4", "Carriages came and went all day long."]
    tomeglot.write(["Chapter 1", *first, *prose(8, seed=2), *later])
    tomeglot.translate(*QUICKLY, "--chapters", "1", "--series", "saga")
    translator.requests.clear()
    return Review(tomeglot, PROJECT)


def edit(review, scenes):
    for source, _, text in scenes:
        assert review.edit(review.unit(source), text)["outcome"] == "stored"


def told(translator):
    return {request.paragraphs[0]: TOLD in request.user for request in translator.of("draft")}


def test_five_edits_of_a_word_reach_each_later_draft_that_has_it(tomeglot, translator, review):
    edit(review, SCENES[:5])
    tomeglot.translate(*QUICKLY)
    assert told(translator) == {"Chapter 2": True, "Chapter 3": False, "Chapter 4": True}
    [choice] = review.call("learned")["choices"]
    assert [choice[key] for key in ("source", "instead_of", "wanted", "count")] == ["carriage", "экипаж", "карета", 5]


@pytest.mark.parametrize("count", [1, 4])
def test_a_stray_edit_teaches_nothing(tomeglot, translator, review, count):
    edit(review, SCENES[:count])
    tomeglot.translate(*QUICKLY)
    assert not any("карет" in request.user.lower() for request in translator.of("draft"))
    assert review.call("learned") == {"choices": [], "examples": []}


def test_edits_that_disagree_or_only_change_endings_teach_no_word(review):
    words = ["Повозка", "дрожки", "бричкой", "фаэтона", "возка", "экипажах"]
    for (source, draft, _), word in zip(SCENES, words, strict=True):
        old = next(each for each in draft.rstrip(".").split() if each.lower().startswith(("экип", "кол")))
        review.edit(review.unit(source), draft.replace(old, word).replace(".", "!"))
    assert review.call("learned")["choices"] == []


def test_edits_during_a_run_reach_its_next_draft(tomeglot, translator, review):
    held = []
    translator.on("draft", then=lambda request: wait_until(lambda: held) or as_drafted(request))
    process = tomeglot.start(*tomeglot.command(*QUICKLY))
    wait_until(lambda: translator.of("draft"))
    edit(review, SCENES[:5])
    held.append(True)
    tomeglot.finish(process)
    assert told(translator) == {"Chapter 2": False, "Chapter 3": False, "Chapter 4": True}


def test_the_next_volume_learns_with_no_further_step_even_if_the_first_is_then_archived(tomeglot, translator, review):
    edit(review, SCENES)
    tomeglot.write(["Chapter 1", "Her carriage was ready by noon."], "second.txt")
    tomeglot.translate(*QUICKLY, "--series", "saga", book="second.txt")
    tomeglot.stop_all()
    shutil.rmtree(tomeglot.folder / PROJECT)
    tomeglot.write(["Chapter 1", "No carriage came."], "third.txt")
    tomeglot.translate(*QUICKLY, "--series", "saga", book="third.txt")
    assert [TOLD in request.user for request in translator.of("draft")] == [True, True]


def test_what_is_dropped_is_not_told(tomeglot, translator, review):
    edit(review, SCENES)
    [choice] = review.call("learned")["choices"]
    review.call("learned", {"id": choice["id"], "dropped": True})
    tomeglot.translate(*QUICKLY, "--chapters", "2")
    review.call("learned", {"id": choice["id"], "dropped": False})
    tomeglot.translate(*QUICKLY, "--chapters", "4")
    assert told(translator) == {"Chapter 2": False, "Chapter 4": True}


def test_a_choice_is_applied_to_the_drafts_after_a_preview(tomeglot, review):
    edit(review, SCENES[:5])
    tomeglot.translate(*QUICKLY)
    [choice] = review.call("learned")["choices"]
    preview = review.call("learned-preview", id=choice["id"])["paragraphs"]
    assert [each["after"] for each in preview] == ["В карете было холодно.", "Мы шли за каретой."]
    assert review.call("learned", {"id": choice["id"], "apply": [preview[1]["unit"]]}) == {"changed": 1}
    assert [review.unit(words)["text"] for words in ("It was cold", "behind", "crew")] == [
        SCENES[5][1],
        "Мы шли за каретой.",
        "Экипаж опоздал.",
    ]
    assert review.call("learned")["choices"] == [choice]


def test_edited_paragraphs_show_the_voice_and_prompts_do_not_grow(tomeglot, translator):
    source = tomeglot.write([text for n in range(1, 9) for text in (f"Chapter {n}", *prose(30, 150, seed=n))])
    story = {"summary": "The night went on. " * 30}
    tomeglot.servers = tomeglot.servers[:2]
    translator.on("summary", "book-summary", then=lambda request: story)
    terms = [f"{word},{translate(word)},{'a long note ' * 5}" for word in WORDS.split()[-12:]]  # they fill the prompt
    (tomeglot.folder / "terms.csv").write_text("\n".join(["source,target,note", *terms]))
    flags = ("--mode", "draft", "--skip", "glossary", "--set", "chunk_tokens=600", "--glossary", "terms.csv")
    tomeglot.translate(*flags, "--project", "unedited")
    ceiling = 600 * translator.characters_per_token + 5 * 600  # a chunk, and five summaries
    assert ceiling - 500 < max(len(request.user) for request in translator.of("draft")) <= ceiling

    tomeglot.translate(*flags, "--chapters", "1")
    review = Review(tomeglot, PROJECT)
    changes = {
        translate(word): new
        for word, new in (("river", "поток"), ("lamp", "фонарь"), ("road", "тракт"), ("door", "створка"))
    }
    for unit in review.call("units", chapter=1)["units"][1:]:
        text = unit["text"]
        for old, new in changes.items():
            text = text.replace(old, new)
        review.edit(unit, text)
    learned = review.call("learned")
    assert {each["source"]: each["wanted"] for each in learned["choices"]} == {
        "river": "поток",
        "lamp": "фонарь",
        "road": "тракт",
        "door": "створка",
    }
    for example in learned["examples"][1:]:
        review.call("learned", {"id": example["id"], "dropped": True})
    translator.requests.clear()
    tomeglot.translate(*flags)
    drafts = translator.of("draft")
    assert all("lamp = фонарь" in each.user for each in drafts if "lamp" in " ".join(each.paragraphs))
    voices = {each.user.split("these lines:\n")[1].split("\n\n")[0] for each in drafts if "these lines:" in each.user}
    assert voices == {"- {source} = {translation}".format(**learned["examples"][0])}
    assert learned["examples"][0]["source"] in source
    assert max(len(each.user) for each in drafts) <= 1.01 * ceiling  # the size of a chunk is an estimate
