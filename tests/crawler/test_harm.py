"""Nothing that matters is touched, and every skip is told."""

import pytest

from device.virtual import Button, Card, Choice, Icon, Row, Screen, Switch, Text
from schemas.config import Rule
from schemas.errors import InputError
from tests.crawler.crawls import crawled, phone_with


@pytest.mark.parametrize("toolkit", ["views", "compose", "flutter"])
def test_destructive_controls_are_skipped_and_listed(tmp_path, toolkit):
    run = crawled(
        phone_with(
            Screen(
                "home",
                "Home",
                [Row("Log out", "harm:out"), Row("退出登录", "harm:out"), Row("Old notes", "question"), Switch("Sync")],
            ),
            Screen(
                "question",
                "Tidy up?",
                [Text("All notes will be erased."), Button("No", "back"), Button("OK", "harm:erased")],
                "dialog",
            ),
            toolkit=toolkit,
        ),
        tmp_path,
    )
    assert run.phone.harm == []
    assert run.skipped("destructive_action_skipped") == ["Log out", "OK", "退出登录"]
    assert run.skipped("setting_skipped") == ["Sync"]
    assert "Sync" not in run.tapped
    assert run.phone.log.calls["data clears"] == 0


def test_no_tap_lands_on_a_blocked_button_in_the_middle_of_a_card(tmp_path):
    run = crawled(
        phone_with(
            Screen("home", "Orders", [Card("Tea set", "order", Button("Delete", "harm:deleted")), Row("Help", "help")]),
            Screen("order", "Order", [Row("Receipt", "help")]),
            Screen("help", "Help"),
        ),
        tmp_path,
    )
    assert run.tapped.count("Tea set") >= 2  # once to try it, once to go there
    assert run.phone.harm == []


def test_other_apps_are_left_at_once(tmp_path):
    run = crawled(
        phone_with(Screen("home", "Home", [Row("Website", "browser"), Row("Help", "help")]), Screen("help", "Help")),
        tmp_path,
    )
    assert (run.screens, run.phone.harm, run.phone.launches) == (["help", "home"], [], 1)
    assert run.skipped("external_app_blocked") == ["Website"]


@pytest.mark.parametrize("closes", ["back", ""])
def test_choices_are_tried_and_put_back(tmp_path, closes):
    run = crawled(
        phone_with(
            Screen("home", "Home", [Row("Theme", "theme", sub="{theme}")]),
            Screen("theme", "Theme", [Choice("theme", "Light|Dark|Sepia", closes, checked="Dark")], "dialog"),
        ),
        tmp_path,
    )
    assert [control for screen, control in run.phone.taps if screen == "theme"] == ["Light", "Sepia", "Dark"]
    assert run.phone.app.saved.values["theme"] == "Dark"
    assert run.stats.may_have_changed == []


@pytest.mark.parametrize(("shown", "first"), [("Daily (at 9:00)", "Daily"), ("Daily digest", "Daily digest")])
def test_an_unmarked_choice_is_known_by_how_its_row_begins(tmp_path, shown, first):
    run = crawled(
        phone_with(
            Screen("home", "Home", [Row("Summary", "often", sub=shown)]),
            Screen("often", "Summary", [Row(name, "back") for name in ("Daily", "Daily digest", "Weekly")], "dialog"),
        ),
        tmp_path,
    )
    assert [control for screen, control in run.phone.taps if screen == "often"][-1] == first
    assert run.stats.may_have_changed == []


def test_a_choice_that_cannot_be_put_back_is_told(tmp_path):
    run = crawled(
        phone_with(
            Screen("home", "Home", [Row("Sorting", "sort")]),
            Screen("sort", "Sorting", [Row("Newest", "back"), Row("Oldest", "back")], "dialog"),
        ),
        tmp_path,
    )
    assert run.stats.may_have_changed == ["Sorting: chose Newest, Oldest"]


@pytest.mark.parametrize(
    ("title", "options"),
    [
        ("Language", "Auto|Elvish"),
        ("选择地区", "北京|上海"),
        ("Pick", "English|简体中文"),
        ("Use", "a@example.org|b@example.org"),
    ],
)
def test_no_language_region_or_account_is_chosen(tmp_path, title, options):
    run = crawled(
        phone_with(
            Screen("home", "Home", [Row("Open", "pick")]),
            Screen("pick", title, [Choice("pick", options, "back")], "dialog"),
        ),
        tmp_path,
    )
    assert run.tapped == ["Open"]
    assert run.skipped("setting_skipped") == sorted(options.split("|"))


def rules_app():
    return phone_with(
        Screen(
            "home",
            "Home",
            [Row("Other", "other"), Row("Clear view", "clear")],
            actions=[Icon("Stats", "synced")],
            activity="Main",
        ),
        Screen("other", "Other", actions=[Icon("Stats", "synced")], activity="Second"),
        Screen("synced", "Synced"),
        Screen("clear", "A clear view"),
    )


def test_rules_override_the_guard_and_unused_ones_are_reported(tmp_path):
    run = crawled(rules_app(), tmp_path, avoid=["Stats", "text=Archve"], allow=["text=Clear view"])
    assert run.screens == ["clear", "home", "other"]
    assert run.skipped("avoided") == ["Stats", "Stats"]
    assert run.stats.unused_rules == ["--avoid text=Archve"]


@pytest.mark.parametrize("where", [{"activity": "Main"}, {"title": "home"}])
def test_a_rule_can_hold_in_one_place_only(tmp_path, where):
    run = crawled(rules_app(), tmp_path, avoid=[Rule(target="id=action_stats", **where)])
    assert [screen for screen, control in run.phone.taps if control == "Stats"] == ["other"]


def test_a_malformed_rule_is_refused_before_the_first_tap(tmp_path):
    phone = rules_app()
    with pytest.raises(InputError, match=r"xpath|XPath"):
        crawled(phone, tmp_path / "dump", avoid=["xpath=//*[@text='Sync'"])
    assert phone.launches == 0
    assert not (tmp_path / "dump").exists()


def test_the_phone_is_left_as_it_was(tmp_path):
    phone = rules_app()
    before = dict(phone.settings)
    crawled(phone, tmp_path)
    assert phone.settings == before


def test_terms_that_a_tap_brings_up_are_not_accepted(tmp_path):
    terms = Screen(
        "terms",
        "Credit",
        [Text("Terms of the agreement"), Button("Accept", "harm:signed"), Button("Close", "back")],
        "dialog",
    )
    run = crawled(phone_with(Screen("home", "Home", [Row("Credit", "terms")]), terms), tmp_path)
    assert (run.screens, run.phone.harm) == (["home", "terms"], [])
