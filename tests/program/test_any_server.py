"""Servers that refuse parts of a request, think unasked, swap models or charge money."""

import json
import re
import shlex
import signal

import pytest

from support.books import prose
from support.other_servers import (
    DeepSeek,
    Gemini,
    LlamaSwap,
    LmStudio,
    OpenAiReasoner,
    OpenRouter,
    Router,
    Service,
    Vllm,
    bad_request,
    musing,
)
from support.program import ROOT, wait_until
from support.scripted_server import HttpError, Reply, ScriptedServer, translate

SOURCE = prose(4, length=100)
GOOD = [translate(text) for text in SOURCE]


@pytest.fixture
def use(tomeglot):
    """Makes a server the only one, and stops it afterwards."""
    tomeglot.write(SOURCE)
    started = []

    def use(server):
        started.append(server)
        tomeglot.servers = ["--translator", server.url]
        return server

    yield use
    for server in started:
        server.__exit__()


def translates_cleanly(tomeglot, *flags):
    """Every stage passes at its first try. Returns the messages."""
    result = tomeglot.translate("--json", *flags)
    report = json.loads(result.stdout)
    assert (tomeglot.result(), report["findings"]) == (GOOD, [])
    assert [(stage["requests"], stage["retries"]) for stage in report["stages"]] == [(1, 0)] * 3
    return result.stderr


def refusing(is_refused, status=400):
    """A server whose model does not think, and whose errors name nothing."""
    server = Service(thinking=0)
    server.refusal = lambda body: HttpError(status, "Nein") if is_refused(body) else None
    return server


PARTS = {
    "presence_penalty": lambda body: "presence_penalty" in body,
    "seed": lambda body: "seed" in body,
    "top_p": lambda body: "top_p" in body,
    "temperature": lambda body: "temperature" in body,
    "stream_options": lambda body: "stream_options" in body,
    "stream": lambda body: "stream" in body,
    "a system message": lambda body: body["messages"][0]["role"] == "system",
    "extra_body.mirostat": lambda body: "mirostat" in body,
    "json_object, json_schema": lambda body: "response_format" in body,
    "max_completion_tokens, max_tokens": lambda body: "max_tokens" in body or "max_completion_tokens" in body,
}


@pytest.mark.parametrize("part", PARTS)
def test_just_what_is_refused_is_left_out_whatever_the_error_says(tomeglot, use, part):
    server = use(refusing(PARTS[part], 500 if part == "a system message" else 422))  # a template raises an exception
    messages = translates_cleanly(tomeglot, "--set", 'translator.extra_body={"mirostat": 2, "user": "me"}')
    assert ", ".join(re.findall(r"refuses (.*) \(HTTP \d+: Nein\)", messages)) == part
    assert {request.stage for request in server.refused} == {"trial"}
    holds = [name for name, is_in in PARTS.items() if any(is_in(request.body) for request in server.of("draft"))]
    lost_too = {"stream": "stream_options"}.get(part)
    assert set(PARTS) - set(holds) - {"json_object, json_schema"} <= {part, lost_too}
    assert server.of("draft")[0].body["user"] == "me"


def test_gemini_loses_the_penalty_in_the_one_stage_that_has_one(tomeglot, use):
    server = use(Gemini())
    messages = translates_cleanly(tomeglot)
    assert f"For review, the model at {server.url} refuses presence_penalty (HTTP 400: Penalty is not" in messages
    assert f"The model at {server.url} refuses seed" in messages
    assert (server.of("draft")[0].body["presence_penalty"], server.of("draft")[0].body["reasoning_effort"]) == (
        0,
        "none",
    )


def test_deepseek_gets_json_object_and_the_schema_in_the_prompt(tomeglot, use):
    server = use(DeepSeek())
    assert 'switched off with {"thinking":{"type":"disabled"}}' in translates_cleanly(tomeglot)
    review = server.of("review")[0]
    assert review.body["response_format"] == {"type": "json_object"}
    assert '"required":["notes","edits"]' in review.system


def test_a_model_that_must_think_gets_room_for_it(tomeglot, use):
    server = use(OpenAiReasoner())
    assert "is not switched off. Each reply gets 4096 more tokens" in translates_cleanly(tomeglot)
    assert [request.body["max_completion_tokens"] > 4096 for request in server.of("draft")] == [True]


def test_lm_studio_s_thinking_is_seen_though_a_schema_hides_it(tomeglot, use):
    server = use(LmStudio(loaded=False, context=4096))
    assert "qwen/qwen3.5-9b, with 4096 tokens of context" in translates_cleanly(tomeglot)
    assert [request.body["reasoning_effort"] for request in server.of("draft")] == ["none"]


