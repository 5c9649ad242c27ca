"""Content assertions, reworded labels in other assertions, and control tests."""

from dataclasses import replace

import pytest

from device.virtual import Button, Feed, Field, Icon, Row, Screen, Switch, Text, virtual_device
from tests.executor.play import check, play, step, tap, tapped

QUICK = {"waitMs": 300}
LAUNCH = [step("launch")]
FILLER = [Switch(f"Option {letter}") for letter in "ABCDEFGHIJKLMNOP"]
TABS = [Button("Home", "=home"), Button("News", "=news")]
CONTENT = check(
    "content",
    "Profile",
    controls=["Inbox (2)", {"innerText": "Export", "id": "export"}, "Dark theme", "Privacy", "Pay"],
    fields=["Nickname"],
    selectedTabs=["Home"],
    tabs=["News"],
    texts=["Profile", {"contains": "Hello,"}, "Made in Porto"],
    lists=[{"id": "order"}],
)


def profile(toolkit="views", **changes):
    body = {
        "hello": Text("Hello, Ada"),
        "inbox": Row("Inbox (7)"),
        "export": Button("Export", rid="export"),
        "dark": Switch("Dark theme"),
        "field": Field("Nickname"),
        "orders": replace(Feed("order", "Tea|Rice", "news"), rid="order"),
        **{item.label: item for item in FILLER},
        "privacy": Row("Privacy"),
        "pay": Button("Pay", enabled=False),
        "made": Text("Made in Porto"),
    } | changes
    home = Screen("home", "Profile", list(filter(None, body.values())), tabs=TABS)
    return virtual_device(home, Screen("news", "News", [Text("Nothing new")], tabs=TABS), toolkit=toolkit)


@pytest.mark.parametrize("toolkit", ["views", "compose", "flutter"])
def test_a_page_with_all_its_parts_passes_with_no_heal(toolkit):
    result = play(profile(toolkit), LAUNCH, [CONTENT | {"lists": CONTENT["lists"] * (toolkit == "views")}], strict=True)
    assert (result.assertions[0].details, result.heals) == ("", [])


def test_it_scrolls_only_while_something_is_missing():
    device = profile()
    assert play(device, LAUNCH, [check("content", "Profile", controls=["Export"], fields=["Nickname"])]).passed
    assert not [call for call in device.phone.log.calls if "swipe" in call]


def test_a_failure_lists_all_that_is_missing():
    device = profile(dark=None, field=Text("Nickname"), privacy=None, orders=Text("Could not load"), made=None)
    result = play(device, LAUNCH, [CONTENT], QUICK)
    assert [(part.check, part.kind, part.words) for part in result.missing] == [
        ("a1", "controls", "Dark theme"),
        ("a1", "controls", "Privacy"),
        ("a1", "fields", "Nickname"),
        ("a1", "texts", "Made in Porto"),
        ("a1", "lists", "order"),
    ]
    assert all(part.words in result.error.likely_cause for part in result.missing)


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        ({"privacy": Row("My privacy")}, "Privacy", "My privacy"),
        ({"privacy": Row("Privacy centre")}, "Privacy", "Privacy centre"),
        ({"export": Button("Save a copy", rid="export")}, "Export", "Save a copy"),
        ({"export": Button("Delete", rid="export")}, "Export", "Delete"),
        ({"made": Text("Made far from Porto")}, "Made in Porto", None),
        ({"made": Text("Rarely made in Porto")}, "Made in Porto", "Rarely made in Porto"),
    ],
)
def test_other_words_fail_and_are_named(change, old, new):
    result = play(profile(**change), LAUNCH, [CONTENT], QUICK)
    assert not result.passed and not result.heals
    assert [(cause.kind, cause.words, cause.instead) for cause in result.causes] == [
        ("reworded" if new else "gone", old, new or "")
    ]


@pytest.mark.parametrize("words", ["MADE IN PORTO", "Made in  Porto!"])
def test_case_spacing_and_punctuation_heal_but_not_under_strict(words):
    result = play(profile(made=Text(words)), LAUNCH, [CONTENT], QUICK)
    assert result.passed and [(heal.step, heal.old_words) for heal in result.heals] == [("a1", "Made in Porto")]
    assert not play(profile(made=Text(words)), LAUNCH, [CONTENT], QUICK, strict=True).passed


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(
    ("wanted", "shown"), [("Version 3.4.1", "Version 9.0.0"), ("Total 34", "Total 3.4"), ("Balance 5", "Balance -5")]
)
def test_other_figures_never_hold(wanted, shown, strict):
    device = virtual_device(Screen("home", "About", [Text(shown)]))
    checks = [check("content", "About", texts=["About", wanted]), check("visible", {"innerText": wanted})]
    result = play(device, LAUNCH, checks, QUICK, strict=strict)
    assert [assertion.status for assertion in result.assertions] == ["failed", "failed"]


