"""What Tomeglot assumes about llama-server. Every test runs against the real one and against the scripted one."""

import json
import re
import urllib.error
import urllib.request

import pytest

from support import tiny_models
from support.books import prose
from support.real_servers import llama_server, llama_server_is_old
from support.scripted_server import ScriptedServer
from support.stories import scenes_of

CONTEXT = 8192
KEY = "contract-key"
HELLO = [{"role": "user", "content": "Hello"}]
MTP = ["--spec-type", "draft-mtp", "--spec-draft-n-max", 3, "--spec-draft-p-min", 0]


@pytest.fixture(scope="module", params=["scripted", "real", "real-mtp"])
def server(request, tmp_path_factory):
    model = tmp_path_factory.mktemp("model") / "tiny.gguf"
    starters = {
        "scripted": lambda: ScriptedServer(context=CONTEXT, key=KEY),
        "real": lambda: llama_server(tiny_models.write_plain(model), CONTEXT, KEY),
        "real-mtp": lambda: llama_server(tiny_models.write_hybrid_with_mtp(model), CONTEXT, KEY, *MTP),
    }
    with starters[request.param]() as started:
        started.kind = request.param
        yield started


def call(server, path, body=None, key=KEY, stage=""):
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json", "X-Tomeglot-Stage": stage}
    request = urllib.request.Request(server.url + path, body and json.dumps(body).encode(), headers)
    try:
        with urllib.request.urlopen(request, timeout=120) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


class Stream:
    def __init__(self, server, stage="", **fields):
        body = {"messages": HELLO, "stream": True, "max_tokens": 50, "seed": 1}
        status, text = call(server, "/v1/chat/completions", body | fields, stage=stage)
        assert status == 200, text
        *payloads, self.last = re.findall(r"^data: (.*)$", text, re.MULTILINE)
        self.events = [json.loads(payload) for payload in payloads]
        choices = [choice for event in self.events for choice in event["choices"]]
        self.content = "".join(choice["delta"].get("content") or "" for choice in choices)
        self.finish = choices[-1]["finish_reason"]


def test_props_give_the_context_and_the_model(server):
    props = json.loads(call(server, "/props")[1])
    assert props["default_generation_settings"]["n_ctx"] == CONTEXT
    assert props["model_alias"]
    assert props["total_slots"] == 1


def test_it_is_not_taken_for_ollama(server):
    assert call(server, "/api/version")[0] == 404


def test_longer_text_has_more_tokens(server):
    short, long = (json.loads(call(server, "/tokenize", {"content": "word " * n})[1])["tokens"] for n in (2, 20))
    assert 0 < len(short) < len(long)


def test_health_cannot_check_a_key_and_models_can_only_in_a_new_server(server):
    models = 200 if isinstance(server, ScriptedServer) or llama_server_is_old() else 401
    assert [call(server, path, key="wrong")[0] for path in ("/health", "/v1/models", "/props")] == [200, models, 401]


def test_a_wrong_key_is_refused(server):
    status, text = call(server, "/v1/chat/completions", {"messages": HELLO}, key="wrong")
    assert (status, json.loads(text)["error"]["type"]) == (401, "authentication_error")


def test_a_stream_has_whole_characters_and_an_end(server):
    stream = Stream(server, grammar='root ::= "Привет, 世界"')
    assert (stream.content, stream.finish, stream.last) == ("Привет, 世界", "stop", "[DONE]")


def test_usage_comes_last_and_only_on_request(server):
    assert not any("usage" in event for event in Stream(server).events)
    last = Stream(server, max_tokens=7, stream_options={"include_usage": True}).events[-1]
    assert last["choices"] == []
    assert last["usage"]["completion_tokens"] == 7
    assert last["usage"]["prompt_tokens"] > last["usage"]["prompt_tokens_details"]["cached_tokens"]


def test_a_reply_that_hits_its_limit_says_length(server):
    assert Stream(server, max_tokens=5).finish == "length"


