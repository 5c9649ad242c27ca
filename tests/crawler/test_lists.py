"""Which of the pages behind a list's rows are one page."""

import pytest

from device.virtual import Feed, Icon, Row, Screen, Switch, Text
from tests.crawler.crawls import crawled, phone_with
from tests.crawler.test_pages import FRUIT, TOOLKITS


def lists_of(kinds, **more):
    """For each name, a page that is nothing but a list, and the page that its rows open."""
    pages = [
        Screen(
            name,
            name,
            [Feed(kind, "|".join(f"Item {name[::-1]} {x}" for x in ("one", "two", "three", "four")), kind)],
            **more,
        )
        for name, kind in kinds.items()
    ]
    return pages + [
        Screen(kind, "{}", [Text(f"The {kind} {{}}"), Row(f"Open {kind}", "browser")]) for kind in set(kinds.values())
    ]


@TOOLKITS
@pytest.mark.parametrize("actions", [[], [Icon("Cast", "browser")]])
def test_pages_that_are_only_lists_stay_apart_when_their_rows_open_other_pages(tmp_path, toolkit, actions):
    kinds = {"Albums": "album", "Artists": "artist", "Genres": "genre", "Songs": "song", "Shows": "show", "Maps": "map"}
    home = Screen("home", "Library", [Row(name, name) for name in kinds])
    run = crawled(phone_with(home, *lists_of(kinds, actions=actions), toolkit=toolkit), tmp_path)
    assert run.screens == sorted(run.phone.truth().screens)


@TOOLKITS
def test_a_few_alike_pages_in_a_long_menu_stay_apart(tmp_path, toolkit):
    notices, lists = ["Terms", "Privacy", "Imprint", "Licence", "Cookies"], ["Recent", "Starred", "Offline", "Mine"]
    others = ["Sound", "Display", "Network", "Battery"]
    rows = [name for trio in zip(others, notices, lists, strict=False) for name in trio] + notices[-1:]
    run = crawled(
        phone_with(
            Screen("home", "Home", [Row(name, name) for name in rows]),
            *(Screen(name, name, [Text(f"{name} of the service")]) for name in notices),
            *lists_of(dict.fromkeys(lists, "file")),
            *(Screen(name, name, [Switch(f"{name[::-1]} on")]) for name in others),
            toolkit=toolkit,
        ),
        tmp_path,
    )
    assert run.screens == sorted(run.phone.truth().screens)


@TOOLKITS
def test_folders_that_all_list_the_same_kind_of_item_are_one_page(tmp_path, toolkit):
    names = FRUIT.split("|")
    home = Screen("home", "Folders", [Row(name, name) for name in names])
    run = crawled(phone_with(home, *lists_of(dict.fromkeys(names, "file")), toolkit=toolkit), tmp_path)
    assert run.screens == ["Apple", "file", "home"]


@TOOLKITS
def test_a_list_is_tried_even_when_the_item_in_front_has_other_rows(tmp_path, toolkit):
    names = FRUIT.split("|")
    shelves = [
        Screen(name, name, [Text(f"Grown as {name}"), Row("Care", "care"), *shelf.body], actions=[Icon("Help")])
        for name, shelf in zip(names, lists_of(dict.fromkeys(names, "sort")), strict=False)
    ]
    run = crawled(
        phone_with(
            Screen("home", "Orchard", [Row(name, name) for name in names]),
            *shelves,
            Screen("sort", "{}", [Text("The sort {}"), Row("Care", "care")]),
            Screen("care", "Care", [Text("Water it")]),
            toolkit=toolkit,
        ),
        tmp_path,
    )
    assert run.screens == ["Apple", "care", "home", "sort"]
    assert run.stats.complete


