"""Each export says what the plan says, and screen copy stays text in it."""

import json
import re
import runpy
import shlex
import time
from types import SimpleNamespace

import pytest
import yaml
from lxml import etree

from device.virtual import Button, Phone, Screen, VirtualDevice
from device.virtual.wire.shell import Shell
from testgen.formats.markdown import escaped
from testgen.formats.xpaths import quoted
from tests.testgen.apps import AWKWARD, INPUTS, awkward, shop
from tests.testgen.test_suites import run, suite_of
from viewtree.platforms.parse import parse_windows


def test_visor_scenarios_use_only_what_visor_has_and_pass(tmp_path):
    files = suite_of(awkward, tmp_path, format="visor")
    for _, file in files:
        scenario = json.loads(file.read_text("utf-8"))
        assert {step["command"] for step in scenario["steps"]} <= {"wait", "tap"}
        assert {check["type"] for check in scenario["assertions"]} == {"visible"}
    assert [run(file, Phone(awkward())) for _, file in files] == [name for name, _ in files]
    assert len(files) == len(awkward().screens)


def test_what_visor_cannot_express_is_left_out_and_listed(tmp_path):
    names = {name for name, _ in suite_of(shop, tmp_path, format="visor")}
    assert "help" in names
    assert names.isdisjoint({"actions", "orders", "storage"})
    notes = (tmp_path / "review_notes.md").read_text("utf-8")
    assert all(lack in notes for lack in ("no long press", "no variables", "cannot scroll", "no optional steps"))


@pytest.mark.parametrize("text", [*AWKWARD, "\"'", "{{{'"])
def test_xpath_quoting(text):
    assert etree.fromstring("<a/>").xpath(f"string({quoted(text)})") == text
    assert "{{" not in quoted(text)


def test_maestro_patterns_match_the_copy_alone_and_run_no_script(tmp_path):
    files = dict(suite_of(awkward, tmp_path, format="maestro"))
    for number, words in enumerate(AWKWARD):
        source = files[f"page {number}"].read_text("utf-8")
        header, commands = yaml.safe_load_all(source)
        pattern = commands[1]["tapOn"]["text"]
        assert [other for other in AWKWARD if re.fullmatch(pattern, other)] == [words]
        assert (header["appId"], commands[0]) == ("org.example.awkward", "launchApp")
        assert "${" not in source


def test_maestro_types_from_the_environment_and_scrolls(tmp_path):
    flows = {
        name: list(yaml.safe_load_all(f.read_text("utf-8")))[1]
        for name, f in suite_of(shop, tmp_path, format="maestro")
    }
    assert {"inputText": "${INPUT_PASSWORD}"} in flows["orders"]
    assert {"tapOn": {"text": "Agree", "optional": True}} in flows["help"]
    assert {"scrollUntilVisible": {"element": {"text": "Storage"}, "direction": "DOWN"}} in flows["storage"]
    assert {"longPressOn": {"id": r"org\.example\.shop:id/card", "index": 0}} in flows["actions"]


class Uiautomator2:
    """The few calls that the export makes, on the virtual phone."""

    def __init__(self, phone):
        self.phone, self.device = phone, VirtualDevice(phone)

    def shell(self, command):
        line = command if isinstance(command, str) else shlex.join(command)
        return SimpleNamespace(output=Shell(self.phone).run(line).decode())

    def dump_hierarchy(self, max_depth):
        return self.device.hierarchy()

    def click(self, x, y):
        self.device.tap((x, y))

    def long_click(self, x, y, seconds):
        self.device.long_press((x, y))

    def swipe(self, x1, y1, x2, y2, duration):
        self.device.swipe((x1, y1), (x2, y2), duration)

    def press(self, code):
        self.device.key({4: "back", 66: "enter"}[code])

    def __call__(self, className, packageName, instance):
        nodes = (node for window in parse_windows(self.device.hierarchy()) for node in window.walk())
        field = [node for node in nodes if node.cls == className][instance]
        return SimpleNamespace(set_text=lambda text: self.device.set_text(field, text))


def run_pytest_file(file, phone, monkeypatch):
    monkeypatch.setattr(time, "sleep", phone.clock.sleep)
    app = runpy.run_path(str(file.with_name("conftest.py")))["App"](Uiautomator2(phone), INPUTS)
    (test,) = [value for name, value in runpy.run_path(str(file)).items() if name.startswith("test_")]
    test(app)
    return phone.screen


@pytest.mark.parametrize("build", [shop, awkward])
def test_pytest_files_pass_and_import_nothing_of_ours(build, tmp_path, monkeypatch):
    files = suite_of(build, tmp_path, format="pytest")
    assert [run_pytest_file(file, Phone(build()), monkeypatch) for _, file in files] == [name for name, _ in files]
    imported = {
        name
        for file in tmp_path.glob("*.py")
        for name in re.findall(r"(?m)^(?:from|import) (\w+)", file.read_text("utf-8"))
    }
    assert imported == {"os", "re", "shlex", "time", "unicodedata", "pytest", "uiautomator2", "lxml"}


def test_a_pytest_file_puts_off_a_dialog_that_the_crawl_never_met(tmp_path, monkeypatch):
    spec = shop()
    spec.screens.append(Screen("nag", "Rate us", [Button("Rate", "browser"), Button("Not now", "back")], "dialog"))
    spec.first_run = "nag"
    file = dict(suite_of(shop, tmp_path, format="pytest"))["help"]
    assert run_pytest_file(file, Phone(spec), monkeypatch) == "help"


def test_a_pytest_file_fails_where_its_page_does_not_open(tmp_path, monkeypatch):
    reviews = dict(suite_of(shop, tmp_path, format="pytest"))["reviews"]
    with pytest.raises(pytest.fail.Exception, match="but the screen shows"):
        run_pytest_file(reviews, Phone(shop(release=2)), monkeypatch)


def test_markdown_has_the_copy_in_corner_brackets(tmp_path):
    files = dict(suite_of(awkward, tmp_path, format="markdown"))
    for number, words in enumerate(AWKWARD):
        text = files[f"page {number}"].read_text("utf-8")
        assert re.sub(r"\\(.)", r"\1", re.search("Tap 「(.*)」", text)[1]) == words
    assert escaped("*b* <i>_u_ a_b &amp;\n# x #") == r"\*b\* \<i\>\_u\_ a_b \&amp; # x \#"
