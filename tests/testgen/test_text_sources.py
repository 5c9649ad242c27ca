"""What a crawl knows of where words came from changes what the generated tests check."""

import pytest

from converter import load
from device.virtual import Button, Feed, Field, Phone, Row, Screen, Spec, Text
from schemas.journal import JOURNAL_FILE, TextSources
from testgen.planning import Planner
from tests.apk.packages import NOTES, needs_extra
from tests.crawler.crawls import crawled, phone_with
from tests.viewtree.trees import button, window, xml
from viewtree.data.looks import Look
from viewtree.data.page_data import Observations, PageData
from viewtree.screen.screen import Screen as Tree


def asserted(run, screen):
    app_map = load(run.dump)
    page = next(page for page in app_map.pages.values() if run.screen(page.folder) == screen)
    plan = next(plan for plan in Planner(app_map).suite("pages").plans if plan.stem.startswith(page.id))
    return [part.words for part in plan.content if part.words]


def sources(run):
    return [event for event in run.events if isinstance(event, TextSources)]


def forget_sources(run):
    journal = run.dump / JOURNAL_FILE
    kept = [line for line in journal.read_bytes().splitlines(keepends=True) if b'"text_sources"' not in line]
    journal.write_bytes(b"".join(kept))


def timetable():
    return phone_with(
        Screen(
            "home", "Trains", [Row("Stations", "stations"), Field("Town"), Button("Search", "found", {"Town": "*"})]
        ),
        Screen("found", "Departures", [Text("Trains that stop in {Town}"), Text("Bicycles travel free")]),
        Screen("stations", "All stations", [Text("Most have a lift")]),
    )


def test_a_typed_value_is_left_out_of_the_check_of_the_line_that_repeats_it(tmp_path):
    run = crawled(timetable(), tmp_path, inputs={"Town": "Porto"})
    assert [event.typed for event in sources(run)] == [("Porto",)]
    assert "Trains that stop in" in asserted(run, "found")
    forget_sources(run)
    assert "Trains that stop in Porto" in asserted(run, "found")


def test_a_value_that_the_app_showed_before_it_was_typed_is_still_checked(tmp_path):
    run = crawled(timetable(), tmp_path, inputs={"Town": "stations"})
    assert "found" in run.screens
    assert "Stations" in asserted(run, "home")


def test_a_second_run_names_no_source_again(tmp_path):
    crawled(timetable(), tmp_path, inputs={"Town": "Porto"})
    assert len(sources(crawled(timetable(), tmp_path, inputs={"Town": "Porto"}))) == 1


@pytest.mark.parametrize(("name", "named"), [("adalovelace", [("adalovelace",)]), ("env:MEMBER", [])])
def test_no_secret_is_named_though_the_app_shows_it(tmp_path, monkeypatch, name, named):
    monkeypatch.setenv("MEMBER", "adalovelace")
    needs = {"Name": "adalovelace", "Password": "open-sesame"}
    phone = phone_with(
        Screen("home", "Library", [Row("Loans", "login:loans")]),
        Screen("sign in", "Sign in", [Field("Name"), Field("Password"), Button("Sign in", "back", needs)]),
        Screen("loans", "Loans", [Text("Lent to adalovelace"), Text("Your key is open-sesame")]),
        sign_in="sign in",
    )
    run = crawled(phone, tmp_path, inputs=needs | {"Name": name})
    assert any(page.title == "Loans" for page in load(tmp_path).pages.values())
    assert [event.typed for event in sources(run)] == named
    assert b"open-sesame" not in (tmp_path / JOURNAL_FILE).read_bytes()


def notes(*note):
    home = Screen("home", "Notes", [Feed("notes", "Milk|Trains|Garden|Taxes", "note")])
    return Phone(Spec("com.example.notes", "views", [home, Screen("note", "{}", list(note))], apk=[NOTES]))


@needs_extra
def test_on_an_items_page_only_the_lines_of_the_apps_package_are_checked(tmp_path):
    run = crawled(notes(Text("Special offer"), Text("Send to Bo")), tmp_path)
    assert {line for event in sources(run) for line in event.packaged} == {"Notes", "Navigate up", "Special offer"}
    assert "Special offer" in asserted(run, "note")
    assert "Send to Bo" not in asserted(run, "note")  # the package has only "Send to …"
    forget_sources(run)
    assert "Special offer" not in asserted(run, "note")


def test_a_label_of_the_package_that_differed_between_two_looks_is_not_the_pages_own():
    first, second = (Tree.parse(xml(window(button(state, 600), button("Help", 900)))) for state in ("View", "Starred"))
    page = PageData({0: first}, [Look(first), Look(second)], Observations(packaged={"View", "Starred", "Help"}))
    assert [page.label_part(control, first) for control in first.controls] == ["", "Help"]
