"""Short selectors, and twins told apart by what stands round them."""

import pytest

from device.virtual import Button, Card, Icon, Row, Screen, virtual_device
from navigation.session import DeviceSession
from schemas.selector import Selector
from viewtree.screen.screen import Screen as Read
from viewtree.selectors.brief import brief_selector
from viewtree.selectors.healing import candidates, clear_winner
from viewtree.selectors.matching import find

ORIGIN = "http://shop.test"


def phone_screen(*items, toolkit="views", **more):
    return DeviceSession(virtual_device(Screen("home", "Orders", list(items), **more), toolkit=toolkit)).launch().screen


def element(tag, box, *children, **attributes):
    left, top, right, bottom = box
    written = "".join(f' {name.replace("_", "-")}="{value}"' for name, value in attributes.items())
    return f'<node class="{tag}" bounds="[{left},{top}][{right},{bottom}]"{written}>{"".join(children)}</node>'


def link(words, top, href, left=0, **more):
    box = (left, top, left + 90, top + 20)
    return element("a", box, text=words, role="link", clickable="true", href=href, route=href, **more)


def button(words, top, left=200, **more):
    return element("button", (left, top, left + 90, top + 20), text=words, role="button", clickable="true", **more)


def web_page(*children):
    return Read.parse(f"<hierarchy>{element('body', (0, 0, 800, 600), *children, package=ORIGIN)}</hierarchy>", ORIGIN)


def table_row(words, top):
    actions = element("li", (200, top, 300, top + 20), button("Delete", top), role="listitem")
    cell = element("td", (0, top, 100, top + 20), text=words)
    return element("tr", (0, top, 800, top + 20), cell, element("ul", (200, top, 300, top + 20), actions), role="row")


def written(control, screen, **more):
    return brief_selector(control, screen, **more).model_dump(exclude_none=True)


@pytest.mark.parametrize("made_up", ["radix-:r1v:", "radix-:rp:-trigger-overview", "radix-_r_ar_"])
@pytest.mark.parametrize("words", ["", "Overview"])
def test_a_made_up_id_is_left_out_with_or_without_words(made_up, words):
    screen = web_page(button(words, 10, resource_id=made_up), button("Save", 60))
    assert "id" not in written(screen.controls[0], screen)


def test_a_control_with_words_of_its_own_needs_little_else():
    screen = phone_screen(Row("Privacy"), Row("Terms"))
    assert written(screen.controls[-1], screen) == {"innerText": "Terms", "role": "button"}


def test_a_bare_icon_keeps_its_place():
    screen = phone_screen(Row("Privacy"), actions=[Icon("", "home")], toolkit="flutter")
    assert "rect" in written(next(control for control in screen.controls if not control.label), screen)


def test_twins_are_told_apart_by_landmark_holder_and_row():
    screen = web_page(
        button("Add", 0, landmark="navigation"),
        button("Add", 30, landmark="main"),
        element("form", (0, 60, 800, 90), button("Go", 60), resource_id="search"),
        element("form", (0, 90, 800, 120), button("Go", 90), resource_id="jump"),
        table_row("Tea", 200),
        table_row("Rice", 230),
    )
    extras = [{k: v for k, v in written(c, screen).items() if k not in ("innerText", "role")} for c in screen.controls]
    assert extras == [
        {"landmark": "navigation"},
        {"landmark": "main"},
        {"within": "search"},
        {"within": "jump"},
        {"row": "Tea"},
        {"row": "Rice"},
    ]


def test_a_records_words_do_not_enter_a_selector():
    screen = web_page(table_row("Tea", 200), table_row("Rice", 230))
    assert "row" not in written(screen.controls[0], screen, is_fixed=lambda words: words == "Delete")


def test_two_links_to_one_address_are_one_control():
    screen = web_page(link("Home", 0, "/"), link("Home", 500, "/"), link("More", 30, "/a"), link("More", 60, "/b"))
    assert find(Selector(innerText="Home"), screen, "tap").only
    assert not find(Selector(innerText="More"), screen, "tap").only


@pytest.mark.parametrize("toolkit", ["views", "compose", "flutter"])
def test_row_finds_the_button_of_that_card_alone(toolkit):
    cards = [Card(f"Order {number}", "home", Button("Delete", "harm:deleted")) for number in (12, 1, 7)]
    screen = phone_screen(*cards, toolkit=toolkit)
    deletes = [control for control in screen.controls if control.label == "Delete"]
    assert find(Selector(innerText="Delete", row="Order 1"), screen, "tap").only.control is deletes[1]


def test_words_outside_the_row_neither_match_nor_heal():
    message = element("p", (0, 100, 400, 120), text="Rice was deleted")
    screen = web_page(element("tr", (0, 90, 800, 400), message, table_row("Tea", 200), role="row"))
    wanted = Selector(innerText="Delete", role="button", row="Rice")
    assert not find(wanted, screen, "tap").matches and clear_winner(candidates(wanted, screen)) is None