def test_json_among_the_thoughts_is_taken(tomeglot, use):
    server = use(LmStudio())
    server.is_switched_off = lambda body: False
    translates_cleanly(tomeglot)


def test_the_user_s_own_level_of_thinking_is_kept(tomeglot, use):
    server = use(DeepSeek())
    translates_cleanly(tomeglot, "--set", 'translator.extra_body={"reasoning_effort": "high"}')
    assert "thinking" not in server.of("draft")[0].body


@pytest.mark.parametrize("dialect", ["llama", "ollama"])
def test_a_local_model_that_ignores_the_switch_gets_room_and_no_grammar(tomeglot, use, dialect):
    server = use(Service(dialect=dialect))
    translates_cleanly(tomeglot)
    assert [(request.limit > 4096, "grammar" in request.body) for request in server.of("draft")] == [(True, False)]


@pytest.mark.parametrize("manner", ["shown", "hidden", "inline"])
def test_thinking_that_only_a_real_text_brings_on_gets_more_room_and_no_split(tomeglot, use, manner):
    def answer(request):
        reply = Service.answer(server, request)
        return f"<think>{reply.thoughts}</think>{reply.text}" if manner == "inline" else reply

    server = use(Service())
    server.hides_thoughts, server.script = manner == "hidden", answer
    server.thinking_for = lambda request: 6000 if request.stage == "draft" else 0
    assert "used up a reply's tokens on thinking" in translates_cleanly(tomeglot)
    assert [request.paragraphs for request in server.of("draft")] == [SOURCE] * 3


def test_endless_thinking_never_shrinks_the_allowance_and_stops_the_run(tomeglot, use):
    server = use(Service(thinking=0))
    server.on("draft", then=Reply(thoughts=musing(30_000), hides_thoughts=True))
    tomeglot.write(prose(40, length=100))
    assert "Turn thinking off in the server" in tomeglot.translate("--skip", "summary", code=1).stderr
    limits = [request.limit for request in server.of("draft")]
    assert limits == sorted(limits)
    assert 4096 * 4 < limits[-1] < 4096 * 6
    assert len(limits) <= 12


def has_real_schema(body):
    return "maxItems" in json.dumps(body.get("response_format"))


def test_a_schema_that_only_a_stage_has_is_left_out_when_it_is_refused(tomeglot, use):
    server = use(refusing(has_real_schema))
    assert f"For review, the model at {server.url} refuses json_schema" in translates_cleanly(tomeglot)


def test_a_killed_run_sends_what_an_unbroken_one_sends(tomeglot, use):
    def bodies():
        taken = [request for stage in ("summary", "draft", "review", "proofread") for request in server.taken(stage)]
        return {json.dumps(request.body) for request in taken}

    server = use(refusing(lambda body: "top_p" in body or has_real_schema(body)))
    tomeglot.write(prose(12, length=200))
    flags = ["--set", "chunk_tokens=200"]
    tomeglot.translate("--project", "unbroken", *flags)
    unbroken = bodies()
    server.requests.clear()
    server.on("review", server.answer, server.answer, Reply(then="silence"), then=server.answer)
    process = tomeglot.start(*tomeglot.command(*flags))
    wait_until(lambda: len(server.of("review")) == 3)
    process.kill()
    tomeglot.finish(process, code=-signal.SIGKILL)
    server.requests.remove(server.of("review")[2])
    tomeglot.translate(*flags)
    assert bodies() == unbroken


def test_a_rate_limit_among_the_trials_does_not_start_them_afresh(tomeglot, use):
    server = use(Gemini())
    server.on("trial", *[server.answer] * 3, HttpError(429), then=server.answer)
    assert "Waiting for" not in translates_cleanly(tomeglot)


@pytest.mark.parametrize("status", [400, 403, 404])
@pytest.mark.slow
def test_a_server_that_comes_to_refuse_everything_stops_the_run(tomeglot, use, status):
    def expire(request):
        server.outage = HttpError(status, "API key expired")
        return server.outage

    server = use(Service(thinking=0))
    server.on("review", expire, then=server.answer)
    messages = tomeglot.translate("--set", "translator.timeout=2", "--set", "proofreader.timeout=2", code=1).stderr
    assert f"it now refuses every request (HTTP {status}: API key expired)" in messages
    server.outage = None
    translates_cleanly(tomeglot)


def test_a_refused_text_costs_a_try_and_no_setting(tomeglot, use):
    server = use(Service(thinking=0))
    server.on("draft", bad_request("Content Exists Risk"), then=server.answer)
    assert "refuses" not in tomeglot.translate().stderr
    first, second = server.of("draft")
    assert (set(first.body), tomeglot.result()) == (set(second.body), GOOD)


