"""The driver against a real browser: its tree, its inputs, and what it keeps the tab from doing."""

import contextlib
import io
import socket

import pytest
from PIL import Image

from device.web import open_browser
from navigation.session import DeviceSession
from schemas.errors import DeviceError
from schemas.selector import Selector
from tests.web.sites import QUICK, Reply, serving
from viewtree.identity.similarity import similarity
from viewtree.identity.template import template_of
from viewtree.safety.guard import Guard
from viewtree.safety.interruptions import find_interruption
from viewtree.selectors.building import selectors_for
from viewtree.selectors.matching import find


def test_the_tree_has_what_a_person_sees_and_can_tap(web):
    screen = web.show("""
        <h1><a href=/>Site</a></h1><main><h1>账户 &lt;b&gt;</h1><p>Hello, <b>Ada</b>. <a href=/x>More</a> / </p>
        <button><span>Sign</span> <span>off</span></button>
        <button><svg width=20 height=20><title>Menu</title></svg></button>
        <a href=/y><img alt=Logo width=30 height=30 style=display:block></a>
        <button hidden>Hidden</button><button style=opacity:0>Clear</button><button disabled>Off</button>
        <details><summary>Folded</summary><a href=/z>Inside</a></details>
        <div style=cursor:pointer>Card</div><div id=heard>Listener</div>
        <div style="cursor:pointer;padding:9px"><button>Wrapped</button></div>
        <label style=cursor:pointer><input type=checkbox hidden checked>Styled</label>
        <form><input name=id type=hidden><input name=children type=hidden></form>
        <div id=host>Slotted</div><iframe srcdoc="<button>Framed</button>"></iframe>
        <div style=position:relative><button>Covered</button><div style="position:absolute;inset:0"></div></div>
        <button style=margin-top:900px>Below</button></main>
        <script>heard.addEventListener("click", () => {}); Array.prototype.toJSON = () => "spoilt";
        host.attachShadow({mode: "open"}).innerHTML = "<button><slot></slot></button>"</script>""")
    assert web.labels == [
        *("Site", "More", "Sign off", "Menu", "Logo", "Folded", "Card", "Listener", "Wrapped", "Styled"),
        *("Slotted", "Framed"),
    ]
    assert (screen.title, web.texts) == ("账户 <b>", ["账户 <b>", "Hello, Ada.", "Off"])
    assert (web.control("Styled").kind, web.control("Styled").checked) == ("toggle", True)
    for control, selector in zip(screen.controls, selectors_for(screen), strict=True):
        assert find(selector, screen, "tap").only.control is control
    assert Image.open(io.BytesIO(web.screenshot())).size == screen.frame[2:] == (412, 915)


def test_each_selector_field_has_its_dom_meaning(web):
    screen = web.show("""
        <ul><li hidden>0<li><button>Other</button><li class="row last">
        <button id=b aria-label="Open it" data-testid=t data-row-id=42>Open <i>now</i></button></ul>
        <label for=f>E-mail</label><input id=f type=email name=mail placeholder=you@example.com>
        <input id=g name=mail role=combobox>""")

    def found(**fields):
        match = find(Selector(**fields), screen).only
        return match and match.subject.rid

    box = web.control("Open now").box
    for fields in (
        {"id": "b"},
        {"ariaLabel": "Open it"},
        {"dataTestId": "t"},
        {"dataAttributes": {"row-id": "42"}},
        {"cssSelector": "ul > li.row:nth-child(3) button[data-row-id='42']"},
        {"xPath": "/html/body/ul/li[3]/button[@aria-label='Open it']"},
        {"innerText": "Open now", "tagName": "button", "role": "button"},
        {"rect": {"x": box.left, "y": box.top, "width": box.width, "height": box.height}},
    ):
        assert found(**fields) == "b", fields
    assert found(labelText="E-mail") == found(placeholder="you@example.com") == "f"
    assert found(name="mail", inputType="email") == found(cssSelector="label + input[type=email]") == "f"
    assert (found(name="mail", role="combobox"), found(name="mail"), found(id="b", tagName="a")) == ("g", None, None)


