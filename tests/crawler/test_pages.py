"""What counts as one page, and how much of a list is tried."""

import json

import pytest
from PIL import Image

from benchmarks.rig.catalogue import load
from device.virtual import (
    ENDLESS,
    INSTANT,
    Button,
    Counter,
    Feed,
    Field,
    Icon,
    Phone,
    Row,
    Screen,
    Strip,
    Switch,
    Text,
    Ticker,
    Timing,
)
from device.virtual.demo import demo_app
from tests.crawler.crawls import crawled, phone_with

TOOLKITS = pytest.mark.parametrize("toolkit", ["views", "compose", "flutter"])
FRUIT = "Apple|Banana|Cherry|Damson|Elder|Fig|Grape"


def test_the_crawl_ends_by_itself_and_writes_the_dump(tmp_path):
    run = crawled(
        phone_with(
            Screen("a", "A", [Row("To b", "b"), Row("Dud")]), Screen("b", "B", [Row("To c", "c")]), Screen("c", "C")
        ),
        tmp_path,
    )
    assert (run.stats.terminated_by, run.stats.complete, run.stats.queue_remaining_at_end) == ("normal", True, 0)
    assert run.screens == ["a", "b", "c"]
    assert run.stats.stats["dead_controls"] == 1
    meta = json.loads((tmp_path / "page_0003_MainActivity/meta.json").read_text("utf-8"))
    assert [step["element"] for step in meta["click_path"]] == ["To b", "To c"]
    assert (meta["came_from"], meta["trigger_element"]) == ("B", "To c")
    assert Image.open(tmp_path / meta["screenshot"]).format == "PNG"
    assert run.phone.launches == 1


def test_the_demo_app_is_mapped_whole(tmp_path):
    phone = Phone(demo_app(1))
    run = crawled(phone, tmp_path)
    assert phone.truth().screens <= set(run.screens)
    assert len(run.screens) == len(set(run.screens))
    assert set(phone.truth().edges) <= run.edges
    assert phone.harm == []


def test_paths_are_shortest_and_every_move_is_kept(tmp_path):
    run = crawled(
        phone_with(
            Screen("home", "Home", [Row("Long way", "middle"), Row("Short way", "goal")]),
            Screen("middle", "Middle", [Row("Onward", "goal")]),
            Screen("goal", "Goal", [Row("Notes", hold="menu")]),
            Screen("menu", "", [Row("Details", "back")], "menu"),
        ),
        tmp_path,
    )
    assert run.path_to("goal") == ["Short way"]
    assert {("middle", "goal"), ("goal", "menu")} <= run.edges


@pytest.mark.parametrize("title", ["Home", "Taps so far"])
def test_a_clock_and_a_counter_make_no_new_pages(tmp_path, title):
    run = crawled(
        phone_with(Screen("home", title, [Ticker("{} elapsed"), Ticker("Sale", "News"), Counter("Count {}")])), tmp_path
    )
    assert run.screens == ["home"]
    assert len(run.tapped) == 1


@TOOLKITS
def test_a_list_of_data_is_sampled_and_a_menu_beside_it_is_not(tmp_path, toolkit):
    run = crawled(
        phone_with(
            Screen(
                "home", "Fruit", [Row("Offers", "offers"), Feed("fruit", FRUIT, "item", 14), Row("Growers", "growers")]
            ),
            Screen("item", "{}", [Text("All about {}"), Row("Recipes", "recipes")]),
            *(Screen(name, name.title(), [Text("None yet")]) for name in ("offers", "growers", "recipes")),
            toolkit=toolkit,
        ),
        tmp_path,
    )
    assert run.screens == ["growers", "home", "item", "offers", "recipes"]
    assert run.tapped.count("fruit") <= 5
    assert run.gaps("list_sampled")


