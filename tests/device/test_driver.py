"""The Android driver, through the real uiautomator2 and adbutils, against the virtual phone."""

import math
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest

from device import android
from device.android.adb import AdbLink
from device.protocol import KEYS
from device.virtual import Button, Drop, Field, Phone, Row, Screen, Setup, Spec, Text, Timing, serve, system
from device.virtual.wire.rpc import Rpc
from device.virtual.wire.shell import Shell
from schemas.errors import DeviceError, DeviceFault, InputError
from tests.device.hands import fields, find, launched, nodes, tap, words

PACKAGE = "org.example.notes"
HOSTILE_LINK = "notes://open?a=1&b='$(reboot)';c=`x` \"d\""


def notes(toolkit="views", **spec):
    home = [
        Row("Form", "form"),
        Button("Pay", "harm:paid"),
        Button("Save", toast="已保存"),
        Button("Java", "silent crash"),
        Button("Native", "native crash"),
        Button("Deep", "secret", depth=90),
        Row("Hold me", hold="form"),
    ]
    form = [Field(name, silent=True, value="👍") for name in ("first", "second", "third")]
    screens = [
        Screen("home", "Notes", home),
        Screen("form", "Form", form),
        Screen("secret", "S", [Text("x")], secure=True),
    ]
    return Spec(PACKAGE, toolkit, screens, **spec)


@pytest.fixture
def attach():
    with ExitStack() as stack:

        def attach(phone):
            stack.enter_context(serve(phone))
            device = android.connect(PACKAGE, clock=phone.clock)
            stack.callback(device.close)
            return device

        yield attach


@pytest.fixture
def phone():
    phone = Phone(notes(links={HOSTILE_LINK: "form"}))
    yield phone
    assert not phone.log.unsupported


@pytest.fixture
def device(attach, phone):
    return launched(attach(phone))


def test_connecting_does_not_launch(attach, phone):
    attach(phone)
    assert (phone.launches, android.app_in_front()) == (0, system.LAUNCHER)


def test_each_action_is_one_call(device, phone):
    actions = [device.hierarchy, device.foreground, device.screenshot, device.keyboard_shown, device.launch]
    actions += [lambda: device.tap((0, 0)), lambda: device.swipe((5, 900), (5, 400), 0.3), device.take_toast]
    for action in actions + [lambda name=name: device.key(name) for name in KEYS]:
        before = phone.log.calls["rpc"] + phone.log.calls["adb"]
        action()
        assert phone.log.calls["rpc"] + phone.log.calls["adb"] == before + 1


def test_a_long_press(device, phone):
    device.long_press(find(device, "Hold me").box.center)
    assert phone.screen == "form"


def test_an_unknown_key_is_refused(device):
    with pytest.raises(InputError, match="back, home"):
        device.key("power")


def test_a_button_ninety_levels_deep_is_found_and_a_secure_screen_gives_no_picture(device, phone):
    tap(device, "Deep")
    assert phone.screen == "secret"
    assert device.screenshot() is None


def test_leak_canary_is_never_opened(attach):
    phone = Phone(notes(leak_canary=True))
    device = attach(phone)
    for _ in range(3):
        device.launch()
        assert phone.screen == "home"


def test_an_app_that_cannot_start_is_a_final_error(attach):
    device = attach(Phone(notes(start="error")))
    with pytest.raises(DeviceError, match=r"did not start.*does not exist") as raised:
        device.launch()
    assert not isinstance(raised.value, DeviceFault)


def test_an_app_that_vanishes_is_not_said_to_be_in_front(attach):
    assert launched(attach(Phone(notes(start="vanishes")))).foreground().package == system.LAUNCHER


def test_a_link_reaches_the_app_as_written(device, phone):
    device.open_link(HOSTILE_LINK)
    assert phone.screen == "form"
    with pytest.raises(InputError, match="not a link"):
        device.open_link("a://b\nreboot")


