"""Screens that look alike, and that only the ways to them and from them tell apart."""

from itertools import pairwise

import pytest

import tapatlas
from converter import load
from device.virtual import Button, Feed, Icon, Row, Screen, Text
from tests.crawler.crawls import TOPICS, crawled, leaves, phone_with, rows
from tests.testgen.apps import run_suite

TOOLKITS = pytest.mark.parametrize("toolkit", ["views", "compose", "flutter"])
KINDS = {"Plants": "Fern|Ivy|Moss|Palm", "Tools": "Rake|Hoe|Spade|Shears"}
COMMANDS = ("History", "Location", "Notes")


def garden(toolkit, opened_by, shared=()):
    """Two kinds of record with identical menus. The `shared` commands lead to one page from both."""
    screens = [Screen("home", "Garden", rows(KINDS)), *leaves(shared)]
    for kind, names in KINDS.items():
        menu, own = f"{kind} menu", {name: f"{name} of {kind}" for name in COMMANDS if name not in shared}
        facts = [Text(f"{{}} is one of your {kind.lower()}"), Row(f"Care of {kind.lower()}")]
        screens += [
            Screen(kind, kind, [Feed(kind, names, f"one of {kind}", hold=menu if opened_by == "row" else "")]),
            Screen(f"one of {kind}", "{}", facts, actions=[Icon("More options", menu)] if opened_by == "page" else []),
            Screen(menu, "", [Row(name, own.get(name, name)) for name in COMMANDS], "menu"),
            *leaves(own.values()),
        ]
    return phone_with(*screens, toolkit=toolkit)


def pages_behind_each_menu(run):
    """For each kind, the screens that the map says its menu leads to. The menus' own trees have no true name."""
    app_map = load(run.dump)
    name = {page.id: run.screen(page.folder) for page in app_map.pages.values()}
    found = []
    for kind in KINDS:
        opened = {flow.target for flow in app_map.flows if name[flow.source] in (kind, f"one of {kind}")}
        (menu,) = (page for page in opened if app_map.pages[page].shape != "page")
        found.append({name[flow.target] for flow in app_map.flows if flow.source == menu})
    return found


@TOOLKITS
@pytest.mark.parametrize("opened_by", ["row", "page"])
@pytest.mark.parametrize("shared", [(), COMMANDS[:2]])
def test_identical_menus_of_two_kinds_of_record_are_two_pages_if_they_lead_apart(tmp_path, toolkit, opened_by, shared):
    behind = pages_behind_each_menu(crawled(garden(toolkit, opened_by, shared), tmp_path))
    assert behind == [{name if name in shared else f"{name} of {kind}" for name in COMMANDS} for kind in KINDS]


@TOOLKITS
@pytest.mark.parametrize("opened_by", ["row", "page"])
def test_they_are_one_page_if_every_command_leads_alike(tmp_path, toolkit, opened_by):
    run = crawled(garden(toolkit, opened_by, COMMANDS), tmp_path)
    assert len([screen for screen in run.screens if screen.endswith("menu")]) == 1
    assert pages_behind_each_menu(run) == [set(COMMANDS), set(COMMANDS)]


@pytest.mark.parametrize("opened_by", ["row", "page"])
def test_the_suite_of_an_app_with_identical_menus_passes(tmp_path, opened_by):
    crawled(garden("views", opened_by), tmp_path / "dump")
    files = tapatlas.generate(tmp_path / "dump", tmp_path / "suite").scenarios
    assert len(files) == 13
    assert run_suite(files, garden("views", opened_by)).failures == 0


def test_a_button_that_swaps_its_pages_text_time_after_time_makes_no_chain_of_pages(tmp_path):
    sayings = [Screen(name, "Saying", [Text(name), Button("More", after)]) for name, after in pairwise([*TOPICS, ""])]
    assert len(crawled(phone_with(*sayings), tmp_path).screens) <= 2
