"""Models are fetched from a stand-in for Hugging Face."""

import os
import pty
import resource
import shutil
import signal
import time
from email.utils import formatdate

import pytest

from support import full_size_models
from support.books import prose
from support.fake_hub import FakeHub
from support.program import wait_until
from support.terminal import answer_question, read_until


def named(address, role="translator"):
    return ["--set", f"rig.{role}.model=hf:owner/{address}"]


MODEL = [*named("models/m.gguf"), "--set", "rig.translator.model_gb=2.2"]
IMPATIENT = ["--set", "rig.download_patience=0"]
RATE_LIMIT = {"RateLimit": '"resolvers";r=0;t=271', "RateLimit-Policy": '"fixed window";"resolvers";q=3000;w=300'}
GATED = {"X-Error-Code": "GatedRepo", "X-Error-Message": "Access to model owner/models is restricted."}


@pytest.fixture
def hub(tomeglot, rig):
    with FakeHub() as hub:
        hub.content = (tomeglot.folder / "writer.gguf").read_bytes()
        hub.first = hub.commit({"m.gguf": hub.content})
        hub.file = tomeglot.folder / "data/tomeglot/models/owner/models/m.gguf"
        tomeglot.environment["HF_ENDPOINT"] = hub.url
        tomeglot.write(prose(1))
        yield hub


def stored(tomeglot):
    return sorted(path.name for path in (tomeglot.folder / "data/tomeglot/models").rglob("*") if path.is_file())


def leave_a_part(tomeglot, hub):
    hub.breaks = [10000]
    assert "The same command will go on from here" in tomeglot.translate(*MODEL, "--yes", *IMPATIENT, code=1).stderr
    assert hub.file.with_suffix(".gguf.part").stat().st_size == 10000


def test_nothing_is_fetched_unasked(tomeglot, hub):
    errors = tomeglot.translate(code=1).stderr
    assert "Using the profile" in errors and ".gguf (about 1" in errors and "Add --yes to download about" in errors
    assert hub.requests == []


@pytest.mark.parametrize(("answer", "code"), [("y", 0), ("", 1)])
def test_a_terminal_is_asked(tomeglot, hub, answer, code):
    ours, theirs = pty.openpty()
    tomeglot.environment["TERM"] = "xterm"
    process = tomeglot.start(*tomeglot.command(*MODEL), stdin=theirs, stderr=theirs)
    assert b"Download about 2.0 GiB?" in answer_question(ours, answer)
    if code == 0:
        read_until(ours, b"[####################] 100%")
    tomeglot.finish(process, code)
    assert hub.file.exists() == (code == 0)
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize(("takes_ranges", "starts"), [(True, [0, 9999, 29999]), (False, [0, 0, 0])])
def test_a_broken_connection_is_taken_up_again(tomeglot, hub, takes_ranges, starts):
    hub.breaks, hub.takes_ranges = [10000, 30000], takes_ranges
    tomeglot.environment["HF_TOKEN"] = "secret"
    tomeglot.translate(*MODEL, "--yes")
    assert hub.file.read_bytes() == hub.content
    assert hub.starts == starts
    assert {path for method, path in hub.requests if method == "GET"} == {f"/owner/models/resolve/{hub.first}/m.gguf"}
    assert hub.tokens == {("hub", "Bearer secret"), ("cdn", None)}, "the token does not follow a redirect"
    assert list(hub.file.parent.iterdir()) == [hub.file]


def test_a_killed_download_goes_on_at_its_revision_though_main_has_moved(tomeglot, hub):
    hub.breaks = [10000]
    hub.may_close.clear()
    part = hub.file.with_suffix(".gguf.part")
    process = tomeglot.start(*tomeglot.command(*MODEL, "--yes"))
    wait_until(lambda: part.exists() and part.stat().st_size == 10000)
    assert "another run is downloading it" in tomeglot.translate(*MODEL, "--yes", "--project", "other", code=1).stderr
    process.kill()
    tomeglot.finish(process, code=-signal.SIGKILL)
    hub.may_close.set()
    hub.commit({})
    assert f"owner/models@{hub.first}" in tomeglot.translate(*MODEL, "--yes").stderr
    assert (hub.file.read_bytes(), hub.starts, stored(tomeglot)) == (hub.content, [0, 9999], ["m.gguf"])


