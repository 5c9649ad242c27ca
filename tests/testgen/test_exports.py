"""Each export says what the plan says, and screen copy stays text in it."""

import json
import re
import runpy
import shlex
import subprocess
import sys
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest
import yaml
from lxml import etree
from uiautomator2._selector import Selector

from converter import load
from device.virtual import Button, Field, Phone, Row, Screen, Setup, Spec, Strip, Switch, VirtualDevice
from device.virtual.wire.rpc import Rpc
from device.virtual.wire.shell import Shell
from schemas.errors import InputError
from testgen.formats.markdown import escaped
from testgen.formats.xpaths import quoted
from testgen.writing.rendering import format_for
from tests.testgen.apps import AWKWARD, INPUTS, awkward, first_crawl, run, shop, suite_of, without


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
        assert (header["appId"], commands[0]) == (
            "org.example.awkward",
            {"launchApp": {"permissions": {"all": "unset"}}},
        )
        assert "${" not in source


def commands_of(file):
    return list(yaml.safe_load_all(file.read_text("utf-8")))[1]


def test_maestro_signs_in_once_scrolls_and_checks_the_content(tmp_path):
    flows = {name: commands_of(file) for name, file in suite_of(shop, tmp_path, format="maestro")}
    typing = commands_of(tmp_path / flows["orders"][0]["runFlow"])[-1]["runFlow"]
    assert typing["commands"][0] == {"assertTrue": "${typeof INPUT_NAME !== 'undefined'}"}
    assert typing["when"] == {"visible": typing["commands"][1]["tapOn"]}
    hiding = typing["commands"][typing["commands"].index({"inputText": "${INPUT_PASSWORD}"}) + 1]["runFlow"]
    assert (list(hiding["when"]), hiding["commands"]) == (["visible"], ["hideKeyboard"])
    assert {"tapOn": {"text": "Agree", "optional": True}} in flows["help"]
    assert {"assertVisible": {"text": "We answer in a day"}} in flows["help"]
    assert {"scrollUntilVisible": {"element": {"text": "Option O"}, "direction": "DOWN"}} in flows["settings"]
    assert {"scrollUntilVisible": {"element": {"text": "Storage"}, "direction": "DOWN"}} in flows["storage"]
    assert {"longPressOn": {"id": r"org\.example\.shop:id/card", "index": 0}} in flows["actions"]


def finder():
    topics = ["Arts", "Books", "Cars", "Dance", "Earth", "Films"]
    home = [
        Strip(*(Button(topic, topic) for topic in topics)),
        Field("Search", enter="found"),
        Row("Gifts 🎁", "gifts"),
    ]
    pages = [Screen(name, f"{name} page", [Switch(name[::-1].lower())]) for name in (*topics, "found", "gifts")]
    return Spec("org.example.finder", "flutter", [Screen("home", "Home", home), *pages], inputs={"Search": "tea"})


def test_maestro_keeps_the_keyboard_for_enter_takes_any_emoji_and_swipes_on_the_strip(tmp_path):
    flows = {name: commands_of(file) for name, file in suite_of(finder, tmp_path, format="maestro")}
    assert flows["found"][4:6] == [{"inputText": "${INPUT_SEARCH}"}, {"pressKey": "Enter"}]
    assert re.fullmatch(flows["gifts"][1]["tapOn"]["text"], "Gifts 🎁")
    repeat = flows["Films"][1]["repeat"]
    assert repeat["while"] == {"notVisible": {"text": "Films"}}
    assert 10 <= int(repeat["commands"][0]["swipe"]["start"].split(", ")[1].rstrip("%")) <= 16  # the strip's height


def test_maestro_is_refused_for_a_web_app():
    app_map = replace(load(first_crawl(shop).dump), platform="web")
    with pytest.raises(InputError, match="could not pass on this web app") as refusal:
        format_for("maestro", app_map)
    assert "playwright" in refusal.value.next_step


