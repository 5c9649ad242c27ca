"""The pure decisions of a crawl, each on a table of screens."""

import pytest

from crawler.model.graph import PageGraph
from crawler.planning.frontier import Probe, leaves_page, next_probe, pending
from crawler.planning.page_matching import Arrival, doubts_after
from device.virtual import Button, Feed, Row, Screen, Switch, Text, virtual_device
from navigation.session import DeviceSession
from schemas.journal import Moved, PageFound
from viewtree.data.lists import ListRow, ListShape
from viewtree.identity.behaviour import EXPECTED, SWAPPED, UNLIKELY, Opened, item_pages, turned_a_tab
from viewtree.identity.template import template_of


def shown(title, *body, kind="page"):
    return DeviceSession(virtual_device(Screen("only", title, list(body), kind))).launch().screen


def graph_with(screen):
    graph = PageGraph()
    graph.apply(PageFound(page="page_0001", entry="launch", activity="Main", timestamp=""), screen)
    return graph, graph["page_0001"]


def known(page, label):
    return next(control for control in page.controls if control.ref.label == label)


@pytest.mark.parametrize(
    ("names", "is_data", "body", "merged"),
    [
        (("Apple", "Pear"), True, lambda name: [Text(f"All about {name}"), Button("Reviews")], True),
        (("Terms", "Privacy"), False, lambda name: [Text(f"Read the {name[::-1]} with care")], False),
        (("Apple", "Pear"), True, lambda name: [Button(f"{name[::-1]} {word}") for word in ("one", "two")], False),
    ],
)
def test_rows_of_data_open_one_page_and_a_menus_rows_their_own(names, is_data, body, merged):
    opened = [Opened(name, ListRow((name,)), template_of(shown(name, *body(name)), "Item")) for name in names]
    found = item_pages(ListShape(len(names), is_data, is_data), opened)
    assert [item.pages for item in found] == ([names] if merged else [])


def tasks(heading, titles):
    return shown("Tasks", Button("Open"), Button("Archived"), Text(heading), Feed("task", titles, ""))


@pytest.mark.parametrize(
    ("heading", "titles", "turned"),
    [("Long ago", "Tax|Visa", True), ("This week", "Tax|Visa", False), ("Long ago", "Milk|Post", False)],
)
def test_a_button_is_a_tab_if_it_swaps_both_a_heading_and_its_list(heading, titles, turned):
    assert turned_a_tab("Archived", tasks("This week", "Milk|Post"), tasks(heading, titles)) == turned


@pytest.mark.parametrize(
    ("label", "after", "doubt"),
    [
        ("Archived", lambda: tasks("Long ago", "Tax|Visa"), SWAPPED),
        ("Archived", lambda: shown("Archive", Text("Long ago")), UNLIKELY),
    ],
)
def test_a_tap_says_how_likely_its_own_page_is_to_be_still_in_front(label, after, doubt):
    graph, page = graph_with(tasks("This week", "Milk|Post"))
    arrival = Arrival(page, Probe(known(page, label)), (label,), page.screen, after(), None)
    assert doubts_after(graph, arrival, template_of(arrival.after, "Main")) == {page.name: doubt}


def test_a_switch_is_expected_to_leave_its_page_in_front():
    graph, page = graph_with(shown("Sounds", Switch("Clicks")))
    arrival = Arrival(page, Probe(known(page, "Clicks")), ("Clicks",), page.screen, page.screen, None)
    assert doubts_after(graph, arrival, template_of(page.screen, "Main")) == {page.name: EXPECTED}


def test_each_control_is_tried_once_and_cancel_goes_last():
    graph, page = graph_with(shown("Sort by", Button("Cancel"), Row("Name"), Row("Date"), kind="dialog"))
    order = []
    while probe := next_probe(graph, page, pending(graph, page)):
        order.append(probe.control.ref.label)
        graph.apply(Moved(page=page.name, control=probe.control.ref, outcome="nothing"), None)
    assert order == ["Name", "Date", "Cancel"]
    assert [leaves_page(page, known(page, label)) for label in order] == [False, False, True]
