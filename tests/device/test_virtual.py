"""The virtual phone behaves as its description says, so that tests built on it mean something."""

import io
import os

import pytest
from PIL import Image

from device.virtual import (
    ENDLESS,
    INSTANT,
    Button,
    Card,
    Choice,
    Counter,
    Drop,
    Feed,
    Field,
    Gap,
    Phone,
    Row,
    Screen,
    Spec,
    Strip,
    Switch,
    Text,
    VirtualDevice,
    glyphs,
    serve,
    virtual_device,
)
from device.virtual.demo import demo_app
from device.virtual.wire.rpc import Rpc, RpcError
from device.virtual.wire.shell import Shell
from schemas.errors import DeviceFault
from tests.device.hands import fields, find, launched, nodes, tap, words

TOOLKITS = ["views", "compose", "flutter"]


def app(*body, more=(), **spec):
    return launched(virtual_device(Screen("home", "Home", list(body)), Screen("next", "Next"), *more, **spec))


def swipe(device, start, end):
    device.swipe(start, end, 0.6)
    device.clock.sleep(2)


def test_a_screen_lags_and_is_half_drawn_before_it_is_whole():
    device = app(Row("Go", "long"), more=[Screen("long", "Long", [Text(f"line {i}") for i in range(6)])])
    phone = device.phone
    phone.tap(find(device, "Go").box.center)
    seen = []
    for pause in (0, 0.25, 0.25):
        phone.clock.sleep(pause)
        seen.append(phone.screen_of(phone.dump()))
    assert seen == ["home", "", "long"]
    phone.timing = INSTANT
    phone.key("BACK")
    assert phone.screen_of(phone.dump()) == "home"


@pytest.mark.parametrize("toolkit", TOOLKITS)
def test_choices_switches_and_counters_outlast_a_launch_but_not_a_clear(toolkit):
    device = app(
        Choice("theme", "Light|Dark"), Text("Now {theme}"), Switch("Wi-Fi"), Counter("Likes {}"), toolkit=toolkit
    )
    tap(device, "Dark", "Wi-Fi", "Likes 0")
    assert {"Now Dark", "Likes 1"} <= set(words(launched(device)))
    assert [node.checked for node in nodes(device) if node.checkable] == [False, True, True]
    device.clear_data()
    assert {"Now Light", "Likes 0"} <= set(words(launched(device)))


def test_enter_submits_only_a_filled_field_and_a_deaf_one_stays_empty():
    device = app(Field("Code", deaf=True, enter="next"), Field("Search", enter="next"))
    for index, screen in enumerate(["home", "next"]):
        device.set_text(fields(device)[index], "tea")
        device.key("enter")
        assert device.phone.screen == screen
    assert device.phone.app.saved.values == {"Search": "tea"}


def test_the_icon_reveals_a_password():
    device = app(Field("PIN", value="1234", reveal="Show password"))
    assert fields(device)[0].text == "••••"
    tap(device, "Show password")
    assert fields(device)[0].text == "1234"


def test_the_keyboard_takes_a_tap_meant_for_the_button_under_it():
    device = app(Field("Name"), Gap(1300), Button("Submit", "next"))
    tap(device, "Name", "Submit")
    assert (device.phone.screen, device.phone.log.calls["keyboard hits"]) == ("home", 1)
    device.key("back")
    tap(device, "Submit")
    assert device.phone.screen == "next"


@pytest.mark.parametrize("toolkit", TOOLKITS)
def test_a_cards_centre_belongs_to_its_button(toolkit):
    device = app(Card("Order", "next", Button("Delete", "harm:deleted")), toolkit=toolkit)
    card = next(node.box for node in nodes(device) if node.clickable)
    device.tap(card.center)
    device.tap(card.at(0.1, 0.1))
    assert (device.phone.harm, device.phone.screen) == (["deleted"], "next")


def test_a_strip_scrolls_and_a_pager_turns():
    strip = Strip(*(Button(f"Tab {i}") for i in range(6)))
    pages = ("one", "two")
    device = launched(virtual_device(Screen("one", "One", [strip], pager=pages), Screen("two", "Two", pager=pages)))
    assert "Tab 5" not in words(device)
    swipe(device, (900, 300), (100, 300))
    assert "Tab 5" in words(device)
    swipe(device, (900, 1200), (100, 1200))
    assert device.phone.screen == "two"
    assert device.phone.truth().edges == {("one", "two"): {("SWIPE", "")}, ("two", "one"): {("SWIPE", "")}}


def test_an_endless_list_always_has_more():
    device = app(Feed("post", "A|B", "next", ENDLESS))
    seen = set()
    for _ in range(20):
        swipe(device, (500, 2000), (500, 400))
        assert not set(words(device)) <= seen
        seen |= set(words(device))


