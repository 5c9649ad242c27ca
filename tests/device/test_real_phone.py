"""`pytest -m device`: the contract on a real phone's Settings app. ANDROID_SERIAL picks among several."""

from contextlib import closing

import pytest

from device.android import connect
from tests.device.contract import Contract
from tests.device.hands import launched

pytestmark = pytest.mark.device


class TestSettings(Contract):
    @pytest.fixture
    def device(self):
        with closing(connect("com.android.settings")) as device:
            yield launched(device)
