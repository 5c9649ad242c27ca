"""An editor on one address, whose menu opens dialogs, saves preferences and makes new sheets."""

import json

import pytest

import converter
from tapatlas.crawling import crawl
from tests.web.sites import QUICK, serving

APP = """<style>[role=menu], dialog {position: fixed; top: 60px; left: 20px; background: white}</style>
<h1>Sketch</h1>
<div role=tablist id=bar><button role=tab aria-selected=true>North</button><button role=tab>South</button>
</div><button onclick="menu.hidden = false">Options</button><p id=ruler>Ruler</p>
<div role=menu id=menu hidden onclick="this.hidden = true">
  <button role=menuitem onclick="save(); formats.showModal()">Formats</button>
  <button role=menuitem onclick="save(); ruler.hidden = true">Layout</button>
  <button role=menuitem onclick="sheet()">Sheet</button>
</div>
<dialog id=formats><h2>File formats</h2><input placeholder=Width><input placeholder=Height><input placeholder=Depth>
<button onclick="formats.close()">Close</button></dialog>
<script>
const save = () => fetch("/preferences", {method: "PUT"});
function sheet() {
  bar.firstChild.ariaSelected = false;
  bar.insertAdjacentHTML("beforeend", "<button role=tab aria-selected=true>Untitled</button>");
}
onkeydown = () => (menu.hidden = true);
</script>"""


@pytest.fixture(scope="module")
def site(browser_program, tmp_path_factory):
    dump = tmp_path_factory.mktemp("editor") / "dump"
    with serving() as site:
        site.pages["/"] = APP
        crawl(url=site.origin, output=dump, waits=QUICK, viewport="1280x800")
    site.map = converter.load(dump)
    site.reasons = {gap["label"]: gap["reason"] for gap in json.loads((dump / "gaps.json").read_text("utf-8"))}
    return site


def test_a_dialog_is_mapped_though_opening_it_saves_a_preference(site):
    assert "File formats" in [page.title for page in site.map.pages.values()]
    assert "PUT /preferences" not in site.requests


def test_a_row_that_only_saves_and_closes_its_menu_is_no_way_to_a_page(site):
    assert site.reasons["Layout"] == "its tap sent PUT /preferences, which was stopped"


def test_a_new_sheet_is_no_page(site):
    assert "added a tab" in site.reasons["Sheet"]
    assert not [page for page in site.map.pages.values() if "Untitled" in [e.label for e in page.elements]]
