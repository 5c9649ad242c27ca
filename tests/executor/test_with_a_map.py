"""Page assertions and routing, on the map of a real crawl."""

import pytest

from device.virtual import Button, Feed, Icon, Row, Screen, Text, virtual_device
from executor.scripts.faults import InvalidScenario
from tapatlas import crawling
from tapatlas.known_map import load_known_map
from tests.executor.play import check, play, step, tap, tapped

QUICK = {"waitMs": 100}


def library(later=False, dropped=()):
    def row(label, go):
        return [] if label in dropped else [Row(label, go, wording=f"My {label.lower()}" * later)]

    tabs = [Button("Books", "=books", wording="BOOKS" * later), Button("Loans", "=loans")]
    return virtual_device(
        Screen(
            "books",
            "Books",
            [*row("Settings", "settings"), Feed("book", "Dune|Emma|Ulysses|Beloved", "book")],
            actions=[Icon("Options", "sort")],
            tabs=tabs,
        ),
        Screen("loans", "Loans", [Text("Nothing is due")], actions=[Icon("Options", "renewals")], tabs=tabs),
        Screen("book", "{}", [Text("About {}"), *row("Reviews", "reviews"), *row("Editions", "editions")]),
        Screen("settings", "Settings", [*row("Terms", "terms"), *row("Privacy", "privacy"), *row("Storage", "sync")]),
        Screen("sync", "Storage", [Row("Storage history", "terms"), Row("Imprint")]),
        *(Screen(name, name.title(), [Text("Last changed in May")]) for name in ("terms", "privacy", "reviews")),
        *(Screen(name, name.title(), [Text(f"Some {name}")]) for name in ("editions", "sort", "renewals")),
        remembers_tab=True,
        rename_id=lambda name: name + "_v2" * later,
    )


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    dump = tmp_path_factory.mktemp("dump")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(crawling, "open_device", lambda *_: library())
        crawling.crawl("org.example.app", dump)
    return load_known_map(dump)


def page(known, title):
    return next(name for name, found in known.pages.items() if found.title.startswith(title))


WAYS = {
    "Books": [],
    "Loans": ["Loans"],
    "Dune": ["Beloved"],
    "Settings": ["ettings"],
    "Terms": ["ettings", "erms"],
    "Privacy": ["ettings", "rivacy"],
    "Reviews": ["Emma", "eviews"],
}


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize("title", WAYS)
def test_a_page_assertion_passes_on_its_own_page_and_no_other(known, title, later):
    steps = [step("launch"), *(tap(f"text={words}") for words in WAYS[title])]
    assertions = [check("page", name, id=name) for name in known.pages]
    result = play(library(later, ["Storage"] * later), steps, assertions, {"waitMs": 0}, known_map=known)
    assert [a.id for a in result.assertions if a.status == "passed"] == [page(known, title)]


def test_a_page_assertion_takes_a_title_and_names_the_page_that_shows(known):
    result = play(library(), [step("launch")], [check("page", "Books"), check("page", "Loans")], QUICK, known_map=known)
    assert (
        not result.assertions[0].details and "(Loans), but the app shows p0001 (Books)" in result.assertions[1].details
    )


def test_a_missing_part_has_its_place_in_the_map(known):
    content = check("content", "Settings", page=page(known, "Settings"), controls=["Terms", "Privacy"])
    (part,) = play(library(dropped=["Privacy"]), [tap("text=Settings")], [content], QUICK, known_map=known).missing
    assert (part.words, part.page) == ("Privacy", content["page"]) and part.box


def test_a_page_assertion_is_refused_without_its_page(known):
    with pytest.raises(InvalidScenario, match="needs a map"):
        play(library(), [step("launch")], [check("page", "p0001")])
    with pytest.raises(InvalidScenario, match="Did you mean 'p0001'"):
        play(library(), [step("launch")], [check("page", "p0001x")], known_map=known)


@pytest.mark.parametrize("later", [False, True])
def test_stage_5_routes_to_the_controls_page(known, later):
    steps = [tap("text=Emma"), tap({"innerText": "Imprint"})]
    assert not play(library(later), steps, config=QUICK).passed
    device = library(later)
    result = play(device, steps, config=QUICK, known_map=known)
    assert (result.steps[1].stage, device.phone.taps[-1]) == (5, ("sync", "Imprint"))


def test_a_remembered_tab_is_routed_round_though_it_has_a_control_of_that_name(known):
    device = library()
    play(device, [tap("text=Loans")])
    result = play(device, [tap({"ariaLabel": "Options"}, page=page(known, "Books"))], known_map=known)
    assert (device.phone.screen, result.heals) == ("sort", [])


def test_a_control_that_is_gone_from_its_page_is_not_sought_elsewhere(known):
    device = library(dropped=["Privacy"])
    assert not play(device, [tap("text=Settings"), tap({"innerText": "Privacy"})], config=QUICK, known_map=known).passed
    assert (tapped(device), device.phone.screen) == (["Settings"], "settings")


def test_no_route_goes_through_a_control_that_has_become_destructive(known):
    device = library()
    device.phone.app.spec.screens[0].body[0].wording = "Delete settings"
    assert not play(device, [tap({"innerText": "Privacy"})], config=QUICK, known_map=known).passed
    assert "Settings" not in tapped(device)
