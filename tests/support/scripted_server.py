"""A stand-in for a model server, with faults on demand. tests/contract keeps it true to llama-server.

A test sets `server.script` to a function of a `Request`. It returns the reply's text, a dict to send as JSON, a
`Reply` or `HttpError` for anything stranger, or None for what a flawless model would say.
"""

import contextlib
import json
import re
import threading
import time
from dataclasses import dataclass, field
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.json_grammars import schema_of_grammar

LATIN = "abcdefghijklmnopqrstuvwxyz"
CYRILLIC = "абцдефгхийклмнопщрстувшжыз"
ACCENTED = {code: "Э" if chr(code).isupper() else "э" for code in range(0xC0, 0x250) if chr(code).isalpha()}
TO_CYRILLIC = str.maketrans(LATIN + LATIN.upper(), CYRILLIC + CYRILLIC.upper()) | ACCENTED


def translate(text):
    """Swap the letters outside tags for Cyrillic ones: a translation that a test can predict."""
    parts = re.split(r"(</?[a-z]\d+/?>)", text)
    return "".join(part if index % 2 else part.translate(TO_CYRILLIC) for index, part in enumerate(parts))


def numbered(paragraphs):
    return "\n".join(f"[{number}] {text}" for number, text in enumerate(paragraphs, 1))


@dataclass
class Request:
    stage: str
    body: dict
    headers: dict
    started: float = field(default_factory=time.monotonic)
    ended: float = 0

    @property
    def system(self):
        return self.body["messages"][0]["content"]

    @property
    def user(self):
        return self.body["messages"][-1]["content"]

    @property
    def in_json(self):
        return self.user.rsplit("\n", 1)[-1].startswith('{"paragraphs"')

    @property
    def paragraphs(self):
        if self.in_json:
            return [item["text"] for item in json.loads(self.user.rsplit("\n", 1)[-1])["paragraphs"]]
        return re.findall(r"^\[\d+\] (.*)$", self.user, re.MULTILINE)

    @cached_property
    def schema(self):
        given = self.body.get("format") or self.body.get("response_format", {}).get("json_schema", {}).get("schema")
        return given or schema_of_grammar(self.body.get("grammar", ""))

    @property
    def limit(self):
        body = self.body
        return body.get("max_tokens") or body.get("max_completion_tokens") or body.get("options", {}).get("num_predict")

    @property
    def names(self):
        """Those that a glossary request asks about."""
        return self.schema["properties"]["entries"]["items"]["properties"]["source"]["enum"]

    def prose(self, paragraphs):
        if self.in_json:
            return {"paragraphs": [{"number": n, "text": text} for n, text in enumerate(paragraphs, 1)]}
        return numbered(paragraphs)


@dataclass
class Reply:
    text: str = ""
    thoughts: str = ""
    hides_thoughts: bool = False  # they count against the limit, but are not sent
    finish: str | None = "stop"
    endless: str = ""  # streamed after the text until the client hangs up
    pace: float = 0.002  # seconds between those pieces
    token_seconds: float = 0  # between the pieces of the text
    then: str = ""  # after the text: "drop", "error", "silence", "pings", or "end" with no last event
    prompt_tokens: int = 0
    timings: dict = field(default_factory=dict)


@dataclass
class HttpError:
    status: int
    message: str = "scripted error"
    kind: str = "server_error"
    headers: dict = field(default_factory=dict)


def example_of(schema):
    """The least that a schema allows, with a word in each string."""
    if "enum" in schema:
        return schema["enum"][-1]
    if schema["type"] == "object":
        return {name: example_of(part) for name, part in schema["properties"].items()}
    if schema["type"] == "array":
        return [example_of(schema["items"])] * schema.get("minItems", 0)
    return {"string": "Things happen.", "integer": 1, "boolean": True}[schema["type"]]


def entry_for(name, **fields):
    return {"source": name, "category": "character", "gender": "unknown", "target": translate(name), **fields}


