"""What real phones are reported to do: the virtual phone does it, and the driver copes."""

import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from device import android
from device.android import apps, pulling
from device.android.adb import AdbLink, open_link
from device.virtual import Button, Field, Phone, Row, Screen, Setup, Spec, Text, VirtualDevice, serve
from schemas.errors import DeviceError, DeviceFault, InputError, StorageError
from tests.device.hands import fields, find, launched, nodes, tap, words

PACKAGE = "org.example.notes"
SECRET = "hunter2-密码"
LINKS = ["notes://打开/a b?x=%20&y=1#z", "-n://x", "https://example.org/$HOME/*;id", "notes://Error: x"]


def notes(serial="emulator-5554", apk=(), **setup):
    rows = [Row(f"Row {n}", "done") for n in range(3, 40)]
    screens = [
        Screen("home", "Notes", [Row("Account", "account"), Row("Attach", "ask:done"), *rows]),
        Screen("account", "Account", [Field("Password"), Button("Sign in", "done", needs={"Password": "*"})]),
        Screen("done", "Done"),
        Screen("hidden", "Hidden", [Text("No tap leads here")]),
    ]
    exported = {f"{PACKAGE}.Outer$Share": "hidden", f"{PACKAGE}.Broken": "crash"}
    links = dict.fromkeys(LINKS, "hidden") | {"notes://logout": "harm:signed out"}
    spec = Spec(PACKAGE, "views", screens, links=links, exported=exported, apk=apk)
    return Phone(spec, serial=serial, setup=Setup(**setup))


def direct(**setup):
    return launched(VirtualDevice(notes(**setup)))


@pytest.fixture
def attach():
    with ExitStack() as stack:

        def attach(phone):
            stack.enter_context(serve(phone))
            stack.callback(lambda: phone.log.unsupported and pytest.fail(str(phone.log.unsupported)))
            return stack.enter_context(closing(android.connect(PACKAGE, clock=phone.clock)))

        yield attach


@pytest.mark.parametrize(("dialog", "answer"), [("page size", "OK"), ("location", "No thanks")])
def test_another_packages_dialog_covers_a_launch(dialog, answer):
    device = direct(launch_dialog=dialog)
    assert not words(device)
    tap(device, answer)
    assert (device.phone.screen, device.phone.harm) == ("home", [])


def test_limited_access_opens_the_photo_picker():
    device = direct(photo_prompt=True)
    tap(device, "Attach", "Allow limited access")
    assert "photopicker" in device.foreground().activity
    device.key("back")
    device.clock.sleep(2)
    tap(device, "Attach", "Allow all")
    assert device.phone.screen == "done"


def test_autofill_asks_after_a_sign_in():
    device = direct(saves_passwords=True)
    tap(device, "Account")
    device.set_text(fields(device)[0], "x")
    tap(device, "Sign in")
    assert find(device, "Not now").rid == "android:id/autofill_save_no"
    tap(device, "Not now")
    assert (device.phone.screen, device.phone.harm) == ("done", [])


@pytest.mark.parametrize("bar", ["edge_to_edge", "taskbar"])
def test_the_centre_of_the_last_row_is_the_home_button(bar):
    device = direct(**{bar: True})
    tap(device, "Row 13")
    assert device.foreground().package != PACKAGE


def test_a_notification_covers_the_toolbar_for_a_while():
    device = direct()
    device.phone.notify(seconds=5)
    tap(device, "Notes")
    assert device.phone.harm == ["opened a notification"]
    device.clock.sleep(5)
    assert "tonight" not in device.hierarchy()


def test_the_main_display_says_what_is_in_front():
    device = direct(second_display=True)
    assert 'display-id="2"' in device.hierarchy()
    assert device.foreground().package == PACKAGE


def test_a_dreaming_lock_screen_alone_is_no_lock():
    assert direct(dreaming_lockscreen=True).foreground().obstacle == ""


@pytest.mark.parametrize("seconds", [0.01, 0.25, 0.6, 2.0])
def test_a_swipe_moves_the_list_as_far_as_the_finger_unless_it_flings(seconds):
    device = direct()
    device.swipe((500, 2000), (500, 1000), seconds)
    assert device.phone.app.stack[-1].scroll == 1000
    device.swipe((500, 2000), (500, 1000), seconds, fling=True)
    assert device.phone.app.stack[-1].scroll > 2000


def test_recovery_works_where_device_info_throws(attach):
    device = launched(attach(notes(device_info_throws=True)))
    device.recover()
    assert "Notes" in words(device)


def test_a_start_that_hangs_is_no_fault(attach, monkeypatch):
    monkeypatch.setattr(apps, "START_SECONDS", 0.5)
    device = attach(notes(start_hangs=True))
    device.launch()
    device.clock.sleep(3)
    assert "Notes" in words(device)


def test_later_starts_wait_less_once_one_has_hung():
    device = direct(start_hangs=True)
    before = device.clock.now()
    device.launch()
    assert 5 <= device.clock.now() - before < 6


def test_a_phone_that_is_silent_at_a_start_is_a_fault(attach, monkeypatch):
    device = attach(notes())

    def silent(link, *_):
        with link.faults():
            raise TimeoutError

    with monkeypatch.context() as patch, pytest.raises(DeviceFault, match="timed out"):
        patch.setattr(AdbLink, "read", silent)
        device.launch()


def test_apps_are_listed_beside_a_secure_folder():
    with serve(notes(secure_folder=True)):
        assert apps.installed(open_link(), by_user=True) == [PACKAGE]


