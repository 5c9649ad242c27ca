"""The rig under benchmarks/: its score, and its agreement with the reference rig where that is at hand."""

import importlib
import json
import random
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from benchmarks.rig import pages
from benchmarks.rig.catalogue import APPS, load
from benchmarks.rig.score import accuracy
from device.virtual import FakeClock, Phone, VirtualDevice
from schemas.errors import InputError
from tests.device.hands import launched, tap
from tests.shared import SHARED, needs_shared

MODELLED = ["podcasts", "mall", "trips", "bank", "mail"]


def test_the_command_runs_on_skipped_time_and_is_scored():
    script = "import sys, time, device.android as a; time.sleep(500); a.connect(sys.argv[1]).launch(); sys.exit(4)"
    command = [
        sys.executable,
        "-m",
        "benchmarks.rig",
        "maze:9",
        "--trace",
        "--",
        sys.executable,
        "-c",
        script,
        "{package}",
    ]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, timeout=60, check=False)
    score = json.loads(done.stdout)
    assert (done.returncode, score["launches"], score["ended_on"], score["unsupported"]) == (4, 1, "Kakakaka", {})
    assert 500 < score["seconds"] < 560


def test_the_score_tells_true_from_false(tmp_path):
    device = launched(VirtualDevice(Phone(load("demo"))))
    home = device.hierarchy()
    tap(device, "本周菜单")
    trees = {"home": home, "week": device.hierarchy(), "twin": home, "forged": home.replace("Miso", "Pea")}
    for name, xml in trees.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "view.xml").write_text(xml, encoding="utf-8")
    elements = [{"element_id": name, "element_name": name} for name in ("本周菜单", "Search")]
    flows = [
        {
            "source_page_id": "home",
            "target_page_id": "week",
            "trigger_event": {"event_type": "CLICK", "target_element_id": name},
        }
        for name in ("本周菜单", "Search")
    ]
    ui = {"pages": [{"page_id": name, "page_name": name, "elements": elements} for name in trees], "flows": flows}
    (tmp_path / "ui_elements.json").write_text(json.dumps(ui))
    score = accuracy(device.phone, tmp_path)
    assert [score[key] for key in ("screens_mapped", "duplicate_pages", "junk_pages", "edges_mapped")] == [2, 1, 1, 1]
    assert score["wrong_flows"] == ["recipes -[Search]-> week"]


def test_an_unknown_app_and_a_false_recording_are_refused(tmp_path):
    with pytest.raises(InputError, match="podcasts"):
        load("podcast")
    (tmp_path / "a.json.gz").write_text("words")
    with pytest.raises(InputError, match="not a recording"):
        load(str(tmp_path / "a.json.gz"))


@pytest.fixture
def reference(monkeypatch):
    monkeypatch.syspath_prepend(SHARED)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    names = ("model", "phone", "recorded", "pages")
    return SimpleNamespace(**{name: importlib.import_module(f"rig.{name}") for name in names})


def named_moves(log):
    return {edge: {trigger for trigger in triggers if trigger[1]} for edge, triggers in log.moves.items()}


def assert_alike(reference, their_app, our_app):
    """The same random inputs give the same trees, at the same moments."""
    clock, ours, dice = FakeClock(), Phone(our_app), random.Random(1)
    theirs = reference.phone.Phone("s", their_app, SimpleNamespace(now=clock.now), reference.phone.Log())
    for _ in range(80):
        if not ours.app.layers or dice.random() < 0.02:
            for phone in (ours, theirs):
                phone.force_stop()
                phone.launch()
        controls = [widget.box.center for widget in ours.actual().root.walk() if widget.tap]
        if (roll := dice.random()) < 0.7 and controls:
            point, held = dice.choice(controls), dice.choice([0, 0, 0.8])
            ours.tap(point, held)
            theirs.tap(*point, held)
        elif roll < 0.85:
            ours.swipe((400, 1400), (400, 500), 0.4, stops=True)  # only ours lets a slow swipe coast
            theirs.swipe(400, 1400, 400, 500, 0.4)
        else:
            ours.key("BACK")
            theirs.key("BACK")
        pause = dice.choice([0.1, 0.3, 1.0, 3.0])
        clock.sleep(pause)
        ours.clock.sleep(pause)
        assert ours.dump() == theirs.dump(True)
    assert ours.harm == theirs.log.harm
    assert named_moves(ours.log) == named_moves(theirs.log)
    truth, their_truth = ours.truth(), their_app.truth()
    assert (truth.screens, truth.gated, truth.edges) == (their_truth.screens, their_truth.gated, their_truth.edges)
    assert truth.controls == their_truth.controls or their_app.edition > 1  # it counts the dropped rows too


@needs_shared
@pytest.mark.parametrize("edition", [1, 2])
@pytest.mark.parametrize("name", MODELLED)
def test_a_modelled_app_is_the_same_on_both_rigs(reference, name, edition):
    theirs = "rig" if (SHARED / "rig" / "apps" / f"{name}.py").exists() else APPS.parent.name
    spec = importlib.import_module(f"{theirs}.apps.{name}").build()
    assert_alike(reference, reference.model.ModelApp(spec, edition), load(name, edition))


@needs_shared
@pytest.mark.parametrize("name", ["calendar", "musicplayer", "voicerecorder", "wikipedia"])
def test_a_recording_is_the_same_on_both_rigs(reference, name):
    file = SHARED / "recordings" / f"{name}.json.gz"
    assert_alike(reference, reference.recorded.RecordedApp(file), load(str(file)))


@needs_shared
def test_both_rigs_write_the_same_pages(reference, tmp_path):
    file = SHARED / "recordings" / "voicerecorder.json.gz"
    pages.write(load(str(file)), tmp_path / "ours")
    reference.pages.write(reference.recorded.RecordedApp(file), tmp_path / "theirs")
    ours, theirs = (
        {path.relative_to(folder): path.read_bytes().strip() for path in folder.rglob("*.*")}
        for folder in (tmp_path / "ours", tmp_path / "theirs")
    )
    assert ours
    assert ours == theirs
