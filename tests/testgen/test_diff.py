"""Map against map."""

import json
import shutil

import pytest

from converter import load
from device.virtual import Icon, Phone, Row, Screen, Switch, Text
from schemas.journal import JOURNAL_FILE, ListLearned, PageFound, Started
from tapatlas.cli.main import main
from tapatlas.diffing import diff
from testgen.diff.text import diff_lines
from tests.converter.dumps import step, tree, write_journal, write_page
from tests.crawler.crawls import crawled, phone_with
from tests.testgen.apps import INPUTS, first_crawl, next_shop, shop
from tests.viewtree.trees import label, node, window, xml


def pages(result, change):
    return sorted((page.old or page.new).name for page in result.pages if page.change == change)


def controls(result, change):
    found = (control for page in result.pages for control in page.controls if control.change == change)
    return sorted(" > ".join(side.name for side in (c.old, c.new) if side) for c in found)


@pytest.fixture(scope="module")
def old():
    return first_crawl(shop).dump


def test_two_crawls_of_one_release_do_not_differ_though_their_data_does(old, tmp_path):
    spec = shop()
    spec.screens[0].body[1].titles = ("Black tea", "Honey", "Goat cheese", "Walnuts")
    result = diff(old, crawled(Phone(spec), tmp_path, inputs=INPUTS).dump)
    assert (result.counts, result.pages) == ({}, [])


def test_what_a_release_changed(old):
    result = diff(old, first_crawl(next_shop).dump)
    assert (pages(result, "added"), pages(result, "reworded")) == (["Imprint"], ["Help"])
    assert pages(result, "removed") == ["Reviews", "Storage", "Terms"]
    assert (controls(result, "added"), controls(result, "removed")) == (["Imprint"], ["Terms"])
    assert (controls(result, "reworded"), controls(result, "dead")) == (["Help > Help centre"], ["Reviews > Reviews"])
    flows = sorted((flow.change, (flow.old or flow.new).control) for page in result.pages for flow in page.flows)
    assert flows == [
        ("added", "Imprint"),
        ("removed", "Reviews"),
        ("removed", "Storage"),
        ("removed", "Terms"),
        ("reworded", "Help"),
    ]
    assert [(crash.path[0], crash.path[-1]) for crash in result.crashes] == [("Me", "Storage")]
    changed = next(page for page in result.pages if page.change == "reworded")
    assert (old / changed.old.screenshot).is_file()


def test_a_crash_that_both_crawls_have_is_not_new():
    dump = first_crawl(next_shop).dump
    assert diff(dump, dump).counts == {}


@pytest.mark.parametrize(
    "options", [{"max_pages": 4, "inputs": INPUTS}, {"max_scrolls": 0}], ids=["budget", "no inputs"]
)
def test_what_a_crawl_did_not_get_to_is_not_removed(old, tmp_path, options):
    short = crawled(Phone(shop()), tmp_path, **options).dump
    assert diff(old, short).counts.keys() == {"not_reached"}
    assert {"Orders", "Storage"} <= set(pages(diff(old, short), "not_reached"))
    assert diff(short, old).counts.keys() == {"newly_reached"}


def test_pages_are_matched_by_what_they_are_and_not_by_their_numbers(tmp_path):
    for name, order in (("a", ("Help", "About")), ("b", ("About", "Help"))):
        write_page(tmp_path / name, 1, tree("Home", *order, f"Inbox ({ord(name)})"), [])
        for place, title in enumerate(order):
            write_page(tmp_path / name, place + 2, tree(title, f"More {title}"), [step(title, place)])
    assert diff(tmp_path / "a", tmp_path / "b").pages == []


def test_a_control_that_now_leads_elsewhere(tmp_path):
    for name, target in (("a", tree("Help", "Search", "Contact")), ("b", tree("Offers", "Redeem", "Rules"))):
        write_page(tmp_path / name, 1, tree("Home", "More"), [])
        write_page(tmp_path / name, 2, target, [step("More", 0)])
    result = diff(tmp_path / "a", tmp_path / "b")
    assert (pages(result, "removed"), pages(result, "added")) == (["Help"], ["Offers"])


