"""Which screens are one page, by their templates and by the rows that opened them."""

import pytest

from converter import load
from crawler.model.graph import PageGraph
from crawler.planning.frontier import Probe
from crawler.planning.page_matching import Arrival, doubts_after
from schemas.journal import Moved, PageFound
from tests.converter.dumps import step, write_page
from tests.viewtree.trees import APP, button, label, node, page, row, window, xml
from viewtree.identity.template import template_of
from viewtree.screen.screen import Screen


@pytest.mark.parametrize(
    ("line", "action", "is_a_step"),
    [
        ("Step {} of 4", "Next", True),
        ("Étape {} sur 4", "Suivant", True),
        ("第{}步，共4步", "下一步", True),
        ("ステップ {}/4", "次へ", True),
        ("Rated {} of 5", "Reviews", False),
        ("Leaves {}:30", "Continue", False),
        ("{} of 4 chosen", "Continue", False),
    ],
)
def test_only_a_wizards_step_makes_another_template(line, action, is_a_step):
    first, second = (template_of(page(label(line.format(n), 600), button(action, 1200))) for n in (1, 2))
    assert (first != second) == is_a_step


def shelves(first_kind, second_kind):
    return xml(
        window(
            label("Library", 120),
            row(400, "Live", "2 tracks", rid=first_kind),
            row(550, "Live", "9 tracks", rid=second_kind),
        )
    )


def tracks(*actions):
    frame = [node((0, 300, 1080, 2000), rid=f"part{letter}") for letter in "abcdefg"]
    buttons = [button(action, 500 + 200 * place, rid=action) for place, action in enumerate(actions)]
    return xml(window(label("Live", 120), *frame, *buttons))


KINDS = pytest.mark.parametrize(("second_kind", "is_one_page"), [("album", True), ("folder", False)])


@KINDS
def test_a_crawl_tells_namesakes_apart_by_the_kind_of_row_that_opened_them(second_kind, is_one_page):
    first, second = (Screen.parse(tree, APP) for tree in (tracks(), tracks("Sort", "Search")))
    graph = PageGraph()
    graph.apply(PageFound(page="home", entry="launch", timestamp=""), Screen.parse(shelves("album", ""), APP))
    graph.apply(PageFound(page="album", entry="move", timestamp=""), first)
    graph.apply(Moved(page="home", control=graph["home"].controls[0].ref, outcome="page", target="album"))
    graph.apply(PageFound(page="other", entry="link", timestamp=""), Screen.parse(shelves("", second_kind), APP))
    source = graph["other"]
    tapped = source.controls[1]
    doubts = doubts_after(
        graph, Arrival(source, Probe(tapped), tapped.words, source.screen, second, None), template_of(second)
    )
    assert (graph.index.recognise(template_of(second), doubts, tapped.words) == "album") == is_one_page


@KINDS
def test_so_does_the_converter_without_a_journal(tmp_path, second_kind, is_one_page):
    write_page(tmp_path, 1, shelves("album", second_kind), [])
    write_page(tmp_path, 2, tracks(), [step("Live", 0)])
    write_page(tmp_path, 3, tracks("Sort", "Search"), [step("Live", 1)])
    assert len(load(tmp_path).pages) == (2 if is_one_page else 3)


def test_a_screen_that_is_clearly_two_known_pages_makes_them_one(tmp_path):
    def settings(*names):
        rows = (row(400 + 150 * place, name) for place, name in enumerate(names))
        body = node((0, 400, 1080, 2400), *rows, cls="android.widget.ScrollView", flags="scrollable")
        return xml(window(label("Settings", 120), body))

    write_page(tmp_path, 1, settings("Sound", "Display", "Storage"), [])
    write_page(tmp_path, 2, settings("Fonts", "Colours", "Margins"), "manual")
    assert len(load(tmp_path).pages) == 2
    write_page(tmp_path, 3, settings("Display", "Storage", "Fonts", "Colours"), "manual")
    assert len(load(tmp_path).pages) == 1
