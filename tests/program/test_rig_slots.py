"""The rig plans a server's slots, and the GPU has the last word."""

import json
from xml.etree import ElementTree

import pytest

from support.books import chaptered, prose
from support.scripted_server import translate

MODEL = ["--model", "reader.gguf"]


@pytest.mark.parametrize(
    ("profile", "hardware"),
    [("rig-a", "p40,p40"), ("rig-a-q4", "p40,p40"), ("24gb", "p40"), ("24gb-q4", "3090"), ("16gb", "16GB,ram=32")]
    + [
        ("12gb", "3060,ram=16"),
        ("12gb-q4", "3060,ram=32"),
        ("8gb", "8GB,ram=32"),
        ("rig-c", "32GB"),
        ("cpu", "cpu,ram=16"),
    ],
)
def test_every_profile_gets_slots_that_fit_and_keep_the_batch_whole(machine, profile, hardware):
    plan = machine.plan("--profile", profile, "--hardware", hardware)
    assert plan["warnings"] == []
    for server in plan["servers"]:
        flags, ram = server["flags"], server["memory"]["ram"]
        assert server["fits"] and ram["total"] <= ram["available"]
        assert int(flags["--parallel"]) == server["slots"] > 1
        assert int(flags["--ctx-size"]) == server["slots"] * server["context"] == server["slots"] * 10240
        assert (flags.get("--spec-draft-p-min", "0"), flags.get("--spec-type", "draft-mtp")) == ("0", "draft-mtp")
        assert "--kv-unified" not in flags or "p40" not in hardware


@pytest.mark.parametrize(
    ("flags", "slots", "context"),
    [
        (["--set", "rig.slots=4"], 4, 10240),
        (["--set", "rig.slots=4", "--context", 6144], 4, 6144),
        (["--set", "rig.slots=4", "--set", "translator.thinking=true"], 4, 14336),
        (["--set", "rig.slots=1"], 1, 65536),
        (["--set", "mode=classic"], 1, 65536),
        (["--set", "rig.mtp_depth=6", "--set", "rig.mtp_gate=0.8"], 1, 65536),  # as earlier releases tuned it
    ],
)
def test_settings_override_the_planner(machine, flags, slots, context):
    server = machine.plan("--hardware", "p40,p40", *flags)["servers"][0]
    assert (server["slots"], server["context"]) == (slots, context)


def test_the_faster_files_come_with_their_caveat(machine):
    assert "quality in Russian is unknown" in machine.program.run("rig", "plan", "--profile", "rig-a-q4").stdout


class TestFirstStart:
    @pytest.fixture(autouse=True)
    def with_a_trial(self, tomeglot):
        del tomeglot.environment["TOMEGLOT_RIG_SLOT_TRIAL"]
        tomeglot.write(prose(2))

    @pytest.mark.parametrize(("most_that_pay", "slots"), [(1, 1), (4, 4), (12, 12)])
    def test_the_fastest_is_kept_and_remembered(self, tomeglot, rig, most_that_pay, slots):
        rig.simulate(most_slots_that_pay=most_that_pay)
        assert "Timing how many requests" in tomeglot.translate(*MODEL).stderr
        *trials, used = (launch["flags"] for launch in rig.launches)
        assert any(each["--parallel"] == "1" and "--spec-draft-n-max" in each for each in trials)
        assert int(used["--parallel"]) == slots

        assert "Timing" not in tomeglot.translate(*MODEL, "--project", "other").stderr
        assert [launch["flags"]["--parallel"] for launch in rig.launches[len(trials) :]] == [str(slots)] * 2
        (server,) = json.loads(tomeglot.run("rig", "plan", *MODEL, "--json").stdout)["servers"]
        assert (server["slots"], server["measured"]) == (slots, True)

    def test_slots_that_the_gpu_cannot_hold_are_given_up_before_any_weights(self, tomeglot, rig):
        rig.simulate(most_slots=10)
        tomeglot.translate(*MODEL)
        used = rig.launches[-1]["flags"]
        assert 4 <= int(used["--parallel"]) <= 10 and "--n-cpu-moe" not in used

    def test_slots_that_are_given_are_not_tried(self, tomeglot, rig):
        tomeglot.translate(*MODEL, "--set", "rig.slots=3")
        assert [launch["flags"]["--parallel"] for launch in rig.launches] == ["3"]


def test_bench_draws_the_speed_of_all_slots_together(tomeglot, rig):
    flags = [*MODEL, "--set", "rig.slots=6", "--depths", "0", "--json", "--chart", "chart.svg"]
    (server,) = json.loads(tomeglot.run("rig", "bench", *flags).stdout)["servers"]
    gains = {point["slots"]: point["decode"] / server["slots"][0]["decode"] for point in server["slots"]}
    assert gains == pytest.approx({count: count**0.5 for count in (1, 2, 4, 5, 6)})
    assert "Slots at work" in [text.text for text in ElementTree.parse(tomeglot.folder / "chart.svg").iter()]


@pytest.mark.slow
@pytest.mark.parametrize(("most_that_pay", "slots"), [(1, 1), (4, 4)])
def test_the_tuner_finds_the_slots(tomeglot, rig, most_that_pay, slots):
    rig.simulate(most_slots_that_pay=most_that_pay)
    tomeglot.write(prose(4))
    command = ["rig", "tune", "book.txt", "--from", "en", "--to", "ru", "--json", "--model", "writer.gguf"]
    (server,) = json.loads(tomeglot.run(*command).stdout)["servers"]
    assert server["start"]["slots"] > 4 and server["best"]["slots"] == slots
    tomeglot.translate()
    assert rig.launches[-1]["flags"]["--parallel"] == str(slots)


@pytest.mark.slow
def test_models_that_take_turns_have_their_own_slots(tomeglot, rig):
    both = ["--model", "writer.gguf", *MODEL, "--set", "rig.translator.slots=2", "--set", "rig.proofreader.slots=5"]
    for mebibytes in range(512, 4096, 128):
        rig.set_cards(mebibytes)
        if json.loads(tomeglot.run("rig", "plan", *both, "--json", code=None).stdout or "{}").get("take_turns"):
            break
    source = tomeglot.write(chaptered(10))
    tomeglot.translate(*both)
    assert tomeglot.result() == [translate(text) for text in source]
    spans = map(json.loads, (tomeglot.folder / "book.ru.tomeglot/timeline.jsonl").read_text().splitlines()[1:])
    used = {(span["stage"], span["slot"]) for span in spans}
    assert [max(slot for each, slot in used if each == stage) for stage in ("draft", "review")] == [1, 4]
    assert len(rig.launches) <= 6
