"""Packages that others built, with aapt as the reference."""

import json
import re

import pytest

from device.apk import read_apk
from tapatlas.cli.main import main
from tests.apk.packages import API_DEMOS, aapt, needs_aapt, needs_api_demos, needs_extra

pytestmark = [needs_extra, needs_aapt]


@needs_api_demos
def test_api_demos_activities_are_those_of_aapt(capsys):
    with pytest.raises(SystemExit):
        main(["apk", str(API_DEMOS), "--json"])
    ours = json.loads(capsys.readouterr().out)
    theirs = {"activity": [], "activity-alias": []}
    for element in aapt("xmltree", API_DEMOS, "AndroidManifest.xml").split(" E: "):
        if (tag := element.split()[0]) in theirs:
            name = re.search(r'android:name\(\w+\)="(.*?)"', element)[1]
            exported = re.search(r"android:exported\(\w+\)=\(type 0x12\)0xffffffff", element)
            theirs[tag].append((name, bool(exported)))  # it targets Android 12, where a filter needs the attribute
    assert len(theirs["activity"]) == 331
    assert [(each["name"], each["exported"]) for each in ours["activities"]] == theirs["activity"]
    assert [(each["name"], each["exported"]) for each in ours["aliases"]] == theirs["activity-alias"]


@needs_api_demos
def test_an_app_does_not_have_the_languages_of_its_libraries():
    apk = read_apk(API_DEMOS)
    assert apk.languages == ["fr"]
    assert [entry.name for entry in apk.strings.lookup("转到上一层级")] == ["abc_action_bar_up_description"]


def test_an_app_that_is_itself_in_every_language_has_them_all(framework):
    assert len(framework.languages) > 75


@pytest.mark.parametrize("language", ["th", "ar", "hi", "el", "iw", "ka", "am", "tr", "b+sr+Latn"])
def test_each_framework_string_leads_to_its_name(framework, framework_strings, language):
    strings = [(name, text) for name, text in framework_strings[language] if any(map(str.isalpha, text))]
    assert len(strings) > 1000
    for name, text in strings:
        assert name in [entry.name for entry in framework.strings.lookup(text)], text
