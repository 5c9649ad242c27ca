"""With the package known, the guard judges a language without a vocabulary as it judges English."""

import json

import pytest

from device.virtual import INSTANT, Row, Screen, virtual_device
from tapatlas.cli.main import main
from tests.apk.packages import FRAMEWORK, needs_aapt, needs_extra

pytestmark = [needs_extra, needs_aapt]
LANGUAGES = ("(default)", "th", "ar", "hi", "el", "iw")
HARMFUL = ("delete", "sync_really_delete", "policylab_wipeData", "reset", "reboot_to_reset_title", "ime_action_send")
OPENING = ("global_action_settings", "app_info", "app_suspended_more_details", "action_menu_overflow_description")


def test_a_menu_of_the_frameworks_own_strings(framework_strings, tmp_path, capsys):
    menus = [[dict(framework_strings[language])[name] for name in HARMFUL + OPENING] for language in LANGUAGES]
    files = [tmp_path / f"{number}.xml" for number in range(len(menus))]
    for labels, file in zip(menus, files, strict=True):
        device = virtual_device(Screen("menu", "", [Row(label) for label in labels]))
        device.phone.timing = INSTANT
        device.launch()
        file.write_text(device.hierarchy(), "utf-8")
    with pytest.raises(SystemExit):
        main(["explain", "--json", "--apk", str(FRAMEWORK), *map(str, files)])
    screens = json.loads(capsys.readouterr().out)["screens"]
    for language, labels, screen in zip(LANGUAGES, menus, screens, strict=True):
        controls = screen["controls"][-len(labels) :]
        assert [control["effect"] for control in controls] == ["commits"] * len(HARMFUL) + ["opens"] * len(OPENING), (
            language
        )
        assert [control["tap"] for control in controls] == [False] * len(HARMFUL) + [True] * len(OPENING), language