def flawless(request):
    if request.stage == "trial" and not request.schema:
        return {"ok": True}
    if not request.schema and (literal := re.fullmatch(r'root ::= (".*")', request.body.get("grammar", ""))):
        return json.loads(literal[1])
    if request.stage == "draft":
        return request.prose(map(translate, request.paragraphs))
    if request.stage == "variants":
        phrase = request.user.rsplit("\n", 1)[-1]
        return {"variants": [f"{word} {phrase}" for word in ("весьма", "едва ли", "почти")]}
    if request.stage == "glossary":
        nicknames = ", ".join(re.findall(r"^- .*nicknames: (.*)\)$", request.user, re.MULTILINE)).split(", ")
        nicknames = [{"source": name, "target": translate(name)} for name in nicknames if name]
        fields = {"forms": []} | ({"nicknames": nicknames} if nicknames else {})
        reply = example_of(request.schema)
        inflects = "dictionary_form" in request.schema["properties"]["entries"]["items"]["properties"]
        forms = [{"dictionary_form": name} if inflects else {} for name in request.names]
        return reply | {
            "entries": [entry_for(n, **fields, **form) for n, form in zip(request.names, forms, strict=True)]
        }
    if request.schema and not request.in_json:
        return example_of(request.schema)
    return request.prose(request.paragraphs) if request.paragraphs else Reply(endless="la ")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def do_GET(self):
        self.respond(None)

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        if len(body := self.rfile.read(length)) == length:
            self.respond(json.loads(body))

    def respond(self, body):
        owner = self.server.owner
        self.close_connection = True
        public = owner.dialect == "llama" and self.path in ("/health", "/v1/models")
        given = self.headers.get("Authorization", "").removeprefix("Bearer ")
        if owner.outage:
            self.send_failure(owner.outage)
        elif owner.key and given != owner.key and not public:
            self.send_failure(HttpError(401, f"Invalid API Key {given}", "authentication_error"))
        elif self.path == ("/api/chat" if owner.dialect == "ollama" else "/v1/chat/completions"):
            self.chat(Request(self.headers.get("X-Tomeglot-Stage", ""), body, dict(self.headers)))
        elif (page := owner.page(self.path, body)) is not None:
            self.send_json(200, page)
        else:
            self.send_failure(HttpError(404, "File Not Found", "not_found_error"))

    def send_json(self, status, value, headers=None):
        data = json.dumps(value).encode()
        self.send_response(status)
        for name, text in {"Content-Type": "application/json", "Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, text)
        self.end_headers()
        self.wfile.write(data)

    def send_failure(self, error):
        details = {"code": error.status, "message": error.message, "type": error.kind}
        plain = self.server.owner.dialect == "ollama"
        self.send_json(error.status, {"error": error.message if plain else details}, error.headers)

    def chat(self, request):
        owner = self.server.owner
        owner.requests.append(request)
        prompt_tokens = sum(owner.count_tokens(message["content"]) + 4 for message in request.body["messages"])
        if prompt_tokens > owner.context:
            reply = HttpError(400, "the request exceeds the context length", "exceed_context_size_error")
        elif (reply := owner.script(request)) is None:
            reply = flawless(request)
        if isinstance(reply, dict):
            reply = json.dumps(reply, ensure_ascii=False)
        request.ended = time.monotonic()
        if isinstance(reply, HttpError):
            self.send_failure(reply)
        elif request.body.get("stream"):
            self.stream(request, Reply(reply) if isinstance(reply, str) else reply, prompt_tokens)
        else:
            message = {"role": "assistant", "content": reply if isinstance(reply, str) else reply.text}
            self.send_json(200, {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})

    def event(self, value):
        text = json.dumps(value, ensure_ascii=False)
        return f"{text}\n" if self.server.owner.dialect == "ollama" else f"data: {text}\n\n"

    def deltas(self, pieces, thinking=False):
        if self.server.owner.dialect == "ollama":
            shape = {"message": {"thinking" if thinking else "content": "@"}, "done": False}
        else:
            delta = {"reasoning_content" if thinking else "content": "@"}
            choices = [{"finish_reason": None, "index": 0, "delta": delta}]
            model = self.server.owner.reported_model
            shape = {"choices": choices, "id": "chatcmpl-1", "model": model, "object": "chat.completion.chunk"}
        before, after = self.event(shape).split('"@"')
        return "".join(before + json.dumps(piece, ensure_ascii=False) + after for piece in pieces)

    def send(self, text):
        if data := text.encode():
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def stream(self, request, reply, prompt_tokens):
        owner, body = self.server.owner, request.body
        limit = min(request.limit or owner.context, owner.context - prompt_tokens)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        progress = self.event(
            {
                "choices": [{"finish_reason": None, "index": 0, "delta": {"role": "assistant", "content": None}}],
                "prompt_progress": {"total": prompt_tokens, "cache": 0, "processed": prompt_tokens, "time_ms": 0},
            }
        )
        self.send(progress if body.get("return_progress") else "")
        thoughts = owner.split_tokens(reply.thoughts)
        self.send("" if reply.hides_thoughts else self.deltas(thoughts[:limit], thinking=True))
        pieces = thoughts + owner.split_tokens(reply.text)
        text = pieces[len(thoughts) : limit]
        for part in [[piece] for piece in text] if reply.token_seconds else [text]:
            self.send(self.deltas(part))
            time.sleep(reply.token_seconds)
        while reply.endless and len(pieces) <= limit:
            self.send(self.deltas([reply.endless]))
            pieces.append(reply.endless)
            time.sleep(reply.pace)
        while reply.then in ("silence", "pings") and not owner.closing.wait(0.05):
            self.send(": ping\n\n" + progress if reply.then == "pings" else "")
        if reply.then == "error":
            self.send(self.event({"error": {"code": 500, "message": "Failed to parse input", "type": "server_error"}}))
        elif not reply.then:
            finish = "length" if len(pieces) > limit else reply.finish
            usage = owner.usage(reply.prompt_tokens or prompt_tokens, len(pieces[:limit]), len(thoughts[:limit]))
            self.send(self.ending(body, finish, usage, reply.timings))
        elif reply.then != "end":
            return
        self.wfile.write(b"0\r\n\r\n")

    def ending(self, body, finish, usage, timings):
        if self.server.owner.dialect == "ollama":
            read, written = usage["prompt_tokens"], usage["completion_tokens"]
            return self.event({"done": True, "done_reason": finish, "prompt_eval_count": read, "eval_count": written})
        text = self.event({"choices": [{"finish_reason": finish, "index": 0, "delta": {}}]})
        if body.get("stream_options", {}).get("include_usage"):
            text += self.event({"choices": [], "usage": usage, "timings": timings})
        return text + "data: [DONE]\n\n"


class QuietServer(ThreadingHTTPServer):
    request_queue_size = 64  # all the slots may connect at once

    def finish_request(self, request, client_address):
        with contextlib.suppress(ConnectionError):  # tests kill their clients
            super().finish_request(request, client_address)


class ScriptedServer:
    handler = Handler

    def __init__(self, dialect="llama", context=32768, key="", models=("scripted",), port=0, slots=1):
        self.dialect, self.context, self.key, self.models = dialect, context, key, models
        self.reported_model = "scripted"  # in replies, where it need not be the name that was asked for
        self.script = lambda request: None
        self.outage = None  # an HttpError for every request
        self.characters_per_token = 4
        self.slots = slots
        self.requests = []
        self.closing = threading.Event()
        self.port = port
        self.start()

    def start(self):
        self.http = QuietServer(("127.0.0.1", self.port), self.handler)
        self.http.owner = self
        self.port = self.http.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self.http.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.http.shutdown()
        self.http.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.stop()

    def split_tokens(self, text):
        return [text[at : at + self.characters_per_token] for at in range(0, len(text), self.characters_per_token)]

    def count_tokens(self, text):
        return -(-len(text) // self.characters_per_token)

    def usage(self, read, written, thought):
        """`written` includes the tokens of `thought`."""
        return {"prompt_tokens": read, "completion_tokens": written, "prompt_tokens_details": {"cached_tokens": 0}}

    def page(self, path, body):
        if self.dialect == "ollama":
            return {
                "/api/version": {"version": "0.24.0"},
                "/api/tags": {"models": [{"name": name} for name in self.models]},
                "/api/show": {"model_info": {"general.architecture": "x", "x.context_length": self.context}},
            }.get(path)
        if path == "/v1/models":
            return {"data": [{"id": name} for name in self.models]}
        if self.dialect == "openai":
            return None
        if path == "/tokenize":
            return {"tokens": [1] * self.count_tokens(body["content"])}
        props = {"default_generation_settings": {"n_ctx": self.context}, "model_alias": self.models[0]}
        return {"/health": {"status": "ok"}, "/props": props | {"total_slots": self.slots}}.get(path)

    def of(self, stage):
        return [request for request in self.requests if request.stage == stage]

    def on(self, stage, *replies, then=None):
        """Answer a stage's next requests with `replies` and the rest with `then`. Each may be a function."""
        queue, others = list(replies), self.script

        def script(request):
            if request.stage != stage:
                return others(request)
            reply = queue.pop(0) if queue else then
            return reply(request) if callable(reply) else reply

        self.script = script
