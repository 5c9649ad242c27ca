"""A site's pages are named by the app's own words."""

from tests.web.crawls import crawled
from tests.web.sites import serving


def test_an_items_page_is_not_named_by_its_item_or_by_a_hash(browser_program, tmp_path):
    with serving() as site:
        site.pages["/"] = "<h1>Office</h1><p><a href=/teams/4/history>Story</a><p><a href=/builds/7>Latest</a>"
        site.pages["/teams/4/history"] = "<h1>History: Night shift</h1><input placeholder=Year>"
        site.pages["/builds/7"] = "<h1>Build 4f7805a6305ad</h1><input placeholder=Step>"
        assert [page.name for page in crawled(site, tmp_path).pages.values()] == ["Office", "History", "Build"]


def test_a_heading_that_neither_the_link_nor_the_document_bears_out_is_no_name(browser_program, tmp_path):
    with serving() as site:
        site.pages["/"] = "<h1>Office</h1><p><a href=/sets>Datasets</a><p><a href=/team>Team</a>"
        site.pages["/sets"] = "<title>Datasets</title><h1>Make your first one today</h1><input placeholder=Find>"
        site.pages["/team"] = "<title>Our people</title><h1>Team</h1><input placeholder=Role>"
        assert [page.name for page in crawled(site, tmp_path).pages.values()] == ["Office", "Datasets", "Team"]


def test_an_item_that_only_one_link_has_shown_is_no_name(browser_program, tmp_path):
    with serving() as site:
        site.pages["/"] = "<h1>Office</h1><p><a href=/teams/4>Team</a>"
        site.pages["/teams/4"] = "<h1>Team members</h1><p><a href=/goals/9>Autumn sale</a>"
        site.pages["/goals/9"] = "<h1>Autumn sale #9</h1><input placeholder=Due>"
        assert [page.name for page in crawled(site, tmp_path).pages.values()][-1] == "Goals · Details"