def test_reading_the_prompt_is_reported_on_request(server):
    reports = [e["prompt_progress"] for e in Stream(server, return_progress=True).events if "prompt_progress" in e]
    assert reports[-1]["processed"] == reports[-1]["total"] > 0


def test_a_prompt_that_does_not_fit_is_refused(server):
    body = {"messages": [{"role": "user", "content": "word " * 2 * CONTEXT}], "stream": True}
    status, text = call(server, "/v1/chat/completions", body)
    assert (status, json.loads(text)["error"]["type"]) == (400, "exceed_context_size_error")


def test_only_the_mtp_server_speculates(server):
    drafted = Stream(server, temperature=0).events[-1].get("timings", {}).get("draft_n", 0)
    assert (drafted > 0) == (server.kind == "real-mtp")


def conforms(value, schema):
    if schema["type"] == "object":
        parts = schema["properties"]
        return list(value) == list(parts) and all(conforms(value[name], parts[name]) for name in parts)
    if schema["type"] == "array":
        sized = schema.get("minItems", 0) <= len(value) <= schema["maxItems"]
        return sized and all(conforms(item, schema["items"]) for item in value)
    if schema["type"] == "integer":
        return schema["minimum"] <= value <= schema["maximum"]
    if "pattern" in schema:
        return re.fullmatch(schema["pattern"], value)
    return value in schema["enum"] if "enum" in schema else isinstance(value, str | bool)


@pytest.mark.parametrize("flags", [[], ["--set", "json_mode=true"]], ids=["lines", "json"])
def test_our_grammars_and_schemas_hold(server, tomeglot, translator, proofreader, flags):
    """A grammar that does not compile is dropped silently, so each request that we make is replayed."""
    proofreader.on("review", then={"notes": [{"paragraph": 1, "problem": "Dull"}]})
    names = scenes_of("Morrin") + scenes_of("Zoë O'Neill", "she")
    tomeglot.write(prose(80, length=1) + ["Chapter 14", *names] + [f"Chapter {n}\n\nShe waited." for n in range(2, 14)])
    tomeglot.translate(*flags)
    shapes = {}
    for request in translator.requests + proofreader.requests:
        shapes.setdefault((request.stage, request.system), request)
    assert len(shapes) == 8

    for request in shapes.values():
        # Makes the babbler eager to end each line and string.
        eager = {"logit_bias": {str(ord('"' if request.schema else "\n")): 100}, "max_tokens": 7000}
        eager["messages"] = request.body["messages"] if server.kind == "scripted" else HELLO  # bytes are slow to read
        stream = Stream(server, request.stage, **request.body | eager)
        assert stream.finish == "stop"
        if request.schema:
            assert conforms(json.loads(stream.content), request.schema), stream.content
        else:
            numbers = re.findall(r"^\[(\d+)\] ", stream.content, re.MULTILINE)
            assert numbers == [str(n + 1) for n in range(len(request.paragraphs))]


def test_a_book_goes_through_every_stage(server, tomeglot):
    tomeglot.write(["The sea rose in the night.", "Nobody slept at all."])
    tomeglot.servers = ["--translator", server.url]
    tomeglot.environment["TOMEGLOT_TRANSLATOR_KEY"] = KEY
    told = json.dumps({"grammar": r'root ::= "[1] Ночью море поднялось.\n[2] Никто вовсе не спал."'})
    tomeglot.translate("--set", f"stages.draft.extra_body={told}", "--set", f"stages.correct.extra_body={told}")
    assert tomeglot.result() == ["Ночью море поднялось.", "Никто вовсе не спал."]
    costs = {cost["stage"]: cost for cost in tomeglot.status()["stages"]}
    assert {"summary", "draft", "review"} <= set(costs)
    assert costs["draft"]["prompt_tokens"] > costs["draft"]["reply_tokens"] > 0


def test_the_program_stops_on_a_wrong_key(server, tomeglot):
    tomeglot.write(["The sea rose in the night."])
    tomeglot.servers = ["--translator", server.url]
    tomeglot.environment["TOMEGLOT_TRANSLATOR_KEY"] = "not-the-key"
    assert "API key is wrong" in tomeglot.translate(code=1).stderr
