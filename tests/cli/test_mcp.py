"""The MCP server, driven by the SDK's client over standard input and output, and the API beneath it."""

import asyncio
import json
import os
import sys

import pytest

import tapatlas
from device.virtual import Phone, VirtualDevice
from device.virtual.wire.adb import serve
from schemas.errors import InputError
from tests.executor.play import tap, write
from tests.scenes.apps import library
from tests.testgen.apps import INPUTS, first_crawl, shop


def test_a_client_finds_a_page_goes_there_and_confirms_it(tmp_path):
    mcp = pytest.importorskip("mcp", reason="needs the mcp extra")
    phone, dump = Phone(library()), first_crawl(library).dump

    async def converse():
        arguments = ["-m", "tapatlas", "mcp", "--map", str(dump), "-o", str(tmp_path)]
        server = mcp.StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with mcp.Client(server) as client:

            async def ask(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else json.loads(result.content[0].text)

            page = (await ask("search", words="kaifang"))["pages"][0]["page"]
            assert (await ask("describe", page=page))["texts"] == ["开放时间", "节假日安排", "凭证入馆"]
            assert (await ask("path", page="开放时间"))["routes"][0]["page"] == page
            assert (await ask("gaps"))["gaps"][0]["words"] == "清空记录"
            assert "2 pages fit" in await ask("go_to", page="借阅")
            assert phone.taps == []
            assert (await ask("go_to", page=page))["status"] == "ok"
            assert ((await ask("where"))["page"], phone.screen) == (page, "hours")

    with serve(phone):
        asyncio.run(converse())


@pytest.fixture
def live(monkeypatch, tmp_path):
    def open_app(build, inputs=None, **options):
        phone = Phone(build())
        monkeypatch.setattr("device.android.connect", lambda *_: VirtualDevice(phone))
        guide = tapatlas.open_map(first_crawl(build).dump, **options)
        return tapatlas.LiveApp(guide, inputs=inputs, output=tmp_path), phone

    return open_app


@pytest.mark.parametrize(("may", "status"), [("open", "fail"), ("change", "fail"), ("destroy", "ok")])
def test_a_named_tap_that_commits_needs_may_in_a_step_and_in_a_scenario(live, tmp_path, may, status):
    app, phone = live(library, may=may)
    app.go_to("借阅记录")
    (control,) = (control for control in app.controls()["controls"] if control.get("effect") == "commits")
    assert app.step("tap", control["target"])["status"] == status
    assert app.run(write(tmp_path / "clear.json", [tap("text=借阅记录"), tap(control["target"])]))["status"] == status
    assert len(phone.harm) == 2 * (status == "ok")


def test_it_goes_on_from_the_page_in_front_and_signs_in_where_it_must(live):
    app, phone = live(shop, INPUTS)
    assert app.where()["in_app"] is False
    app.go_to("Legal")
    before = len(phone.taps)
    assert (app.go_to("Terms")["name"], len(phone.taps) - before) == ("Terms", 1)
    assert app.step("back")["name"] == "Legal"
    assert (app.go_to("Nothing yet")["status"], phone.screen) == ("ok", "orders")


def test_every_target_names_its_own_control(live):
    app, phone = live(shop)
    app.go_to("Me")
    (icon,) = (control for control in app.controls()["controls"] if not control["words"])
    assert (app.step("tap", icon["target"])["name"], phone.screen) == ("Settings", "settings")


def test_secrets_are_masked_and_the_environment_is_closed(live, monkeypatch):
    monkeypatch.setenv("SHOP_NAME", "very-private")
    monkeypatch.setenv("OTHER", "not-for-clients")
    app, _ = live(shop, {"Name": "env:SHOP_NAME"})
    app.go_to("Sign in")
    target = next(control["target"] for control in app.controls()["controls"] if control["words"] == "Name")
    assert app.step("type", target, "{{Name}}")["status"] == "ok"
    assert "very-private" not in json.dumps([app.controls(), app.step("tap", "text=very-private x")])
    with pytest.raises(InputError, match="has no value"):
        app.step("type", target, "{{OTHER}}")
