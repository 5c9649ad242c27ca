"""`tapatlas doctor` against the virtual phone: each way that a set-up fails has its own message."""

import json
import socket
import sys
from dataclasses import replace

import pytest

from device.android import AndroidDevice, settings
from device.android.selftest import SETTINGS
from device.virtual import Phone, Setup, serve
from device.virtual.demo import PACKAGE, demo_app
from tapatlas.cli.main import main


def phone(serial="emulator-5554", **setup):
    return Phone(demo_app(), serial=serial, setup=Setup(other_apps=("com.tencent.mm", "com.android.mms"), **setup))


@pytest.fixture
def doctor(capsys):
    def doctor(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(["doctor", *arguments])
        printed = capsys.readouterr()
        return ended.value.code, printed.out + printed.err

    return doctor


@pytest.fixture
def failure(doctor):
    def failure(*arguments):
        status, output = doctor("--json", *arguments)
        [check] = [check for check in json.loads(output)["checks"] if not check["ok"]]
        assert status == 3
        assert check["next_step"]
        return f"{check['name']}: {check['detail']} {check['next_step']}"

    return failure


@pytest.fixture
def no_server(monkeypatch):
    """A port that is ours and that nothing listens on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ANDROID_ADB_SERVER_HOST", "127.0.0.1")
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(held.getsockname()[1]))
        monkeypatch.setenv("ADBUTILS_ADB_PATH", "no-such-adb")
        yield


def test_a_sound_phone_is_ready_and_untouched(doctor):
    sound = phone()
    sound.launch()
    with serve(sound):
        status, output = doctor()
    assert status == 0
    assert "\n  com.tencent.mm\n" in output
    assert output.endswith(f"tapatlas build --package {PACKAGE}\n")
    assert (sound.taps, sound.screen, sound.log.unsupported) == ([], "recipes", {})


def test_json(doctor):
    with serve(phone("a"), phone("b")):
        status, output = doctor("--json", "--device", "b", "--package", PACKAGE)
    report = json.loads(output)
    assert (status, report["version"], report["ok"], report["serial"]) == (0, 1, True, "b")
    assert [check["name"] for check in report["checks"]] == [
        "adb", "phone", "screen", "automation", "input", "dump", "apps", "package",
    ]  # fmt: skip
    assert isinstance(report["dump_seconds"], float)
    assert PACKAGE in report["apps"]


@pytest.mark.parametrize(
    ("phones", "arguments", "message"),
    [
        ([], [], "phone: No phone is connected"),
        ([{"state": "unauthorized"}], [], "accept the USB debugging prompt"),
        ([{"state": "offline"}], [], "is offline"),
        ([{"state": "no permissions"}], [], "udev rule"),
        ([{"state": "recovery"}], [], "in the state 'recovery'"),
        ([{"serial": "a"}, {"serial": "b"}], [], "2 phones are connected: a, b. Choose one with --device"),
        ([{"serial": "a"}], ["--device", "b"], "'b' is not connected. Choose one of a"),
        ([{"other_client": True}], [], "automation: Another automation tool"),
        ([{"refuses_input": True}], [], "USB debugging (Security settings)"),
        ([{}], ["-p", "org.exmple.pantri"], f"Did you mean {PACKAGE}?"),
        ([{}], ["-p", "pantry"], f"Did you mean {PACKAGE}?"),
        ([{}], ["-p", "com.zzz.qq"], "not installed on emulator-5554. `tapatlas doctor`"),
        ([{}], ["-p", "com.tencent.mm"], "has no launcher activity"),
    ],
)
def test_set_up_faults(failure, phones, arguments, message):
    with serve(*(phone(**setup) for setup in phones)):
        assert message in failure(*arguments)


def test_a_locked_screen(failure, monkeypatch):
    locked = phone()
    locked.lock()
    monkeypatch.setattr("tapatlas.checkup.SystemClock", lambda: locked.clock)
    with serve(locked):
        assert "screen: The screen of emulator-5554 is locked" in failure()


def test_a_call(failure):
    ringing = phone()
    ringing.ring()
    with serve(ringing):
        assert "screen: A call is on the screen" in failure()
    assert ringing.harm == []


def test_empty_dumps(failure):
    blank = phone()
    blank.faults.empty_dumps = 3
    with serve(blank):
        assert "dump: The phone's view tree is empty" in failure()


def test_no_adb(failure, no_server):
    assert "adb: adb was not found" in failure()


def test_an_adb_that_starts_no_server(failure, no_server):
    assert "No adb server answers at 127.0.0.1" in failure("--adb-path", sys.executable)


@pytest.mark.parametrize(
    ("arguments", "port", "message"),
    [
        (["--adb-path", "no/such/adb"], None, "no program at"),
        (["-p", "my app"], None, "not a package name"),
        ([], "abc", "not a port number"),
    ],
)
def test_bad_input(doctor, no_server, monkeypatch, arguments, port, message):
    if port:
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", port)
    status, output = doctor(*arguments)
    assert status == 2
    assert message in output


def test_a_phones_words_cannot_drive_the_terminal(doctor):
    with serve(phone("a\x1b[2J")):
        _, output = doctor()
    assert r"a\x1b[2J" in output


@pytest.fixture
def settings_phone(monkeypatch):
    """The demo app stands in for Settings."""
    setup = Setup(other_apps=("com.tencent.mm",))
    tested = Phone(replace(demo_app(), package=SETTINGS), serial="R58M123ABC", setup=setup)
    monkeypatch.setattr("tapatlas.checkup.SystemClock", lambda: tested.clock)
    with serve(tested):
        yield tested


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_the_self_test_passes_changes_nothing_and_names_nothing_personal(doctor, settings_phone, options):
    before = dict(settings_phone.settings)
    status, output = doctor("--self-test", "--device", "R58M123ABC", *options)
    assert status == 0
    assert "Virtual Phone, Android 14" in output and "stays out of the phone's log" in output
    assert not [word for word in ("skipped", "R58M123ABC", "tencent", "launcher3", "risotto") if word in output]
    assert (settings_phone.settings, settings_phone.properties, settings_phone.harm) == (before, {}, [])
    assert {control for _, control in settings_phone.taps} == {"Search", "Dish or ingredient"}
    assert settings_phone.app.saved.values["Dish or ingredient"] == ""
    assert (settings_phone.screen, settings_phone.log.unsupported) == ("", {})
    assert settings_phone.now() < 60


def always_fling(phone, patch):
    swipe = AndroidDevice.swipe
    patch.setattr(AndroidDevice, "swipe", lambda *arguments: swipe(*arguments, fling=True))


@pytest.mark.parametrize(
    ("seed", "message"),
    [
        (always_fling, "swipe: Expected the list to move 483 px, as the finger did, but it coasted"),
        (lambda phone, patch: patch.setattr(phone.app, "scroll", lambda *_: None), "swipe: Expected the list to move"),
        (lambda phone, _: setattr(phone.app.screens["recipes"], "secure", True), "screenshot: Expected a screenshot"),
        (lambda phone, _: setattr(phone, "reroute", lambda *_: ""), "tap: Expected a text field"),
        (lambda phone, _: setattr(phone.app, "corrupt", True), "launch: com.android.settings did not start"),
        (lambda phone, _: setattr(phone.setup, "ignores_log_levels", True), "secrets: The secret was not typed"),
        (lambda _, patch: patch.setattr(settings, "silence_server_log", lambda *_: None), "secrets: Expected a typed"),
        (lambda phone, _: setattr(phone.setup, "refuses_input", True), "input: The phone (serial) refuses taps"),
    ],
)
def test_the_self_test_names_a_seeded_fault(failure, settings_phone, monkeypatch, seed, message):
    seed(settings_phone, monkeypatch)
    said = failure("--self-test")
    assert message in said
    assert settings_phone.serial not in said


def test_the_self_test_on_a_phone_without_settings(failure):
    with serve(phone()):
        assert "launch: com.android.settings is not installed on (serial). `tapatlas doctor`" in failure("--self-test")


def test_apps_are_counted_beside_a_secure_folder_and_a_serial_is_quoted(doctor):
    with serve(phone("adb-X (2)._tcp", secure_folder=True)):
        status, output = doctor("--device", "adb-X (2)._tcp")
    assert status == 0
    assert "3 installed" in output
    assert output.replace('"', "'").endswith("--device 'adb-X (2)._tcp'\n")


def test_a_self_test_that_cannot_begin_names_no_serial_and_no_app(failure):
    with serve(phone("R58M", state="unauthorized")):
        assert "The phone (serial) has not authorised" in failure("--self-test")
    with serve(phone()):
        assert "tencent" not in failure("--self-test", "-p", "com.tencnt.mm")
