"""The three reports in headless Chromium. Each test also fails on a console error, a dialog or a request."""

import json
import shutil

import pytest

from converter import load
from tapatlas import running
from tapatlas.diffing import diff
from tapatlas.report import write_diff_report, write_report, write_run_report
from tests.report.hostile_app import MARKUP, PACKAGE, TEMPLATE, hostile_device

expect = pytest.importorskip("playwright.sync_api", reason="needs the web extra").expect


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_context(viewport={"width": 1400, "height": 900}, permissions=["clipboard-read"]).new_page()


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a copy of the report, far from the files that it was made of."""
    trouble, copy = [], tmp_path / "alone" / "report.html"
    listeners = {
        "console": lambda message: trouble.append(message.text),
        "pageerror": lambda error: trouble.append(error),
        "dialog": lambda dialog: (trouble.append(dialog), dialog.dismiss()),
        "request": lambda request: request.url.startswith((copy.as_uri(), "data:")) or trouble.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def visit(report, address=""):
        copy.parent.mkdir()
        tab.goto(shutil.copy(report, copy).as_uri() + address)
        return tab

    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert trouble == []
    assert tab.locator("img:not([src^='data:']):visible").count() == 0


@pytest.fixture(scope="module")
def report(first_dump):
    return write_report(first_dump)


@pytest.fixture(scope="module")
def pages(first_dump):
    return {page.title: page for page in load(first_dump).pages.values()}


def node(tab, page):
    return tab.locator(f".node[data-page={page.id}]")


def test_select_a_page_and_a_control_and_copy_its_selector(visit, report, pages):
    tab = visit(report)
    expect(tab.locator(".node")).to_have_count(len(pages))
    expect(node(tab, pages[MARKUP]).locator(".arrow-label")).to_have_text(MARKUP)
    node(tab, pages["Lobby"]).click()
    [control] = [element for element in pages["Lobby"].elements if element.label == MARKUP]
    expect(tab.locator("#page .mark")).to_have_count(len(pages["Lobby"].elements))

    shot = tab.locator("#page .shot").bounding_box()
    scale = shot["width"] / 1080
    tab.mouse.click(shot["x"] + control.point[0] * scale, shot["y"] + control.point[1] * scale)
    expect(tab.locator("#control pre")).to_contain_text(MARKUP)
    tab.get_by_label("Copy the target").click()
    expect(tab.get_by_label("Copy the target")).to_have_text("Copied")
    assert json.loads(tab.evaluate("navigator.clipboard.readText()")) == json.loads(control.selector_json)

    tab.locator("#control a").click()
    name = pages[MARKUP].name
    expect(tab.locator("#page h2")).to_have_text(name)
    expect(tab.locator("#page .steps li")).to_have_text(["Launch the app → Lobby", f"Tap {MARKUP} → {name}"])
    expect(tab.locator("#page .listed li").last).to_have_text(TEMPLATE)
    tab.go_back()
    expect(tab.locator("#control pre")).to_contain_text(MARKUP)


def test_other_flows_show_only_while_their_page_is_selected(visit, report, pages):
    tab = visit(report, f"#{pages['我的'].id}")
    expect(tab.locator("#other-labels > *")).to_have_text(["Start"])
    tab.keyboard.press("Escape")
    expect(tab.locator("#others > *")).to_have_count(0)
    expect(tab.locator("#page")).to_be_hidden()


def test_search_finds_chinese_pinyin_markup_and_stacks(visit, report):
    tab = visit(report)
    for typed, first in [
        ("设置", "通知设置"),
        ("tong zhi", "通知设置"),
        ("tzsz", "通知设置"),
        ("lüse", "绿色提醒"),
        ("CAFE", "Café hours"),
        ("alert(1)", MARKUP),
        ("${1+1}", TEMPLATE),
        ("fatal exception", "FATAL EXCEPTION: main"),
    ]:
        tab.fill("#search", typed)
        assert tab.locator(".result .label").first.text_content() == first
    tab.fill("#search", "(.*")
    expect(tab.locator("#results")).to_have_text("Nothing matches.")


def test_the_keyboard_alone_reaches_a_control(visit, report, pages):
    tab = visit(report)
    for key in ["Tab"] * 5:
        tab.keyboard.press(key)
    expect(node(tab, pages["Lobby"])).to_be_focused()
    for key in ("ArrowDown", "ArrowUp", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator("#page")).to_be_focused()
    for key in ("/", *"nickn", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator("#control")).to_contain_text("need an --input")
    tab.keyboard.press("Escape")
    expect(node(tab, pages["我的"])).to_be_focused()


def test_pan_zoom_and_theme(visit, report, pages):
    tab = visit(report)
    home = node(tab, pages["Lobby"])
    before = home.bounding_box()
    tab.mouse.move(before["x"] + 20, before["y"] + 20)
    tab.mouse.down()
    tab.mouse.move(before["x"] + 120, before["y"] + 20)
    tab.mouse.up()
    assert home.bounding_box()["x"] == pytest.approx(before["x"] + 100, abs=1)
    expect(tab.locator("#page")).to_be_hidden()
    tab.keyboard.press("+")
    assert home.bounding_box()["width"] > before["width"]
    tab.emulate_media(color_scheme="dark")
    expect(tab.locator("body")).to_have_css("background-color", "rgb(15, 19, 25)")
    tab.click("#theme")
    expect(tab.locator("body")).to_have_css("background-color", "rgb(243, 245, 248)")


def test_findings_list_each_fault_and_lead_to_it(visit, report):
    tab = visit(report)
    tab.click("#show-findings")
    expect(tab.locator("[data-kind=crash] li")).to_have_text(["Launch the app → Lobby", "Tap Export"])
    expect(tab.locator("[data-kind=crash] pre")).to_contain_text("FATAL EXCEPTION")
    expect(tab.locator("[data-kind=dead]")).to_contain_text("Idle")
    expect(tab.locator("[data-kind=unlabelled]")).to_contain_text("icon@")
    tab.locator("[data-kind=destructive_action_skipped]").get_by_text("Log out", exact=True).click()
    expect(tab.locator("#control")).to_contain_text("Effect commits")


def test_the_diff_has_the_screenshots_side_by_side(visit, first_dump, second_dump, tmp_path):
    tab = visit(write_diff_report(diff(first_dump, second_dump), tmp_path / "diff.html"))
    expect(tab.locator(".page", has_text="No such page").locator("summary")).to_contain_text("removedArchive")
    lobby = tab.locator(".page", has=tab.locator("h2", has_text="Lobby"))
    expect(lobby.locator("tr", has_text="reworded").first).to_contain_text(f"{MARKUP} → {MARKUP} now")
    old, new = (shot.bounding_box() for shot in lobby.locator(".shot").all())
    assert old["y"] == new["y"]
    assert old["x"] + old["width"] < new["x"]
    expect(lobby.locator(".mark.bad")).to_have_attribute("title", "Archive")


def scenario(folder, name, target):
    steps = [{"command": "tap", "args": {"target": target}}]
    file = folder / f"{len(list(folder.glob('*.json')))}.json"
    file.write_text(json.dumps({"meta": {"name": name, "package": PACKAGE}, "steps": steps}))
    return file


def test_a_suite_shows_its_failure_first_and_each_heal(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(running, "open_device", lambda _app, _serial: hostile_device(2, painted=True))
    healed = scenario(tmp_path, MARKUP, {"id": "gone", "innerText": f"{MARKUP} now"})
    broken = scenario(tmp_path, "Archive", "text=Archive")
    tab = visit(write_run_report(running.run_suite([healed, broken], output=tmp_path / "runs")))
    expect(tab.locator(".run h2")).to_have_text(["Archive", MARKUP])
    expect(tab.locator(".note.bad h3")).to_have_text("Step s1 failed")
    step = tab.locator(".run").last.locator(".step")
    expect(step).to_contain_text("Stage 1: innerText")
    expect(step.locator(".mark")).to_have_attribute("title", f"{MARKUP} now")
    assert json.loads(tab.locator(".heal .copyable pre").text_content())["innerText"] == f"{MARKUP} now"
    step.locator("img").click()
    expect(step.locator("img")).to_have_js_property("complete", True)
    assert step.locator("img").evaluate("image => image.naturalWidth") > 500


def test_a_benchmark_names_where_runs_differ(visit, tmp_path, monkeypatch):
    device, runs = hostile_device(), []
    device.phone.reroute = lambda _screen, _control: "" if device.phone.launches == 2 else None
    monkeypatch.setattr(running, "open_device", lambda _app, _serial: device)
    file = scenario(tmp_path, "Flaky", "text=Archive")
    check = {"assertions": [{"type": "visible", "target": "text=Nothing is kept here"}]}
    file.write_text(json.dumps(json.loads(file.read_text()) | check))
    result = running.benchmark(file, 4, output=tmp_path / "runs", on_result=runs.append)
    tab = visit(write_run_report(result, runs))
    expect(tab.locator(".tallies b")).to_have_text(["75.00", "3", "1", "0"])
    expect(tab.locator(".note h3").first).to_have_text("They first differ at step s1")
    expect(tab.locator(".run")).to_have_count(2)
