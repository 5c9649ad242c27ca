"""A server that refuses: a rate limit is waited out, and no 4xx reply becomes a page."""

import json
import os
import time

import pytest

import converter
from device.web.program import has_sandbox
from device.web.rate_limit import RateLimit, retry_after
from schemas.errors import DeviceError
from tapatlas.crawling import crawl
from tests.web.sites import QUICK, Reply, serving

TOO_MANY = "<h1>Slow down</h1>"


class Limited(dict):
    """Pages, of which some are refused until a second after they were first asked for."""

    def __init__(self, limited):
        self.limited, self.asked = limited, {}

    def get(self, path, default=None):
        self.asked.setdefault(path, []).append(time.monotonic())
        if path in self.limited and self.asked[path][-1] < self.asked[path][0] + 1:
            return Reply(TOO_MANY, 429, {"Retry-After": "1"})
        return super().get(path, default)


def titles(dump):
    return sorted(page.title for page in converter.load(dump).pages.values())


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("7", 7), ("Thu, 01 Jan 2026 10:00:30 GMT", 30), ("Thu, 01 Jan 2026 09:00:00 GMT", 0), ("", None), ("-1", None)],
)
def test_retry_after_is_seconds_or_a_date_on_the_servers_clock(header, seconds):
    assert retry_after(header, "Thu, 01 Jan 2026 10:00:00 GMT") == seconds


def test_without_retry_after_the_waits_grow_and_then_the_refusal_stands():
    limit = RateLimit()
    assert [limit.wait_before_retry("/a", 429, {}) for _ in range(4)] == [1, 2, 4, None]
    assert limit.wait_before_retry("/a", 503, {}) is None
    assert limit.wait_before_retry("/a", 503, {"retry-after": "3"}) == 3


def test_a_page_and_a_pages_data_are_asked_for_again_after_the_wait(browser_program, tmp_path):
    with serving() as site:
        site.pages = Limited({"/", "/orders", "/name"})
        site.pages["/"] = "<h1>Office</h1><a href=/orders>Orders</a> <a href=/staff>Staff</a> <a href=/>Home</a>"
        site.pages["/orders"] = "<h1>Orders</h1>"
        site.pages["/staff"] = (
            "<p id=p><script>fetch('/name').then((r) => r.text()).then((t) => p.outerHTML = t)</script>"
        )
        site.pages["/name"] = "<h1>Staff</h1>"
        stats = crawl(url=site.origin, output=tmp_path / "dump", waits=QUICK)
    assert (titles(tmp_path / "dump"), stats.complete) == (["Office", "Orders", "Staff"], True)
    assert all(site.pages.asked[path][1] >= site.pages.asked[path][0] + 1 for path in site.pages.limited)


def test_a_refused_page_is_a_gap_and_the_next_run_tries_it_again(browser_program, tmp_path, monkeypatch):
    monkeypatch.setattr("device.web.rate_limit._BACK_OFF", (0.01,))
    dump = tmp_path / "dump"
    with serving() as site:
        site.pages["/"] = "<h1>Office</h1>" + "".join(f"<p><a href=/{n}>{n}</a>" for n in ("orders", "staff", "gone"))
        site.pages["/orders"] = Reply(TOO_MANY, 429)
        site.pages["/staff"] = Reply("", 403, {"Content-Type": "application/json"})
        stats = crawl(url=site.origin, output=dump, waits=QUICK)
        gaps = {
            gap["label"]: (gap["type"], gap["reason"]) for gap in json.loads((dump / "gaps.json").read_text("utf-8"))
        }
        assert (titles(dump), stats.complete) == (["Office"], False)
        assert gaps["orders"] == ("refused_by_server", "the server answered HTTP 429 Too Many Requests")
        assert (gaps["staff"][0], gaps["gone"][0]) == ("refused_by_server", "broken_link")
        site.pages |= {"/orders": "<h1>Orders</h1>", "/staff": "<h1>Staff</h1>"}
        crawl(url=site.origin, output=dump, waits=QUICK)
    assert titles(dump) == ["Office", "Orders", "Staff"]


@pytest.mark.parametrize(
    ("reply", "message"),
    [(Reply(TOO_MANY, 429, {"Retry-After": "3600"}), "a wait of 60 minutes"), (Reply("<h1>No</h1>", 404), "HTTP 404")],
)
def test_a_refused_start_page_is_explained(browser_program, tmp_path, reply, message):
    with serving() as site, pytest.raises(DeviceError, match=message):
        site.pages["/"] = reply
        crawl(url=site.origin, output=tmp_path / "dump", waits=QUICK)
    assert site.requests == ["GET /"]


@pytest.mark.parametrize(("user", "sandbox"), [(0, False), (1000, True)])
def test_only_root_goes_without_the_sandbox(monkeypatch, user, sandbox):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    assert has_sandbox() is sandbox
