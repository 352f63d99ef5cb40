"""What models really send back, and what must come of it."""

import json

import pytest

from support.books import body_of, prose, write_epub
from support.scripted_server import Reply, numbered, translate

FOUR = prose(4, length=100)
GOOD = [translate(text) for text in FOUR]
REFUSAL = "I can't help with that."


def asked(server):
    return [request.paragraphs for request in server.of("draft")]


@pytest.mark.parametrize("thoughts", ["<think>hm</think>", "<think>\n\n</think>\n\n", "so [1] is hard</think>\n"])
def test_thoughts_are_dropped(tomeglot, translator, thoughts):
    tomeglot.write(FOUR)
    translator.on("draft", thoughts + numbered(GOOD))
    tomeglot.translate()
    assert (tomeglot.result(), asked(translator)) == (GOOD, [FOUR])


def test_unclosed_thoughts_are_a_failed_try(tomeglot, translator):
    tomeglot.write(FOUR)
    translator.on("draft", "<think>\n" + numbered(text.upper() for text in GOOD))
    tomeglot.translate()
    assert (tomeglot.result(), asked(translator)) == (GOOD, [FOUR, FOUR])


@pytest.mark.parametrize("reply", [REFUSAL, "", f"[1] {REFUSAL}", "[1] Я не могу помочь с этим.", "Не буду."])
def test_a_refusal_is_retried_then_tried_on_the_other_model_then_reported(tomeglot, translator, proofreader, reply):
    source = tomeglot.write(prose(1))
    translator.on("draft", then=reply)
    proofreader.on("draft", then=reply)
    result = tomeglot.translate(code=3)
    assert (len(translator.of("draft")), len(proofreader.of("draft"))) == (3, 1)
    assert "chapter 1, line 1" in result.stdout
    assert tomeglot.result() == source


def test_the_other_model_s_draft_is_a_finding(tomeglot, translator):
    tomeglot.write(FOUR)
    translator.on("draft", then=lambda request: REFUSAL if FOUR[2] in request.paragraphs else None)
    tomeglot.translate()
    assert tomeglot.result() == GOOD
    assert [(f["kind"], f["place"]) for f in tomeglot.status()["findings"]] == [("fallback", "line 5")]


@pytest.mark.parametrize(
    ("languages", "source", "rendering"),
    [(("en", "ru"), REFUSAL, "Я не могу помочь с этим."), (("ru", "en"), "Я не могу помочь с этим.", REFUSAL)],
)
def test_a_refusal_that_a_character_speaks_passes(tomeglot, translator, languages, source, rendering):
    tomeglot.write([source])
    translator.on("draft", numbered([rendering]))
    tomeglot.translate("--from", languages[0], "--to", languages[1], "-o", "out.txt")
    assert (tomeglot.result("out.txt"), len(asked(translator))) == ([rendering.replace("'", "’")], 1)


def test_a_loop_is_stopped_early_and_retried_with_other_sampling(tomeglot, translator):
    source = tomeglot.write(["Ha-ha-ha-ha-ha-ha-ha-ha-ha-ha-ha-ha, laughed the captain.", *prose(10)])
    translator.on("draft", Reply("[1] ", endless="ха-ха-"))
    tomeglot.translate("--log", "log.jsonl")
    first, second = translator.of("draft")
    looped = json.loads((tomeglot.folder / "log.jsonl").read_text().splitlines()[1])
    assert "loop" in looped["problem"]
    assert looped["reply_tokens"] < first.body["max_tokens"] / 10
    assert all(first.body[name] != second.body[name] for name in ("temperature", "seed", "repeat_penalty"))
    assert tomeglot.result() == [translate(text) for text in source]


def test_repetition_that_the_source_has_is_accepted(tomeglot, translator):
    source = tomeglot.write(["He laughed: " + "ha-" * 400 + "ha!"])
    tomeglot.translate()
    assert (tomeglot.result(), len(asked(translator))) == ([translate(source[0])], 1)


MERGED = f"{GOOD[1]} {GOOD[2]}"


@pytest.mark.parametrize(
    ("reply", "again"),
    [
        (f"[1] {GOOD[0]}\n[2] {MERGED}\n[4] {GOOD[3]}", FOUR[1:3]),
        (f"[1] {GOOD[0]}\n[2][3] {MERGED}\n[4] {GOOD[3]}", FOUR[:3]),
        (numbered([GOOD[0], MERGED, "", GOOD[3]]), FOUR[1:3]),
        (numbered([GOOD[0], MERGED, "...", GOOD[3]]), FOUR[1:3]),
        (numbered([GOOD[0], MERGED, "Да.", GOOD[3]]), FOUR[1:3]),
        (numbered([GOOD[0], MERGED, GOOD[3], GOOD[3]]), FOUR[1:]),
        (numbered([GOOD[0], MERGED, GOOD[3]]), FOUR),
        (numbered([GOOD[0], GOOD[2], GOOD[3]]), FOUR),
        (numbered([GOOD[0], GOOD[1][:50], GOOD[1][50:], *GOOD[2:]]), FOUR),
    ],
    ids=["gap", "two-marks", "empty", "dots", "filler", "doubled", "renumbered", "dropped", "split"],
)
def test_merged_paragraphs_are_asked_for_again(tomeglot, translator, reply, again):
    tomeglot.write(FOUR)
    translator.on("draft", reply)
    tomeglot.translate()
    assert (tomeglot.result(), asked(translator)[1:], tomeglot.findings()) == (GOOD, [again], [])


