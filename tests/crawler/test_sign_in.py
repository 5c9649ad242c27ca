"""Signing in by two steps, the cause that a failed sign-in is given, and inputs that were never used."""

import pytest

from device.virtual import Button, Checkbox, Field, Row, Screen, Text, VirtualDevice
from tapatlas import crawling
from tapatlas.generating import generate
from tapatlas.running import run_suite
from tests.crawler.crawls import crawled, phone_with

ACCOUNT = {"Email": "sam@example.org", "Password": "correct horse"}
INSIDE = Screen("inside", "Orders", [Row("Invoice", "invoice")]), Screen("invoice", "Invoice", [Text("Paid")])


def two_steps(*second_fields):
    name, password = {"Email": ACCOUNT["Email"]}, {"Password": ACCOUNT["Password"]}
    fields = second_fields or [Field("Password")]
    return phone_with(
        Screen("name", "Sign in", [Field("Email"), Button("Next", "password", needs=name), Row("Help", "help")]),
        Screen("password", "Welcome back", [*fields, Button("Sign in", "=inside", needs=password)]),
        Screen("help", "Help", [Text("Ask us")]),
        *INSIDE,
    )


def one_step(*more, name=None, go="=inside", **button):
    log_in = Button("Log in", go, **{"needs": ACCOUNT} | button)
    return phone_with(Screen("form", "Sign in", [name or Field("Email"), Field("Password"), *more, log_in]), *INSIDE)


def test_a_form_of_two_steps_needs_no_script(tmp_path):
    run = crawled(two_steps(), tmp_path, inputs=ACCOUNT)
    assert run.screens == ["help", "inside", "invoice", "name", "password"]
    assert run.path_to("invoice") == ["Next", "Sign in", "Invoice"]
    assert run.stats.warnings == []


def test_the_suite_signs_in_by_both_steps(tmp_path, monkeypatch):
    crawled(two_steps(), tmp_path / "dump", inputs=ACCOUNT)
    generate(tmp_path / "dump", tmp_path / "suite")
    phone = two_steps()
    monkeypatch.setattr("tapatlas.running.open_device", lambda *_: VirtualDevice(phone))
    monkeypatch.setattr("tapatlas.running.serials", lambda *_: ["phone"])
    result = run_suite(tmp_path / "suite", inputs=ACCOUNT, map=tmp_path / "dump", output=tmp_path / "runs")
    assert [run.error for run in result.runs if not run.passed] == []
    assert ("inside", "Invoice") in phone.taps


@pytest.mark.parametrize(
    ("phone", "options", "cause"),
    [
        (one_step(), {"inputs": ACCOUNT | {"Password": "wrong"}}, "the app showed the form again; check the values"),
        (one_step(go="", toast="Account locked"), {}, "the app said “Account locked”"),
        (one_step(), {"avoid": ["Log in"]}, "“Log in” was not tapped, since the rule Log in"),
        (one_step(Checkbox("I am no robot"), needs_tick=True), {}, "the form's button stayed disabled"),
        (one_step(name=Field("Email", deaf=True)), {}, "the field “Email” did not take its value"),
        (one_step(), {"inputs": {"Password": ACCOUNT["Password"]}}, "asks for “Email”, which no --input names"),
        (one_step(Field("Company"), needs={"Company": "*"}), {}, "asks for “Company”, which no --input names"),
        (two_steps(Field("Verification code")), {}, "the next form asks for “Verification code”"),
    ],
)
def test_a_failed_sign_in_names_its_true_cause(tmp_path, phone, options, cause):
    run = crawled(phone, tmp_path, **{"inputs": ACCOUNT} | options)
    assert "inside" not in run.screens
    assert run.stats.warnings[0].startswith("Signing in failed")
    assert cause in run.stats.warnings[0]
    assert not run.stats.complete


def test_an_input_that_fits_no_field_is_the_first_warning(tmp_path):
    run = crawled(one_step(), tmp_path, inputs=ACCOUNT | {"Tenant": "north"})
    assert "invoice" in run.screens
    assert run.stats.unused_inputs == ["Tenant"]
    assert "'Tenant' was never typed" in run.stats.warnings[0]


def test_a_set_up_script_uses_only_the_inputs_that_it_names(tmp_path, monkeypatch):
    (script := tmp_path / "sign_in.yaml").write_text(
        """
meta: {name: Sign in, package: org.example.app}
steps:
  - {id: s1, command: act, args: {name: type, target: {placeholder: Email}, value: "{{user}}"}}
  - {id: s2, command: act, args: {name: type, target: {placeholder: Password}, value: "{{secret}}"}}
  - {id: s3, command: tap, args: {target: text=Log in}}
""",
        "utf-8",
    )
    phone, inputs = one_step(), {"user": ACCOUNT["Email"], "secret": ACCOUNT["Password"], "Tenant": "north"}
    monkeypatch.setattr(crawling, "open_device", lambda *_: VirtualDevice(phone))
    monkeypatch.setattr(crawling, "serials", lambda *_: ["phone"])
    stats = crawling.crawl("org.example.app", tmp_path / "dump", setup=script, inputs=inputs)
    assert ("inside", "Invoice") in phone.taps
    assert stats.unused_inputs == ["Tenant"]