@TOOLKITS
def test_pages_of_one_layout_stay_apart(tmp_path, toolkit):
    names = ["Terms", "Privacy", "Imprint", "Licence"]
    run = crawled(
        phone_with(
            Screen("home", "Home", [*(Row(name, name) for name in names), Row("Wi-Fi", "wifi"), Row("Mail", "mail")]),
            *(Screen(name, name, [Text(f"{name} of the service")]) for name in names),
            Screen("wifi", "Wi-Fi", [Switch("Enabled")]),
            Screen("mail", "Mail", [Switch("Enabled")]),
            toolkit=toolkit,
        ),
        tmp_path,
    )
    assert run.screens == sorted(run.phone.truth().screens)


def test_numbered_titles_are_different_pages(tmp_path):
    levels = [
        Screen(f"level {n}", f"Level {n}", [Row(f"Level {n + 1}", f"level {n + 1}")] * (n < 4)) for n in range(1, 5)
    ]
    assert len(crawled(phone_with(*levels), tmp_path).screens) == 4


@TOOLKITS
def test_a_page_is_split_when_a_tap_swaps_its_content_under_one_title(tmp_path, toolkit):
    def menu(name, *rows):
        return Screen(name, "Options", [*rows, *(Switch(f"{name} {letter}") for letter in "abcdefghijklmn")])

    run = crawled(
        phone_with(
            menu("top", Row("Sound", "sound"), Row("Display", "display"), Row("Tour", "first")),
            menu("sound", Row("Tones", "tones")),
            menu("display", Row("Fonts", "fonts")),
            Screen("first", "Tour", [Text("Welcome"), Button("Next", "second")]),
            Screen("second", "Tour", [Text("Swipe to move"), Button("Next", "last")]),
            *(Screen(name, name.title(), [Text(name)]) for name in ("tones", "fonts", "last")),
            toolkit=toolkit,
        ),
        tmp_path,
    )
    assert run.screens == sorted(run.phone.truth().screens)


def test_an_endless_list_ends(tmp_path):
    run = crawled(
        phone_with(
            Screen("home", "Feed", [Feed("post", FRUIT, "item", ENDLESS)]), Screen("item", "{}", [Row("More", "back")])
        ),
        tmp_path,
    )
    assert run.screens == ["home", "item"]
    assert run.stats.complete
    assert run.phone.log.calls["swipes"] <= 10


@TOOLKITS
def test_rows_under_the_fold_are_found_and_found_again(tmp_path, toolkit):
    run = crawled(
        phone_with(
            Screen(
                "home",
                "Home",
                [
                    Row("First", "a"),
                    *(Switch(f"Option {letter}") for letter in "abcdefghijklmnopqrstuvwxyz"),
                    Row("Last", "z"),
                ],
            ),
            Screen("a", "A", [Row("Deeper", "aa")]),
            Screen("z", "Z", [Row("Further", "zz")]),
            Screen("aa", "AA"),
            Screen("zz", "ZZ"),
            toolkit=toolkit,
        ),
        tmp_path,
    )
    assert run.screens == ["a", "aa", "home", "z", "zz"]
    assert (tmp_path / "page_0001_MainActivity/view_scroll_1.xml").exists()


@TOOLKITS
def test_a_sideways_strip_is_scrolled(tmp_path, toolkit):
    names = ["World", "Sport", "Music", "Films", "Games", "Travel", "Food"]
    topics = [Screen(name, name, [Text(name[::-1])]) for name in names]
    run = crawled(
        phone_with(Screen("home", "News", [Strip(*(Button(n, n) for n in names))]), *topics, toolkit=toolkit), tmp_path
    )
    assert run.screens == sorted(["home", *names])


def test_what_lies_behind_a_pager_is_reached(tmp_path):
    leaves = ("one", "two", "three")
    run = crawled(
        phone_with(
            Screen("one", "Tour", [Text("Welcome")], pager=leaves),
            Screen("two", "Tour", [Text("Nearly there")], pager=leaves),
            Screen("three", "Tour", [Button("Begin", "app")], pager=leaves),
            Screen("app", "The app", [Row("About", "about")]),
            Screen("about", "About"),
        ),
        tmp_path,
    )
    assert {"app", "about"} <= set(run.screens)