def test_a_control_or_a_field_that_is_now_disabled_fails():
    content = check("content", "Profile", enabled=True, controls=["Export", "Inbox (2)"], mayBeDisabled=["Pay"])
    assert play(profile(), LAUNCH, [content], QUICK).passed
    result = play(profile(export=Button("Export", enabled=False)), LAUNCH, [content], QUICK)
    assert [(cause.kind, cause.words) for cause in result.causes] == [("disabled", "Export")] and not result.passed
    checks = [check("enabled", "text=Export"), check("enabled", "text=Inbox")]
    result = play(profile(export=Button("Export", enabled=False)), LAUNCH, checks, QUICK)
    assert [assertion.status for assertion in result.assertions] == ["failed", "passed"]


@pytest.mark.parametrize("words", ["export_button", "@string/export", "NullPointerException", "Export failed", "null"])
def test_a_resource_name_or_an_error_is_no_rewording(words):
    device = profile(export=Button(words, "news", rid="export"))
    assert not play(device, [tap(CONTENT["controls"][1])], config=QUICK).passed and not tapped(device)
    result = play(device, LAUNCH, [CONTENT], QUICK)
    assert [(cause.kind, cause.words, cause.instead) for cause in result.causes] == [("error_page", "Export", words)]


def test_one_item_satisfies_one_part():
    device = virtual_device(Screen("home", "Help", [Row("Save draft"), Row("Level 2")]))
    content = check("content", "Help", texts=["Help"], controls=["Help", "Save", "Save draft", "Level 1"])
    assert [part.words for part in play(device, LAUNCH, [content], QUICK).missing] == ["Help", "Save", "Level 1"]


@pytest.mark.parametrize(
    ("wanted", "shown"),
    [
        ("Orders", "My orders"),
        ("Saved", "Save"),
        ("Cart (3)", "Cart (2)"),
        ("Paid", "Not paid"),
    ],
)
def test_visible_does_not_heal_to_other_words(wanted, shown):
    device, target = (
        virtual_device(Screen("home", "Home", [Button(shown, rid="it")])),
        {"id": "it", "innerText": wanted},
    )
    result = play(device, LAUNCH, [check("visible", target)], QUICK)
    assert not result.passed and not result.heals
    absence = play(device, LAUNCH, [check("notVisible", target)], QUICK)
    assert absence.passed and not absence.heals


class TestControls:
    controls = (
        {"target": {"innerText": "Licence"}, "opens": [check("content", "Licence", texts=["Free for all"])]},
        {"target": {"ariaLabel": "Sort"}},
        {"target": "text=Website"},
        {"target": {"innerText": "Version"}, "expect": "noCrash"},
        {"target": {"innerText": "Credits"}},
    )

    def app(self, **goes):
        rows = {"Licence": "licence", "Website": "browser", "Version": "", "Credits": "licence"} | goes
        *top, last = (Row(label, go) for label, go in rows.items())
        return virtual_device(
            Screen("home", "Home", [Row("About", "about")]),
            Screen(
                "about",
                "About",
                [*top, Button("Delete all", "harm:deleted"), *FILLER, last],
                actions=[Icon("Sort", "sort")],
            ),
            Screen("licence", "Licence", [Text("Free for all")]),
            Screen("sort", "Sort by", [Button("Cancel", "back")], "dialog"),
        )

    def test_each_is_tapped_and_the_run_returns_without_a_launch(self):
        device = self.app()
        result = play(device, [tap("text=About")], controls=self.controls)
        assert (result.error, result.heals, device.phone.screen, device.phone.launches) == (None, [], "about", 1)
        assert tapped(device) == ["About", "Licence", "Sort", "Website", "Version", "Credits"]

    @pytest.mark.parametrize(
        ("goes", "failed"),
        [
            ({"Licence": ""}, "c1"),
            ({"Licence": "sort"}, "c1.1"),
            ({"Website": "crash"}, "c3"),
            ({"Version": "silent crash"}, "c4"),
        ],
    )
    def test_a_broken_one_fails_and_the_others_are_still_tried(self, goes, failed):
        result = play(self.app(**goes), [tap("text=About")], config=QUICK, controls=self.controls)
        assert [part.id for part in (*result.steps, *result.assertions) if part.status not in ("ok", "passed")] == [
            failed
        ]

    def test_closing_a_dialog_is_tested_and_the_dialog_opened_again(self):
        device = self.app()
        result = play(device, [tap("text=About"), tap("Sort")], controls=[{"target": "text=Cancel"}] * 2)
        assert result.passed and (tapped(device).count("Cancel"), device.phone.launches) == (2, 1)

    def test_one_that_commits_is_not_tapped(self):
        device = self.app()
        assert not play(device, [tap("text=About")], controls=[{"target": "text=Delete all"}]).passed
        assert device.phone.harm == []
