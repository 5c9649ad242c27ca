"""Commands, assertions, results and secrets."""

import hashlib
import json
import math
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from device.virtual import Button, Drop, Field, Gap, Icon, Row, Screen, Switch, Text, virtual_device
from executor.results.determinism import judge
from executor.results.junit import junit_xml
from executor.scripts.faults import InvalidScenario
from tests.executor.play import VISOR_SCENARIO, VISOR_SIGNATURE, check, play, step, tap, tapped, type_in

QUICK = {"waitMs": 300}
SECRET = "hunter2-<&>"


def notes(**spec):
    return virtual_device(
        Screen(
            "home",
            "Notes",
            [
                Row("Shopping", "note", hold="menu"),
                Button("Save", toast="Note saved"),
                Switch("Pinned", on=True),
                Switch("Shared"),
                Field("Find", enter="note"),
                Field("Code", deaf=True),
                Row("Account", "sign in"),
                Row("Scan", "ask:note"),
            ],
            lead=Icon("Open drawer", "drawer"),
        ),
        Screen("drawer", "", [Row("Labels"), Row("Settings", "settings")], "drawer"),
        Screen("settings", "Settings", [Row("Appearance")]),
        Screen("note", "Shopping", [Text("Milk")]),
        Screen("menu", "", [Row("Duplicate", "back")], "menu"),
        Screen("sign in", "Sign in", [Field("User"), Field("Password"), Gap(1200), Button("Enter", "hello")]),
        Screen("hello", "Welcome", [Text("Signed in"), Text(f"Your key is {SECRET}")]),
        links={"notes://shopping": "note"},
        **spec,
    )


def test_visors_scenario_has_visors_signature():
    result = play(notes(), VISOR_SCENARIO["steps"], VISOR_SCENARIO["assertions"], VISOR_SCENARIO["config"])
    assert (result.status, result.seed, result.determinism_signature) == ("ok", 1, VISOR_SIGNATURE)


def test_the_details_of_visors_commands(tmp_path):
    steps = [
        step("tap", x=0.5, y=0.1375, normalized=True),
        step("act", name="back"),
        type_in("id=find", 12),
        step("navigate", to="notes://shopping"),
        step("screenshot", label="the end"),
        step("source"),
    ]
    result = play(notes(), steps, [check("visible", "text=Milk")], output=tmp_path)
    picture, tree = map(Path, result.artifacts)
    width, height = Image.open(picture, formats=["PNG"]).size
    assert result.passed
    assert [record.details["args"] for record in result.steps] == [
        {"x": 540, "y": 330, "normalized": True},
        {"name": "back"},
        {"name": "type", "target": "id=find", "value": 12},
        {"to": "notes://shopping"},
        {"label": "the end", "file": "the end.png", "path": str(picture), "width": width, "height": height},
        {"label": "source", "file": "s6.xml", "path": str(tree), "format": "xml", "bytes": tree.stat().st_size},
    ]