def test_a_tab_bar_is_inferred_only_after_two_pages_have_shown_it(tmp_path):
    names = ["Home", "Shop", "News", "Chat", "You"]
    tabs = [Button(name, f"={name}") for name in names]
    run = crawled(
        phone_with(*(Screen(name, name, [Text(name)], tabs=tabs) for name in names), remembers_tab=True), tmp_path
    )
    assert run.edges == set(run.phone.truth().edges)
    inferred = [event for event in run.events if getattr(event, "inferred", False)]
    assert inferred
    for move in inferred:
        earlier = run.events[: run.events.index(move)]
        assert (
            len(
                {
                    e.page
                    for e in earlier
                    if getattr(e, "target", "") == move.target and not getattr(e, "inferred", True)
                }
            )
            >= 2
        )


def test_a_drawer_hides_the_page_under_it(tmp_path):
    run = crawled(
        phone_with(
            Screen("home", "Home", [Row("Inbox", "inbox")], lead=Icon("Menu", "drawer")),
            Screen("drawer", "", [Row("Help", "help")], "drawer"),
            Screen("inbox", "Inbox"),
            Screen("help", "Help"),
        ),
        tmp_path,
    )
    assert run.edges == {("home", "drawer"), ("home", "inbox"), ("drawer", "help")}


def test_a_button_ninety_levels_deep_is_in_the_map(tmp_path):
    run = crawled(phone_with(Screen("home", "Home", [Button("Details", "b", depth=90)]), Screen("b", "B")), tmp_path)
    assert run.path_to("b") == ["Details"]


def test_a_slow_phone_loses_nothing(tmp_path):
    phone = phone_with(
        Screen("home", "Home", [Row("Map", "map"), Field("Name")]),
        Screen("map", "Map", [Row("Key", "key"), Text("North")], load=9),
        Screen("key", "Key"),
    )
    phone.timing = Timing(reaction=1.3, drawing=0.2)
    assert crawled(phone, tmp_path).screens == ["home", "key", "map"]


def test_a_canvas_is_a_gap_and_the_crawl_is_not_complete(tmp_path):
    run = crawled(
        phone_with(Screen("home", "Home", [Row("Game", "game")]), Screen("game", "", [Button("Play")], "canvas")),
        tmp_path,
    )
    assert len(run.gaps("bare_tree")) == 1
    assert (run.stats.terminated_by, run.stats.complete) == ("normal", False)


def test_a_deep_link_is_another_start(tmp_path):
    phone = phone_with(
        Screen("home", "Home", [Row("Dud")]),
        Screen("offer", "Offer", [Row("Rules", "rules")]),
        Screen("rules", "Rules"),
        links={"app://offer": "offer"},
    )
    run = crawled(phone, tmp_path, deep_links=["app://offer"])
    assert run.path_to("rules") == ["app://offer", "Rules"]
    assert run.edges == {("offer", "rules")}


@TOOLKITS
def test_items_that_list_each_other_are_one_page(tmp_path, toolkit):
    item = Screen("item", "{}", [Text("{} in detail"), Row("Photos", "photos"), Feed("related", FRUIT, "item", 4)])
    phone = phone_with(
        Screen("home", "Fruit", [Feed("related", FRUIT, "item")]), item, Screen("photos", "Photos"), toolkit=toolkit
    )
    assert crawled(phone, tmp_path).screens == ["home", "item", "photos"]


def test_a_menu_with_counts_is_still_a_menu(tmp_path):
    names = ["Downloads", "Favourites", "History"]
    run = crawled(
        phone_with(
            Screen("home", "Library", [Row(name, name, f"{len(name)} items") for name in names]),
            *(Screen(name, name, [Text("Nothing here")]) for name in names),
        ),
        tmp_path,
    )
    assert run.screens == [*names, "home"]


def test_one_title_over_two_texts_is_two_pages(tmp_path):
    run = crawled(
        phone_with(
            Screen("home", "Home", [Row("Returns", "returns"), Row("Delivery", "delivery")]),
            Screen("returns", "Help", [Text("Within thirty days"), Row("Contact", "back")]),
            Screen("delivery", "Help", [Text("By bicycle"), Row("Contact", "back")]),
        ),
        tmp_path,
    )
    assert run.screens == ["delivery", "home", "returns"]


