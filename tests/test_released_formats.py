"""What the first release stored must open, whole, in every later one. `fixtures/v1` is never regenerated."""

import json
import shutil
from pathlib import Path

import pytest

import converter
import tapatlas
from device.virtual import Button, Feed, Field, Icon, Phone, Row, Screen, Spec, Text, VirtualDevice

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures/v1"
INPUTS = {"Search": "tea"}


def notes_phone():
    """The app that the fixtures were crawled from."""
    screens = [
        Screen(
            "home",
            "Notes",
            [Row("设置", "settings"), Feed("note", "Milk|Trains|Ideas", "note", hold="menu")],
            actions=[Icon("Find", "find"), Icon("Sync")],
        ),
        Screen("terms", "Privacy", [Text("Our terms of use"), Button("Accept", "back")], "dialog"),
        Screen("settings", "设置", [Row("Export", "crash"), Button("退出登录", "harm:signed out")]),
        Screen("note", "{}", [Text("Written about {}"), Row("Website", "browser")]),
        Screen("menu", "", [Row("Copy text", "back"), Row("Delete", "harm:deleted")], "menu"),
        Screen("find", "Find", [Field("Search"), Button("Go", "found", needs={"Search": "*"})]),
        Screen("found", "Found", [Text("Nothing at all")]),
    ]
    return Phone(Spec("org.example.notes", "views", screens, first_run="terms"))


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
    assert tapatlas.convert("dump").pages == 6
    assert outline(tmp_path) == outline(FIXTURES)


def test_the_crawl_resumes_as_finished(phone):
    stats = tapatlas.crawl(config="crawl.toml")
    assert (stats.pages_committed, stats.complete, len(stats.crashes), phone.taps) == (6, True, 1, [])


def test_the_suite_passes_and_the_cache_is_kept(phone):
    suite = tapatlas.run_suite("suite", map="dump", inputs=INPUTS, enable_selector_cache=True, cache_dir="cache")
    assert (suite.status, len(suite.runs)) == ("ok", 6)
    before, after = (json.loads((root / "cache/selector-cache.json").read_text("utf-8")) for root in (FIXTURES, Path()))
    assert before["entries"]
    assert after["entries"] == before["entries"]


def test_generate_still_knows_its_own_files(phone):
    assert tapatlas.generate("dump", "suite").kept == ()
