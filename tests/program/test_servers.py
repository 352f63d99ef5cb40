"""Dialects, settings on the wire, and servers that misbehave."""

import threading

import pytest

from support.books import prose
from support.program import wait_until
from support.real_servers import free_port
from support.scripted_server import HttpError, Reply, ScriptedServer, numbered, translate

SOURCE = prose(3, length=100)
GOOD = [translate(text) for text in SOURCE]


@pytest.fixture(autouse=True)
def book(tomeglot):
    tomeglot.write(SOURCE)


def retries(tomeglot):
    return sum(cost["retries"] for cost in tomeglot.status()["stages"])


def test_llama_server_gets_rig_a_s_sampling(tomeglot, translator, proofreader):
    tomeglot.translate("--set", "proofread_in_review=false")
    names = ["top_k", "top_p", "min_p", "repeat_penalty", "presence_penalty"]
    draft = translator.of("draft")[0].body
    assert [draft[name] for name in names] == [64, 0.95, 0.02, 1, 0]
    assert [proofreader.of("review")[0].body[name] for name in names] == [20, 0.95, 0.05, 1, 1.5]
    assert [proofreader.of("proofread")[0].body[name] for name in names] == [20, 0.95, 0.05, 1, 0]
    assert "samplers" not in draft and proofreader.of("review")[0].body["samplers"][:2] == ["top_k", "penalties"]
    assert draft["stream"] and draft["return_progress"] and draft["grammar"]
    assert draft["chat_template_kwargs"] == {"enable_thinking": False}


def test_thinking_gets_headroom_and_no_grammar(tomeglot, translator):
    translator.on("draft", None, Reply(numbered(GOOD), thoughts="[1] Let me see."))
    tomeglot.translate()
    tomeglot.translate("--project", "other", "--set", "translator.thinking=true")
    plain, thinking = (request.body for request in translator.of("draft"))
    assert thinking["max_tokens"] == plain["max_tokens"] + 4096
    assert thinking["chat_template_kwargs"] == {"enable_thinking": True}
    assert "grammar" not in thinking
    assert tomeglot.result() == GOOD


def test_a_context_too_small_for_thinking_is_refused(tomeglot, translator):
    translator.context = 4096
    assert "thinking takes 4096" in tomeglot.translate("--set", "translator.thinking=true", code=1).stderr


def test_ollama_is_spoken_to_in_its_own_api(tomeglot, translator, proofreader):
    translator.dialect = proofreader.dialect = "ollama"
    tomeglot.translate()
    body = translator.of("draft")[0].body
    assert (body["model"], body["truncate"], body["shift"], body["think"]) == ("writer", False, False, False)
    assert {request.body["options"]["num_ctx"] for request in translator.requests} == {8192}
    assert "notes" in proofreader.of("review")[0].body["format"]["properties"]
    assert tomeglot.result() == GOOD


