"""The report of a diff in headless Chromium."""

import pytest

from schemas.diff import MapDiff
from tapatlas.diffing import diff
from tapatlas.report import write_diff_report
from tests.report.hostile_app import MARKUP, NEW_MARKUP

expect = pytest.importorskip("playwright.sync_api", reason="needs the web extra").expect


@pytest.fixture(scope="module")
def changed(first_dump, second_dump):
    return diff(first_dump, second_dump)


@pytest.mark.parametrize("width", [1440, 400])
def test_a_page_has_its_screenshots_side_by_side(visit, changed, tmp_path, width):
    tab = visit(write_diff_report(changed, tmp_path / "diff.html"), width=width)
    expect(tab.locator(".page", has_text="No such page").locator("summary")).to_contain_text("removedArchive")
    lobby = tab.locator(".page", has=tab.locator("h2", has_text="Lobby"))
    expect(lobby.locator("tr", has_text="reworded").first).to_contain_text(f"{MARKUP} → {NEW_MARKUP}")
    old, new = (shot.bounding_box() for shot in lobby.locator(".shot").all())
    assert old["y"] == new["y"]
    assert old["x"] + old["width"] < new["x"]
    expect(lobby.locator(".mark.bad")).to_have_attribute("title", "Archive")
    assert tab.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.parametrize("left_out", [set(), {"changes"}], ids=["today", "as the first release stored it"])
def test_each_change_is_one_line_that_leads_to_its_pages(visit, changed, tmp_path, left_out):
    stored = MapDiff.model_validate(changed.model_dump(exclude=left_out))
    tab = visit(write_diff_report(stored, tmp_path / "diff.html"))
    lines = tab.locator("#changes li")
    expect(lines).to_contain_text([change.what for change in changed.changes])
    expect(lines).to_have_count(len(changed.changes))
    assert sum(map(int, tab.locator(".tallies b").all_text_contents())) == len(changed.changes) + len(changed.crashes)
    for line, page in [('control "Archive"', "Lobby"), ("page p", "Archive")]:
        tab.locator(".page").evaluate_all("cards => cards.forEach(card => card.open = false)")
        lines.filter(has_text=line).first.locator("a").click()
        expect(tab.locator(".page[open] h2")).to_have_text(page)
        expect(tab.locator(".page[open]")).to_be_in_viewport()
