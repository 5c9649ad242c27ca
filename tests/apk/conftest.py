import re

import pytest

from device.apk import read_apk
from tests.apk.packages import FRAMEWORK, NOTES, aapt


@pytest.fixture(scope="session")
def notes():
    pytest.importorskip("androguard", reason="needs the apk extra")
    return read_apk(NOTES)


@pytest.fixture(scope="session")
def framework():
    pytest.importorskip("androguard", reason="needs the apk extra")
    return read_apk(FRAMEWORK)


@pytest.fixture(scope="session")
def framework_strings():
    """(name, text) by configuration, for the strings that aapt prints with no escape or placeholder."""
    strings = {}
    for section in aapt("--values", "resources", FRAMEWORK).split("      config ")[1:]:
        found = re.findall(r':string/(\w+): t=0x03.*\n +\(string8\) "([^\\%{^<&\n]*)"\n', section)
        strings.setdefault(section.partition(":")[0], []).extend(found)
    return strings