def test_the_signature_can_be_worked_out_from_the_saved_result(tmp_path):
    steps = [tap({"innerText": "SHOPPING"}), step("screenshot", label="购物"), tap("text=Bread")]
    runs = [play(notes(), steps, [check("visible", {"innerText": "Milk"})], QUICK, output=tmp_path) for _ in range(2)]
    saved = json.loads(Path(runs[0].folder, "result.json").read_text("utf-8"))
    del saved["steps"][1]["details"]["args"]["path"]
    hashed = [{key: record[key] for key in ("id", "command", "status", "details")} for record in saved["steps"]]
    payload = {"platform": "android", "steps": hashed, "assertions": saved["assertions"]}
    text = json.dumps(payload, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
    assert {run.determinism_signature for run in runs} == {hashlib.sha256(text.encode()).hexdigest()}


def test_long_press_key_launch_and_the_action_form():
    device = notes()
    steps = [
        step("launch"),
        {"action": {"type": "longPress", "selector": {"innerText": "Shopping"}}},
        step("assert", **check("visible", "text=Duplicate")),
        step("key", key="back"),
        {"action": {"type": "fill", "selector": {"placeholder": "Find"}, "value": "牛奶"}},
        step("key", key="enter"),
    ]
    assert play(device, steps).passed
    assert (device.phone.screen, device.phone.launches) == ("note", 1)


def test_a_failed_step_and_a_failed_assertion_end_in_assertion_error(tmp_path):
    result = play(
        notes(), [tap("text=Shoping"), tap("text=Account")], [check("visible", "text=Milk")], QUICK, output=tmp_path
    )
    assert (result.status, result.error.code) == ("fail", "ASSERTION_ERROR")
    assert [(record.status, bool(record.details)) for record in result.steps] == [("fail", False), ("ok", True)]
    assert result.assertions[0].details == "Target not visible: text=Milk"
    evidence = result.steps[0].evidence
    assert evidence.candidates[0].words == "Shopping"
    assert "Shopping" in Path(result.folder, evidence.tree).read_text("utf-8")
    assert Image.open(Path(result.folder, evidence.screenshot)).format == "PNG"
    failure = ElementTree.fromstring(junit_xml([result])).find(".//failure")
    assert failure.get("type") == "ASSERTION_ERROR" and failure.get("message") in failure.text
    assert result.steps[0].target == "text=Shoping"


def test_stop_on_error_skips_the_rest():
    device = notes()
    result = play(device, [tap("text=Nothing"), tap("text=Account")], config=QUICK | {"stopOnError": True})
    assert ([record.status for record in result.steps], result.error.code) == (["fail", "skipped"], "ACTION_ERROR")
    assert not tapped(device)


def test_timeout_counts_up_to_the_input_and_not_the_settling_after_it():
    result = play(notes(), [tap("text=Save"), step("wait", ms=1500)], config={"timeoutMs": 1000})
    assert [record.status for record in result.steps] == ["ok", "fail"]
    assert result.steps[0].duration_ms > 1000


@pytest.mark.parametrize("toolkit", ["views", "compose", "flutter"])
def test_each_assertion_can_pass_and_fail(toolkit):
    cases = [
        (check("visible", {"innerText": "Shopping"}), ""),
        (check("visible", {"innerText": "Shopping cart"}), "Target not visible"),
        (
            check("visible", {"innerText": "Shop", "rect": {"x": 0, "y": 250, "width": 1080, "height": 160}}),
            "Target not visible",
        ),
        (check("notVisible", {"innerText": "Shopping list"}), ""),
        (check("notVisible", "text=Shop"), "Target still visible"),
        (check("text", "text=Shop", value="Shopping"), ""),
        (check("text", "text=Shop", value="Shop"), "Text is not 'Shop'"),
        (check("text", {"role": "textbox"}, value=""), "Target is ambiguous"),
        (check("checked", "text=Pinned"), ""),
        (check("checked", {"innerText": "Shared"}, value=False), ""),
        (check("checked", "text=Shared"), "Target not checked"),
        (check("checked", "text=Account", value=False), "Target cannot be checked"),
        (check("glows", "text=Shopping"), "Unsupported assertion type"),
    ]
    result = play(notes(toolkit=toolkit), [step("launch")], [assertion for assertion, _ in cases], QUICK)
    assert [a.details.partition(":")[0] for a in result.assertions] == [details for _, details in cases]


def test_an_assertion_waits_for_its_target():
    slow = Screen("slow", "Working", [Text("Soon"), Button("Help")], lasts=3, then="done")
    device = virtual_device(
        Screen("home", "Home", [Button("Go", "slow")]), slow, Screen("done", "Done", [Text("Ready")])
    )
    assert play(device, [tap("text=Go")], [check("visible", "text=Ready")]).passed


def test_a_toast_counts_only_for_the_step_that_caused_it():
    toast = check("toast", "Note saved")
    assert play(notes(), [tap("text=Save"), step("assert", **toast), step("wait", ms=10)], [toast]).passed
    stale = play(notes(), [tap("text=Save"), tap("text=Shared")], [toast], QUICK)
    assert stale.assertions[0].details == "No toast said: Note saved"


def test_a_failed_assert_step_is_an_assertion_error():
    result = play(notes(), [step("assert", **check("visible", "text=Milk"))], config=QUICK)
    assert (result.steps[0].status, result.error.code) == ("fail", "ASSERTION_ERROR")


@pytest.mark.parametrize("dismiss", [False, True])
def test_a_permission_prompt_is_answered_only_when_the_scenario_asks(dismiss):
    result = play(notes(), [tap("text=Scan")], [check("visible", "text=Milk")], QUICK | {"dismissDialogs": dismiss})
    assert (result.passed, len(result.dismissed)) == (dismiss, int(dismiss))


def test_a_dialog_is_not_closed_for_the_assertion_that_it_has_gone():
    terms = Screen("terms", "Terms of service", [Text("Please read our terms"), Button("Agree", "back")], "dialog")
    device = virtual_device(Screen("home", "Home", [Row("About")]), terms, first_run="terms")
    config = QUICK | {"dismissDialogs": True}
    assert not play(device, [step("launch")], [check("notVisible", "text=Agree")], config).passed
    assert not play(device, [step("launch")], [check("notVisible", "text=About")], config).passed


def test_a_splash_and_a_countdown_advert_are_waited_out():
    for body in ([Text("Notes, loading soon")], [Button("跳过 {seconds}", "back")]):
        device = virtual_device(
            Screen("home", "Home", [Button("About", toast="Hi")]), Screen("ad", "", body, lasts=9), splash="ad"
        )
        assert play(device, [tap({"innerText": "About"})]).passed
        assert tapped(device)[-1] == "About"


def test_a_field_that_ignores_input_fails_the_step():
    result = play(notes(), [type_in({"placeholder": "Code"}, "1234"), type_in("text=Account", "x")])
    assert "did not take the text" in result.steps[0].error.likely_cause
    assert "is not a text field" in result.steps[1].error.likely_cause


class TestVariables:
    steps = (
        tap("text=Account"),
        type_in({"placeholder": "User"}, "{{who}}"),
        type_in({"placeholder": "Password"}, "{{ word }}"),
        tap({"innerText": "Enter"}),
        step("source"),
        step("screenshot"),
        tap("text=No {{word}} here"),
    )

    @pytest.mark.parametrize(
        ("inputs", "environment"),
        [({"word": SECRET}, {}), ({"word": "env:KEY"}, {"KEY": SECRET}), ({}, {"word": SECRET})],
    )
    def test_a_secret_reaches_the_phone_and_no_file(self, tmp_path, inputs, environment):
        device = notes()
        assertions = [check("visible", "text=key is {{word}}")]
        result = play(device, self.steps, assertions, QUICK, {"who": "ada"} | inputs, environment, tmp_path)
        assert (device.phone.screen, device.phone.log.calls["keyboard hits"]) == ("hello", 0)
        assert [record.details["args"]["value"] for record in result.steps[1:3]] == ["ada", "{{word}}"]
        assert (result.assertions[0].status, result.assertions[0].target) == ("passed", "text=key is {{word}}")
        assert not [file for file in tmp_path.rglob("*.*") if b"hunter2" in file.read_bytes()]

    def test_a_secret_does_not_change_the_signature(self):
        runs = [
            play(notes(), self.steps[:3], inputs={"who": "ada", "word": word}) for word in ("first-one", "other-one")
        ]
        assert runs[0].determinism_signature == runs[1].determinism_signature

    def test_a_missing_one_is_refused_before_the_launch(self):
        device = notes()
        with pytest.raises(InvalidScenario, match=r"\{\{who\}\} has no value.*Did you mean 'whoo'"):
            play(device, self.steps, inputs={"whoo": "ada", "word": SECRET})
        assert device.phone.launches == 0

    def test_a_value_cannot_lead_a_label_out_of_the_folder(self):
        with pytest.raises(InvalidScenario, match="outside"):
            play(notes(), [step("screenshot", label="{{name}}")], inputs={"name": "../../x"})


def test_a_dropped_connection_is_ridden_out_and_a_lost_phone_is_a_target_error():
    device = notes()
    device.phone.faults.drops.append(Drop("tap", landed=True))
    assert play(device, [tap("text=Shopping")]).passed
    assert tapped(device) == ["Shopping"]
    device.phone.faults.drops.append(Drop("tap", offline=math.inf))
    result = play(device, [tap("text=Shopping"), step("wait", ms=1)])
    assert (result.error.code, [record.status for record in result.steps]) == ("TARGET_ERROR", ["fail", "skipped"])


def test_an_app_that_never_starts_is_a_target_error():
    assert play(notes(start="vanishes"), [tap("text=Save")]).error.code == "TARGET_ERROR"


def test_the_gate_needs_both_the_score_and_no_failure():
    failing = [play(notes(), [tap("text=Nothing")], config=QUICK)] * 2
    verdict = judge(failing, 95)
    assert (verdict.determinismScore, verdict.failures, verdict.passed) == (100, 2, False)
    one, other = (play(notes(), [step("wait", ms=ms)]) for ms in (1, 2))
    assert judge([one, one, other], 66.67).passed
    assert judge([other, one, one], 50).determinismScore == 33.33