def test_a_serial_with_a_space(attach):
    serial = "adb-X (2)._adb-tls-connect._tcp"
    device = launched(attach(notes(serial)))
    assert (device.serial, android.online_serials(), words(device)[0]) == (serial, [serial], "Notes")


def type_secret(device, secret=True):
    tap(launched(device), "Account")
    device.set_text(fields(device)[0], SECRET, secret=secret)


@pytest.mark.parametrize("secret", [False, True])
def test_only_a_secret_is_kept_out_of_the_logs(attach, caplog, secret):
    phone = notes()
    caplog.set_level(logging.DEBUG)
    type_secret(attach(phone), secret)
    assert phone.app.saved.values["Password"] == SECRET
    assert sum("hunter2" in line for line in phone.log.logcat) == (0 if secret else 2)
    assert ("hunter2" in caplog.text) != secret


def test_log_levels_are_restored_after_an_interrupt():
    phone = notes()
    phone.properties["log.tag.UiObject"] = "V"
    with pytest.raises(KeyboardInterrupt), closing(VirtualDevice(phone)) as device:
        type_secret(device)
        type_secret(device)
        raise KeyboardInterrupt
    assert (phone.properties, phone.files) == ({"log.tag.UiObject": "V"}, {})


def test_a_secret_stays_out_of_the_log_after_the_phone_restarts():
    device = direct()
    type_secret(device)
    device.phone.properties.clear()
    type_secret(device)
    assert "hunter2" not in "".join(device.phone.log.logcat)


def test_the_next_run_restores_the_log_levels_of_a_killed_one():
    phone = notes()
    script = (
        "import os; from device.android import connect; from tests.device.hands import nodes;"
        f"d = connect({PACKAGE!r}); d.set_text(nodes(d)[0], 'x', secret=True); os._exit(9)"
    )
    with serve(phone):
        assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
        assert phone.properties
        android.connect(PACKAGE, clock=phone.clock).close()
    assert not phone.properties


@pytest.mark.parametrize("quirk", ["refuses_properties", "ignores_log_levels"])
def test_a_secret_is_not_typed_where_the_log_cannot_be_silenced(quirk):
    device = direct(**{quirk: True})
    with pytest.raises(DeviceError, match="secret was not typed") as raised:
        type_secret(device)
    device.close()
    phone = device.phone
    assert not isinstance(raised.value, DeviceFault)
    assert "hunter2" not in "".join(phone.log.logcat)
    assert (phone.app.saved.values, phone.properties, phone.files) == ({}, {}, {})


@pytest.fixture
def apk(tmp_path):
    files = [tmp_path / "notes.apk", tmp_path / "split_config.zh.apk"]
    for file in files:
        file.write_bytes(file.name.encode() * 20_000)
    return files


@pytest.mark.parametrize("over_adb", [False, True])
def test_the_package_is_pulled_with_its_splits_beside_other_calls(attach, apk, tmp_path, over_adb):
    device = (attach if over_adb else VirtualDevice)(notes(apk=apk))
    with ThreadPoolExecutor() as pool:
        pulled = pool.submit(device.pull_package, tmp_path / "new" / "apk")
        assert nodes(launched(device))
    assert [file.name for file in pulled.result()] == ["base.apk", "split_config.zh.apk"]
    assert [file.read_bytes() for file in pulled.result()] == [file.read_bytes() for file in apk]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda patch, device: patch.setattr(pulling, "MAX_BYTES", 1000), "the limit is"),
        (lambda patch, device: patch.setattr(pulling, "MAX_SECONDS", -1), "took more than"),
        (lambda patch, device: patch.setattr(AdbLink, "file_size", lambda *_: 10**6), "expected 1000000 bytes"),
        (lambda patch, device: patch.setattr(AdbLink, "file_size", lambda *_: 0), "does not let adb read"),
        (lambda patch, device: device.close(), "the run ended first"),
    ],
)
def test_a_failed_pull_says_why_and_leaves_nothing(attach, apk, tmp_path, monkeypatch, spoil, message):
    device = attach(notes(apk=apk))
    spoil(monkeypatch, device)
    with pytest.raises(DeviceError, match=message):
        device.pull_package(tmp_path / "apk")
    assert not list(tmp_path.glob("apk/*"))


def test_a_pull_into_a_file_is_a_storage_error(apk):
    with pytest.raises(StorageError, match="could not be written"):
        direct(apk=apk).pull_package(apk[0])


def test_exported_activities_open_crash_or_are_refused():
    device = direct()
    device.start_activity(f"{PACKAGE}.Broken")
    assert len(device.take_crashes(True)) == 1
    device.start_activity(f"{PACKAGE}.Outer$Share")
    device.clock.sleep(2)
    assert device.phone.screen == "hidden"
    with pytest.raises(InputError, match="not exported"):
        device.start_activity(f"{PACKAGE}.Private")
    with pytest.raises(InputError, match="not an activity's name"):
        device.start_activity("a b")


def test_any_declared_link_arrives_as_written(attach):
    phone = notes()
    device = attach(phone)
    for link in LINKS:
        phone.force_stop()
        device.open_link(link)
        assert phone.app.here == "hidden"
    device.open_link("notes://logout")
    assert phone.harm == ["signed out"]


@pytest.mark.parametrize(("chosen", "found"), [("zh-Hans-CN", "zh-Hans-CN"), ("", "en-US")])
def test_the_locale_is_the_owners_choice_or_the_factorys(chosen, found):
    assert direct(locale=chosen).locale() == found