def test_a_choice_of_providers_is_never_left_out(tomeglot, use):
    server = use(OpenRouter())
    server.has_private_provider = False
    tomeglot.servers = ["--translator", server.url + "/api/v1"]
    private = 'translator.extra_body={"provider": {"data_collection": "deny"}}'
    assert "your data policy" in tomeglot.translate("--set", private, code=1).stderr
    assert {request.stage for request in server.requests} == {"trial"}


def test_the_cost_is_shown_for_the_run_and_for_the_book(tomeglot, use):
    server = use(OpenRouter())
    tomeglot.servers = ["--translator", server.url + "/api/v1"]
    first = json.loads(tomeglot.translate("--mode", "draft", "--json").stdout)
    assert first["cost"] == first["run"]["cost"] == pytest.approx(2 * server.PRICE)
    assert [stage["cost"] for stage in first["run"]["stages"]] == [server.PRICE] * 2
    summary = tomeglot.translate().stdout
    assert "Cost:       0.0375 so far" in summary
    assert "at a cost of 0.0125" in summary


def test_no_cost_is_made_up(tomeglot, use):
    use(Service(thinking=0))
    report = json.loads(tomeglot.translate("--json").stdout)
    assert (report["cost"], report["run"]["cost"]) == (None, None)
    assert "Cost" not in tomeglot.run("status", "book.ru.tomeglot").stdout


def test_ollama_s_stream_without_done_is_a_loop_and_no_outage(tomeglot, use):
    server = use(ScriptedServer("ollama"))
    server.on("draft", Reply("[1] " + "ха- " * 31, then="end"))
    assert "fell into a loop" in tomeglot.translate().stderr
    first, second = (request.body["options"]["seed"] for request in server.of("draft"))
    assert (first != second, tomeglot.result()) == (True, GOOD)


SWAPPERS = {"router": Router, "llama-swap": LlamaSwap, "old llama-swap": lambda **more: LlamaSwap(False, **more)}


@pytest.mark.parametrize("kind", SWAPPERS)
def test_a_server_that_swaps_models_is_known_for_llama_server_and_swaps_seldom(tomeglot, use, kind):
    server = use(SWAPPERS[kind](models=["org/big:Q4 K", "small"], context=12288))
    tomeglot.write([text for n in (1, 2, 3) for text in (f"Chapter {n}", *prose(2, seed=n))])
    messages = tomeglot.translate("--translator-model", "org/big:Q4 K", "--proofreader-model", "small").stderr
    assert "org/big:Q4 K, with 12288 tokens of context" in messages
    assert "thinks unasked" not in messages
    assert (server.tokenized > 0, "grammar" in server.of("draft")[0].body) == (True, True)
    models = [request.body["model"] for request in server.requests if request.stage != "trial"]
    assert models == ["small"] * 3 + ["org/big:Q4 K"] * 3 + ["small"] * 3


@pytest.mark.parametrize("kind", ["router", "llama-swap"])
def test_a_model_has_the_whole_timeout_to_load(tomeglot, use, kind):
    server = use(SWAPPERS[kind]())
    server.may_load.clear()
    assert "no answer in 0.3 seconds" in tomeglot.translate("--set", "translator.timeout=0.3", code=1).stderr
    server.may_load.set()


def test_llama_swap_with_another_server_behind_it_is_not_taken_for_ollama(tomeglot, use):
    server = use(LlamaSwap())
    server.page_of = lambda model, path, body: None
    translates_cleanly(tomeglot)
    assert "top_k" not in server.of("draft")[0].body


MANUAL = {
    "LM Studio": LmStudio,
    "Ollama": lambda: ScriptedServer("ollama", models=["gemma4:26b", "other"]),
    "llama-swap, or llama-server as a router": lambda: LlamaSwap(models=["gemma", "qwen"]),
    "vLLM": lambda: Vllm(context=16384),
    "OpenRouter": lambda: OpenRouter(key="your-key", models=["google/gemma-4-31b-it", "other"]),
}


@pytest.mark.parametrize("heading", MANUAL)
def test_the_manual_s_settings_translate_a_book(tomeglot, use, heading):
    server = use(MANUAL[heading]())
    section = (ROOT / "docs/servers.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    settings, count = re.subn(r'https?://[^/"]+', server.url, re.findall(r"```toml\n(.*?)```", section, re.DOTALL)[0])
    (tomeglot.folder / "tomeglot.toml").write_text(settings)
    for line in re.findall(r"^export (.*)$", section, re.MULTILINE):
        name, value = shlex.split(line)[0].split("=")
        tomeglot.environment[name] = value
    tomeglot.servers = []
    assert count == 1
    assert "refuses" not in translates_cleanly(tomeglot)
    if heading == "OpenRouter":
        assert all(request.body["provider"] == {"data_collection": "deny"} for request in server.requests)
