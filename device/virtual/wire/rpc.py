"""The JSON-RPC methods of uiautomator2's server. Any other is refused and counted as unsupported."""

import base64
import inspect
import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from device.virtual.conditions import Call
from device.virtual.paint import screenshot
from device.virtual.phone import Phone
from device.virtual.tree import Widget, to_xml
from viewtree.geometry import Box

KEY_NAMES = {3: "HOME", 4: "BACK", 66: "ENTER", 84: "SEARCH"}
INPUT_REFUSAL = "java.lang.SecurityException: Injecting input events requires the INJECT_EVENTS permission"
NOT_FOUND = "androidx.test.uiautomator.UiObjectNotFoundException"

Selector = dict[str, Any]
_ATTRIBUTES = {"text": "text", "description": "desc", "resourceId": "rid", "className": "cls"}
_TESTS: dict[str, Callable[[str, str], object]] = {
    "": str.__eq__,
    "Contains": str.__contains__,
    "StartsWith": str.startswith,
    "Matches": lambda value, pattern: re.fullmatch(pattern, value),
}
_FLAGS = ("clickable", "checkable", "checked", "enabled", "focusable", "focused", "scrollable", "selected")
_INPUTS = ("tap", "swipe", "key")
_SWIPE_STEP = 0.005
_STILL = 0.1  # Android reckons the speed at which a finger lifts from its last 100 ms
_SENDING = 0.1  # of a dump's cost, the part that comes after the tree was read
_MATCHING = 0.1


class RpcError(Exception):
    """An error reply: its message and its stack trace."""

    def __init__(self, message: str, stack: str = "") -> None:
        super().__init__(message, stack)
        self.message, self.stack = message, stack


class Dropped(Exception):
    """The server is gone, and no reply comes."""


