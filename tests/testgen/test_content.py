"""What a page's scenario asserts, and what it takes for data."""

import pytest

from converter import load
from testgen.planning import Planner
from tests.converter.dumps import tree, write_page
from tests.viewtree.trees import button, label, node, window, xml
from viewtree.identity.fixed_text import ItemWords, fixed_part


def asserted(dump):
    return [part.words for part in Planner(load(dump)).suite("pages").plans[0].content if part.words]


@pytest.mark.parametrize(
    ("line", "fixed"),
    [
        ("Settings", "Settings"),
        ("Inbox (12)", "Inbox"),
        ("已连续签到 3 天", "已连续签到"),
        ("Notes for Green tea", "Notes for"),
        ("Green tea", ""),
        ("12:30", ""),
        ("Updated 3 March", ""),
        ("星期五", ""),
        ("Good morning, Ada", ""),
        ("¥39.90", ""),
    ],
)
def test_a_check_has_no_clock_counter_or_item(line, fixed):
    assert fixed_part(line, ItemWords(["Green tea"])) == fixed


def test_dates_counts_and_empty_states_are_not_asserted(tmp_path):
    texts = ("Jan", "No due date", "8 products", "Your progress")
    write_page(tmp_path, 1, tree("Milestone", "Edit", more=[label(t, 900 + 100 * i) for i, t in enumerate(texts)]), [])
    assert asserted(tmp_path) == ["Milestone", "Edit", "Your progress"]


def test_posts_that_take_no_tap_are_not_asserted_nor_are_their_buttons(tmp_path):
    def post(top, author, text):
        parts = button(author, top), label(text, top + 130), label("12 likes", top + 200)
        return node((0, top, 1080, top + 300), *parts, rid="post")

    posts = post(400, "Ann", "Lovely weather"), post(700, "Bo", "Lost my keys")
    feed = node((0, 400, 1080, 2000), *posts, cls="androidx.recyclerview.widget.RecyclerView")
    write_page(tmp_path, 1, xml(window(label("Friends", 120), feed, button("Search", 2100))), [])
    assert asserted(tmp_path) == ["Friends", "Search"]
