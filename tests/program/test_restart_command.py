"""A role's command for restarting a server that we did not start."""

from support.books import prose
from support.program import wait_until
from support.scripted_server import HttpError, Reply


def restart_flags(tomeglot):
    return ["--set", "translator.restart=" + tomeglot.hook('echo "$TOMEGLOT_SERVER" >> restarts')]


def restarts(tomeglot):
    file = tomeglot.folder / "restarts"
    return file.read_text().split() if file.exists() else []


def test_it_runs_for_a_frozen_server(tomeglot, translator):
    translator.on("draft", Reply(then="silence"))
    tomeglot.write(prose(2))
    tomeglot.translate(*restart_flags(tomeglot), "--set", "stages.draft.timeout=2")
    assert restarts(tomeglot) == [translator.url]


def test_it_runs_for_a_server_that_is_down_from_the_start(tomeglot, translator):
    translator.stop()
    tomeglot.write(prose(2))
    process = tomeglot.start(*tomeglot.command(*restart_flags(tomeglot)))
    wait_until(lambda: restarts(tomeglot))
    translator.start()
    tomeglot.finish(process)
    assert restarts(tomeglot) == [translator.url]


def test_it_does_not_run_for_a_busy_server_or_for_the_other_role(tomeglot, translator, proofreader):
    translator.on("draft", HttpError(503))
    proofreader.on("review", Reply(then="silence"))
    tomeglot.write(prose(2))
    tomeglot.translate(*restart_flags(tomeglot), "--set", "stages.review.timeout=1")
    assert restarts(tomeglot) == []
