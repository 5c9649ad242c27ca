"""The map's report in headless Chromium."""

import json
from pathlib import Path

import pytest

from converter import load
from crawler.crawl import crawl
from device.virtual import INSTANT, Phone, VirtualDevice
from schemas.config import CrawlConfig
from tapatlas.report import write_report
from tests.apk.notes_app import thai_notes
from tests.report.hostile_app import LAST_CLAUSE, MARKUP, TEMPLATE

expect = pytest.importorskip("playwright.sync_api", reason="needs the web extra").expect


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
    expect(tab.locator("[data-kind=unlabelled]")).to_contain_text("the icon at the top right on Lobby")
    tab.locator("[data-kind=destructive_action_skipped]").get_by_text("Log out", exact=True).click()
    expect(tab.locator("#control")).to_contain_text("Effect commits")


def results(tab, typed):
    tab.fill("#search", typed)
    return tab.locator(".result").all_text_contents()


def scroll_of_panel(tab):
    return tab.locator("#page :is(.body, .facts)").evaluate_all("parts => Math.max(...parts.map(p => p.scrollTop))")


@pytest.mark.parametrize("width", [1440, 400])
def test_a_text_far_down_a_page_is_scrolled_to_and_marked(visit, report, pages, width):
    tab = visit(report, f"#{pages['Terms'].id}", width)
    expect(tab.locator("#page .listed li", has_text=LAST_CLAUSE)).not_to_be_in_viewport()
    tab.fill("#search", "last clause")
    expect(tab.locator("#results")).to_be_in_viewport(ratio=1)
    tab.keyboard.press("Enter")
    expect(tab.locator("#page mark")).to_have_text(LAST_CLAUSE)
    expect(tab.locator("#page mark")).to_be_in_viewport(ratio=1)
    expect(tab.locator("#page .views [aria-pressed=true]")).to_contain_text("Scrolled")
    expect(tab.locator("#page .shot .hit")).to_have_count(1)


def test_pinyin_finds_the_same_with_spaces_as_without(visit, report):
    tab = visit(report)
    for spaced in ["tong zhi", "tong zhi she zhi", "She\u3000Zhi", "she'zhi", "lv se ti xing", "wo de"]:
        hits = results(tab, spaced)
        assert hits
        assert hits == results(tab, "".join(filter(str.isalpha, spaced)))
    assert results(tab, "zhivago tongue")  # words that are no pinyin may come in any order


def test_search_finds_a_skipped_control_and_a_crash_among_the_findings(visit, report):
    tab = visit(report)
    for typed, kind, words in [
        ("log out", "destructive_action_skipped", "Log out"),
        ("skipped as", "destructive_action_skipped", "--allow"),
        ("crash", "crash", "Tap Export"),
        ("IllegalState", "crash", "Tap Export"),
    ]:
        tab.fill("#search", typed)
        tab.locator(".result", has_text="finding").first.click()
        found = tab.locator(f"[data-kind={kind}] .found")
        expect(found).to_contain_text(words)
        expect(found).to_be_in_viewport()
        expect(found).to_be_focused()


def test_in_a_narrow_window_findings_open_over_a_page(visit, report, pages):
    tab = visit(report, f"#{pages['Lobby'].id}", 400)
    tab.click("#show-findings")
    link = tab.locator("[data-kind=dead]").get_by_text("Idle")
    link.click()
    expect(tab.locator("#control")).to_be_in_viewport()
    tab.get_by_label("Close").click()
    expect(link).to_be_focused()
    link.click()
    tab.click("#show-map")
    node(tab, pages["Lobby"]).click(trial=True)


@pytest.mark.parametrize("width", [1440, 400])
def test_focus_follows_the_panel_scrolls_it_and_returns(visit, report, pages, width):
    tab = visit(report, width=width)
    card = node(tab, pages["Terms"])
    for close in (lambda: tab.keyboard.press("Escape"), lambda: tab.get_by_label("Close").press("Enter"), tab.go_back):
        card.press("Enter")
        expect(tab.locator("#page")).to_be_focused()
        tab.keyboard.press("Tab")
        expect(tab.get_by_label("Close")).to_be_focused()
        assert scroll_of_panel(tab) == 0
        tab.keyboard.press("End")
        expect(tab.locator("#page .listed li").last).to_be_in_viewport()
        assert scroll_of_panel(tab) > 0
        close()
        expect(card).to_be_focused()


