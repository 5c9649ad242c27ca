"""A shared set-up: signing in once, again after a sign-out, and saying so once where it cannot."""

from pathlib import Path

import pytest

from device.virtual import Button, Field, Row, Screen, Text, virtual_device
from tapatlas import running
from tests.executor.play import check, tap, tapped, type_in, write

ORDERS = [tap("text=Orders")], [check("visible", "text=None yet")]
RIGHT = {"password": "open sesame"}


@pytest.fixture
def device(tmp_path, monkeypatch):
    device = virtual_device(
        Screen("home", "Shop", [Row("Orders", "login:orders")]),
        Screen("form", "Sign in", [Field("Password"), Button("Sign in", "back", {"Password": "open sesame"})]),
        Screen("orders", "Orders", [Text("None yet")]),
        Screen("rate", "Enjoying it?", [Button("Rate", "browser"), Button("Later", "back")], "dialog"),
        sign_in="form",
        nag="rate",
    )
    monkeypatch.setattr(running, "open_device", lambda *_: device)
    monkeypatch.chdir(tmp_path)
    steps = [tap("text=Orders"), type_in({"role": "textbox"}, "{{password}}"), tap("text=Sign in"), tap("text=Orders")]
    write(Path("sign_in.json"), steps, ORDERS[1], waitMs=300)
    return device


def suite(**config):
    for name in "abc":
        write(Path(f"{name}.json"), *ORDERS, waitMs=300, dismissDialogs=True, **config)


def run(*names, **options):
    result = running.run_suite(names or ["."], output=".artifacts", screenshots=False, **{"inputs": RIGHT} | options)
    return result, [run.status for run in result.runs]


def test_a_suite_signs_in_once_and_passes_twice_in_a_row(device):
    suite(setup="sign_in.json")
    form = [check("visible", {"role": "textbox"})]
    write(Path("d.json"), ORDERS[0], form, waitMs=300, dismissDialogs=True, setup="sign_in.json", signedOut=True)
    assert run()[1] == ["ok"] * 4
    second, statuses = run()
    assert (second.passed, second.skipped, statuses) == (True, 1, ["ok", "ok", "ok", "skipped"])
    assert tapped(device).count("Sign in") == 1


def test_a_broken_sign_in_page_is_not_taken_for_a_signed_in_app(device):
    write(
        Path("d.json"),
        ORDERS[0],
        [check("visible", "text=Forgot")],
        waitMs=300,
        dismissDialogs=True,
        setup="sign_in.json",
        signedOut=True,
    )
    assert run()[1] == ["fail"]


def test_it_signs_in_again_after_a_sign_out(device):
    suite()

    def expire(result):
        device.phone.app.saved.signed_in = result.scenario != "a"

    result, statuses = run(setup="sign_in.json", on_result=expire)
    assert statuses == ["ok"] * 3 and [run.signed_in for run in result.runs] == [False, True, False]


def test_an_app_that_signs_out_at_every_launch_is_signed_in_in_place_of_the_launch(device, monkeypatch):
    def launch(launch=device.launch):
        device.phone.app.saved.signed_in = False
        launch()

    monkeypatch.setattr(device, "launch", launch)
    steps = [tap("text=Orders"), type_in({"role": "textbox"}, "{{password}}"), tap("text=Sign in")]
    write(Path("sign_in.json"), steps)
    suite(setup="sign_in.json")
    assert run()[1] == ["ok"] * 3


def test_a_wrong_password_is_tried_once_and_said_once(device):
    suite(setup="sign_in.json")
    result, statuses = run(inputs={"password": "wrong-one"})
    assert (result.passed, statuses) == (False, ["fail", "skipped", "skipped"])
    assert "set-up" in result.runs[0].error.message and tapped(device).count("Sign in") == 1


def test_without_a_set_up_a_sign_out_is_said_once(device):
    suite()
    result, statuses = run("a.json", "b.json", "c.json")
    assert statuses == ["fail", "skipped", "skipped"] and "--setup" in result.runs[0].error.next_step
