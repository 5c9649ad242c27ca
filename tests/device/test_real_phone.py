"""`pytest -m device`: `doctor --self-test` on a real phone. ANDROID_SERIAL picks among several."""

import pytest

from tapatlas.checkup import self_test


@pytest.mark.device
def test_the_driver_works_on_the_settings_app():
    assert [check for check in self_test().checks if not check.ok] == []
