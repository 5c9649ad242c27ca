"""What a page's scenario asserts, and what it takes for data."""

import pytest

from converter import load
from testgen.planning import Planner
from tests.converter.dumps import step, tree, write_page
from tests.viewtree.trees import APP, button, label, node, window, xml
from viewtree.data.wording import ItemWords, fixed_part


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


def test_a_tip_at_the_foot_of_a_page_is_not_asserted(tmp_path):
    write_page(tmp_path, 1, tree("Editor", "Outline", more=[label("Drag a box to move it", 2200)]), [])
    assert asserted(tmp_path) == ["Editor", "Outline"]


def test_an_icon_that_one_visit_lacked_is_not_asserted(tmp_path):
    rows, icons = (
        ("Outline", "Palette", "History"),
        [button("", 1200, 300, rid="zoom"), button("", 1200, 700, rid="next")],
    )
    write_page(tmp_path, 1, tree("Editor", *rows, more=icons), [])
    write_page(tmp_path, 2, tree("Editor", *rows, more=icons[:1]), [step("Outline", 0)])
    parts = Planner(load(tmp_path)).suite("pages").plans[0].content
    assert [part.selector.id for part in parts if not part.words] == [f"{APP}:id/zoom"]
