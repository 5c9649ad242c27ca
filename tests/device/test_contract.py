"""The driver's self-test, in process. tests/cli/test_doctor.py runs it over adb."""

import pytest

from device.android.selftest import SelfTest
from device.virtual import Phone, Screen, Setup, Text, VirtualDevice, virtual_device
from device.virtual.demo import demo_app


def results(phone):
    return SelfTest(VirtualDevice(phone, painted=True), lambda: "\n".join(phone.log.logcat)).run()


@pytest.mark.parametrize("quirk", ["edge_to_edge", "taskbar", "second_display", "start_hangs", "device_info_throws"])
def test_every_test_runs_and_passes_on_a_phone_with_a_quirk(quirk):
    found = results(Phone(demo_app(), setup=Setup(**{quirk: True})))
    assert len(found) == 12
    assert not [result for result in found if not result.ok or "skipped" in result.detail]


def test_an_app_without_a_list_or_a_search_is_not_tapped():
    phone = virtual_device(Screen("home", "Home", [Text("One"), Text("Two")])).phone
    skipped = [result.name for result in results(phone) if "skipped" in result.detail]
    assert skipped == ["swipe", "tap", "typing", "secrets", "back key"]
    assert not phone.log.calls["taps"]