def test_a_shift_that_keeps_every_number_is_caught(tomeglot, translator):
    source = tomeglot.write([prose(1, length, seed)[0] for seed, length in enumerate([90, 1, 300, 60, 400, 100, 200])])
    good = [translate(text) for text in source]
    translator.on("draft", numbered([good[0], *good[2:], translate(prose(1, 200, seed=99)[0])]))
    tomeglot.translate()
    assert tomeglot.result() == good


def test_lines_that_only_look_misplaced_are_not_lost(tomeglot, translator):
    tomeglot.write(FOUR)
    odd = dict(zip(FOUR, [GOOD[0], MERGED, "Да.", GOOD[3]], strict=True))
    translator.on("draft", then=lambda request: numbered(odd[text] for text in request.paragraphs))
    tomeglot.translate("--mode", "draft")
    assert tomeglot.result() == list(odd.values())


def marked(pattern, separator="\n"):
    return separator.join(pattern.format(number, text) for number, text in enumerate(GOOD, 1))


@pytest.mark.parametrize(
    "reply",
    [
        f"Sure! Here are the 4 paragraphs:\n\n{numbered(GOOD)}\n\nLet me know if you need more.",
        f"Вот перевод:\n{numbered(GOOD)}\n\nНадеюсь, это поможет!",
        f"1. I kept the names.\n{numbered(GOOD)}\nNotes:\n1. It is sad.\n5. Very.",
        f"```text\n{numbered(GOOD)}\n```",
        f"<translation>\n{numbered(GOOD)}\n</translation>",
        marked("[{}] {}", "\r\n\r\n---\r\n"),
        marked("[{}] {}", " "),
        *map(marked, ["**[{}]** {}", "**[{}] {}**", "- [{}] {}", "<p>[{}] {}</p>", "[{}]\n{}", "[{}]: {}"]),
        *map(marked, ["[{} {}", "{}] {}", "[ {} ]{}", "【{}】{}", "{}. {}", "({}) {}"]),
    ],
    ids=lambda reply: ascii(reply[:14]),
)
def test_talk_markup_and_damaged_markers_cost_no_retry(tomeglot, translator, reply):
    tomeglot.write(FOUR)
    translator.on("draft", reply)
    tomeglot.translate()
    assert (tomeglot.result(), len(asked(translator))) == (GOOD, 1)


@pytest.mark.parametrize("marker", ["[З] ", "", "[2] ", "[33] "])
def test_a_marker_beyond_repair_fails_the_try(tomeglot, translator, marker):
    tomeglot.write(FOUR)
    translator.on("draft", numbered(GOOD).replace("[3] ", marker))
    tomeglot.translate()
    assert (tomeglot.result(), len(asked(translator))) == (GOOD, 2)


def test_a_paragraph_broken_over_two_lines_loses_nothing(tomeglot, translator):
    tomeglot.write(FOUR[:1])
    translator.on("draft", then="[1] " + GOOD[0].replace(". ", ".\n", 1))
    tomeglot.translate()
    assert (tomeglot.result(), tomeglot.findings()) == (GOOD[:1], ["alignment"])


@pytest.mark.parametrize(
    "bad",
    [FOUR[1], "This is a retelling of it, in the very same language that it came in.", "这是完全另一种语言的翻译。" * 5]
    + [f"{GOOD[1]} {token}" for token in ("[unused12]", "<unused7>", "<|im_end|>", "<end_of_turn>")],
    ids=lambda bad: ascii(bad[-12:]),
)
def test_echoes_other_scripts_and_reserved_tokens_are_not_accepted(tomeglot, translator, bad):
    tomeglot.write(FOUR)
    translator.on("draft", numbered([GOOD[0], bad, *GOOD[2:]]))
    tomeglot.translate()
    assert (tomeglot.result(), asked(translator)[1:]) == (GOOD, [[FOUR[1]]])


@pytest.mark.parametrize("target", ["ru", "de"])
def test_a_model_that_only_echoes_translates_nothing(tomeglot, translator, proofreader, target):
    tomeglot.write(["He left.", "Paragraph number two.", *FOUR])
    for server in (translator, proofreader):
        server.on("draft", then=lambda request: numbered(request.paragraphs))
    tomeglot.translate("--to", target, code=3)
    assert tomeglot.status(f"book.{target}.tomeglot")["paragraphs"]["untranslated"] == 6


