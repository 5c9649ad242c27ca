"""Each awkward kind of screen behaves on the virtual phone as it does in real apps."""

from xml.etree import ElementTree

import pytest

from device.virtual import (
    Button,
    Checkbox,
    Field,
    Icon,
    Map,
    Picture,
    Row,
    Screen,
    Text,
    Wheel,
    card_number,
    digits_only,
    virtual_device,
)
from tests.device.hands import fields, find, launched, nodes, tap, words

ROWS = [Row(f"Row {n}", "next") for n in range(1, 21)]


@pytest.fixture(params=["views", "compose", "flutter"])
def app(request):
    def build(*body, more=(), spec=None, **screen):
        screens = Screen("home", "Home", list(body), **screen), Screen("next", "Next"), *more
        return launched(virtual_device(*screens, toolkit=request.param, **(spec or {})))

    return build


def swipe(device, start, end):
    device.swipe(start, end, 0.6)
    device.clock.sleep(2)


def type_in(device, text):
    tap(device, fields(device)[0].text)
    device.set_text(fields(device)[0], text)


def test_a_stacked_screen_stays_in_the_tree_and_takes_no_tap(app):
    device = app(Row("Open", "next"), spec={"stacked": True})
    tap(device, "Open", "Open")
    assert {"Home", "Next"} <= set(words(device))
    assert device.phone.taps == [("home", "Open")]


def test_a_bar_and_a_floating_button_take_the_taps_meant_for_rows(app):
    device = app(*ROWS, bar=[Text("Total"), Button("Basket")], fab=Icon("Add"))
    tap(device, "Row 12", "Row 11")
    assert [control for _, control in device.phone.taps] == ["the bar", "Add"]
    swipe(device, (100, 2000), (100, 300))
    tap(device, "Row 20")
    assert device.phone.screen == "next"


def test_two_panes_scroll_apart(app):
    device = app(*ROWS, side=[Text(f"Line {n}") for n in range(30)])
    swipe(device, (800, 2000), (800, 1000))
    assert "Row 1" in words(device) and "Line 0" not in words(device)
    swipe(device, (200, 2000), (200, 1000))
    assert "Row 1" not in words(device)


def test_a_tall_picture_moves_only_in_the_screenshot(app):
    device = app(Picture("Chart"), Row("Sources"))
    before = nodes(device)[-1].box, words(device), device.screenshot()
    swipe(device, (500, 2000), (500, 1000))
    assert (nodes(device)[-1].box, words(device)) == before[:2]
    assert device.screenshot() != before[2]
    assert device.phone.truth().screens == {"home"}


def test_a_map_swallows_swipes_that_begin_on_it(app):
    device = app(Map("Town"), *ROWS)
    before = words(device)
    swipe(device, (500, 1300), (500, 400))
    assert words(device) == before
    swipe(device, (500, 2000), (500, 1000))
    assert words(device) != before


def test_flags_can_lie(app):
    device = app(*ROWS, scrollable=False, unmarked=True)
    assert 'scrollable="true"' not in device.hierarchy() and 'clickable="true"' not in device.hierarchy()
    swipe(device, (500, 2000), (500, 400))
    tap(device, "Row 20")
    assert device.phone.screen == "next"


@pytest.mark.parametrize("rtl", [False, True])
def test_an_intro_turns_in_the_direction_of_writing(app, rtl):
    device = app(Text("Plan"), kind="slide", pager=("home", "next"), spec={"rtl": rtl})
    assert words(device) == ["Plan"] and 'scrollable="true"' not in device.hierarchy()
    swipe(device, (900, 1200), (100, 1200))
    assert device.phone.screen == ("home" if rtl else "next")
    swipe(device, (100, 1200), (900, 1200))
    assert device.phone.screen == "next"


@pytest.mark.parametrize("close", [lambda device: device.key("back"), lambda device: tap(device, "Row 1")])
def test_a_tooltip_takes_one_input(app, close):
    device = app(*ROWS, tooltip="New: lists")
    assert "New: lists" in words(device)
    close(device)
    assert device.phone.screen == "home"
    assert "New: lists" not in words(launched(device))


def test_buttons_are_enabled_late_or_by_a_tick(app):
    device = app(Button("Late", enabled_after=3), Checkbox("Travel"), Button("Go", needs_tick=True))
    tap(device, "Late", "Go", "Travel", "Late", "Go")
    assert [control for _, control in device.phone.taps] == ["Travel", "Late", "Go"]


def test_a_garbled_page_is_not_xml(app):
    with pytest.raises(ElementTree.ParseError):
        ElementTree.fromstring(app(garbled=True).phone.dump())


def test_a_wheel_saves_what_a_tap_or_a_swipe_does(app):
    device = app(Wheel("Hour", "06|07|08|09|10", "07"))
    tap(device, "08")
    swipe(device, find(device, "09").box.center, find(device, "07").box.center)
    assert device.phone.app.saved.values["Hour"] == "10"


@pytest.mark.parametrize(
    ("formats", "typed", "held"), [(digits_only, "12.50", "1250"), (card_number, "424242", "4242 42")]
)
def test_a_field_reformats(app, formats, typed, held):
    device = app(Field("Number", formats=formats))
    type_in(device, typed)
    assert fields(device)[0].text == held


def test_suggestions_can_be_tapped_and_close_with_the_keyboard(app):
    device = app(Field("City", suggests="Porto|Portland|Rome"))
    type_in(device, "Port")
    assert "Rome" not in words(device)
    tap(device, "Portland")
    assert fields(device)[0].text == "Portland"
    type_in(device, "Port")
    device.key("back")
    device.clock.sleep(2)
    assert "Porto" not in words(device) and not device.keyboard_shown() and device.phone.screen == "home"


def test_a_result_appears_under_its_query(app):
    device = app(Field("Search"), Row("Night light", "next", found_by="Search"))
    assert "Night light" not in words(device)
    type_in(device, "Night light")
    assert words(device).count("Night light") == 2
    assert device.phone.truth().gated == {"next"}
