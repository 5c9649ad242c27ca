"""The real phone's contract, on both faces of the virtual one."""

from contextlib import closing

import pytest

from device.android import connect
from device.virtual import Phone, VirtualDevice, serve
from device.virtual.demo import demo_app
from tests.device.contract import Contract
from tests.device.hands import launched


class TestOverAdb(Contract):
    @pytest.fixture
    def device(self):
        phone = Phone(demo_app())
        with serve(phone), closing(connect(phone.app.package, clock=phone.clock)) as device:
            yield launched(device)
        assert not phone.log.unsupported


class TestInProcess(Contract):
    @pytest.fixture
    def device(self):
        return launched(VirtualDevice(Phone(demo_app()), painted=True))
