"""Which requests are stopped while writes are blocked, and which go on."""

import json
import time

import pytest

from device.web.effects import SOCKET, Request
from tests.web.sites import Reply


@pytest.mark.parametrize(
    ("line", "body", "effect"),
    [
        ("DELETE /search", "", "writes"),
        ("GET /a?_method=delete", "", "writes"),
        ("POST /g", {"query": '# mutation\nquery Q { a(b: "} mutation") { id } }'}, "reads"),
        ("POST /g", {"query": "{ a }"}, "reads"),
        ("POST /g", {"query": "fragment F on A { id } mutation { getA { ...F } }"}, "writes"),
        ("POST /g", {"query": "query A { a } mutation B { b }", "operationName": "A"}, "reads"),
        ("POST /g", [{"query": "{ a }"}, {"query": "mutation { b }"}], "writes"),
        ("POST /g", {"operationName": "UserQuery", "extensions": {}}, "reads"),
        ("POST /rpc", {"jsonrpc": "2.0", "method": "user.list"}, "reads"),
        ("POST /rpc", {"jsonrpc": "2.0", "method": "getOrCreateUser"}, "writes"),
        ("POST /rpc", {"jsonrpc": "2.0", "method": "archive"}, "unknown"),
        ("POST /ajax.php", "action=get_posts", "reads"),
        ("POST /books/_search", {"q": "delete"}, "reads"),
        ("POST /shop.Orders/ListOrders", {"shop": 1}, "reads"),
        ("POST /orders", {"pageNum": 1, "pageSize": 20}, "reads"),
        ("POST /auth/refresh", "", "reads"),
        ("POST /search/save", {"page": 1, "size": 2}, "writes"),
        ("POST /list", {"name": "Shopping"}, "unknown"),
        ("POST /boards", {"type": "list"}, "unknown"),
        ("POST /search", None, "unknown"),
        ("POST /api/load-fixtures", {}, "unknown"),
        ("POST /api/search-index", {}, "unknown"),
        ("POST /api/fetchUpdates", {}, "unknown"),
        ("POST /mail/read-all", {}, "unknown"),
        ("POST /ajax.php", "action=load_demo", "unknown"),
        ("POST /api/getUser", {}, "reads"),
        ("POST /api/search-datasets", {"ids": [1]}, "reads"),
        ("POST /api/loadMore", {"offset": 20}, "reads"),
        ("POST /traces/metrics", {"aggregations": ["count"]}, "reads"),
        ("POST /runs", {"filter": "a", "max_results": 5}, "reads"),
        ("POST /views", {"name": "Mine", "filter": "a", "limit": 5}, "unknown"),
        ("POST /settings/user", {"page": 1, "pageSize": 20}, "writes"),
        ("POST /pages/3/edit/preview/", "title=Home", "writes"),
        ("POST /session/create", {}, "unknown"),
        ("POST /g/collect", "e=click", "reports"),
        (f"{SOCKET} /s", "2", "reads"),
        (f"{SOCKET} /s", {"subscribe": "news"}, "reads"),
        (f"{SOCKET} /s", {"type": "subscribe", "payload": {"query": "mutation { a }"}}, "writes"),
        (f"{SOCKET} /s", '42["chat", "hi"]', "unknown"),
    ],
)
def test_a_request_tells_whether_it_reads(line, body, effect):
    method, path = line.split()
    text = json.dumps(body) if isinstance(body, dict | list) else body
    assert Request(method, f"http://a.test{path}", text).effect == effect


POST = "<script>const post = (url, body, more) => fetch(url, {method: 'POST', body, ...more})</script>"


@pytest.fixture
def blocked(web):
    assert web.device.block_writes(True)
    yield web
    web.device.block_writes(False)


def sent(web):
    return [request for request in web.site.requests if not request.startswith("GET")]


def stopped_by(web, label):
    web.press(label)
    assert web.device.await_idle(10)
    return web.device.take_blocked_writes()


def test_each_way_of_writing_is_stopped_and_the_page_goes_on(blocked):
    script = {"Content-Type": "text/javascript"}
    blocked.site.pages["/w.js"] = Reply("onmessage = (e) => fetch(e.data, {method: 'POST'})", headers=script)
    ways = {
        "POST /form": "f.submit()",
        "DELETE /items/{id}": "fetch('/items/7', {method: 'DELETE'})",
        "PUT /xhr": "x = new XMLHttpRequest(); x.open('PUT', '/xhr', false); x.send()",
        "POST /beacon": "navigator.sendBeacon('/beacon')",
        "POST /late": "setTimeout(() => post('/late'), 300)",
        "POST /first": "post('/first'); history.pushState(0, '', '/done')",
        "POST /worker": "worker.postMessage('/worker')",
        "POST /service": "service.active.postMessage('/service')",
    }
    blocked.show(
        f"""{POST}<h1>Home</h1><form id=f method=post action=/form></form><script>worker = new Worker('/w.js');
        navigator.serviceWorker.register('/w.js').then((made) => service = made)</script>"""
        + "".join(f'<button onclick="{code}">Way {n}</button>' for n, code in enumerate(ways.values()))
    )
    for n, request in enumerate(ways):
        assert stopped_by(blocked, f"Way {n}") == [request]
    assert (blocked.look().screen.title, sent(blocked), blocked.device.take_crashes(True)) == ("Home", [], [])
    blocked.device.block_writes(False)
    assert (stopped_by(blocked, "Way 0"), sent(blocked)) == ([], ["POST /form"])


def test_reads_and_what_the_page_sends_by_itself_go_on(blocked):
    blocked.show(f"""{POST}<script>post('/boot', 'n=1');
        setInterval(() => window.due && post(due, due = ''), 30)</script>
        <button onclick="post('/g', '{{ books {{ id }} }}')">Query</button>
        <button onclick="post('/boot', 'n=2')">Again</button><button onclick="due = '/beat'">Timer</button>
        <a href=/shelf onclick="history.pushState(0, '', href); post('/shelf'); return false">Route</a>""")
    assert [stopped_by(blocked, label) for label in ("Query", "Again", "Timer", "Route")] == [[]] * 4
    assert sent(blocked) == ["POST /boot", "POST /g", "POST /boot", "POST /beat", "POST /shelf"]


def test_a_write_that_is_put_off_is_stopped_but_not_held_against_the_next_tap(blocked):
    blocked.show(f"""{POST}<button onclick="setTimeout(() => (post('/bin'), this.remove()), 1600);
        onpagehide = () => (post('/flush', '', {{keepalive: true}}), navigator.sendBeacon('/flush'))">Bin</button>
        <button>Other</button>""")
    blocked.device.tap(blocked.control("Bin").point)
    blocked.device.tap(blocked.control("Other").point)
    while "Bin" in blocked.look().xml:
        time.sleep(0.1)
    blocked.show("<h1>Next</h1>", "/next")
    assert (blocked.device.take_blocked_writes(), sent(blocked)) == ([], [])


def test_a_websocket_message_is_judged_like_a_request(blocked):
    blocked.show("""<script>socket = new WebSocket(`ws://${location.host}/live`)</script>
        <button onclick="socket.send('erase'); socket.send('ping')">Send</button>""")
    assert (stopped_by(blocked, "Send"), sent(blocked)) == (["WEBSOCKET /live"], ["MESSAGE ping"])