@pytest.mark.parametrize("tells_facts", [True, False], ids=["history squashed", "a mirror without revisions"])
@pytest.mark.slow
def test_a_part_of_a_file_that_is_gone_is_not_continued(tomeglot, hub, tells_facts):
    hub.tells_facts = tells_facts
    leave_a_part(tomeglot, hub)
    hub.commits.clear()
    hub.commit({"m.gguf": (newer := (tomeglot.folder / "reader.gguf").read_bytes())})
    tomeglot.translate(*MODEL, "--yes")
    assert (hub.file.read_bytes(), hub.starts) == (newer, [0, 9999, 0])


def test_a_named_revision_of_a_renamed_repository(tomeglot, hub):
    hub.branches["v1"] = hub.first
    hub.commit({"m.gguf": b"GGUF of a later day"})
    tomeglot.translate(*named("renamed@v1/m.gguf"), "--yes")
    assert (hub.file.parents[1] / "renamed@v1/m.gguf").read_bytes() == hub.content
    assert ("GET", f"/owner/models/resolve/{hub.first}/m.gguf") in hub.requests


def test_shards_of_two_versions_are_not_mixed(tomeglot, hub):
    first, second = "m-00001-of-00002.gguf", "m-00002-of-00002.gguf"
    command = [*named(f"models/{first}"), "--yes", *IMPATIENT]
    full_size_models.dense(2).write(tomeglot.folder / "m.gguf", shards=2, whole=False)
    old = {name: (tomeglot.folder / name).read_bytes() for name in (first, second)}
    hub.commit(old)
    hub.faults = {"CDN": [None, (503, {})]}
    tomeglot.translate(*command, code=1)
    hub.commit({name: content + b"newer" for name, content in old.items()})
    assert "is cut off" in tomeglot.translate(*command, code=2).stderr, "both have come, and are only headers"
    assert {path.name: path.read_bytes() for path in hub.file.parent.iterdir()} == old

    hub.file.with_name(second).unlink()
    assert f"{first}: it is of another version" in tomeglot.translate(*command, code=1).stderr
    assert stored(tomeglot) == [first]


def test_a_bad_night_is_waited_out(tomeglot, hub):
    login_page = (200, {"Content-Type": "text/html"}, b"<html>Log in")
    hub.faults = {"HEAD": [(502, {})], "GET": [None, None, (403, {})], "CDN": [(403, {}), None, None, login_page]}
    hub.breaks = [10000, 30000]
    errors = tomeglot.translate(*MODEL, "--yes").stderr
    assert (hub.file.read_bytes(), hub.starts) == (hub.content, [0, 9999, 29999])
    assert "gated" not in errors and not any(hub.faults.values())


@pytest.mark.parametrize(
    ("faults", "report"),
    [
        ({"HEAD": [(429, RATE_LIMIT)]}, "rate limit is reached (HTTP 429). Trying again in 5 minutes"),
        ({"GET": [(429, {"Retry-After": 90})]}, "Trying again in 90 seconds"),
        ({"CDN": [(503, {"Retry-After": "in ten minutes"})]}, "Trying again in 10 minutes"),
        ({"GET": [(500, {})] * 99}, "out of order (HTTP 500). Trying again for up to 12 hours"),
        ({"CDN": [(403, {})] * 99}, "which usually passes. Trying again for up to 30 minutes"),
    ],
)
@pytest.mark.slow
def test_a_wait_is_explained_and_can_be_stopped(tomeglot, hub, faults, report):
    for _, headers in faults.get("CDN", []):
        if "Retry-After" in headers:
            headers["Retry-After"] = formatdate(time.time() + 615, usegmt=True)
    hub.faults = faults
    process = tomeglot.start(*tomeglot.command(*MODEL, "--yes"))
    assert report in next(line for line in process.stderr if "Waiting for" in line)
    process.send_signal(signal.SIGINT)
    assert tomeglot.finish(process, code=None).returncode in (130, -signal.SIGINT)
    assert (hub.starts, stored(tomeglot)) == ([], [])


