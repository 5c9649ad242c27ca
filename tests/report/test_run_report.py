"""The reports of runs and benchmarks in headless Chromium."""

import json
import re
import shutil
from pathlib import Path

import pytest

from schemas.result import SuiteResult
from tapatlas import running
from tapatlas.report import write_run_report
from tests.report.hostile_app import MARKUP, NEW_MARKUP, NOTICES, hostile_device, write_scenario

expect = pytest.importorskip("playwright.sync_api", reason="needs the web extra").expect

REWORDED = {"id": "gone", "innerText": NEW_MARKUP}


@pytest.fixture
def suite(run_on, tmp_path):
    files = [
        write_scenario(tmp_path, MARKUP, REWORDED),
        write_scenario(tmp_path, "Archive", {"innerText": "Archive"}),
        write_scenario(tmp_path, "Notices", "text=我的", NOTICES),
    ]
    return run_on(hostile_device(2, painted=True), files)


def test_a_failure_comes_first_with_what_it_looked_for_and_what_was_there(visit, suite):
    tab = visit(write_run_report(suite))
    expect(tab.locator(".run h2")).to_have_text(["Archive", MARKUP, "Notices"])
    expect(tab.locator(".step.fail")).to_contain_text("tap Archive")
    failure = tab.locator(".note.bad")
    expect(failure.locator("h3")).to_have_text("Step s1 failed")
    expect(failure.locator(".looked-for")).to_have_text('{"innerText": "Archive"}')
    nearest = [near.words or "An icon" for near in suite.runs[1].steps[0].evidence.candidates[:3]]
    assert failure.locator(".near b").all_inner_texts() == nearest
    expect(failure.locator(".mark")).to_have_count(3)


def test_a_tap_that_did_nothing_offers_no_other_control(visit, run_on, tmp_path):
    tab = visit(write_run_report(run_on(hostile_device(), write_scenario(tmp_path, "Dead", "text=Idle"))))
    expect(tab.locator(".note.bad")).to_contain_text("nothing happened")
    expect(tab.locator(".near")).to_have_count(0)


def test_a_heal_shows_before_and_after_and_one_score(visit, suite):
    tab = visit(write_run_report(suite))
    tab.click("#heals summary")
    row, details = tab.locator("#heals tr", has_text="Notices"), tab.locator(".run", has_text="Notices")
    for place in (row, details):
        expect(place).to_contain_text("通知设置 → 消息通知设置")
        assert set(re.findall(r"\b[01]\.\d\d\b", place.inner_text())) == {f"{suite.runs[2].heals[0].score:.2f}"}
    assert json.loads(details.locator(".before").text_content()) == NOTICES

    by_field = tab.locator(".run").nth(1)
    assert json.loads(by_field.locator(".before").text_content()) == REWORDED
    assert json.loads(by_field.locator(".copyable pre").text_content())["innerText"] == NEW_MARKUP
    step = by_field.locator(".step")
    expect(step).to_contain_text("Stage 1: innerText")
    expect(step.locator(".mark")).to_have_attribute("title", NEW_MARKUP)
    step.locator("img").click()
    expect(step.locator("img")).to_have_js_property("complete", True)
    assert step.locator("img").evaluate("image => image.naturalWidth") > 500


@pytest.mark.parametrize("width", [1440, 400])
def test_missing_controls_are_marked_on_the_crawls_screenshot_beside_the_runs(
    visit, run_on, dump, pages, tmp_path, width
):
    def checking(title, control, *way):
        check = {"type": "content", "target": title, "page": pages[title].id, "texts": [title], "controls": [control]}
        return write_scenario(tmp_path, title, *way, assertions=[check])

    files = [
        checking("Lobby", "Archive", "text=我的", "text=Start"),
        checking("Terms", "Licences", "text=我的", "text=Terms"),
    ]
    result = run_on(hostile_device(2, painted=True), files, map=dump)
    tab = visit(write_run_report(result), width=width)
    for failure, title, label in zip(
        tab.locator(".note.bad").all(), ("Lobby", "Terms"), ("Archive", "Licences"), strict=True
    ):
        [gone] = [element for element in pages[title].elements if element.label == label]
        assert bool(gone.scroll_index) == (title == "Terms")
        expect(failure.locator(".missing b")).to_have_text([label])
        expect(failure.locator(".crawl .mark.bad")).to_have_attribute("title", label)
        then, now, mark = (failure.locator(part).bounding_box() for part in (".crawl .shot", ".now .shot", ".mark.bad"))
        assert then["y"] == now["y"]
        assert then["x"] + then["width"] < now["x"]
        assert (mark["y"] - then["y"]) / then["height"] == pytest.approx(gone.box.top / 2400, abs=0.005)
    assert tab.evaluate("document.documentElement.scrollWidth") == width

    shutil.rmtree(dump)
    tab = visit(write_run_report(result), width=width)
    expect(tab.locator(".missing b")).to_have_text(["Archive", "Licences"])
    expect(tab.locator(".crawl")).to_have_count(0)


def test_a_skipped_scenario_is_no_failure(visit, suite):
    suite.runs[2] = suite.runs[2].model_copy(update={"status": "skipped", "skip_reason": MARKUP, "steps": []})
    tab = visit(write_run_report(suite))
    expect(tab.locator(".tallies .card")).to_have_text(["1 passed", "1 failed", "1 skipped", "1 healed"])
    expect(tab.locator(".run summary .badge").last).to_have_text("skipped")
    expect(tab.locator(".run").last).to_contain_text(f"It was not run: {MARKUP}")


def test_a_result_of_the_first_release_has_a_whole_report(visit, tmp_path):
    stored = SuiteResult.model_validate_json(Path(__file__).with_name("suite_0.1.json").read_bytes())
    tab = visit(write_run_report(stored.model_copy(update={"folder": str(tmp_path)})))
    expect(tab.locator(".run h2")).to_have_text(["Broken", "Healed"])
    expect(tab.locator(".note.bad")).to_contain_text("No enabled control fits “Archive”")
    expect(tab.locator(".heal .before")).to_have_text('{"id": "gone", "innerText": "Idle"}')


def test_a_benchmark_names_where_runs_differ(visit, tmp_path, monkeypatch):
    device, runs = hostile_device(), []
    device.phone.reroute = lambda _screen, _control: "" if device.phone.launches == 2 else None
    monkeypatch.setattr(running, "open_device", lambda _app, _serial: device)
    file = write_scenario(tmp_path, "Flaky", "text=Archive")
    check = {"assertions": [{"type": "visible", "target": "text=Nothing is kept here"}]}
    file.write_text(json.dumps(json.loads(file.read_text()) | check))
    result = running.benchmark(file, 4, output=tmp_path / "runs", on_result=runs.append)
    tab = visit(write_run_report(result, runs))
    expect(tab.locator(".tallies b")).to_have_text(["75.00", "3", "1", "0"])
    expect(tab.locator(".note h3").first).to_have_text("They first differ at step s1")
    expect(tab.locator(".run")).to_have_count(2)