def test_a_plain_server_gets_standard_fields_less_those_that_it_refuses(tomeglot, translator):
    translator.dialect = "openai"
    complaint = HttpError(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    translator.script = lambda request: complaint if "max_tokens" in request.body else None
    tomeglot.servers = ["--translator", translator.url + "/v1/chat/completions"]
    assert "8192 tokens of context" in tomeglot.translate().stderr
    standard = "messages stream stream_options model temperature top_p presence_penalty seed max_completion_tokens"
    assert set(translator.of("draft")[0].body) == set(standard.split())
    assert (tomeglot.result(), retries(tomeglot)) == (GOOD, 0)


def test_a_silently_truncated_prompt_is_not_trusted(tomeglot, translator):
    translator.dialect = "openai"
    translator.on("draft", Reply(numbered(text.upper() for text in GOOD), prompt_tokens=40))
    tomeglot.translate()
    assert tomeglot.result() == GOOD


@pytest.mark.parametrize("dialect", ["ollama", "openai"])
def test_a_server_with_several_models_needs_a_name(tomeglot, translator, dialect):
    translator.dialect, translator.models = dialect, ["big", "small"]
    assert "big, small" in tomeglot.translate(code=1).stderr
    tomeglot.translate("--translator-model", "small")
    assert translator.of("draft")[0].body["model"] == "small"


def test_a_stage_overrides_its_role_even_the_server(tomeglot, translator, proofreader):
    tomeglot.servers = []
    with ScriptedServer(key="third-key") as third:
        (tomeglot.folder / "tomeglot.toml").write_text(f"""
            [translator]
            url = "{translator.url}"
            key = "first-key"
            temperature = 0.7
            [proofreader]
            url = "{proofreader.url}"
            top_k = 5
            extra_body = {{ cache_prompt = false }}
            [stages.review]
            url = "{third.url}"
            key = "third-key"
            top_k = 6
        """)
        tomeglot.translate()
    assert translator.of("draft")[0].body["temperature"] == 0.7
    assert translator.of("draft")[0].headers["Authorization"] == "Bearer first-key"
    assert (third.of("review")[0].body["top_k"], proofreader.of("proofread")[0].body["top_k"]) == (6, 5)
    assert proofreader.of("proofread")[0].body["cache_prompt"] is False
    assert not any("Authorization" in request.headers for request in proofreader.requests)


@pytest.mark.parametrize("flag", ["--translator", "--proofreader"])
def test_one_server_plays_both_roles(tomeglot, translator, flag):
    tomeglot.servers = [flag, translator.url.removeprefix("http://")]
    tomeglot.translate()
    assert [request.stage for request in translator.requests] == ["trial", "summary", "draft", "review"]


def test_a_wrong_url_fails_before_any_work(tomeglot, translator):
    url = f"http://127.0.0.1:{free_port()}"
    tomeglot.servers = ["--translator", translator.url, "--proofreader", url]
    assert f"cannot use the proofreader at {url}" in tomeglot.translate(code=1).stderr
    assert translator.of("draft") == []


def test_a_server_that_cannot_return_json_fails_the_trial(tomeglot, proofreader):
    proofreader.on("trial", then="Hello there.")
    assert "does not return JSON" in tomeglot.translate(code=1).stderr


def test_a_grammar_of_the_users_own_for_drafts_does_not_fail_the_trial(tomeglot, translator):
    translator.on(
        "trial", then=lambda request: "[1] Bonjour." if request.body["grammar"] == "root ::= .*" else '{"ok": true}'
    )
    tomeglot.translate("--set", 'stages.draft.extra_body={"grammar": "root ::= .*"}')
    assert tomeglot.result() == GOOD


def test_a_finished_book_needs_no_server(tomeglot):
    tomeglot.translate()
    tomeglot.servers = []
    (tomeglot.folder / "book.ru.txt").unlink()
    tomeglot.translate()
    assert tomeglot.result() == GOOD


def test_a_server_that_is_still_loading_is_waited_for(tomeglot, translator):
    translator.outage = HttpError(503, "Loading model", "unavailable_error")
    process = tomeglot.start(*tomeglot.command())
    assert any("Loading model" in line for line in process.stderr)
    translator.outage = None
    tomeglot.finish(process)


@pytest.mark.parametrize("outage", [None, HttpError(503), HttpError(500), HttpError(404)], ids=str)
@pytest.mark.slow
def test_an_outage_pauses_the_work_and_spends_no_try(tomeglot, translator, outage):
    def go_down(request):
        translator.outage = outage
        if not outage:
            translator.stop()
        return outage or Reply("[1] Обр", then="drop")

    translator.on("draft", go_down)
    hook = tomeglot.hook('echo "$TOMEGLOT_EVENT $TOMEGLOT_SERVER" >> stalls')
    process = tomeglot.start(*tomeglot.command("--set", "tries=1", "--on-stall", hook))
    stalls = tomeglot.folder / "stalls"
    wait_until(stalls.exists)
    threading.Event().wait(1)
    assert tomeglot.status()["running"]
    translator.outage = None
    if not outage:
        translator.start()
    assert "is back" in tomeglot.finish(process).stderr
    assert (tomeglot.result(), retries(tomeglot), tomeglot.findings()) == (GOOD, 0, [])
    assert stalls.read_text() == f"stall {translator.url}\n"


def test_a_rate_limit_is_waited_out(tomeglot, translator):
    translator.on("draft", HttpError(429, kind="rate_limit_exceeded", headers={"Retry-After": 1}))
    tomeglot.translate("--set", "tries=1")
    first, second = translator.of("draft")
    assert second.started - first.started >= 1


def test_an_unpaid_bill_is_not_waited_out(tomeglot, translator):
    translator.on("draft", then=HttpError(429, "Out of credit", "insufficient_quota"))
    assert "Out of credit" in tomeglot.translate(code=1).stderr


@pytest.mark.parametrize("manner", ["silence", "pings"])
@pytest.mark.slow
def test_a_stall_is_broken_off_and_asked_again(tomeglot, translator, manner):
    translator.on("draft", Reply("[1] Нач", then=manner))
    result = tomeglot.translate("--set", "stages.draft.timeout=2", "--on-stall", "echo > stalled")
    assert "no progress for 2 seconds" in result.stderr
    assert (tomeglot.folder / "stalled").exists()
    assert tomeglot.result() == GOOD


def test_an_error_in_mid_stream_is_retried_with_another_seed(tomeglot, translator):
    translator.on("draft", Reply(numbered(text.upper() for text in GOOD), then="error"))
    tomeglot.translate()
    first, second = translator.of("draft")
    assert first.body["seed"] != second.body["seed"]
    assert (tomeglot.result(), retries(tomeglot)) == (GOOD, 1)


@pytest.mark.slow
def test_a_request_that_always_crashes_the_server_does_not_hold_up_the_book(tomeglot, translator):
    tomeglot.write(SOURCE[:1])
    translator.on("draft", then=Reply(then="drop"))
    tomeglot.translate("--set", "tries=1")
    assert (tomeglot.result(), tomeglot.findings()) == (GOOD[:1], ["fallback"])


def test_a_key_reaches_no_log_and_no_file(tomeglot, translator):
    key = tomeglot.environment["TOMEGLOT_TRANSLATOR_KEY"] = "sk-very-secret"
    translator.key = "another"
    refused = tomeglot.translate(code=1)
    translator.key = key
    translator.on("draft", HttpError(400, f"bad request with {key}"))
    passed = tomeglot.translate("--log", "log.jsonl")
    in_url = tomeglot.translate("--translator", f"http://me:{key}@127.0.0.1:1", code=2)
    assert "bad request with [key]" in passed.stderr
    assert not any(key in result.stdout + result.stderr for result in (refused, passed, in_url))
    assert not any(key.encode() in path.read_bytes() for path in tomeglot.folder.rglob("*") if path.is_file())


def test_a_proxy_is_not_used_for_a_local_server(tomeglot):
    tomeglot.environment |= {"http_proxy": f"http://127.0.0.1:{free_port()}", "no_proxy": "", "NO_PROXY": ""}
    tomeglot.translate()
    assert tomeglot.result() == GOOD