def status_of(*arguments):
    with pytest.raises(SystemExit) as ending:
        main(["diff", *map(str, arguments)])
    return ending.value.code


def test_any_fails_on_a_crawl_that_was_cut_short(old, tmp_path, capsys):
    short = crawled(Phone(shop()), tmp_path, max_pages=3).dump
    assert [status_of(old, new, "--fail-on", gate) for new, gate in ((old, "any"), (short, "any"))] == [0, 1]
    assert status_of(old, short, "--fail-on", "removed") == 0
    assert "the comparison is partial" in capsys.readouterr().err


def test_the_page_does_not_overwrite_a_file_of_the_users(old, tmp_path):
    (tmp_path / "notes.html").write_text("mine")
    assert status_of(old, old, "--html", tmp_path / "notes.html") == 2
    assert status_of(old, old, "--html", f"{tmp_path / 'pages'}/") == 0
    assert ((tmp_path / "notes.html").read_text(), (tmp_path / "pages/report.html").is_file()) == ("mine", True)


def test_a_change_that_many_pages_share_is_one_line(tmp_path):
    def app(later):
        icons = [Icon("Help", "help", wording="Help centre" * later), Icon("Details", "crash" if later else "")]
        rooms = [
            Screen(name, name, [Switch(f"{name} light"), Switch(extra)], actions=icons)
            for name, extra in (("Attic", "Fan"), ("Barn", "Gate"), ("Cellar", "Pump"))
        ]
        home = Screen("home", "Home", [Row(room.name, room.name) for room in rooms], actions=icons)
        return phone_with(home, *rooms, Screen("help", "Questions", [Text("Ask us")]))

    result = diff(*(crawled(app(later), tmp_path / str(later)).dump for later in (False, True)))
    crash, reworded, _, summary = diff_lines(result)
    assert " on 4 pages: p0001, " in crash
    assert reworded.split(" on 4 pages")[0].split(None, 1) == ["reworded", 'control "Help" -> "Help centre"']
    assert summary == "1 crash, 1 reworded"


def test_a_removed_column_is_found_though_the_crawl_took_its_heads_for_data(tmp_path):
    site = "http://127.0.0.1:8000"
    for name, heads in (("a", ("Name", "Price", "Stock")), ("b", ("Name", "Stock"))):
        more = {"package": site, "cls": "a", "kin": "head", "role": "link", "column-head": "true"}
        cells = (
            node((300 * i, 300, 300 * i + 200, 340), text=h, flags="clickable", **more) for i, h in enumerate(heads)
        )
        folder = write_page(tmp_path / name, 1, xml(window(label("Goods", 120), *cells, package=site)), []).name
        write_journal(
            tmp_path / name,
            Started(package=site, platform="web", url=site),
            PageFound(page=folder, entry="launch", activity="/goods"),
            ListLearned(page=folder, group="a/head"),
        )
    assert all(element.data for element in load(tmp_path / "a").pages["p0001"].elements)
    assert controls(diff(tmp_path / "a", tmp_path / "b"), "removed") == ["Price"]


def test_a_flow_that_one_crawl_only_inferred_is_no_change(old, tmp_path):
    def copy_with(name, rewritten):
        journal = shutil.copytree(old, tmp_path / name) / JOURNAL_FILE
        events = [json.loads(line) for line in journal.read_text("utf-8").splitlines()]
        last = [event for event in events if event["event"] == "move" and event.get("outcome") == "page"][-1]
        kept = [other for event in events for other in (rewritten(event) if event is last else [event])]
        journal.write_text("".join(json.dumps(event) + "\n" for event in kept), "utf-8")
        return journal.parent

    untried = copy_with("untried", lambda move: [])
    inferred = copy_with("inferred", lambda move: [move | {"inferred": True}])
    tapped = copy_with("tapped", lambda move: [move | {"inferred": False}])
    assert [diff(dump, untried).counts for dump in (inferred, tapped)] == [{}, {"not_reached": 1}]