class Rpc:
    """Answers the calls that a client sends to one phone's uiautomator2 server."""

    def __init__(self, phone: Phone, camera: Callable[[Phone], bytes | None] = screenshot) -> None:
        self._phone, self._camera = phone, camera
        methods: dict[str, tuple[Call, Callable[..., object]]] = {
            "dumpWindowHierarchy": ("hierarchy", self._dump),
            "takeScreenshot": ("screenshot", self._screenshot),
            "click": ("tap", self._click),
            "swipe": ("swipe", self._swipe),
            "swipePoints": ("swipe", self._swipe_points),
            "pressKeyCode": ("key", self._press_code),
            "pressKey": ("key", self._press_name),
            "setText": ("set_text", self._set_text),
            "clearTextField": ("set_text", lambda selector: self._set_text(selector, "")),
            "getText": ("any", lambda selector: self._find(selector).text),
            "count": ("any", lambda selector: len(self._matches(selector))),
            "exist": ("any", lambda selector: bool(self._matches(selector))),
            "waitForExists": ("any", self._wait_for),
            "waitForIdle": ("any", self._wait_for_idle),
            "objInfo": ("any", self._describe),
            "deviceInfo": ("any", self._device_info),
            "getLastToast": ("any", lambda: phone.toast),
            "clearLastToast": ("any", self._clear_toast),
        }
        self._methods = {name: (kind, method, inspect.signature(method)) for name, (kind, method) in methods.items()}

    def call(self, name: str, params: Sequence[object]) -> object:
        phone = self._phone
        if not phone.server_up or phone.state != "device":
            raise Dropped
        try:
            kind, method, signature = self._methods[name]
            signature.bind(*params)
        except (KeyError, TypeError) as error:
            raise self._unsupported(name) from error
        phone.charge("rpc")
        phone.write_log("UIAutomatorStub", f"postData={name} {json.dumps(params, ensure_ascii=False)}")
        if kind in _INPUTS and phone.setup.refuses_input:
            raise RpcError("java.lang.SecurityException", INPUT_REFUSAL)
        if (drop := phone.faults.drop(kind, phone.log.calls["rpc"])) is None:
            return method(*params)
        if drop.landed:
            method(*params)
        phone.server_up, phone.offline_until = False, phone.now() + drop.offline
        raise Dropped

    def _unsupported(self, what: str) -> RpcError:
        self._phone.log.unsupported[f"rpc {what}"] += 1
        return RpcError(f"{what} is not modelled")

    def _dump(self, _compressed: bool = False, max_depth: int = 50, active_only: bool = False) -> str:
        phone = self._phone
        phone.charge("rpc dump", -_SENDING)
        empty = phone.faults.empty_dump(phone.log.calls["rpc dump"])
        xml = '<hierarchy rotation="0" />' if empty else phone.dump(True, max_depth, active_only)
        phone.clock.sleep(_SENDING)
        return xml

    def _screenshot(self, _scale: float, _quality: int) -> str | None:
        self._phone.charge("rpc screenshot")
        image = self._camera(self._phone)
        return base64.b64encode(image).decode() if image else None

    def _click(self, x: int | Selector, y: int = 0, milliseconds: int = 0) -> bool:
        point = self._find(x).box.center if isinstance(x, dict) else (x, y)
        self._phone.charge("rpc click", milliseconds / 1000)
        self._phone.tap(point, milliseconds / 1000)
        return True

    def _swipe(self, x1: int, y1: int, x2: int, y2: int, steps: int) -> bool:
        self._phone.charge("rpc click", steps * _SWIPE_STEP)
        self._phone.swipe((x1, y1), (x2, y2), steps * _SWIPE_STEP)
        return True

    def _swipe_points(self, points: list[int], steps: int) -> bool:
        """Each segment takes `steps`, and the server sends one move fewer than that."""
        path = list(zip(points[::2], points[1::2], strict=True))
        seconds, still_segments = (len(path) - 1) * steps * _SWIPE_STEP, path.count(path[-1]) - 1
        self._phone.charge("rpc click", seconds)
        self._phone.swipe(path[0], path[-1], seconds, stops=still_segments * (steps - 1) * _SWIPE_STEP >= _STILL)
        return True

    def _press_code(self, code: int, _meta: int = 0) -> bool:
        self._phone.charge("rpc key")
        self._phone.key(KEY_NAMES.get(code, str(code)))
        return True

    def _press_name(self, name: str) -> bool:
        """Press a key by its name. The server then waits up to a second for the screen to change."""
        phone = self._phone
        phone.charge("rpc key")
        phone.key(name.upper())
        before, deadline = to_xml([("", phone.visible().root)], False), phone.now() + 1.0
        while phone.now() < deadline:
            phone.clock.sleep(0.05)
            if to_xml([("", phone.visible().root)], False) != before:
                return True
        return False

    def _set_text(self, selector: Selector, text: str | None) -> bool:
        field = self._find(selector)
        if "instance" not in selector or self._phone.setup.taps_on_set_text:
            self._click(selector)
        self._phone.write_log("UiObject" if "instance" in selector else "UiObject2", f"Setting text to '{text}'.")
        if field.write:
            field.write(text or "")
        return True

    def _wait_for(self, selector: Selector, milliseconds: int) -> bool:
        deadline = self._phone.now() + milliseconds / 1000
        while not (found := self._matches(selector)) and self._phone.now() < deadline:
            self._phone.clock.sleep(1.0)
        return bool(found)

    def _wait_for_idle(self, milliseconds: int) -> None:
        """Wait for half a second without accessibility events, which says nothing about a spinner."""
        limit = milliseconds / 1000
        self._phone.clock.sleep(limit if self._phone.actual().restless else min(0.5, limit))

    def _describe(self, selector: Selector) -> dict[str, object]:
        widget = self._find(selector)
        box = dict(zip(Box._fields, widget.box, strict=True))
        return {
            "bounds": box, "visibleBounds": box, "text": widget.text, "className": widget.cls,
            "contentDescription": widget.desc, "resourceName": widget.rid, "childCount": len(widget.children),
        }  # fmt: skip

    def _device_info(self) -> dict[str, object]:
        if self._phone.setup.device_info_throws:
            raise RpcError("java.lang.IllegalStateException", "deviceInfo fails on this release of Android")
        width, height = self._phone.app.size
        return {
            "currentPackageName": self._phone.visible().package, "displayWidth": width, "displayHeight": height,
            "displayRotation": 0, "productName": "virtual", "screenOn": True, "sdkInt": 34, "naturalOrientation": True,
        }  # fmt: skip

    def _clear_toast(self) -> None:
        self._phone.toast = None

    def _matches(self, selector: Selector) -> list[Widget]:
        self._phone.clock.sleep(_MATCHING)
        if selector.get("childOrSibling") or "index" in selector:
            raise self._unsupported("selector by relation")
        view = self._phone.visible()
        found = list(view.root.walk()) if selector.get("packageName", view.package) == view.package else []
        for name, attribute in _ATTRIBUTES.items():
            for suffix, test in _TESTS.items():
                if name + suffix in selector:
                    found = [widget for widget in found if test(getattr(widget, attribute), selector[name + suffix])]
        for flag in _FLAGS:
            if flag in selector:
                found = [widget for widget in found if widget.has(flag) == selector[flag]]
        return found[selector["instance"] :][:1] if "instance" in selector else found

    def _find(self, selector: Selector) -> Widget:
        if not (found := self._matches(selector)):
            raise RpcError(NOT_FOUND)
        return found[0]