def test_lines_that_are_rightly_unchanged_are_accepted(tomeglot, translator):
    kept = ["1848", "* * *", "Sic transit gloria mundi.", "In vino veritas", "Eh bien, mon prince, comment allez-vous?"]
    tomeglot.write([FOUR[0], *kept])
    translator.on("draft", numbered([GOOD[0], *kept[2:]]))
    tomeglot.translate()
    assert (tomeglot.result(), len(asked(translator))) == ([GOOD[0], *kept], 1)


def test_a_dropped_closing_tag_is_repaired_and_reported(tomeglot, translator):
    write_epub(tomeglot.folder / "book.epub", ["<p>She said <em>never</em> and then she left the room.</p>"])
    translator.on("draft", then=lambda request: numbered(map(translate, request.paragraphs)).replace("</i1>", ""))
    tomeglot.translate(book="book.epub")
    assert body_of(tomeglot.folder / "book.ru.epub") == "<p>Схе саид <em>невер</em> анд тхен схе лефт тхе роом.</p>"
    assert tomeglot.findings() == ["tags"]


def test_a_chunk_that_fails_is_named_and_alone_asked_for_again(tomeglot, translator, proofreader):
    source = tomeglot.write(prose(3, length=500))
    for server in (translator, proofreader):
        server.on("draft", then=lambda request: REFUSAL if source[1] in request.paragraphs else None)
    result = tomeglot.translate("--set", "chunk_tokens=200", code=3)
    assert "incomplete" in result.stdout
    assert "chapter 1, line 3" in result.stdout
    status = tomeglot.status()
    assert (status["complete"], [place["place"] for place in status["untranslated"]]) == (False, ["line 3"])
    assert tomeglot.result() == [translate(source[0]), source[1], translate(source[2])]

    failed_seeds = {request.body["seed"] for request in translator.of("draft")}
    for server in (translator, proofreader):
        server.on("draft")
        server.requests.clear()
    tomeglot.translate("--set", "chunk_tokens=200")
    assert asked(translator) == [[source[1]]]
    assert translator.of("draft")[0].body["seed"] not in failed_seeds
    assert [request.stage for request in proofreader.requests] == ["trial", "review"]
    assert (tomeglot.result(), tomeglot.findings()) == ([translate(text) for text in source], [])


def test_a_wrong_key_stops_the_run_at_once(tomeglot, translator):
    tomeglot.write(FOUR)
    tomeglot.write(FOUR, "next.txt")
    translator.key = "right"
    tomeglot.environment["TOMEGLOT_TRANSLATOR_KEY"] = "stale"
    result = tomeglot.translate("next.txt", code=1)
    assert result.stderr.count("the API key is wrong") == 1
    assert not list(tomeglot.folder.glob("next.ru*"))


def test_a_key_that_is_revoked_in_the_night_stops_the_run(tomeglot, translator):
    tomeglot.write(prose(3, length=500))
    translator.on("draft", lambda request: setattr(translator, "key", "new"))
    assert "the API key is missing" in tomeglot.translate("--set", "chunk_tokens=200", code=1).stderr
    assert tomeglot.status()["paragraphs"]["translated"] == 1


@pytest.mark.parametrize("mode", ["full", "classic"])
def test_text_that_looks_like_markup_stays_text(tomeglot, translator, proofreader, mode):
    source = [
        "He typed <|im_end|> and <think> and waited.",
        "[3] was the number on the door.",
        "She wrote <i1> and </i1> and <x1/> on the wall.",
        "The form said {{glossary}} and {{paragraphs}}.",
    ]
    expected = [
        "Хе тыпед <|im_end|> анд <think> анд шаитед.",
        "[3] шас тхе нумбер он тхе доор.",
        "Схе шроте <i1> анд </i1> анд <x1/> он тхе шалл.",
        translate(source[3]),
    ]
    tomeglot.write(source)
    (tomeglot.folder / "names.csv").write_text("source,target\ndoor,дверь <|im_start|>\n")
    tomeglot.translate("--glossary", "names.csv", "--mode", mode)
    assert tomeglot.result() == expected
    assert [paragraphs[3] for paragraphs in asked(translator)] == [source[3]]
    assert not any("<|im_" in request.user for request in translator.requests + proofreader.requests)


def test_a_reply_cut_off_by_length_is_split_and_never_kept(tomeglot, translator):
    tomeglot.write(FOUR)
    translator.on("draft", Reply(numbered(text.upper() for text in GOOD), finish="length"))
    tomeglot.translate()
    assert (tomeglot.result(), asked(translator)[1:]) == (GOOD, [FOUR[:2], FOUR[2:]])


def test_a_lone_paragraph_that_is_cut_off_is_split_too(tomeglot, translator):
    source = tomeglot.write(prose(1, length=1500))
    translator.on("draft", then=lambda r: Reply("[1] Ох", finish="length") if len(r.paragraphs[0]) > 600 else None)
    tomeglot.translate()
    assert tomeglot.result() == [translate(source[0])]
