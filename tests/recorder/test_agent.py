"""An agent records a test through the real MCP client."""

import asyncio
import json
import os
import sys
import threading
import time

import pytest

import tapatlas
from device.virtual import INSTANT, Phone, SkippingClock, VirtualDevice, serve
from tapatlas.live.cancelling import Cancelled
from tests.journeys.apps import NOTES, crawl_with_records, notebook
from tests.testgen.apps import run_suite


def converse(phone, talk, *arguments):
    mcp = pytest.importorskip("mcp", reason="needs the mcp extra")

    async def session():
        command = ["-m", "tapatlas", "mcp", *map(str, arguments)]
        server = mcp.StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ), cwd="/")
        async with mcp.Client(server) as client:

            async def ask(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                (content,) = result.content
                return (
                    content
                    if content.type == "image"
                    else content.text
                    if result.is_error
                    else json.loads(content.text)
                )

            await talk(ask, client)

    with serve(phone):
        asyncio.run(session())


def test_a_create_and_check_test_is_saved_passes_and_catches_a_broken_app(tmp_path):
    phone = Phone(notebook(), clock=SkippingClock(), timing=INSTANT)

    async def talk(ask, client):
        assert (await ask("go_to", page="New note"))["status"] == "ok"
        assert (await ask("step", action="type", target={"placeholder": "Title"}, text="Milk"))["status"] == "ok"
        controls = {control["words"]: control for control in (await ask("controls"))["controls"]}
        assert (controls["Title"]["value"], controls["Navigate up"]["effect"]) == ("Milk", "opens")
        assert (await ask("step", action="tap", target=controls["Save"]["target"]))["status"] == "ok"
        assert (await ask("check", type="visible", target="text=Milk"))["status"] == "ok"
        assert (await ask("screenshot")).mime_type == "image/png"
        assert "leads outside" in await ask("save", name="x", file="../out.yaml")
        assert (await ask("save", name="A note is kept", file="tests/note.yaml"))["status"] == "ok"
        prompt = await client.get_prompt("tests_from_requirements", {"requirements": "Notes are kept."})
        assert "Notes are kept." in prompt.messages[0].content.text

    converse(phone, talk, "--map", crawl_with_records().dump, "--folder", tmp_path, "--may", "create")
    file = tmp_path / "tests" / "note.yaml"
    assert run_suite([file], Phone(notebook()), strict=True).status == "ok"
    broken = Phone(notebook(stores=False))
    broken.app.saved.records["note"]["Milk"] = {}  # as the recording left it
    assert run_suite([file], broken, strict=True).status == "fail"


def test_a_cancelled_call_sends_no_further_input_and_keeps_no_read_waiting(tmp_path):
    phone = Phone(notebook(), clock=SkippingClock(), timing=INSTANT)
    there_and_back = [
        {"command": "tap", "args": {"target": "text=About"}},
        {"command": "act", "args": {"name": "back"}},
    ]
    scenario = json.dumps({"meta": {"name": "long"}, "steps": there_and_back * 200})

    async def talk(ask, _):
        running = asyncio.create_task(ask("run", scenario=scenario))
        while not phone.taps and not running.done():
            await asyncio.sleep(0.05)
        assert (await ask("search", words="About"))["total"] > 0 and not running.done()
        running.cancel()
        await ask("where")
        taps = len(phone.taps)
        time.sleep(1)
        assert len(phone.taps) == taps < 200

    converse(phone, talk, "--map", crawl_with_records().dump, "--folder", tmp_path)


@pytest.fixture
def live(monkeypatch, tmp_path):
    def open_app(may):
        phone = Phone(notebook())
        monkeypatch.setattr("device.android.connect", lambda *_: VirtualDevice(phone))
        guide = tapatlas.open_map(crawl_with_records().dump, may=may)
        return tapatlas.LiveApp(guide, output=tmp_path / "runs", folder=tmp_path), phone

    return open_app


def test_may_create_lets_an_agent_delete_its_own_record_and_no_other(live):
    app, phone = live("create")
    app.go_to("New note")
    app.step("type", "text=Title", "Tea {{unique}}")
    app.step("tap", "text=Save")
    app.step("tap", f"text={NOTES[0]}")
    assert app.step("tap", "text=Delete")["status"] == "fail"
    app.step("back")
    steps = [app.step("tap", target) for target in ("text=Tea {{unique}}", "text=Delete", "text=Delete")]
    assert ([step["status"] for step in steps], list(phone.app.saved.records["note"])) == (["ok"] * 3, NOTES)
    app.go_to("Add member")
    app.step("type", "text=Name", "Ada")
    assert (app.step("tap", "text=Send invitation")["status"], phone.harm) == ("fail", [])


@pytest.mark.parametrize(("may", "status"), [("open", "skipped"), ("create", "ok")])
def test_run_takes_a_folder_and_the_servers_permission(live, tmp_path, may, status):
    tapatlas.generate(crawl_with_records().dump, tmp_path / "suite")
    app, phone = live(may)
    runs = {run["file"].partition("_")[2]: run["status"] for run in app.run("suite")["runs"]}
    assert (runs["about.yaml"], runs["new_note_journey.yaml"]) == ("ok", status)
    assert list(phone.app.saved.records["note"]) == NOTES


def test_a_set_event_stops_the_device(live):
    app, phone = live("open")
    app.step("launch")
    assert isinstance(app.cancel, threading.Event)
    app.cancel.set()
    with pytest.raises(Cancelled):
        app.step("tap", "text=About")
    assert phone.taps == []


def test_a_live_app_that_is_given_a_folder_says_how_to_open_it():
    with pytest.raises(tapatlas.InputError, match="open_map"):
        tapatlas.LiveApp("dump")
