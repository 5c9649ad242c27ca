"""What was stopped stays stopped, whichever way the app tries again; and what a page writes as it loads is stopped."""

import contextlib
import threading
import time

import pytest

from device.web import open_browser
from tapatlas.live.cancelling import Cancelled, cancellable
from tests.web.conftest import Browsing
from tests.web.sites import QUICK, Reply, serving

SCRIPT = {"Content-Type": "text/javascript"}
POST = "const post = (url, body, more) => fetch(url, {method: 'POST', body, ...more}).catch(() => {});"
OUTBOX = """<h1>Notes</h1><button onclick="queue(%s)">Tidy</button><button onclick="flush()">Other</button><script>
const read = () => JSON.parse(localStorage.outbox ?? "[]");
const flush = () => read().forEach(({url, ...how}) => fetch(url, how).catch(() => {}));
const queue = (item, send = true) => (localStorage.setItem("outbox", JSON.stringify([item])), send && flush());
flush()</script>"""


@pytest.fixture
def app(browser_program):
    """A browser of its own, since what one has stopped it goes on stopping."""
    with serving() as site, contextlib.closing(open_browser(site.origin)) as device:
        session = Browsing(device, QUICK)
        session.site = site
        assert session.start_blocking_writes()
        yield session


def sent(app):
    assert app.device.await_idle(10)
    return [request for request in app.site.requests if not request.startswith("GET")]


@pytest.mark.parametrize("item", ["{url: '/notes/7', method: 'DELETE'}", "{url: '/notes/7/tidy', method: 'POST'}"])
def test_a_retry_from_storage_is_stopped_on_a_later_page_under_a_permit_and_when_blocking_ends(app, item):
    app.show(OUTBOX % item)
    assert len(app.without_writes(lambda: app.press("Tidy"))) == 1
    app.open_link("/")
    assert app.device.take_blocked_writes() == []
    app.without_writes(lambda: app.press("Other"), unless=True)
    app.device.block_writes(False)
    app.open_link("/")
    assert sent(app) == []
    app.press("Tidy")  # a scenario that a person wrote may do it
    assert len(sent(app)) == 1


def test_what_a_tap_only_queued_is_stopped_when_a_later_page_sends_it(app):
    app.show(OUTBOX % "{url: '/notes/7/tidy', method: 'POST'}, false")
    app.press("Tidy")
    app.open_link("/")
    assert sent(app) == []


def test_a_queued_record_is_stopped_in_a_batch_to_the_address_that_the_page_loads_from(app):
    app.show(f"""<button onclick="localStorage.setItem('q', JSON.stringify([{{gone: 7}}]))">Tidy</button><script>{POST}
        post('/exchange', `{{"changes": ${{localStorage.q ?? '[]'}}}}`)</script>""")
    app.press("Tidy")
    app.open_link("/")
    assert sent(app) == ["POST /exchange"]


def test_a_service_workers_retries_are_stopped(app):
    app.site.pages["/worker.js"] = Reply(
        """onactivate = (event) => event.waitUntil(clients.claim());
        const retry = (url) => fetch(`${url}?at=${Math.random().toString(36)}`, {method: "POST"})
          .catch(() => fetch("/tried").then(() => setTimeout(retry, 50, url)));
        onfetch = ({request}) => void (request.method === "POST" && retry(request.url));""",
        headers=SCRIPT,
    )
    app.show(f"""<h1 id=h>Wait</h1><button onclick="post('/notes/7/tidy')">Tidy</button><script>{POST}
        navigator.serviceWorker.register('/worker.js');
        navigator.serviceWorker.oncontrollerchange = () => (h.textContent = 'Ready')</script>""")
    assert app.await_change(10, lambda now: now.screen.title == "Ready").changed
    app.press("Tidy")
    for blocks in (True, False):
        app.device.block_writes(blocks)
        app.show("<h1>Next</h1>", "/next")
        tries, deadline = app.site.requests.count("GET /tried"), time.monotonic() + 10
        while app.site.requests.count("GET /tried") < tries + 2:
            assert time.monotonic() < deadline, app.site.requests
            time.sleep(0.05)
    assert not [request for request in app.site.requests if request.startswith("POST")]


def test_writes_on_loading_are_stopped_and_the_rest_is_listed(app):
    app.show(f"""<h1>Editor</h1><form id=f><input name=title value=Home></form><script>{POST}
        post('/dashboard/17', '{{"team": 1}}'); post('/search'); post('/preferences', '{{"grid": true}}');
        post('/pages/3/render', new FormData(f)); navigator.sendBeacon('/seen'); post('/me', '', {{method: 'PUT'}});
        fetch('/layout').then(() => post('/layout', '{{"wide": true}}'))</script>""")
    assert sorted(sent(app)) == ["POST /dashboard/17", "POST /search"]
    assert app.take_passed_requests() == {"POST /dashboard/{id}": 1, "POST /search": 1}
    assert app.device.take_blocked_writes() == []


def test_a_sign_in_lets_the_credentials_through_and_no_write_after_them(app):
    app.show(f"""<input id=key placeholder=Key><script>{POST}</script><button onclick="post('/challenge')
        .then(() => post('/enter', key.value)).then(() => post('/settings', 'a=1')).then(() => post('/home'))"
        >Enter</button>""")
    app.type_into(app.control("Key"), "hunter2")
    app.without_writes(lambda: app.press("Enter"), unless=True, signs_in=True)
    assert sent(app) == ["POST /challenge", "POST /enter", "POST /home"]


def test_a_permit_ends_with_the_step_that_was_cancelled_under_it(app):
    cancel = threading.Event()
    app.device = cancellable(app.device, cancel)
    app.show(f"<h1>Notes</h1><button onclick=\"post('/notes/7/tidy')\">Tidy</button><script>{POST}</script>")
    with pytest.raises(Cancelled):
        app.without_writes(lambda: (cancel.set(), app.press("Tidy")), unless=True)
    cancel.clear()
    assert app.without_writes(lambda: app.press("Tidy")) == ["POST /notes/{id}/tidy"]
    assert sent(app) == []
