"""Waits end as soon as the screen allows, and always end."""

from dataclasses import replace
from itertools import count

import pytest

from device.virtual import Button, Field, Gap, Row, Screen, Text, Timing, virtual_device
from navigation.secrets import Secrets
from navigation.session import DeviceSession
from schemas.waits import Waits


def launched(*screens, timing=None, waits=None):
    device = virtual_device(*screens)
    device.phone.timing = timing or Timing(slow=())
    session = DeviceSession(device, waits)
    session.launch()
    return session, device.phone


def tap(session, label):
    return session.tap(next(control for control in session.snapshot.screen.controls if control.label == label).point)


@pytest.mark.parametrize(("reaction", "load"), [(0.2, 0), (1.4, 0), (0.2, 6)])
def test_a_tap_returns_the_finished_screen(reaction, load):
    session, phone = launched(
        Screen("home", "Home", [Row("Open", "next")]),
        Screen("next", "Next", [Text("One"), Text("Two"), Row("Three")], load=load),
        timing=Timing(reaction=reaction, slow=()),
    )
    assert phone.screen_of(tap(session, "Open").xml) == "next"


def test_a_known_screen_needs_no_second_look():
    session, _ = launched(
        Screen("home", "Home", [Row("Open", "next")]), Screen("next", "Next"), timing=Timing(0, (), 0)
    )
    before = session.counts["dumps"]
    tap(session, "Open")
    unseen = session.counts["dumps"] - before
    session.back()
    assert (unseen, session.counts["dumps"] - before - unseen) == (2, 1)


def test_a_dead_control_costs_the_wait_that_was_set():
    session, phone = launched(Screen("home", "Home", [Row("Dud")]), waits=Waits(react=5))
    started = phone.now()
    assert not tap(session, "Dud").changed
    assert 5 <= phone.now() - started < 6


def test_a_page_that_differs_on_every_dump_is_captured_and_flagged():
    quote = Text("Quote")
    session, phone = launched(Screen("home", "Home", [Row("Open", "live")]), Screen("live", "Live", [quote]))
    dump, prices = session.device.hierarchy, count()

    def restless():
        phone.app.screens["live"].body[0] = replace(quote, label=f"Price {next(prices)}")
        return dump()

    session.device.hierarchy, started = restless, phone.now()
    snapshot = tap(session, "Open")
    assert (snapshot.restless, snapshot.screen.title) == (True, "Live")
    assert phone.now() - started < Waits().settle + 2


@pytest.mark.parametrize("keyboard", [0, 1.2, float("inf")])
def test_after_typing_the_page_is_unchanged_and_the_button_is_clear(keyboard):
    session, phone = launched(
        Screen("home", "Home", [Row("Open", "form")]),
        Screen("form", "Form", [Field("Name"), Gap(1300), Button("Go", "done", needs={"Name": "李雷"})]),
        Screen("done", "Done"),
        timing=Timing(keyboard=keyboard),
    )
    field = next(control for control in tap(session, "Open").screen.controls if control.kind == "field")
    assert session.type_into(field, "李雷")
    assert phone.screen == "form"
    session.tap(session.uncover(next(c for c in session.snapshot.screen.controls if c.label == "Go")).point)
    assert (phone.screen, phone.log.calls["keyboard hits"]) == ("done", 0)


def test_a_short_secret_is_masked_as_a_word_and_never_in_the_markup():
    tree = '<node text="PIN 1080, order 210800" bounds="[0,0][1080,9]"/>'
    assert Secrets(["1080"]).mask_tree(tree) == '<node text="PIN ••••••, order 210800" bounds="[0,0][1080,9]"/>'
