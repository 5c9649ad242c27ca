"""What the web driver decides before, or apart from, any browser."""

import sys

import pytest

from device.web import find_browser, open_browser, program
from device.web.markup import outside_xml, page_xml
from navigation.secrets import MASK, Secrets
from schemas.errors import DeviceError, InputError
from viewtree.screen.screen import Screen
from viewtree.text.urls import origin_of, route_of, without_secrets
from viewtree.text.words import without_running


@pytest.mark.parametrize(
    ("path", "route"),
    [
        ("", "/"),
        ("/admin/auth/user/17/change/?o=2#top", "/admin/auth/user/{id}/change/"),
        ("/o/123e4567-e89b-12d3-a456-426614174000/v2/oauth2", "/o/{id}/v2/oauth2"),
        ("/item/100012.html", "/item/{id}.html"),
        ("/u/ada%40example.com/2026-01-31", "/u/{id}/{id}"),
        ("/blog/how-we-made-it", "/blog/{id}"),
        ("/settings/two-factor-auth;jsessionid=A1", "/settings/two-factor-auth"),
        ("/app#!/orders/7?tab=2", "/app#/orders/{id}"),
        ("/api/v1/releases/v1.2.0-rc1/compare/main...next", "/api/v1/releases/{id}/compare/{id}"),
        ("/~ada/Orders(17)/wiki/Main%20Page/dQw4w9WgXcQ", "/{id}/{id}/wiki/{id}/{id}"),
        ("/myOAuth2Apps/2fa/s3", "/myOAuth2Apps/2fa/s3"),
        ("/#/", "/"),
        ("/%E8%AE%A2%E5%8D%95/5", "/订单/{id}"),
    ],
)
def test_a_route_is_the_path_with_its_ids_masked(path, route):
    assert route_of(f"http://a.test{path}") == route


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("HTTPS://me:pw@A.test:443/x", "https://a.test"),
        ("http://[::1]:8000", "http://[::1]:8000"),
        ("http://例子.test/", "http://xn--fsqu00a.test"),
        ("http://a.test:port/", ""),
        ("file:///tmp/a.html", ""),
    ],
)
def test_an_origin_is_written_as_a_browser_writes_it(url, origin):
    assert origin_of(url) == origin


@pytest.mark.parametrize(
    "url",
    [
        "http://me:s3cret@a.test/",
        "/in?user=ada&Password=s3cret",
        "/cb#access_token=s3cret&state=1",
        "/cb?code=s3cret-0123456789",
        "/a;jsessionid=s3cret",
        "/in?next=%2Fa%3Fapi_key%3Ds3cret",
        "/invite/s3cretAbCdEfGhIjKlMnOpQrStUvWxYz/",
    ],
)
def test_secrets_are_taken_out_of_a_url(url):
    assert "s3cret" not in without_secrets(url)


def test_an_ordinary_url_is_kept_as_it_is():
    url = "https://a.test/passengers/12?keyword=a%20b&author=me@a.test&code=FR&next=/x/#top"
    assert without_secrets(url) == url


def test_a_tree_keeps_text_as_text_and_holds_no_secret():
    words = '<b> & "q"\n\x01\ud83d'
    found = {"text": words, "data-csrf-token": "abc", "data-a b": "x", "href": "/in?p=p%40ss+word&token=abc"}
    found["data-echo"] = "p@ss word"
    xml = Secrets(["p@ss word"]).mask_tree(page_xml(["a", [0, 0, 9, 9], found, []], "http://a.test", "http://a.test/"))
    attrs = Screen.parse(xml).nodes[0].attrs
    assert "abc" not in xml
    assert (attrs["text"], attrs["data-echo"]) == ('<b> & "q"\n..', MASK)
    assert attrs["href"] == f"/in?p={MASK}&token=REDACTED"


def test_a_date_picker_is_one_page_in_every_month():
    assert without_running("DECEMBER 2026") == without_running("Jan 2027") != without_running("Marketing 2027")


def test_a_site_that_is_named_like_a_keyboard_is_still_another_app():
    screen = Screen.parse(outside_xml("https://keyboard.test", (412, 915)), "http://a.test")
    assert (screen.front_package, screen.keyboard) == ("https://keyboard.test", None)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"url": "localhost:8000"}, "not a web address"),
        ({"url": "file:///tmp/a.html"}, "not a web address"),
        ({"viewport": "phone"}, "WIDTHxHEIGHT"),
        ({"viewport": "0x99999"}, "WIDTHxHEIGHT"),
        ({"storage_state": "missing.json"}, "Cannot read"),
        ({"storage_state": "list.json"}, "not a Playwright storage state"),
    ],
)
def test_bad_options_are_refused_before_a_browser_starts(options, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list.json").write_text("[]")
    with pytest.raises(InputError, match=cause):
        open_browser(**{"url": "http://127.0.0.1/", **options})


def test_the_browser_is_the_named_one_or_else_an_installed_one(monkeypatch):
    monkeypatch.setenv(program.SETTING, "no-such-browser")
    assert find_browser(sys.executable) == sys.executable
    with pytest.raises(InputError, match=program.SETTING):
        find_browser()
    monkeypatch.delenv(program.SETTING)
    monkeypatch.setattr(program, "find_spec", lambda _: None)
    monkeypatch.setattr(program.shutil, "which", {"google-chrome": "/bin/chrome"}.get)
    assert find_browser() == "/bin/chrome"
    monkeypatch.setattr(program.shutil, "which", {}.get)
    with pytest.raises(DeviceError, match="playwright install chromium"):
        find_browser()


def test_the_features_that_playwright_disables_stay_disabled():
    last = program.flags_beside("chromium --disable-features=PaintHolding,New --headless")[-1]
    assert {"PaintHolding", "New", "RenderDocument"} <= set(last.removeprefix("--disable-features=").split(","))