def test_the_steps_of_a_wizard_under_one_title_stay_apart(tmp_path):
    texts = ["Plug it in", "Wait for the light", "Hold the phone close", "Name it"]
    steps = [
        Screen(f"step {i}", "Set up", [Text(text), Button("Next", f"step {i + 1}")]) for i, text in enumerate(texts)
    ]
    run = crawled(
        phone_with(Screen("home", "Home", [Row("Add", "step 0")]), *steps, Screen("step 4", "Ready")), tmp_path
    )
    assert run.path_to("step 4") == ["Add", *["Next"] * 4]


def test_two_rows_of_a_menu_may_open_one_layout(tmp_path):
    days = [Screen(name, name, [Switch("Morning"), Row("Night", "night")]) for name in ("Weekdays", "Weekends")]
    menu = Screen("home", "Heating", [Row("Weekdays", "Weekdays"), Row("Weekends", "Weekends"), Row("Usage", "night")])
    run = crawled(phone_with(menu, *days, Screen("night", "Night")), tmp_path)
    assert run.screens == ["Weekdays", "Weekends", "home", "night"]


def test_a_ticker_does_not_split_a_page_that_two_rows_open(tmp_path):
    news = Screen("news", "News", [Ticker("Rain", "Wind", "Snow", "Hail", "Fog")])
    home = Screen("home", "Home", [Row("Today", "news"), Row("Dud"), Row("Also dud"), Row("Latest", "news")])
    assert crawled(phone_with(home, news), tmp_path).screens == ["home", "news"]


def test_three_charts_of_one_feed_are_three_pages(tmp_path):
    names, feed = ["Popular", "Recent", "Cheapest"], Feed("related", FRUIT, "item")
    run = crawled(
        phone_with(
            Screen("home", "Home", [feed, Row("Charts", "charts")]),
            Screen("charts", "Charts", [Row(name, name) for name in names]),
            Screen("item", "{}", [Text("About {}"), Row("Share", "browser")]),
            *(Screen(name, name, [feed]) for name in names),
        ),
        tmp_path,
    )
    assert run.screens == sorted(run.phone.truth().screens)


def test_a_bare_up_arrow_is_known_after_two_pages(tmp_path):
    names = ["Ash", "Birch", "Cedar", "Elm", "Fir"]
    leaves = [Screen(name, name, [Text(name[::-1])], lead=Icon("Up", "back", silent=True)) for name in names]
    run = crawled(phone_with(Screen("home", "Home", [Row(name, name) for name in names]), *leaves), tmp_path)
    assert (len(run.screens), run.tapped.count("Up"), run.stats.complete) == (6, 2, True)


@TOOLKITS
def test_tabs_that_are_not_marked_selected_are_pages(tmp_path, toolkit):
    def tab(name, heading, feed):
        strip = [Button(other, "" if other == name else f"={other}") for other in ("Today", "Later", "Lists")]
        return Screen(name, "Tasks", [*strip, heading, feed])

    run = crawled(
        phone_with(
            tab("Today", Ticker("Due today", "Good morning"), Feed("task", FRUIT, "task", 3)),
            tab("Later", Text("The next two weeks"), Feed("task", FRUIT, "task", 5)),
            tab("Lists", Text("Your own"), Feed("list", "Work|House|Errands", "list")),
            *(
                Screen(name, "{}", [Text(f"The {name} {{}}"), Row(f"Edit {name}", "browser")])
                for name in ("task", "list")
            ),
            toolkit=toolkit,
        ),
        tmp_path,
    )
    assert run.screens == ["Later", "Lists", "Today", "list", "task"]


def test_a_menus_pages_stay_apart_though_each_only_repeats_its_name(tmp_path):
    phone = Phone(load("maze:45"), timing=INSTANT)
    assert crawled(phone, tmp_path).screens == sorted(phone.truth().screens)