def test_fields_take_text_in_frames_and_shadows_and_a_select_is_a_field(web):
    web.show("""
        <input placeholder=Name value=old><input type=password aria-label=Key>
        <div contenteditable aria-label=Note>x</div><iframe srcdoc="<input placeholder=Framed>"></iframe>
        <select aria-label=Size><option>Small<option>Large</select><div id=host></div><a href=/next>Next</a>
        <script>host.attachShadow({mode: "open"}).innerHTML = "<textarea placeholder=Shadow></textarea>"</script>""")
    for label in ("Name", "Note", "Framed", "Shadow"):
        assert web.type_into(web.control(label), "蓝牙 $x 'y'"), label
    assert web.type_into(web.control("Key"), "hunter2") and "hunter2" not in web.snapshot.xml
    assert web.type_into(web.control("Size"), "Large")
    web.press("Size")
    assert web.press("Next").title == "Not found"  # no list was left open to take the tap


def test_a_swipe_moves_the_page_and_not_the_small_box_under_the_finger(web):
    rows = "".join(f"<a href=/r/{n} style='display:block;height:100px'>Row {n}</a>" for n in range(30))
    screen = web.show(f"""
        <a href=/ style="position:fixed;top:0;left:0;right:0;height:70px;background:#fff">Bar</a>
        <div style="position:fixed;top:770px;left:0;right:0;height:40px;overflow:auto"><p style=height:900px></div>
        {rows}""")
    screen = web.scroll(screen.scrollers("down")[0], "down").screen
    assert web.labels[:2] == ["Bar", "Row 7"]
    assert not screen.scrolls_away(web.control("Bar").node) and not web.control("Bar").cut


@pytest.mark.parametrize(
    "layer",
    [
        "<dialog id=d><h2>Sure?</h2><button>Close</button></dialog><script>d.showModal()</script>",
        "<div style='position:fixed;inset:0;background:#0008'><div style='margin:300px 40px'>"
        "<h2>Sure?</h2><button>Close</button></div></div><script>onkeydown = () => document.body.children[2].remove()"
        "</script>",
        "<div style='position:fixed;inset:5px 0 400px;background:#fff'><h2>Sure?</h2><button>Close</button></div>"
        "<script>onkeydown = () => document.body.children[2].remove()</script>",
    ],
    ids=["declared", "over glass", "hanging"],
)
def test_a_dialog_is_the_front_layer_and_back_closes_it(web, layer):
    screen = web.show(f"<h1>Page</h1><button>Under</button>{layer}")
    assert (screen.shape, screen.title, web.labels) == ("dialog", "Sure?", ["Close"])
    assert find_interruption(screen, Guard(), "lost").control.label == "Close"
    assert web.back().screen.title == "Page"


def test_a_page_is_the_same_with_its_side_panel_shut(web):
    def sign(panel, title="Users"):
        side = f"<nav id=side style='position:sticky;top:0'>{panel}</nav>" if panel else ""
        return template_of(web.show(f"{side}<h1>{title}</h1><a href=/add>Add user</a>"), "/users/")

    web.show("<button>Toggle navigation</button><nav aria-expanded=true>Groups</nav>")
    assert web.control("Toggle navigation").node.expanded  # so the crawler leaves it open
    shut = sign("")
    assert similarity(shut, sign("<input placeholder=Filter><a href=/a>Groups</a>")) >= 0
    assert similarity(shut, sign("", "Guests")) < 0