def test_the_end_of_a_rate_limit_is_awaited(tomeglot, hub):
    asked_at = []
    limit = (429, {"RateLimit": '"resolvers";r=0;t=0'})
    hub.next_fault = lambda kind: asked_at.append(time.monotonic()) or (limit if len(asked_at) == 1 else None)
    tomeglot.translate(*MODEL, "--yes")
    assert asked_at[1] - asked_at[0] >= 1, "t is rounded down"


@pytest.mark.parametrize(
    ("address", "changes", "report"),
    [
        ("models/gone.gguf", {}, "HTTP 404. The file has been renamed or deleted"),
        ("models@v9/m.gguf", {}, "has no revision v9"),
        ("models/m.gguf", {"faults": {"HEAD": [(401, GATED)]}}, "A gated model needs your token in HF_TOKEN"),
        ("models/m.gguf", {"faults": {"GET": [(403, GATED)]}}, "is restricted.). A gated model"),
        ("models/m.gguf", {"faults": {"HEAD": [(401, {})]}}, "Check the repository's name"),
        ("models/m.gguf", {"alter": lambda content: content[:-1] + b"?"}, "has the wrong checksum, and was deleted"),
        ("models/m.gguf", {"alter": lambda content: b"<html>" + content[6:]}, "not a GGUF file"),
    ],
)
@pytest.mark.slow
def test_a_failed_download_leaves_nothing(tomeglot, hub, address, changes, report):
    vars(hub).update(changes)
    assert report in tomeglot.translate(*named(address), "--yes", code=1).stderr
    assert stored(tomeglot) == []


def test_a_part_that_was_damaged_on_disk_is_found_out(tomeglot, hub):
    leave_a_part(tomeglot, hub)
    hub.file.with_suffix(".gguf.part").write_bytes(hub.content[:5000] + b"?" * 5000)
    assert "wrong checksum" in tomeglot.translate(*MODEL, "--yes", code=1).stderr
    assert stored(tomeglot) == []


def test_a_file_of_the_same_name_is_passed_over_before_the_question(tomeglot, hub):
    (tomeglot.folder / "m.gguf").write_bytes(hub.content)
    errors = tomeglot.translate(*MODEL, "--models-folder", ".", code=1).stderr
    assert "m.gguf is not taken for the file from owner/models" in errors and "nothing was downloaded" in errors


def test_a_token_stays_in_its_header(tomeglot, hub):
    tomeglot.environment["HF_TOKEN"] = "secret\r\nCookie: x"
    errors = tomeglot.translate(*MODEL, "--yes", code=2).stderr
    assert "HF_TOKEN: a token holds only" in errors and "secret" not in errors and hub.requests == []


def test_there_must_be_room_for_all_files_before_the_first_is_fetched(tomeglot, hub):
    hub.commit({"m.gguf": hub.content, "p.gguf": hub.content})
    hub.stated_size = shutil.disk_usage(tomeglot.folder).free * 3 // 4
    errors = tomeglot.translate(*MODEL, *named("models/p.gguf", "proofreader"), "--yes", code=1).stderr
    assert "the download of 2 files needs" in errors and "Make room" in errors
    assert (hub.starts, stored(tomeglot)) == ([], [])


def test_a_disk_that_fills_up_leaves_no_model_and_loses_nothing(tomeglot, hub):
    limit = 8 << 20  # the trial of llama-server writes a small file first
    hub.commit({"m.gguf": (content := hub.content + bytes(limit))})

    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    errors = tomeglot.run("rig", "up", *MODEL, "--yes", code=1, preexec_fn=limit_files).stderr
    assert "m.gguf: cannot write it" in errors and "Make room" in errors and not hub.file.exists()
    tomeglot.translate(*MODEL, "--yes")
    assert (hub.file.read_bytes(), hub.starts) == (content, [0, limit - 1])