@TOOLKITS
@pytest.mark.parametrize("count", ["31", "31 items"])
def test_a_menu_with_counts_whose_pages_list_the_same_items_is_still_a_menu(tmp_path, toolkit, count):
    others, grids = {"Albums": "album", "People": "person", "Places": "place"}, ["Starred", "Shared", "Hidden"]
    run = crawled(
        phone_with(
            Screen("home", "Library", [Row(name, name, count) for name in [*others, *grids]]),
            *lists_of(others),
            *(Screen(name, name, [Feed("photo", FRUIT, "photo")]) for name in grids),
            Screen("photo", "{}", [Text("Taken of {}"), Row("Edit", "browser")]),
            toolkit=toolkit,
        ),
        tmp_path,
    )
    assert run.screens == sorted(run.phone.truth().screens)


@TOOLKITS
@pytest.mark.parametrize("names", [["Dent", "Chip"], ["Dent", "Chip", "Scratch"]])
def test_a_few_rows_that_each_give_several_facts_are_data(tmp_path, toolkit, names):
    run = crawled(
        phone_with(
            Screen("home", "Your damage report", [Row(name, name, f"Door · {len(name)} cm") for name in names]),
            *(Screen(name, name, [Text("You will not pay for this")]) for name in names),
            toolkit=toolkit,
        ),
        tmp_path,
    )
    assert run.screens == ["Dent", "home"]


@TOOLKITS
def test_a_bare_icon_is_a_control_that_the_items_share(tmp_path, toolkit):
    names, goods = FRUIT.split("|")[:4], Feed("goods", "Jam|Juice|Pie", "goods")
    run = crawled(
        phone_with(
            Screen("home", "Kinds", [Row(name, name) for name in names]),
            *(Screen(name, name, [goods], actions=[Icon("Filter", "browser", silent=True)]) for name in names),
            Screen("goods", "{}", [Text("A jar of {}"), Row("Recipe", "browser")]),
            toolkit=toolkit,
        ),
        tmp_path,
    )
    assert run.screens == ["Apple", "goods", "home"]


@TOOLKITS
def test_cards_with_one_sentence_about_their_row_and_prose_of_their_own_are_one_page(tmp_path, toolkit):
    names = FRUIT.split("|")
    about = [f"{name[::-1]} is how it reads to those who begin at the other end" for name in names]
    cards = (
        Screen(name, name, [Text(prose), Text(f"Shelf of {name}"), Row("Recipe", "browser")], kind="dialog")
        for name, prose in zip(names, about, strict=True)
    )
    home = Screen("home", "Fruit", [Row(name, name) for name in names])
    assert crawled(phone_with(home, *cards, toolkit=toolkit), tmp_path).screens == ["Apple", "home"]


@TOOLKITS
def test_three_alike_pages_in_a_short_menu_of_other_things_stay_apart(tmp_path, toolkit):
    sports = ["Running", "Walking", "Cycling"]
    run = crawled(
        phone_with(
            Screen("home", "Sport", [Row(name, name) for name in [*sports, "Clock"]]),
            *(Screen(name, name, [Text(f"{len(name)} km"), Row("Routes", "browser")]) for name in sports),
            Screen("Clock", "Clock", [Switch("Vibrate")]),
            toolkit=toolkit,
        ),
        tmp_path,
    )
    assert run.screens == sorted(run.phone.truth().screens)


@TOOLKITS
@pytest.mark.parametrize("head", [Text("Rooms here"), Switch("Free ones only")])
def test_rows_that_all_open_one_list_under_the_same_words_are_data(tmp_path, toolkit, head):
    floors, rooms = ["Ground", "Middle", "Top"], Feed("goods", "Oak|Elm|Ash", "room")
    run = crawled(
        phone_with(
            Screen("home", "Floors", [Row(name, name) for name in floors]),
            *(Screen(name, name, [head, rooms]) for name in floors),
            Screen("room", "{}", [Text("{} seats twelve"), Row("Map", "browser")]),
            toolkit=toolkit,
        ),
        tmp_path,
    )
    assert run.screens == ["Ground", "home", "room"]