def test_whatever_leaves_the_site_is_another_app_and_gets_no_request(web):
    away = web.other.origin
    web.site.pages["/hop"] = Reply(status=302, headers={"Location": f"{away}/landing"})
    web.site.pages["/report"] = Reply("a,b", headers={"Content-Disposition": "attachment"})
    web.site.pages["/feed"] = Reply("<rss/>", headers={"Content-Type": "application/rss+xml; charset=utf-8"})
    web.site.pages["/raw"] = Reply("# Read me", headers={"Content-Type": "text/plain"})
    ways = {
        f"<a href={away}/a>": away,
        f"<a href={away}/b target=_blank>": away,
        "<a href=/hop>": away,
        f"<a href=# onclick=\"window.open('{away}/c').focus()\">": away,
        "<a href=/own target=_blank>": "pop-up",
        "<a href=mailto:a@example.com>": "mailto:",
        "<a href=# onclick=\"location = 'tel:1'\">": "tel:",
        "<a href=/file download>": "download",
        "<a href=/report>": "download",
        "<input type=file aria-label='Way 9'><a>": "file chooser",
        "<a href=/feed>": "file",
        "<a href=/raw>": "file",
    }
    web.show("<h1>Home</h1>" + "".join(f"<p>{tag}Way {n}</a>" for n, tag in enumerate(ways)))
    for n, place in enumerate(ways.values()):
        web.press(f"Way {n}")
        if web.snapshot.in_app:
            web.await_change(5)
        assert web.snapshot.screen.front_package == web.foreground().package == place
        assert web.back().screen.title == "Home"
    assert web.other.requests == []
    assert set(web.site.requests) == {"GET /", "GET /hop", "GET /report", "GET /feed", "GET /raw"}
    assert web.device.take_crashes(False) == []


def test_a_frame_of_another_origin_is_shown_but_not_entered(web):
    web.other.pages["/ad"] = "<button>Buy</button>"
    web.show(f"<h1>Home</h1><button>Own</button><iframe src={web.other.origin}/ad></iframe>")
    assert (web.labels, web.other.requests) == (["Own"], ["GET /ad"])


def test_native_dialogs_get_a_no_and_are_read_as_toasts(web):
    web.show("""<h1>Home</h1><p role=status id=s></p><script>onbeforeunload = (e) => e.preventDefault()</script>
        <button onclick="this.textContent = confirm('Really?') ? 'Agreed' : 'Refused'">Ask</button>
        <button onclick="s.textContent = 'Copied'">Tell</button><a href=/next>Next</a>""")
    web.press("Ask")
    assert (web.labels[0], web.device.take_toast(), web.device.take_toast()) == ("Refused", "Really?", None)
    web.press("Tell")
    assert web.device.take_toast() == "Copied"
    assert web.press("Next").title == "Not found"


def test_page_errors_and_5xx_replies_are_crashes(web):
    web.site.pages["/api/7"] = web.site.pages["/broken"] = Reply("<h1>SECRET_KEY</h1>", 500)
    web.show("""<h1>Home</h1><button onclick=nothing.here>Throw</button>
        <button onclick="fetch('/api/7?token=abc')">Fetch</button><a href=/broken>Broken</a>""")
    web.press("Throw"), web.press("Fetch"), web.press("Broken")
    assert not web.snapshot.in_app and "SECRET_KEY" not in web.snapshot.xml
    crashes = web.device.take_crashes(False)
    assert [crash.summary for crash in crashes] == [
        "Uncaught ReferenceError: nothing is not defined",
        "HTTP 500 from GET /api/{id}",
        "HTTP 500 from GET /broken",
    ]
    assert "abc" not in crashes[1].stack
    assert web.back().screen.title == "Home"


def test_a_slow_page_is_waited_for_and_a_posted_one_has_no_address(web):
    web.site.pages["/orders/12"] = Reply("<h1>Order</h1>", delay=2 * QUICK.react)
    web.show("<a href=/orders/12>Slow</a><form method=post action=/orders/12><button>Go</button></form>")
    assert web.press("Slow").title == "Order"
    front = web.foreground()
    assert (front.activity, front.address) == ("/orders/{id}", f"{web.site.origin}/orders/12")
    web.back()
    assert (web.press("Go").title, web.foreground().address) == ("Order", "")


