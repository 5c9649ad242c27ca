"""Pages have the names that a tester would give them."""

import pytest

from tests.converter.dumps import converted, step, tree, write_page
from tests.viewtree.trees import button, label, node, row, window, xml

SITE = "http://shop.example"


def names(dump):
    pages = converted(dump)["pages"]
    assert all(page["page_name_cn"] == page["repr_text"][0] for page in pages)
    return [page["page_name_cn"] for page in pages]


def rows_of(topic):
    return [f"{topic} {word}" for word in ("alpha", "beta", "gamma")]


def opened_from_home(dump, views, title="Home"):
    """`views` has a tree for each row of the start page."""
    write_page(dump, 1, tree(title, *views), [])
    for place, (opener, view) in enumerate(views.items()):
        write_page(dump, place + 2, view, [step(opener, place)])
    return dump


@pytest.mark.parametrize(
    ("title", "name"),
    [
        *[
            (title, "Orders")
            for title in ("Back", "返回", "12:30", "Mon Feb 06 2023", "2023年7月", "Juli 2023", "July")
        ],
        *[(title, "Orders") for title in ("3 selected", "共5条", "<?xml version='1.0'?>", "https://example.org/a")],
        ("Inbox (3)", "Inbox"),
        ("Agenda - 2023", "Agenda"),
        *[(title, title) for title in ("Level 1", "Tax return 2023", "May we call you?", "5.1环绕")],
    ],
)
def test_a_title_names_its_page_unless_it_is_a_button_a_time_or_a_count(tmp_path, title, name):
    assert names(opened_from_home(tmp_path, {"Orders": tree(title, "Open", "Paid")})) == ["Home", name]


def test_the_apps_own_name_names_only_the_start_page(tmp_path):
    views = {topic: tree("Acme", *rows_of(topic)) for topic in ("Orders", "Help", "News")}
    assert names(opened_from_home(tmp_path, views, "Acme")) == ["Acme", "Orders", "Help", "News"]


def test_pages_with_one_title_are_told_apart(tmp_path):
    views = {topic: tree("Details", *rows_of(topic)) for topic in ("Orders", "Help")}
    write_page(opened_from_home(tmp_path, views), 4, tree("Profile", "Name"), "manual", description="Home")
    assert names(tmp_path) == ["Home", "Details · Orders", "Details · Help", "Home · Profile"]


def test_a_time_that_a_page_took_to_load_does_not_tell_it_apart(tmp_path):
    for number, (took, topic) in enumerate((("2ms", "Orders"), ("59ms", "Help")), 1):
        write_page(tmp_path, number, tree("Details", took, *rows_of(topic)), "manual")
    assert names(tmp_path) == ["Details", f"Details · {rows_of('Help')[0]}"]


def test_a_toolbar_title_that_takes_taps_and_a_page_without_any(tmp_path):
    bar = [button("Back", 100, left=0), button("Hot topics", 100, left=390)]
    write_page(tmp_path, 1, xml(window(row(400, "More"))), [])
    write_page(tmp_path, 2, xml(window(*bar, row(400, "Weather"))), [step("More", 0)])
    pages = converted(tmp_path)["pages"]
    assert [page["repr_text"] for page in pages] == [["Start page", "More"], ["Hot topics", "Weather"]]


def test_a_menu_is_named_for_its_page_and_a_picker_for_the_id_of_what_opens_it(tmp_path):
    icon = node((900, 400, 1080, 550), desc="More options", flags="clickable")
    write_page(tmp_path, 1, tree("Event", more=[icon, row(550, "12:00 PM", rid="start_time")]), [])
    for place, (opener, word) in enumerate([("More options", "Copy"), ("12:00 PM", "AM")]):
        popup = xml(window(button(word, 900), button(f"{word} all", 1100), box=(60, 800, 1020, 1600)))
        write_page(tmp_path, place + 2, popup, [step(opener, place)])
    assert names(tmp_path) == ["Event", "Event · More options", "Start time"]


def test_a_web_page_without_a_heading_goes_by_its_own_part_of_the_documents_title(tmp_path):
    for number, topic in enumerate(("Log in", "Issues", "Releases"), 1):
        parts = [label("Home", 120, package=SITE), button("Toggle theme", 100, left=700, package=SITE)]
        parts += [button(words, 500 + 200 * i, package=SITE) for i, words in enumerate(rows_of(topic))]
        view = xml(window(*parts, package=SITE, **{"document-title": f"Acme shop | {topic}"}))
        write_page(tmp_path, number, view, "manual", activity_info=None)
    assert names(tmp_path) == ["Log in", "Issues", "Releases"]
