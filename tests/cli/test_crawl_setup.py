import json

import tapatlas
from device.virtual import Button, Field, Phone, Row, Screen, Spec, VirtualDevice


def test_a_set_up_scenario_signs_in_past_the_launch_dialogs(tmp_path, monkeypatch):
    screens = [
        Screen("home", "Home", [Row("Orders", "login:orders")]),
        Screen("terms", "Privacy", [Button("Accept", "back")], "dialog"),
        Screen("rate", "Enjoying it?", [Button("Rate", "browser"), Button("Later", "back")], "dialog"),
        Screen("sign in", "Sign in", [Field("Code"), Button("Go", "back", needs={"Code": "42"})]),
        Screen("orders", "Orders"),
    ]
    phone = Phone(Spec("org.example.app", "views", screens, first_run="terms", nag="rate", sign_in="sign in"))
    monkeypatch.setattr("device.android.connect", lambda *_: VirtualDevice(phone))
    steps = [
        {"command": "tap", "args": {"target": "text=Accept"}},  # the crawl has done this already
        {"command": "tap", "args": {"target": "text=Orders"}},
        {"command": "act", "args": {"name": "type", "target": "text=Code", "value": "42"}},
        {"command": "tap", "args": {"target": "text=Go"}},
    ]
    (tmp_path / "in.json").write_text(json.dumps({"meta": {"name": "in"}, "steps": steps}))
    stats = tapatlas.crawl("org.example.app", tmp_path / "dump", setup=tmp_path / "in.json")
    assert (stats.pages_committed, stats.complete) == (3, True)
    assert ("rate", "Later") in phone.taps