def test_what_sends_or_deletes_is_harm_whatever_it_says(web):
    screen = web.show("""
        <form method=post><button>Go</button><button type=button>Help</button></form>
        <form><input placeholder=Title><button>Create</button><button>Cancel</button></form>
        <form role=search><button>Find</button></form>
        <a href=/x data-method=delete>Tidy</a> <button hx-put=/x>Touch</button> <a href="/x?do=logout">Bye</a>
        <button class="btn btn-primary d-block"><i class="fa fa-trash" style=padding:9px></i></button>
        <button class="btn btn-block float-end clear-both"><i class="fa fa-gear" style=padding:9px></i></button>
        <button>Delete <a href=#/books>it</a></button>
        <div style=cursor:pointer>Erase <i onclick=; style="display:inline-block;padding:9px"></i></div>
        <a href=/users/3/password/>Reset password</a>""")
    harmful = [
        control.label for control in screen.controls if Guard().decide(control, screen).effect in ("commits", "changes")
    ]
    assert harmful == ["Go", "Create", "Tidy", "Touch", "Bye", "", "Delete", "Erase", ""]
    assert "it" not in web.labels


def test_launch_keeps_the_session_and_clearing_the_data_ends_it(web):
    web.site.pages["/in"] = Reply("<h1>In</h1>", headers={"Set-Cookie": "seen=yes"})
    web.site.pages["/"] = "<h1 id=h></h1><script>h.textContent = `${localStorage.who} ${document.cookie}`</script>"
    web.open_link("/in")
    assert web.launch().screen.title == "Ada seen=yes"
    assert not web.back().changed
    web.device.clear_data()
    assert web.launch().screen.title == "undefined"


def test_a_start_page_that_redirects_elsewhere_is_explained(web):
    web.site.pages["/"] = Reply(status=302, headers={"Location": web.other.origin})
    with pytest.raises(DeviceError, match=f"redirects to {web.other.origin}.*--storage-state"):
        web.launch()
    assert web.other.requests == []


def test_a_server_that_is_not_running_is_explained(browser_program):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://me:hunter2@127.0.0.1:{unheard.getsockname()[1]}/"
        with contextlib.closing(open_browser(url, "1280x800")) as device, pytest.raises(DeviceError) as raised:
            device.launch()
    assert "ERR_CONNECTION_REFUSED" in str(raised.value) and "hunter2" not in str(raised.value)


def test_a_section_that_notes_itself_in_the_url_is_no_other_page(web):
    web.show(
        """<h1>Manual</h1><div id=view><p>Welcome.</div><script>
        function unfold(button, hash, add) {
          button.ariaExpanded = true;
          view.innerHTML = (add ? view.innerHTML : "") + `<p>On ${hash}`;
          history.pushState(null, "", `#/${hash}`);
        }</script>
        <button aria-expanded=false onclick="unfold(this, 'loans', true)">Loans</button>
        <button aria-expanded=false onclick="unfold(this, 'fines', true)">Fines</button>
        <button aria-expanded=false onclick="unfold(this, 'staff', false)">Staff</button>""",
        "/manual",
    )
    fronts = [web.press(label) and web.foreground() for label in ("Loans", "Fines", "Staff")]
    assert [front.activity for front in fronts] == ["/manual", "/manual", "/manual#/staff"]
    assert fronts[1].address == f"{web.site.origin}/manual"


def test_an_account_in_the_start_url_answers_the_server_and_leaves_fetch_working(browser_program):
    with serving() as site:
        site.account = "me:p@ss"
        site.pages["/"] = "<h1 id=h></h1><script>fetch('data').then((r) => h.textContent = r.status)</script>"
        site.pages["/data"] = "fine"
        with contextlib.closing(open_browser(site.origin.replace("//", "//me:p%40ss@"))) as device:
            device.block_writes(True)
            assert DeviceSession(device, QUICK).launch().screen.title == "200"


def test_a_page_is_idle_only_after_the_requests_and_timers_that_a_tap_started(web):
    web.site.pages["/slow"] = Reply("late", delay=0.4)
    web.show("""<h1 id=h>Start</h1><p id=p></p><script>setInterval(() => p.textContent = Date.now(), 5)</script>
        <button onclick="setTimeout(() => fetch('/slow').then(() => setTimeout(() => h.innerText = 'Done', 200)), 200)"
        >Go</button>""")
    web.device.tap(web.control("Go").point)
    assert web.device.await_idle(10) and web.look().screen.title == "Done"
