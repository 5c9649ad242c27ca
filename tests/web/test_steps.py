"""Steps and options that only a browser has, and what an app's own replies say about its text."""

import json
import os
import signal
import socket
import ssl
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import converter
import tapatlas
from schemas.errors import DeviceError
from tests.executor.play import check, play, step, type_in, write
from tests.web.sites import QUICK, Reply, Site, serving


def test_a_search_step_needs_the_list_to_be_filtered(web):
    rows = "".join(f"<li><a href=/teas/{n}>{tea} tea</a>" for n, tea in enumerate(("Green", "Black", "White")))
    script = "for (row of document.querySelectorAll('li')) row.hidden = !row.innerText.includes(this.value)"
    search = [step("find", anyItem={"route": "/teas/{id}"})]
    for handler, passes in ((script, True), ("", False)):
        web.site.pages["/"] = f'<h1>Teas</h1><input type=search aria-label=Search oninput="{handler}"><ul>{rows}</ul>'
        assert play(web.device, search, config={"waitMs": 500}).passed == passes


@pytest.mark.parametrize("swallows", ["", "<script>onkeydown = () => false</script>"])
def test_typing_sends_keys_and_loses_none_that_the_page_swallows(web, swallows):
    web.site.pages["/"] = f"<input aria-label=Town onkeyup=\"said.innerText='Keyed'\"><p id=said></p>{swallows}"
    checks = [check("value", "Town", value="Porto"), check("visible", "text=Keyed")]
    assert play(web.device, [type_in({"ariaLabel": "Town"}, "Porto")], checks).passed


def test_a_row_is_named_by_its_words_and_the_browsers_question_is_answered(web):
    row = "<tr><td>{}<td><button onclick=\"confirm('Sure?') && this.closest('tr').remove()\">Remove</button>"
    web.site.pages["/"] = f"<table>{row.format('Green tea')}{row.format('Oat milk')}</table>"
    removal = step("tap", target={"innerText": "Remove", "row": "Oat milk"}, dialog="accept")
    assert play(web.device, [removal], [check("notVisible", "text=Oat milk"), check("visible", "text=Green")]).passed


def suite_text(site, tmp_path):
    tapatlas.crawl(url=site.origin, output=tmp_path / "dump", waits=QUICK)
    files = tapatlas.generate(tmp_path / "dump", tmp_path / "suite").scenarios
    return "".join(file.read_text("utf-8") for file in files)


def test_a_skeleton_is_no_page_and_what_came_in_a_reply_is_not_asserted(browser_program, tmp_path):
    with serving() as site:
        site.pages["/"] = "<h1>Desk</h1><a href=/owner>Owner</a>"
        site.pages["/owner"] = """<main id=view><div style="height:90px;background:#eee"></div></main><script>
fetch('/api/owner').then(r => r.json()).then(o => view.innerHTML = `<h1>Owner</h1><p>Ask first</p><p>${o.name}</p>`)
</script>"""
        site.pages["/api/owner"] = Reply(
            json.dumps({"name": "Maria Lopez"}), headers={"Content-Type": "application/json"}, delay=2.5
        )
        text = suite_text(site, tmp_path)
    assert [page.name for page in converter.load(tmp_path / "dump").pages.values()] == ["Desk", "Owner"]
    assert ("Ask first" in text, "Maria" in text) == (True, False)


def test_a_pages_only_line_is_asserted_unless_it_tells_of_an_absence(browser_program, tmp_path):
    with serving() as site:
        site.pages["/"] = "<h1>Shop</h1><p><a href=/returns>Returns</a><p><a href=/orders>Orders</a>"
        site.pages |= {"/returns": "<h1>Returns</h1><p>Refunds accepted", "/orders": "<h1>Orders</h1><p>No orders yet"}
        text = suite_text(site, tmp_path)
    assert ("Refunds accepted" in text, "No orders" in text) == (True, False)


def test_an_items_own_menu_is_no_list_of_items(browser_program, tmp_path):
    parts = ("Overview", "Members", "Reports", "Files")
    with serving() as site:
        site.pages["/"] = "<h1>Projects</h1>" + "".join(
            f"<p><a href=/p/{n}/overview>{w}</a>" for n, w in enumerate(("Apollo", "Borealis"))
        )
        for number in (0, 1):
            menu = "".join(f"<a href=/p/{number}/{part.lower()}>{part}</a> " for part in parts)
            site.pages |= {f"/p/{number}/{part.lower()}": f"<nav>{menu}</nav><h1>{part}</h1>" for part in parts}
        text = suite_text(site, tmp_path)
    assert {page.name for page in converter.load(tmp_path / "dump").pages.values()} == {"Projects", *parts}
    assert ("innerText: Reports" in text, "example: Reports" in text) == (True, False)


def test_a_consent_wall_in_a_frame_of_another_origin_is_passed(browser_program, tmp_path):
    with serving() as site, serving() as other:
        other.pages["/"] = "<p>We use cookies</p><button onclick=\"parent.postMessage(1, '*')\">Accept all</button>"
        site.pages["/"] = f"""<h1>News</h1><a href=/sport>Sport</a>
<iframe id=wall src={other.origin}/ style="position:fixed;inset:0;width:100%;height:100%;background:#fff"></iframe>
<script>if (localStorage.ok) wall.remove(); onmessage = () => {{ localStorage.ok = 1; wall.remove() }}</script>"""
        site.pages["/sport"] = "<h1>Sport</h1>"
        tapatlas.crawl(url=site.origin, output=tmp_path / "dump", waits=QUICK)
    assert [page.name for page in converter.load(tmp_path / "dump").pages.values()] == ["News", "Sport"]


@pytest.fixture
def scenario(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write(Path("start.json"), [step("launch")], [check("visible", "text=Staging")])


def test_a_certificate_of_ones_own_is_named_as_the_cause_and_can_be_trusted(browser_program, scenario):
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out certificate.pem"
    subprocess.run(request.split(), check=True, capture_output=True)
    secure = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    secure.load_cert_chain("certificate.pem", "key.pem")
    with Site() as site:
        site.socket, site.pages["/"] = secure.wrap_socket(site.socket, server_side=True), "<h1>Staging</h1>"
        threading.Thread(target=site.serve_forever, daemon=True).start()
        url = site.origin.replace("http", "https")
        with pytest.raises(DeviceError, match="certificate"):
            tapatlas.crawl(url=url)
        assert tapatlas.run(scenario, url=url, trust_certificate=True).passed
        site.shutdown()


def test_the_browser_of_a_playwright_server_is_used(browser_program, scenario):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    Path("server.json").write_text(json.dumps({"executablePath": browser_program, "host": "127.0.0.1", "port": port}))
    command = [sys.executable, "-m", "playwright", "launch-server", "--browser=chromium", "--config=server.json"]
    with (
        serving() as site,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as server,
    ):
        try:
            site.pages["/"] = "<h1>Staging</h1>"
            assert tapatlas.run(scenario, url=site.origin, browser=server.stdout.readline().strip()).passed
        finally:
            os.killpg(server.pid, signal.SIGTERM)
