"""No secret of a crawl is written down, however the app shows it."""

import json
from pathlib import Path
from urllib.parse import quote

import pytest

import tapatlas
from device.virtual import Button, Field, Phone, Row, Screen, Spec, Text

KEY = "sk live/Aaa111"


def everything(phone, *said):
    tapatlas.convert("dump")
    files = (path for path in Path("dump").rglob("*") if path.is_file() and path.suffix != ".png")
    return "".join([*said, *(path.read_text("utf-8") for path in files), *map(str, phone.log.logcat)]).lower()


def echoing(label, shown, button="Continue", title="Account"):
    screens = [
        Screen("home", "Home", [Row("Account", "connect")]),
        Screen("connect", title, [Field(label), Button(button, "connected", needs={label: "*"})]),
        Screen("connected", "Connected", [Text(f"Using {shown} now")]),
    ]
    return Phone(Spec("org.example.app", "views", screens))


@pytest.mark.parametrize("shown", [KEY, KEY.upper(), quote(KEY, "")])
@pytest.mark.parametrize("value", [KEY, f"{KEY}\n", KEY.replace(" ", "   ")])
def test_every_value_from_the_environment_is_a_secret(crawl, monkeypatch, value, shown):
    monkeypatch.setenv("KEY", value)
    _, *said = crawl(phone := echoing("Workspace", shown), "-o", "dump", "--input", "Workspace=env:KEY")
    saved = everything(phone, *said)
    assert "using •••••• now" in saved
    assert "aaa111" not in saved


def test_a_fixed_sign_in_code_is_a_secret(crawl):
    phone = echoing("Verification code", "778899", "Log in", "Log in")
    _, *said = crawl(phone, "-o", "dump", "--input", "Verification code=778899")
    saved = everything(phone, *said)
    assert "using •••••• now" in saved
    assert "778899" not in saved


def test_a_set_up_scripts_secret_is_masked_before_the_script_has_run(crawl, monkeypatch):
    screens = [
        Screen("home", "Home", [Text("Last used: sk-live-Aaa111"), Row("Orders", "login:orders")]),
        Screen("form", "Sign in", [Field("Token"), Button("Go", "back", needs={"Token": "sk-live-Aaa111"})]),
        Screen("orders", "Orders"),
    ]
    steps = [
        {"command": "tap", "args": {"target": "text=Orders"}},
        {"command": "act", "args": {"name": "type", "target": "text=Token", "value": "{{TOKEN}}"}},
        {"command": "tap", "args": {"target": "text=Go"}},
    ]
    Path("in.json").write_text(json.dumps({"meta": {"name": "in"}, "steps": steps}))
    monkeypatch.setenv("TOKEN", "sk-live-Aaa111")
    phone = Phone(Spec("org.example.app", "views", screens, sign_in="form"))
    _, *said = crawl(phone, "-o", "dump", "--setup", "in.json")
    saved = everything(phone, *said)
    assert "last used: ••••••" in saved
    assert "aaa111" not in saved