class Uiautomator2:
    """The few calls that the export makes, sent to the virtual phone's server."""

    def __init__(self, phone):
        self.phone, self.device, self.rpc = phone, VirtualDevice(phone), Rpc(phone)
        self.jsonrpc = SimpleNamespace(swipePoints=lambda *arguments: self.rpc.call("swipePoints", arguments))

    def shell(self, command):
        line = command if isinstance(command, str) else shlex.join(command)
        return SimpleNamespace(output=Shell(self.phone).run(line).decode(), exit_code=0)

    def dump_hierarchy(self, max_depth):
        return self.device.hierarchy()

    def click(self, x, y):
        self.device.tap((x, y))

    def long_click(self, x, y, seconds):
        self.device.long_press((x, y))

    def press(self, code):
        self.device.key({4: "back", 66: "enter"}[code])

    def __call__(self, **fields):
        return SimpleNamespace(
            set_text=lambda text: self.rpc.call("setText", [Selector(**fields), text]),
            exists=lambda: self.rpc.call("exist", [Selector(**fields)]),
        )


def run_pytest_file(file, phone, monkeypatch):
    monkeypatch.setattr(time, "sleep", phone.clock.sleep)
    app = runpy.run_path(str(file.with_name("conftest.py")))["App"](Uiautomator2(phone), INPUTS | {"Search": "tea"})
    (test,) = [value for name, value in runpy.run_path(str(file)).items() if name.startswith("test_")]
    test(app)
    return phone.screen


@pytest.mark.parametrize("build", [shop, awkward, finder])
def test_pytest_files_pass_and_import_nothing_of_ours(build, tmp_path, monkeypatch):
    files = suite_of(build, tmp_path, format="pytest")
    assert [run_pytest_file(file, Phone(build()), monkeypatch) for _, file in files] == [name for name, _ in files]
    imported = {
        name
        for file in tmp_path.glob("*.py")
        for name in re.findall(r"(?m)^(?:from|import) (\w+)", file.read_text("utf-8"))
    }
    assert imported == {"contextlib", "os", "re", "shlex", "time", "unicodedata", "pytest", "uiautomator2", "lxml"}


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


def test_a_pytest_file_names_all_that_its_page_has_lost(tmp_path, monkeypatch):
    settings = dict(suite_of(shop, tmp_path, format="pytest"))["settings"]
    with pytest.raises(pytest.fail.Exception, match=r"missing: .*Option B.*Option O"):
        run_pytest_file(settings, Phone(without(shop(), "settings", "Option B", "Option O")), monkeypatch)


def test_a_pytest_file_keeps_its_password_out_of_the_log_and_does_not_save_it(tmp_path, monkeypatch):
    orders = dict(suite_of(shop, tmp_path, format="pytest"))["orders"]
    phone = Phone(shop(), setup=Setup(saves_passwords=True))
    assert [run_pytest_file(orders, phone, monkeypatch) for _ in range(2)] == ["orders", "orders"]
    log = "\n".join(map(str, phone.log.logcat))
    assert (INPUTS["Name"] in log, INPUTS["Password"] in log) == (True, False)
    assert not any(level for name, level in phone.properties.items() if name.startswith("log.tag."))
    with pytest.raises(pytest.fail.Exception, match="would log it"):
        run_pytest_file(orders, Phone(shop(), setup=Setup(ignores_log_levels=True)), monkeypatch)


@pytest.mark.parametrize("plugins", [[], ["-p", "has_a_device"]])
def test_pytest_starts_beside_a_plugin_that_has_a_device_option(tmp_path, plugins):
    suite_of(awkward, tmp_path, format="pytest")
    plugin = "def pytest_addoption(parser):\n    parser.getgroup('browser').addoption('--device')\n"
    (tmp_path / "has_a_device.py").write_text(plugin)
    command = [sys.executable, "-m", "pytest", "-p", "no:playwright", *plugins, "--collect-only", "--device=abc"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert f"{len(awkward().screens)} tests collected" in done.stdout, done.stderr


def test_markdown_has_the_copy_in_corner_brackets(tmp_path):
    files = dict(suite_of(awkward, tmp_path, format="markdown"))
    for number, words in enumerate(AWKWARD):
        text = files[f"page {number}"].read_text("utf-8")
        assert re.sub(r"\\(.)", r"\1", re.search("Tap 「(.*)」", text)[1]) == words
    assert escaped("*b* <i>_u_ a_b &amp;\n# x #") == r"\*b\* \<i\>\_u\_ a_b \&amp; # x \#"