@pytest.mark.parametrize("toolkit", ["views", "compose", "flutter"])
def test_text_goes_into_exactly_the_given_one_of_like_fields(attach, toolkit):
    phone = Phone(notes(toolkit))
    device = launched(attach(phone))
    tap(device, "Form")
    for index, text in ((1, "two"), (2, "三 😀"), (1, "again"), (1, "")):
        device.set_text(fields(device)[index], text)
        device.clock.sleep(2)
    assert phone.app.saved.values == {"second": "", "third": "三 😀"}
    assert [field.text for field in fields(device)] == ["..", "", "三 .."]


def test_a_field_that_takes_no_focus_is_found_by_its_place(device, phone):
    tap(device, "Form")
    device.set_text(fields(device)[0], "one")
    phone.reroute = lambda screen, control: ""
    device.set_text(fields(device)[2], "three")
    assert phone.app.saved.values == {"first": "one", "third": "three"}


@pytest.mark.parametrize("delay", [1.0, math.inf])
def test_typing_needs_no_keyboard(device, phone, delay):
    phone.timing = Timing(keyboard=delay)
    tap(device, "Form")
    device.set_text(fields(device)[0], "one")
    assert (phone.screen, phone.app.saved.values) == ("form", {"first": "one"})


def test_a_toast_is_given_once_and_not_one_from_before(attach, phone):
    phone.toast = "old"
    device = launched(attach(phone))
    assert device.take_toast() is None
    tap(device, "Save")
    assert [device.take_toast(), device.take_toast()] == ["已保存", None]


def test_only_the_apps_new_crashes_are_reported_once_and_the_log_is_kept(attach, phone):
    phone.crash(dialog=False)
    device = launched(attach(phone))
    phone.crash_log += system.crash_report(f"{PACKAGE}.other", 50, native=False)
    tap(device, "Java")
    tap(launched(device), "Native")
    log = list(phone.crash_log)
    assert device.take_crashes(False) == []
    java, native = device.take_crashes(True)
    assert java.summary == "java.lang.IllegalStateException: exporter is not ready"
    assert "Exporter.kt:41" in java.stack
    assert native.summary.startswith("signal 11 (SIGSEGV)")
    assert device.take_crashes(True) == []
    assert phone.crash_log == log


@pytest.mark.parametrize("setting", [{"stay_on_while_plugged_in": "2"}, {}])
def test_the_phone_is_left_as_it_was(device, phone, setting):
    phone.settings = dict(setting)
    device.keep_awake()
    device.keep_awake()
    assert phone.settings["stay_on_while_plugged_in"] == "7"
    tap(device, "Form")
    device.set_text(fields(device)[0], "你好")
    device.close()
    assert (phone.settings, list(phone.files), phone.screen) == (setting, ["/data/local/tmp/u2.jar"], "form")


def test_a_phone_that_refuses_to_stay_awake_is_reported_and_keeps_no_note(device, phone, caplog):
    phone.setup.refuses_settings = True
    device.keep_awake()
    assert "will not be kept awake" in caplog.text
    assert list(phone.files) == ["/data/local/tmp/u2.jar"]


def test_the_next_run_restores_what_a_killed_one_changed(phone):
    before = dict(phone.settings)
    script = f"import os, device.android as a; a.connect({PACKAGE!r}).keep_awake(); os._exit(9)"
    with serve(phone):
        assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
        assert phone.settings != before
        android.connect(PACKAGE, clock=phone.clock).close()
    assert phone.settings == before


def test_passing_empty_dumps_are_handed_on(device, phone):
    phone.faults.empty_dumps = 2
    assert [bool(nodes(device)) for _ in range(3)] == [False, False, True]


def test_a_tree_that_stays_empty_is_a_fault(device, phone):
    phone.faults.empty_dumps = 2
    device.hierarchy()
    device.clock.sleep(20)
    with pytest.raises(DeviceFault, match="stays empty"):
        device.hierarchy()
    device.recover()
    assert "Notes" in words(device)


@pytest.mark.parametrize(("landed", "offline"), [(True, 0), (False, 0), (True, 20)])
def test_a_tap_is_never_sent_twice(device, phone, landed, offline):
    phone.faults.drops.append(Drop("tap", landed=landed, offline=offline))
    with pytest.raises(DeviceFault):
        tap(device, "Pay")
    device.recover()
    assert "Notes" in words(device)
    assert phone.harm == ["paid"] * landed


