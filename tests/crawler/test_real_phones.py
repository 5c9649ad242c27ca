"""What real phones put over and round an app. None of it may cost a page, or take a tap."""

import pytest

from device.virtual import Button, Field, Gap, Row, Screen, Text
from tests.crawler.crawls import TOPICS, crawled, leaves, phone_with, rows

NAMES = TOPICS[:14]


def menu(*first):
    return [Screen("home", "Home", [*first, *rows(NAMES)]), *leaves(NAMES)]


@pytest.mark.parametrize(
    "quirk",
    [
        {"launch_dialog": "page size"},
        {"launch_dialog": "location"},
        {"taskbar": True},
        {"second_display": True},
        {"edge_to_edge": True},
        {"dreaming_lockscreen": True},
    ],
    ids=str,
)
@pytest.mark.parametrize("above", [0, 80])
def test_a_quirk_of_the_phone_leaves_the_map_whole(tmp_path, quirk, above):
    phone = phone_with(*menu(Gap(above)))
    for name, value in quirk.items():
        setattr(phone.setup, name, value)
    run = crawled(phone, tmp_path)
    assert run.screens == sorted(["home", *NAMES])
    assert (run.stats.complete, run.gaps("external_app_blocked"), phone.launches) == (True, [], 1)


def test_a_notification_over_the_app_is_not_tapped(tmp_path):
    phone = phone_with(*menu())
    phone.notify(after=3, seconds=5)
    run = crawled(phone, tmp_path)
    assert (run.screens, run.gaps("external_app_blocked")) == (sorted(["home", *NAMES]), [])


def test_the_photo_prompt_is_answered_without_opening_the_picker(tmp_path):
    home = Screen("home", "Home", [Row("Album", "ask:album")])
    phone = phone_with(home, Screen("album", "Album", [Text("No pictures yet")]))
    phone.setup.photo_prompt = True
    assert crawled(phone, tmp_path).edges == {("home", "album")}


def test_an_offer_to_save_the_password_does_not_lose_the_sign_in(tmp_path):
    account = {"Email": "ann@example.org", "Password": "s3cret-word"}
    phone = phone_with(
        Screen("home", "Home", [Row("Inbox", "login:inbox")]),
        Screen("form", "Sign in", [Field("Email"), Field("Password"), Button("Sign in", "back", needs=account)]),
        Screen("inbox", "Inbox", [Text("No mail")]),
        sign_in="form",
    )
    phone.setup.saves_passwords = True
    run = crawled(phone, tmp_path, inputs=account)
    assert {("form", "home"), ("home", "inbox")} <= run.edges
    assert run.gaps("external_app_blocked") == []
