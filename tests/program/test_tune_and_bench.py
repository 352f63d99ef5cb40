"""`rig tune` and `rig bench`, against a simulated server whose speeds are known."""

import json
import signal
from xml.etree import ElementTree

import pytest

from support.books import prose
from support.probed_server import ADDON
from support.program import ON_WINDOWS, wait_until
from support.real_servers import free_port
from support.simulated_rig import BEST, speeds

TUNE = ["rig", "tune", "book.txt", "--from", "en", "--to", "ru", "--json", "--set", "rig.slots=1"]
BENCH = ["rig", "bench", "--context", 16384, "--set", "rig.slots=1"]


@pytest.fixture(autouse=True)
def book(tomeglot):
    tomeglot.write(prose(4))


@pytest.mark.slow
def test_the_best_settings_are_found_saved_and_used(tomeglot, rig):
    (server,) = json.loads(tomeglot.run(*TUNE, "--model", "reader.gguf").stdout)["servers"]
    assert server["finished"]
    assert server["best"] == BEST | {"slots": 1, "n_cpu_moe": 0, "addon": False}
    assert any(candidate["settings"]["mtp_depth"] == 0 for candidate in server["candidates"])

    assert "Using the profile tuned" in tomeglot.translate().stderr
    flags = rig.launches[-1]["flags"]
    assert (flags["--spec-draft-n-max"], flags["--spec-draft-p-min"], flags["--ubatch-size"]) == ("6", "0.6", "1024")


@pytest.mark.slow
def test_an_interrupted_search_goes_on_and_passes_over_what_fails(tomeglot, rig):
    rig.simulate(dies_past=4000)  # the warm-up of the largest micro-batch
    command = [*TUNE, "--model", "writer.gguf", "-o", "mine.toml"]
    process = tomeglot.start(*command)
    wait_until(lambda: len(rig.launches) >= 3)
    process.terminate()
    tomeglot.finish(process, code=-signal.SIGTERM)
    journal = next((tomeglot.folder / "data/tomeglot/tuning").iterdir())
    earlier = journal.read_text().split("\n")[1:]
    journal.write_text(journal.read_text() + "\nmtp_depth=0 mtp_gate=0 n_cpu")

    (server,) = json.loads(tomeglot.run(*command).stdout)["servers"]
    assert len(earlier) >= 8 and all(journal.read_text().count(line) == 1 for line in earlier)
    assert (server["best"]["ubatch"], server["best"]["cache_type"]) == (1024, "f16")
    assert {each["settings"]["ubatch"] for each in server["candidates"] if "error" in each} == {4096}
    assert "ubatch = 1024" in (tomeglot.folder / "mine.toml").read_text()


@pytest.mark.parametrize(("speed", "is_kept"), [(1.2, True), (0.8, False)])
@pytest.mark.slow
def test_the_addon_is_kept_only_if_it_is_faster(tomeglot, rig, speed, is_kept):
    rig.simulate(addon_speed=speed)
    tomeglot.environment["TOMEGLOT_RIG_ADDON_LIBRARY"] = str(ADDON)
    del tomeglot.environment["TOMEGLOT_RIG_ADDON"]
    (server,) = json.loads(tomeglot.run(*TUNE, "--model", "writer.gguf").stdout)["servers"]
    assert (server["start"]["addon"], server["best"]["addon"]) == (True, is_kept)
    tomeglot.translate()
    assert ("LD_PRELOAD" in rig.launches[-1]["environment"]) == is_kept


def test_tuning_keeps_to_its_time(tomeglot, rig):
    assert "time ran out" in tomeglot.run(*TUNE, "--model", "writer.gguf", "--minutes", 1e-9, code=1).stderr
    assert not rig.launches


def test_bench_covers_the_whole_context(tomeglot, rig):
    name = "a&'.gguf" if ON_WINDOWS else "a<b>&'.gguf"
    (tomeglot.folder / "reader.gguf").rename(tomeglot.folder / name)
    flags = ["--model", name, "--set", "rig.mtp_depth=2", "--compare-mtp", "--json", "--chart", "chart.svg"]
    drafting, plain = json.loads(tomeglot.run(*BENCH, *flags).stdout)["servers"]
    *doublings, deepest = (point["depth"] for point in plain["points"])
    assert doublings == [0, 2048, 4096, 8192] and 14000 < deepest < 16384 - 2048 - 128
    launched = rig.launches[1]["flags"]
    prefill, decode = speeds(0, 0, int(launched["--ubatch-size"]), launched["--cache-type-k"])
    for point in plain["points"]:
        assert (point["prefill"], point["decode"], point["acceptance"]) == pytest.approx((prefill, decode, None))
        assert point["cached_tokens"] >= 3 * point["depth"]
    assert drafting["points"][0]["acceptance"] == pytest.approx(0.5, abs=0.02)

    chart = ElementTree.parse(tomeglot.folder / "chart.svg")
    assert f"translator without MTP: {name}" in [text.text for text in chart.iterfind("{*}text")]
    assert len(chart.findall("{*}polyline")) == 5


def test_bench_measures_a_running_server(tomeglot, rig):
    tomeglot.environment |= {"TOMEGLOT_RIG_KEY": "sesame", "TOMEGLOT_TRANSLATOR_KEY": "sesame"}
    url = tomeglot.start("rig", "up", "--model", "writer.gguf", "--port", free_port()).stdout.readline().split()[1]
    result = tomeglot.run(*BENCH, url.removeprefix("http://"), "book.txt", "--depths", "300,0", "--json")
    (server,) = json.loads(result.stdout)["servers"]
    assert (server["name"], [point["depth"] for point in server["points"]]) == (url, [0, 300])
    assert len(rig.launches) == 1


def test_bench_keeps_what_it_measured_before_a_crash(tomeglot, rig):
    rig.simulate(dies_past=8000)
    result = tomeglot.run(*BENCH, "book.txt", "--model", "writer.gguf", code=3)
    assert [line.split()[0] for line in result.stdout.splitlines()[2:]] == ["0", "2048", "4096"]
    assert "CUDA error: out of memory" in result.stderr


@pytest.mark.parametrize(
    ("command", "report"),
    [
        ([*TUNE, "--minutes", "0"], "--minutes"),
        ([*TUNE, "-o", "book.txt"], "has to end in .toml"),
        ([*TUNE, "--set", "translator.url=localhost:1"], "cannot use a URL"),
        ([*BENCH, "--depths", "1,-2"], "--depths"),
        ([*BENCH, "--chart", "book.txt"], "has to end in .svg"),
    ],
)
def test_mistakes_are_refused_before_anything_starts(tomeglot, rig, command, report):
    assert report in tomeglot.run(*command, "--model", "writer.gguf", code=2).stderr
    assert not rig.launches
