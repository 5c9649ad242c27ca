"""Android's sheet "Use saved password?", which a tap on a field brings up over the app."""

import pytest

from device.virtual import Button, Field, Screen, VirtualDevice
from navigation.session import DeviceSession
from tests.crawler.crawls import crawled, phone_with

ACCOUNT = {"Email": "sam@example.org", "Password": "correct horse"}


def phone_with_a_sheet(after, toolkit="views"):
    form = [Field("Email"), Field("Password"), Button("Sign in", "=inside", needs=ACCOUNT)]
    phone = phone_with(Screen("form", "Sign in", form), Screen("inside", "Orders"), toolkit=toolkit)
    phone.setup.autofill_sheet = after
    return phone


@pytest.mark.parametrize("toolkit", ["views", "flutter"])
@pytest.mark.parametrize("after", [0.0, 0.3, 1.0])
def test_the_sheet_is_declined_and_each_field_gets_its_text(after, toolkit):
    phone = phone_with_a_sheet(after, toolkit)
    session = DeviceSession(VirtualDevice(phone))
    session.launch()
    for place, text in enumerate(ACCOUNT.values()):
        fields = [control for control in session.snapshot.screen.controls if control.kind == "field"]
        assert session.type_into(fields[place], text)
    assert ACCOUNT.items() <= phone.app.saved.values.items()
    assert ("", "No thanks") in phone.taps
    assert phone.harm == []


def test_a_crawl_signs_in_past_the_sheet(tmp_path):
    run = crawled(phone_with_a_sheet(0.0), tmp_path, inputs=ACCOUNT)
    assert (run.screens, run.phone.harm) == (["form", "inside"], [])