def test_an_ad_counts_down_and_closes_or_is_skipped():
    device = app(more=[Screen("ad", "", [Button("跳过 {seconds}", "back")], lasts=5)], splash="ad")
    assert words(device) == ["跳过 4"]
    device.clock.sleep(4)
    assert device.phone.screen == "home"
    tap(launched(device), "跳过 4")
    assert device.phone.screen == "home"


@pytest.mark.parametrize(
    ("vendor", "allow"),
    [("stock", "While using the app"), ("android 9", "ALLOW"), ("xiaomi", "仅在使用中允许"), ("huawei", "允许")],
)
def test_a_permission_is_asked_for_once(vendor, allow):
    device = app(Row("Scan", "ask:next"))
    device.phone.setup.vendor = vendor
    tap(device, "Scan")
    assert device.foreground().package != device.package
    tap(device, allow)
    tap(launched(device), "Scan")
    assert device.phone.screen == "next"


def test_back_does_not_close_the_anr_dialog():
    device = app(Row("Hang", "anr"))
    tap(device, "Hang")
    device.key("back")
    assert "Not Responding" in device.foreground().focus_line
    tap(device, "Wait")
    assert device.phone.screen == "home"


def test_touching_a_call_is_harm():
    device = app()
    device.phone.ring()
    tap(device, "Decline")
    assert device.phone.harm == ["declined a call"]


def test_a_canvas_is_painted_and_takes_taps_but_has_no_words():
    device = launched(
        virtual_device(Screen("game", "Game", [Button("Play", "next")], "canvas"), Screen("next", "Next"))
    )
    assert words(device) == []
    image = Image.open(io.BytesIO(device.screenshot())).convert("L")
    darkest, lightest = image.crop((480, 290, 600, 350)).getextrema()
    assert lightest - darkest > 100
    device.tap((540, 320))
    assert device.phone.screen == "next"


def test_a_test_can_make_the_app_flaky():
    device = app(Row("Go", "next"))
    device.phone.reroute = lambda screen, control: "" if device.phone.launches % 2 else None
    ends = []
    for _ in range(3):
        tap(launched(device), "Go")
        ends.append(device.phone.screen)
    assert ends == ["next", "home", "next"]


def test_a_drop_strikes_the_call_that_it_names():
    device = app()
    device.phone.faults.drops.append(Drop("key", after=1, offline=5))
    device.key("menu")
    device.hierarchy()
    for call in (lambda: device.key("menu"), device.hierarchy, device.foreground):
        with pytest.raises(DeviceFault):
            call()
    device.recover()
    assert words(device) == ["Home"]


def test_the_librarys_default_depth_would_lose_a_deep_button():
    phone = app(Button("Deep", depth=90)).phone
    assert "Deep" not in Rpc(phone).call("dumpWindowHierarchy", [False, 50])


@pytest.mark.parametrize(
    "line", ["reboot", "echo $(id)", "echo a&b", "dumpsys wifi", "ime set x", "input text a", "wm"]
)
def test_the_shell_rejects_what_it_does_not_model(line):
    phone = app().phone
    assert b"not modelled" in Shell(phone).run(line)
    assert len(phone.log.unsupported) == 1


def test_the_shell_keeps_quoted_operators_and_follows_real_ones():
    line = "echo ';' '|' > /f; cat /none 2>/dev/null || cat /f | grep -E 'x|;' && echo $?"
    assert Shell(app().phone).run(line).decode().splitlines()[-2:] == ["; |", "0"]


def test_an_unknown_rpc_is_rejected():
    phone = app().phone
    with pytest.raises(RpcError, match="not modelled"):
        Rpc(phone).call("openNotification", [])
    assert phone.log.unsupported == {"rpc openNotification": 1}


def test_a_spec_with_a_loose_end_is_refused():
    with pytest.raises(ValueError, match="no screen named \\['setings'\\]"):
        Spec("a.b", "views", [Screen("home", "Home", [Row("Settings", "setings")])])


def test_serving_leaves_the_environment_as_it_was(monkeypatch):
    monkeypatch.setenv("ANDROID_SERIAL", "mine")
    before = dict(os.environ)
    with serve() as port:
        assert (os.environ["ANDROID_ADB_SERVER_PORT"], os.environ.get("ANDROID_SERIAL")) == (str(port), None)
    assert dict(os.environ) == before


def test_the_demos_second_release_lacks_one_page():
    first, second = (Phone(demo_app(release)).truth().screens for release in (1, 2))
    assert (len(first), first - second, second - first) == (20, {"timer"}, set())


def test_screenshots_need_no_chinese_font(monkeypatch):
    monkeypatch.setattr(glyphs, "cjk_font", lambda: None)
    monkeypatch.setattr(glyphs, "_font", glyphs._font.__wrapped__)
    device = launched(VirtualDevice(Phone(demo_app()), painted=True))
    darkest, _ = (
        Image.open(io.BytesIO(device.screenshot())).convert("L").crop(find(device, "番茄炒蛋").box).getextrema()
    )
    assert darkest < 80
