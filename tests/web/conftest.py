"""One browser for each test module, on a site whose pages the tests write."""

import contextlib
import json

import pytest

from device.web import open_browser
from navigation.session import DeviceSession
from tests.web.sites import QUICK, serving


class Browsing(DeviceSession):
    def show(self, html, path="/"):
        self.site.pages[path] = html
        self.open_link(path)
        return self.snapshot.screen

    def control(self, label):
        return next(control for control in self.snapshot.screen.controls if control.label == label)

    def press(self, label):
        return self.tap(self.control(label).point).screen

    @property
    def labels(self):
        return [control.label for control in self.snapshot.screen.controls]

    @property
    def texts(self):
        return [line for line, _ in self.snapshot.screen.texts]


@pytest.fixture(scope="module")
def browsing(browser_program, tmp_path_factory, request):
    state = tmp_path_factory.mktemp("web") / "state.json"
    with serving() as site, serving() as other:
        stored = [{"origin": site.origin, "localStorage": [{"name": "who", "value": "Ada"}]}]
        state.write_text(json.dumps({"cookies": [], "origins": stored}), "utf-16")
        site.pages["/"] = "<h1>Start</h1>"
        with contextlib.closing(
            open_browser(site.origin, getattr(request.module, "VIEWPORT", None), storage_state=state)
        ) as device:
            session = Browsing(device, QUICK)
            session.site, session.other = site, other
            session.launch()
            yield session


@pytest.fixture
def web(browsing):
    browsing.site.requests.clear()
    browsing.other.requests.clear()
    browsing.device.take_crashes(True)
    return browsing
