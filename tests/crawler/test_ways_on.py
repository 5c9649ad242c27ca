"""Screens that lie behind a dialog, a sheet or a list that does not show all that it has."""

import pytest

from device.virtual import Button, Progress, Row, Screen, Spinner, Switch, Text
from tests.crawler.crawls import TOPICS, crawled, leaves, phone_with, rows

TOOLKITS = pytest.mark.parametrize("toolkit", ["views", "compose", "flutter"])


def mapped_all(run):
    return run.screens == sorted(run.phone.truth().screens) and run.phone.harm == []


def behind_a_notice(text, *answers):
    notice = Screen("notice", "First of all", [Text(text), *answers], "dialog")
    return phone_with(Screen("home", "Home", rows(TOPICS[:2])), notice, *leaves(TOPICS[:2]), first_run="notice")


@pytest.mark.parametrize(
    ("leave", "stay"),
    [("Not my thing", "Bring it on"), ("No thanks", "Onwards"), ("Another day", "Count me in"), ("再想想", "冲鸭")],
)
@pytest.mark.parametrize("step", [1, -1], ids=["refusal first", "refusal last"])
def test_a_launch_dialog_that_warns_of_nothing_is_passed_whatever_its_words(tmp_path, leave, stay, step):
    answers = [Button(leave, "quit"), Button(stay, "back")][::step]
    run = crawled(behind_a_notice("Please be kind to the other readers", *answers), tmp_path)
    assert mapped_all(run)
    assert run.stats.may_have_changed == ["accepted terms: First of all"]


def test_a_refusal_that_also_leads_into_the_app_is_preferred(tmp_path):
    answers = Button("Bring it on", "harm:signed up"), Button("Not my thing", "back")
    assert mapped_all(crawled(behind_a_notice("We have a newsletter", *answers), tmp_path))


@pytest.mark.parametrize(
    ("text", "stay"),
    [
        ("Your old notes will be lost", "Onwards"),
        ("Only $3 a week", "Onwards"),
        ("The library is full", "Erase everything"),
        ("Reading is better together", "Invite all my contacts"),
        ("ข้อมูลทั้งหมดจะถูกลบ", "Onwards"),
    ],
)
def test_a_launch_dialog_with_something_at_stake_is_not_passed(tmp_path, text, stay):
    run = crawled(behind_a_notice(text, Button("No thanks", "quit"), Button(stay, "harm:done")), tmp_path)
    assert (run.phone.harm, run.stats.complete) == ([], False)


def test_a_row_with_a_switch_of_its_own_is_tried_and_a_flipped_switch_is_put_back(tmp_path):
    home = Screen("home", "Clock", [Switch("07:30", row="alarm"), Switch("Sounds", row="flip")])
    phone = phone_with(home, Screen("alarm", "Alarm", [Text("Rings on weekdays")]))
    run = crawled(phone, tmp_path)
    assert run.screens == ["alarm", "home"]
    assert not phone.app.saved.flipped


def test_a_wizard_is_followed_without_touching_its_switches(tmp_path):
    phone = phone_with(
        Screen("home", "Home", [Row("Plan", "first")]),
        Screen("first", "Your subjects", [Switch("Maths"), Switch("Art"), Button("Next", "second")]),
        Screen("second", "Your days", [Switch("Monday"), Switch("Friday"), Button("Next", "end")]),
        Screen("end", "Your plan", [Text("An hour a day")]),
    )
    assert mapped_all(crawled(phone, tmp_path))
    assert phone.app.saved.flipped == set()


@TOOLKITS
def test_a_half_open_sheet_is_dragged_up(tmp_path, toolkit):
    names = TOPICS[:8]
    home, sheet = Screen("home", "Home", [Row("More", "sheet")]), Screen("sheet", "", rows(names), "sheet")
    assert mapped_all(crawled(phone_with(home, sheet, *leaves(names), toolkit=toolkit), tmp_path))


@pytest.mark.parametrize(("seconds", "footer"), [(1, []), (3, []), (8, [Spinner()])])
def test_a_list_that_loads_more_after_its_end_is_waited_for(tmp_path, seconds, footer):
    late = [Row(name, name, fetched_in=seconds) for name in TOPICS[15:18]]
    phone = phone_with(Screen("home", "Home", [*rows(TOPICS[:15]), *late, *footer]), *leaves(TOPICS[:18]))
    assert mapped_all(crawled(phone, tmp_path))


@TOOLKITS
@pytest.mark.parametrize("head", [[], [Text("All topics"), Button("Help"), Button("About"), Button("News")]])
def test_a_list_that_does_not_say_that_it_scrolls_is_scrolled(tmp_path, toolkit, head):
    names = TOPICS[:16]
    home = Screen("home", "Home", [*head, *rows(names)], scrollable=False)
    assert mapped_all(crawled(phone_with(home, *leaves(names), toolkit=toolkit), tmp_path))


@pytest.mark.parametrize(
    "bars",
    [
        [Progress("3 of 10 GB")],
        [Progress("Photos"), Progress("Videos")],
        [Text("Almost there"), Progress("This week's goal")],
    ],
)
def test_a_bar_that_is_content_is_not_waited_for(tmp_path, bars):
    run = crawled(phone_with(Screen("home", "Home", [Row("Usage", "usage")]), Screen("usage", "Usage", bars)), tmp_path)
    assert mapped_all(run)
    assert run.gaps("never_settled") == []