def test_a_link_of_the_findings_takes_the_focus_to_the_panel_and_gets_it_back(visit, report):
    tab = visit(report)
    tab.locator("#show-findings").press("Enter")
    tab.keyboard.press("End")
    expect(tab.locator("#groups > *").last).to_be_in_viewport()
    link = tab.locator("[data-kind=dead]").get_by_text("Idle")
    link.press("Enter")
    expect(tab.locator("#page")).to_be_focused()
    tab.keyboard.press("Escape")
    expect(link).to_be_focused()


def test_each_control_has_its_effect_and_reason(visit, report, pages):
    tab = visit(report, f"#{pages['我的'].id}")
    effects = {}
    for element in pages["我的"].elements:
        tab.click(f".control[data-element={element.id}]")
        effects[element.label] = tab.locator("#control .effect").text_content()
    assert all(" because " in effect for effect in effects.values())
    assert effects["Delete"] == "Effect commits because it says “delete”"
    assert effects["Terms"].startswith("Effect opens")


def test_the_header_leads_to_how_complete_the_crawl_is(visit, report, first_dump):
    stats = load(first_dump).stats
    tab = visit(report)
    tab.get_by_text("Ended with gaps").click()
    expect(tab.locator("#coverage")).to_contain_text("part of the app may be missing")
    assert stats.would_open
    expect(tab.locator("#would-open pre")).to_have_text([one.option for one in stats.would_open])
    left = tab.locator("#coverage li", has_text="Skipped as destructive")
    expect(left.locator(".badge")).to_have_text(str(stats.left["destructive_action_skipped"]))
    left.locator("a").click()
    expect(tab.locator("[data-kind=destructive_action_skipped] summary")).to_be_focused()


def test_activities_and_the_starts_that_no_tap_makes(visit, tmp_path):
    pytest.importorskip("androguard", reason="needs the apk extra")
    app = thai_notes()
    for crashing in (False, True):
        if crashing:
            app.exported["com.example.notes.DiagnosticsActivity"] = "crash"
        dump = tmp_path / str(crashing)
        options = {"apk": app.apk[0], "start_activities": True, "inputs": {MARKUP: "x"}}
        crawl(
            CrawlConfig(package=app.package, output=dump, **options),
            [lambda: VirtualDevice(Phone(app, timing=INSTANT))],
        )
    tab = visit(write_report(tmp_path / "False"))
    expect(tab.locator(".heading")).to_contain_text("4 of the app's 6 activities")
    expect(tab.locator("#warning")).to_contain_text(MARKUP)
    for entry, first_step in [
        ("Deep link", "Open the link https://notes.example.com/offer"),
        ("Activity", "Start the activity com.example.notes.DiagnosticsActivity"),
    ]:
        tab.locator(".node", has_text=entry).press("Enter")
        expect(tab.locator("#page .steps li")).to_contain_text([first_step])

    tab = visit(write_report(tmp_path / "True"))
    tab.click("#show-findings")
    expect(tab.locator("[data-kind=never_reached] li")).to_have_count(3)
    expect(tab.locator("[data-kind=never_reached]")).to_contain_text("com.example.notes.NoteActivity")
    expect(tab.locator("[data-kind=crash]")).to_have_count(0)
    crash = tab.locator("[data-kind=crash_on_entry] .crash")
    expect(crash).to_contain_text("Start the activity com.example.notes.DiagnosticsActivity")
    expect(crash.locator("pre")).to_contain_text("FATAL EXCEPTION")


@pytest.mark.parametrize(("name", "ending"), [("dump", "Complete"), ("killed-dump", "Not finished")])
def test_a_dump_of_the_first_release_has_a_whole_report(visit, tmp_path, name, ending):
    dump = Path(__file__).parents[2] / "fixtures" / "v1" / name
    app_map = load(dump)
    tab = visit(write_report(dump, tmp_path))
    expect(tab.locator(".heading")).to_contain_text(ending)
    expect(tab.locator(".node img")).to_have_count(len(app_map.pages))
    tab.fill("#search", "退出登录")
    tab.keyboard.press("Enter")
    expect(tab.locator("#control .effect")).to_contain_text("commits")
    expect(tab.locator("#control [data-use=option] pre")).to_have_text("--allow 'text=退出登录'")
    tab.click("#show-findings")
    expect(tab.locator("#coverage")).to_contain_text("apart from the skips" if app_map.complete else "was killed")
    expect(tab.locator("[data-kind=crash] .crash")).to_have_count(len(app_map.crashes))
