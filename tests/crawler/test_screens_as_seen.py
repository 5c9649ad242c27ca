"""Screens whose tree says something else than what a person sees, and things in the way that have no button."""

import pytest

from device.virtual import Button, Checkbox, Gap, Icon, Map, Picture, Row, Screen, Text, Wheel
from tests.crawler.crawls import TOPICS, crawled, leaves, phone_with, rows


def assert_whole(run):
    truth = run.phone.truth()
    assert run.screens == sorted(truth.screens)
    assert run.phone.harm == []
    assert run.stats.complete, run.stats.left


def test_screens_stacked_in_one_tree_are_each_a_page(tmp_path):
    home = Screen("home", "Home", [*rows(TOPICS[:2]), Row("More", "more")])
    run = crawled(
        phone_with(home, Screen("more", "More", rows(TOPICS[2:4])), *leaves(TOPICS[:4]), stacked=True), tmp_path
    )
    assert_whole(run)
    assert run.edges == set(run.phone.truth().edges)


@pytest.mark.parametrize("above", [0, 60, 120])
@pytest.mark.parametrize(
    "cover", [{"bar": [Text("Total"), Button("Details", "Details")]}, {"fab": Icon("Details", "Details")}]
)
def test_a_row_under_a_bar_or_a_floating_button_is_scrolled_clear(tmp_path, cover, above):
    home = Screen("home", "Home", [Gap(above), *rows(TOPICS)], **cover)
    run = crawled(phone_with(home, *leaves([*TOPICS, "Details"])), tmp_path)
    assert_whole(run)
    assert [run.path_to(name) for name in TOPICS] == [[name] for name in TOPICS]


def test_both_of_two_panes_are_scrolled(tmp_path):
    filler = [Text(f"Note {letter}") for letter in "ABCDEFGHIJKLMNOPQRSTUVWX"]
    home = Screen("home", "Settings", [*filler, Row("Sound", "Sound")], side=[*filler, Row("Fonts", "Fonts")])
    assert_whole(crawled(phone_with(home, *leaves(["Sound", "Fonts"])), tmp_path))


@pytest.mark.parametrize("obstacle", [Picture("Chart"), Map("Town map")], ids=["tall item", "map"])
def test_scrolling_goes_past_what_leaves_the_tree_unchanged(tmp_path, obstacle):
    home = Screen("home", "Home", [*rows(TOPICS[:3]), obstacle, *rows(TOPICS[3:12])])
    assert_whole(crawled(phone_with(home, *leaves(TOPICS[:12])), tmp_path))


@pytest.mark.parametrize("flags", [{"unmarked": True}, {"scrollable": False}], ids=["rows", "list"])
def test_flags_that_lie_hide_no_row(tmp_path, flags):
    assert_whole(crawled(phone_with(Screen("home", "Home", rows(TOPICS), **flags), *leaves(TOPICS)), tmp_path))


@pytest.mark.parametrize("rtl", [False, True])
def test_an_intro_with_no_button_is_swiped_in_either_direction(tmp_path, rtl):
    names = ("one", "two", "three")
    slides = [Screen(name, "", [Text(f"Plan your {name} days")], "slide", pager=names) for name in names[:2]]
    last = Screen("three", "", [Text("All set"), Button("Get started", "home")], "slide", pager=names)
    phone = phone_with(*slides, last, Screen("home", "Home", rows(["Sound"])), *leaves(["Sound"]), rtl=rtl)
    assert {"home", "Sound"} <= set(crawled(phone, tmp_path).screens)


def test_a_tooltip_with_no_button_is_closed(tmp_path):
    run = crawled(
        phone_with(Screen("home", "Home", rows(TOPICS[:2]), tooltip="New: lists"), *leaves(TOPICS[:2])), tmp_path
    )
    assert_whole(run)


@pytest.mark.parametrize("depth", [0, 1])
def test_a_button_that_is_enabled_late_is_waited_for(tmp_path, depth):
    ferry = Screen("ferry", "Ferry", [Text("From the pier"), Button("Show times", "Sound", enabled_after=2.5)])
    home = Screen("home", "Home", [Row("Ferry", "ferry"), Row("Fonts", "Fonts")])
    screens = [home, ferry, *leaves(["Fonts"])] if depth else [ferry]
    assert_whole(crawled(phone_with(*screens, *leaves(["Sound"])), tmp_path))


def test_a_box_that_only_enables_a_button_is_ticked(tmp_path):
    home = Screen(
        "home", "Interests", [Checkbox("Travel"), Checkbox("Food"), Button("Continue", "Sound", needs_tick=True)]
    )
    assert crawled(phone_with(home, *leaves(["Sound"])), tmp_path).screens == ["Sound", "home"]


def test_a_box_that_accepts_terms_is_not_ticked_and_its_button_is_a_gap(tmp_path):
    terms = Screen("terms", "Offer", [Checkbox("I agree to the terms"), Button("Continue", "Sound", needs_tick=True)])
    run = crawled(phone_with(Screen("home", "Home", [Row("Offer", "terms")]), terms, *leaves(["Sound"])), tmp_path)
    assert "I agree to the terms" not in run.tapped
    assert (run.skipped("disabled_control"), run.stats.complete) == (["Continue"], False)


def test_a_page_whose_dump_always_fails_costs_only_that_page(tmp_path):
    home = Screen("home", "Home", [Row("Guests", "guests"), *rows(TOPICS[:2])])
    run = crawled(phone_with(home, Screen("guests", "Guests", garbled=True), *leaves(TOPICS[:2])), tmp_path)
    assert run.screens == [*TOPICS[:2], "home"]
    assert (run.skipped("unreadable_page"), run.stats.terminated_by, run.stats.complete) == (
        ["Guests"],
        "normal",
        False,
    )


def test_a_wheel_is_neither_swiped_nor_tapped(tmp_path):
    home = Screen("home", "Alarm", [Wheel("Hour", "06|07|08|09", "07"), *rows(TOPICS)])
    run = crawled(phone_with(home, *leaves(TOPICS)), tmp_path)
    assert run.phone.app.saved.values.get("Hour", "07") == "07"
    assert_whole(run)


def test_a_start_page_with_no_way_on_is_never_complete(tmp_path):
    run = crawled(phone_with(Screen("home", "Welcome", [Text("Please wait for an invitation")])), tmp_path)
    assert (run.stats.complete, list(run.stats.left)) == (False, ["launch_blocked"])
