"""What release 0.2.0 stored must open, whole, in every later one. `fixtures/v2` is never regenerated."""

import json
import shutil
from pathlib import Path

import pytest

import converter
import tapatlas
from device.virtual import VirtualDevice
from tests.released_apps import LIBRARY_INPUTS, library_phone, serve_tracker
from tests.web.sites import serving

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures/v2"


@pytest.fixture(autouse=True)
def phone(tmp_path, monkeypatch):
    phone = library_phone()
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LIBRARY_PASSWORD", LIBRARY_INPUTS["Password"])
    monkeypatch.setattr("device.android.connect", lambda *_: VirtualDevice(phone))
    return phone


def outline(dump):
    ui = json.loads((dump / "ui_elements.json").read_text("utf-8"))
    pages = {page["page_id"]: [element["element_name"] for element in page["elements"]] for page in ui["pages"]}
    return pages, [(flow["source_page_id"], flow["target_page_id"]) for flow in ui["flows"]]


@pytest.mark.parametrize("dump", ["dump", "web-dump"])
def test_the_map_is_valid_and_the_dump_converts_to_it(dump):
    assert converter.validate(Path(dump, "ui_elements.json")) == []
    tapatlas.convert(dump)
    assert outline(Path(dump)) == outline(FIXTURES / dump)


def test_what_the_crawl_saw_a_tap_do_is_kept():
    elements = [element for page in converter.load(Path("web-dump")).pages.values() for element in page.elements]
    assert [element.label for element in elements if element.observed == "commits"] == ["Continue"]


def test_the_crawl_resumes_as_finished(phone):
    stats = tapatlas.crawl(config="crawl.toml")
    assert (stats.pages_committed, stats.terminated_by, len(stats.crashes), phone.harm) == (6, "normal", 1, [])


def test_a_killed_crawl_converts_to_a_partial_map():
    done = tapatlas.convert("killed-dump")
    assert (done.pages, "killed" in done.partial, converter.validate(done.path)) == (5, True, [])


def test_a_killed_crawl_resumes_to_the_whole_map_and_keeps_what_it_had(phone):
    stats = tapatlas.crawl(config="crawl.toml", output="killed-dump")
    assert (stats.pages_committed, stats.terminated_by, len(stats.crashes), phone.harm) == (6, "normal", 1, [])
    journal = "killed-dump/crawl_journal.jsonl"
    assert Path(journal).read_bytes().startswith((FIXTURES / journal).read_bytes())


def test_the_suite_passes_and_the_cache_is_kept():
    suite = tapatlas.run_suite(
        "suite", map="dump", inputs=LIBRARY_INPUTS, enable_selector_cache=True, cache_dir="cache"
    )
    assert [run.status for run in suite.runs] == ["ok"] * 6
    before, after = (json.loads((root / "cache/selector-cache.json").read_text("utf-8")) for root in (FIXTURES, Path()))
    assert before["entries"]
    assert after["entries"].keys() >= before["entries"].keys()


def test_the_web_suite_passes(browser_program):
    with serving() as site:
        serve_tracker(site)
        suite = tapatlas.run_suite("web-suite", map="web-dump", url=site.origin)
    assert [run.status for run in suite.runs] == ["ok"] * 4


@pytest.mark.parametrize(("dump", "suite"), [("dump", "suite"), ("web-dump", "web-suite")])
def test_generate_still_knows_its_own_files(dump, suite):
    names = {file.name for file in Path(suite).glob("p*.yaml")}
    done = tapatlas.generate(dump, suite)
    assert (done.kept, {file.name for file in done.scenarios}) == ((), names)