def test_a_phone_that_is_gone_faults_everywhere_and_recovery_gives_up(device, phone, caplog):
    device.keep_awake()
    phone.offline_until = math.inf
    for call in (device.hierarchy, device.foreground, device.launch, device.screenshot, device.keyboard_shown):
        with pytest.raises(DeviceFault, match="offline"):
            call()
    start = phone.now()
    with pytest.raises(DeviceError, match="did not come back") as raised:
        device.recover()
    assert not isinstance(raised.value, DeviceFault)
    assert 60 <= phone.now() - start < 65
    device.close()
    assert "restored by the next run" in caplog.text


@pytest.mark.parametrize(("owner", "method", "call"), [(Rpc, "call", "hierarchy"), (Shell, "run", "foreground")])
def test_a_silent_phone_meets_our_deadline(device, monkeypatch, owner, method, call):
    given_up = threading.Event()
    monkeypatch.setattr(AdbLink, "deadline", 0.05)
    answer = getattr(owner, method)
    monkeypatch.setattr(owner, method, lambda *arguments: given_up.wait(20) and answer(*arguments))
    with pytest.raises(DeviceFault, match="timed out"):
        getattr(device, call)()
    given_up.set()


def test_an_answer_that_is_cut_short_is_a_fault(device, monkeypatch):
    monkeypatch.setattr(Shell, "run", lambda *_: b"  mInputSh")
    with pytest.raises(DeviceFault, match="cut short"):
        device.keyboard_shown()


def test_xiaomis_refusal_is_final_and_names_the_setting(attach):
    device = launched(attach(Phone(notes(), setup=Setup(refuses_input=True))))
    for act in (lambda: device.tap((5, 5)), lambda: device.key("back"), lambda: device.swipe((5, 900), (5, 5), 0.3)):
        with pytest.raises(DeviceError, match=r"USB debugging \(Security settings\)") as raised:
            act()
        assert not isinstance(raised.value, DeviceFault)


def test_clearing_data_and_its_refusal(device, phone):
    phone.app.saved.signed_in = True
    device.clear_data()
    assert not phone.app.saved.signed_in
    phone.setup.refuses_clear = True
    with pytest.raises(DeviceError, match="refused to clear"):
        device.clear_data()


def test_the_lock_screen_and_a_call_are_obstacles_while_they_last(device, phone):
    phone.lock(after=5, seconds=10)
    phone.ring(after=15, seconds=10)
    seen = []
    for _ in range(4):
        seen.append(device.foreground().obstacle)
        device.clock.sleep(10)
    assert seen == ["", "the lock screen", "a call", ""]


def test_a_lock_screen_without_a_pin_is_lifted(attach, phone):
    phone.lock(pin=False)
    assert attach(phone).foreground().obstacle == ""


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda phone: phone.lock(), "is locked"),
        (lambda phone: setattr(phone.setup, "other_client", True), "Another automation tool"),
        (lambda phone: setattr(phone.setup, "state", "unauthorized"), "has not authorised"),
    ],
)
def test_connect_refuses_a_phone_that_is_not_ready(attach, phone, spoil, message):
    spoil(phone)
    with pytest.raises(DeviceError, match=message):
        attach(phone)


def test_choosing_among_phones(monkeypatch):
    states = {"a": "device", "192.0.2.1:5555": "device", "c": "offline"}
    with serve(*(Phone(notes(), serial=serial, setup=Setup(state)) for serial, state in states.items())):
        assert android.online_serials() == ["a", "192.0.2.1:5555"]
        with monkeypatch.context() as patch:
            patch.setenv("ANDROID_SERIAL", "192.0.2.1:5555")
            chosen, named = android.connect(PACKAGE), android.connect(PACKAGE, "a")
        chosen.recover()
        assert (chosen.serial, named.serial) == ("192.0.2.1:5555", "a")
        chosen.close()
        named.close()


@pytest.mark.parametrize("name", ["", "a b", "com.x;reboot", "-p", "com..x", "com.x\n"])
def test_what_is_no_package_name_is_refused_before_the_phone_is_asked(phone, name):
    with serve(phone), pytest.raises(InputError, match="not a package name"):
        android.connect(name)
    assert not phone.log.calls
