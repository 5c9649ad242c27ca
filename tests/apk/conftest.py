import pytest

from device.apk import read_apk
from tests.apk.packages import FRAMEWORK, NOTES


@pytest.fixture(scope="session")
def notes():
    pytest.importorskip("androguard", reason="needs the apk extra")
    return read_apk(NOTES)


@pytest.fixture(scope="session")
def framework():
    pytest.importorskip("androguard", reason="needs the apk extra")
    return read_apk(FRAMEWORK)
