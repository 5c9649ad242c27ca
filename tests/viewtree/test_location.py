"""A location knows its template, its name and the way back to it, on each platform."""

import pytest

from viewtree.platforms.known import location_of
from viewtree.text.urls import fits_route, route_of


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("/tracker/issue5", "/tracker/issue8", True),
        ("/tracker/issue5", "/tracker/issue1234", True),
        ("/tracker/issue5", "/tracker/user5", False),
        ("/#/experiments/3/runs", "/#/experiments/14/runs", True),
        ("/#!/note7", "/#!/note9", True),
        ("/#/experiments", "/#/models", False),
        ("/api/v1", "/api/v2", False),
        ("/commit/abc1234", "/commit/fed9876", True),
    ],
)
def test_the_pages_of_two_items_share_a_location(one, other, same):
    a, b = (location_of(route_of(f"http://a.test{path}"), f"http://a.test{path}") for path in (one, other))
    assert (a == b) is same
    assert (a.way_back, b.way_back) == (f"http://a.test{one}", f"http://a.test{other}")


def test_a_route_that_an_earlier_release_stored_still_fits():
    assert location_of("/tracker/issue5") == location_of(route_of("http://a.test/tracker/issue8"))
    assert fits_route(route_of("http://a.test/tracker/issue1234"), "/tracker/{id}")
    assert not fits_route(route_of("http://a.test/tracker/user3"), "/tracker/issue{id}")


@pytest.mark.parametrize(
    ("activity", "is_address", "short_name", "in_words", "names_an_item"),
    [
        ("org.example.ImageViewerActivity", False, "ImageViewerActivity", "Image viewer", False),
        ("org.example.a", False, "a", "", False),
        ("/user/login", True, "/user/login", "User login", False),
        ("/issue5", True, "/issue{id}", "Issue", True),
        ("", False, "", "", False),
    ],
)
def test_what_a_location_says(activity, is_address, short_name, in_words, names_an_item):
    place = location_of(activity)
    assert (place.is_address, place.short_name) == (is_address, short_name)
    assert (place.in_words, place.names_an_item) == (in_words, names_an_item)
