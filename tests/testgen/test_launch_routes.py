"""Which of several ways to a page a test takes."""

from dataclasses import replace

import pytest

from converter import load
from converter.model import View
from testgen.routes.launch_routes import LaunchRoutes
from tests.testgen.apps import first_crawl, shop


@pytest.mark.parametrize(
    ("cause", "changes", "is_taken"),
    [
        ("scroll", {}, True),
        ("variant", {}, False),
        ("scroll", {"returns": True}, False),
        ("scroll", {"origin": "bfs-inferred"}, False),
    ],
)
def test_a_shorter_way_is_taken_only_if_it_was_walked_and_shows_after_a_launch(cause, changes, is_taken):
    app = load(first_crawl(shop).dump)
    ways = (LaunchRoutes(app, app.flows).path_to(page) for page in app.pages)
    long_way = next(way for way in ways if way and len(way) > 1 and not any(f.any_item or f.inputs for f in way))
    start, view = app.pages[long_way[0].source], View("another/view.xml", cause=cause)
    app = replace(app, pages={**app.pages, start.id: replace(start, views=(*start.views, view))})
    element = replace(long_way[0].element, view=view.path)
    short_cut = replace(long_way[0], target=long_way[-1].target, element=element, **changes)
    way = LaunchRoutes(app, [*app.flows, short_cut]).path_to(short_cut.target)
    assert way == ((short_cut,) if is_taken else long_way)


def test_an_address_opens_only_the_first_page_that_was_seen_at_it():
    app = load(first_crawl(shop).dump)
    first, later = [page for page in app.pages.values() if page.shape == "page" and not page.data_words][-2:]
    moved = {page.id: replace(page, address="http://shop.example/notes") for page in (first, later)}
    routes = LaunchRoutes(replace(app, pages={**app.pages, **moved}, signed_out_pages=frozenset()), [], moved)
    assert ([flow.link for flow in routes.path_to(first.id)], routes.path_to(later.id)) == (["/notes"], None)
