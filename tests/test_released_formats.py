"""What the first release stored must open, whole, in every later one. `fixtures/v1` is never regenerated."""

import json
import shutil
from pathlib import Path

import pytest

import converter
import tapatlas
from device.virtual import VirtualDevice
from tests.released_apps import NOTES_INPUTS, notes_phone

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures/v1"


@pytest.fixture
def phone(tmp_path, monkeypatch):
    phone = notes_phone()
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("device.android.connect", lambda *_: VirtualDevice(phone))
    return phone


def outline(folder):
    ui = json.loads((folder / "dump/ui_elements.json").read_text("utf-8"))
    pages = {page["page_id"]: [element["element_name"] for element in page["elements"]] for page in ui["pages"]}
    return pages, [(flow["source_page_id"], flow["target_page_id"]) for flow in ui["flows"]]


def test_the_map_is_valid_and_the_dump_converts_to_it(phone, tmp_path):
    assert converter.validate(Path("dump/ui_elements.json")) == []
    assert tapatlas.convert("dump").pages == converter.load(Path("dump")).stats.pages_committed == 6
    assert outline(tmp_path) == outline(FIXTURES)


def test_the_crawl_resumes_as_finished(phone):
    stats = tapatlas.crawl(config="crawl.toml")
    assert (stats.pages_committed, stats.terminated_by, len(stats.crashes), phone.taps) == (6, "normal", 1, [])
    assert stats.left == {"destructive_action_skipped": 2, "avoided": 1}  # only what the first release skipped too


@pytest.fixture
def resumed(phone):
    """`killed-dump` is the same crawl, killed at its sixth tap. Here it takes the place of `dump`, and is finished."""
    shutil.rmtree("dump")
    shutil.copytree("killed-dump", "dump")
    return tapatlas.crawl(config="crawl.toml")


def test_a_killed_crawl_converts_to_a_partial_map(phone):
    done = tapatlas.convert("killed-dump")
    assert (done.pages, done.flows, "killed" in done.partial, converter.validate(done.path)) == (5, 4, True, [])


def test_a_killed_crawl_resumes_to_the_whole_map_and_keeps_what_it_had(resumed, phone, tmp_path):
    assert (resumed.pages_committed, resumed.terminated_by, len(resumed.crashes), phone.harm) == (6, "normal", 1, [])
    journals = [(folder / "crawl_journal.jsonl").read_bytes() for folder in (Path("dump"), FIXTURES / "killed-dump")]
    assert journals[0].startswith(journals[1])
    tapatlas.convert("dump")
    assert list(outline(tmp_path)[0].values()) == list(outline(FIXTURES)[0].values())
    app_map = converter.load(Path("dump"))
    reached = {(flow.label, app_map.pages[flow.target].name) for flow in app_map.flows}
    assert reached >= {("Find", "Find"), ("设置", "设置"), ("Trains", "Notes · Details"), ("Go", "Found")}


@pytest.mark.parametrize("map_fixture", ["phone", "resumed"])
def test_the_suite_passes_and_the_cache_is_kept(request, map_fixture):
    request.getfixturevalue(map_fixture)
    suite = tapatlas.run_suite("suite", map="dump", inputs=NOTES_INPUTS, enable_selector_cache=True, cache_dir="cache")
    assert (suite.status, len(suite.runs)) == ("ok", 6)
    before, after = (json.loads((root / "cache/selector-cache.json").read_text("utf-8")) for root in (FIXTURES, Path()))
    assert before["entries"]
    assert after["entries"] == before["entries"]


def test_generate_still_knows_its_own_files(phone):
    assert tapatlas.generate("dump", "suite").kept == ()
