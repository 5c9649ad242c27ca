"""What every Android phone must do, shown on an app that has a long list and a search. It changes no setting."""

import io

import pytest
from PIL import Image

from schemas.errors import InputError
from tests.device.hands import PAUSE, fields, nodes, words


def until(device, condition, seconds=10):
    deadline = device.clock.now() + seconds
    while not (result := condition()) and device.clock.now() < deadline:
        device.clock.sleep(0.3)
    return result


def open_search(device):
    def control():
        named = (n for n in nodes(device) if n.package == device.package and not n.box.empty)
        return next(
            (n for n in named if any(w in f"{n.rid} {n.desc} {n.text}".lower() for w in ("search", "搜索"))), None
        )

    device.tap(until(device, control).box.center)
    device.clock.sleep(PAUSE)
    return until(device, lambda: fields(device))[0]


class Contract:
    """A subclass gives the fixture `device`, with the app just launched."""

    def test_the_app_is_in_front(self, device):
        front = device.foreground()
        assert (front.package, front.obstacle) == (device.package, "")
        assert front.activity.count(".") >= 2
        assert len(until(device, lambda: words(device))) >= 3
        assert device.app_version()

    def test_the_screenshot_covers_the_tree(self, device):
        width, height = Image.open(io.BytesIO(device.screenshot())).size
        assert width >= max(node.box.right for node in nodes(device) if node.parent is None)
        assert height >= max(node.box.bottom for node in nodes(device) if node.parent is None)

    def test_a_swipe_scrolls(self, device):
        before = words(device)
        box = max((node.box for node in nodes(device) if node.scrollable), key=lambda box: box.area)
        device.swipe(box.at(0.5, 0.8), box.at(0.5, 0.3), 0.5)
        assert until(device, lambda: words(device) != before)

    def test_text_is_replaced_in_any_script(self, device):
        open_search(device)
        for text in ("wifi", "蓝牙 $x 'y'"):
            device.set_text(fields(device)[0], text)
            assert until(device, lambda text=text: fields(device)[0].text == text)

    def test_back_closes_the_keyboard_and_keeps_the_page(self, device):
        device.tap(open_search(device).box.center)
        if not until(device, device.keyboard_shown, 5):
            pytest.skip("this phone shows no keyboard")
        device.key("back")
        assert until(device, lambda: not device.keyboard_shown())
        assert fields(device)

    def test_home_leaves_and_a_launch_returns(self, device):
        device.key("home")
        assert until(device, lambda: device.foreground().package != device.package)
        device.launch()
        assert until(device, lambda: device.foreground().package == device.package)

    def test_a_restart_is_no_crash(self, device):
        device.launch()
        assert device.take_crashes(True) == []

    def test_recovering_a_sound_phone_does_no_harm(self, device):
        device.recover()
        assert until(device, lambda: words(device))

    def test_an_unknown_link_is_refused(self, device):
        with pytest.raises(InputError, match="does not open"):
            device.open_link("tapatlas-nowhere://a?b=1&c='d'")
