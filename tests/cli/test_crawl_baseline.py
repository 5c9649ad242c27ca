"""A page keeps its id from one release's crawl to the next."""

from pathlib import Path

import pytest

import converter
from benchmarks.rig.catalogue import load
from device.virtual import INSTANT, Phone, Screen, Spec
from tests.crawler.crawls import leaves, rows


def ids(phone, dump):
    pages = converter.load(Path(dump)).pages.values()
    return {phone.screen_of(Path(dump, page.folder, "view.xml").read_bytes()): page.id for page in pages}


def release(*names):
    return Phone(
        Spec("org.example.app", "views", [Screen("home", "Home", rows(names)), *leaves(names)]), timing=INSTANT
    )


@pytest.mark.parametrize("options", [("-o", "new", "--baseline", "old"), ("-o", "old", "--fresh")])
def test_pages_keep_their_ids_and_a_new_page_takes_none_that_was_used(crawl, options):
    crawl(first := release("Sound", "Fonts", "Storage", "Privacy"), "-o", "old")
    before = ids(first, "old")
    crawl(second := release("Weather", "Storage", "Sound", "Fonts"), *options)
    after = ids(second, options[1])
    assert after.pop("Weather") not in before.values()
    assert after == {name: page for name, page in before.items() if name != "Privacy"}


def test_a_baseline_that_is_no_dump_is_refused_before_the_first_tap(crawl):
    assert crawl(phone := release("Sound"), "--baseline", "nowhere")[0] == 2
    assert phone.launches == 0


def test_a_whole_apps_pages_keep_their_ids_in_its_next_edition(crawl):
    first, second = (Phone(load("trips", edition), timing=INSTANT) for edition in (1, 2))
    crawl(first, "-o", "old")
    crawl(second, "-o", "new", "--baseline", "old")
    before, after = ids(first, "old"), ids(second, "new")
    shared = before.keys() & after.keys()
    assert sum(before[name] == after[name] for name in shared) >= 0.95 * len(shared) > 25
