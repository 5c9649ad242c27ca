"""The Android driver joined to a virtual phone by function calls: no sockets, no threads, no waiting."""

from collections.abc import Iterator
from typing import Any

from device.android import problems
from device.android.adb import AdbLink
from device.android.automation import Automation
from device.android.driver import AndroidDevice
from device.virtual.paint import screenshot, thumbnail
from device.virtual.phone import Phone
from device.virtual.spec import Screen, Spec, Toolkit
from device.virtual.wire.rpc import INPUT_REFUSAL, NOT_FOUND, Dropped, Rpc, RpcError
from device.virtual.wire.services import Hangs, read_file
from device.virtual.wire.shell import Shell


class VirtualDevice(AndroidDevice):
    """The real driver on a virtual phone. Most screenshots are thumbnails, unless `painted` asks for them in full."""

    def __init__(self, phone: Phone, *, painted: bool = False) -> None:
        self.phone = phone
        if phone.state != "device":
            raise problems.not_online(phone.serial, phone.state)
        automation = _DirectAutomation(phone, Rpc(phone, screenshot if painted else thumbnail))
        super().__init__(_DirectLink(phone), automation, phone.app.package, phone.clock)


def virtual_device(*screens: Screen, toolkit: Toolkit = "views", **spec: Any) -> VirtualDevice:
    """A stopped app `org.example.app` of these screens, on a phone of its own. `spec` is passed to `Spec`."""
    return VirtualDevice(Phone(Spec(spec.pop("package", "org.example.app"), toolkit, list(screens), **spec)))


class _DirectLink(AdbLink):
    def __init__(self, phone: Phone) -> None:
        self._phone, self._serial = phone, phone.serial

    def read(self, service: str, seconds: float | None = None) -> bytes:
        self.redial()
        try:
            return Shell(self._phone).run(service.partition(":")[2])
        except Hangs as error:
            self._phone.clock.sleep(seconds or self.deadline)
            raise problems.timed_out(self.serial) from error

    def file_size(self, path: str) -> int:
        return len(read_file(self._phone, path) or b"")

    def file_chunks(self, path: str) -> Iterator[bytes]:
        self.redial()
        yield read_file(self._phone, path) or b""

    def redial(self) -> None:
        if self._phone.state != "device":
            raise problems.lost(self.serial, f"device {self._phone.state}")


class _DirectAutomation(Automation):
    def __init__(self, phone: Phone, rpc: Rpc) -> None:
        self._phone, self._rpc = phone, rpc

    def start(self) -> None:
        if self._phone.setup.other_client:
            raise problems.another_client(self._phone.serial)
        self._phone.charge("server start")
        self._phone.server_up = True

    def stop(self) -> None:
        self._phone.server_up = False

    def call(self, method: str, *params: object) -> Any:
        serial = self._phone.serial
        try:
            return self._rpc.call(method, params)
        except Dropped as error:
            raise problems.lost(serial, "the connection dropped") from error
        except RpcError as error:
            if error.message == NOT_FOUND:
                return None
            refused = error.stack == INPUT_REFUSAL
            raise problems.input_refused(serial) if refused else problems.lost(serial, error.message) from error
