"""uiautomator2's server on the phone. Calls go below the library's retry layer, which can tap twice."""

import atexit
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from json import JSONDecodeError
from typing import Any

from uiautomator2 import core, exceptions

from device.android import problems
from device.android.adb import AdbLink


class Automation:
    """Starts and stops the server, sends it calls, and turns the library's errors into ours."""

    def __init__(self, link: AdbLink) -> None:
        self._link = link
        self._server: Any = None

    def start(self) -> None:
        """Uses a server that is running, or starts one. No app is installed."""
        self.stop()
        with self._translated():
            self._server = core.BasicUiautomatorServer(self._link)

    def stop(self) -> None:
        """Stops the server only if we started it."""
        server, self._server = self._server, None
        if server is not None:
            atexit.unregister(server.stop_uiautomator)
            server.stop_uiautomator(wait=False)

    def call(self, method: str, *params: object) -> Any:
        """Sends the call once. A selector that matches nothing gives None."""
        with self._translated():
            try:
                return core._jsonrpc_call(
                    self._link, core.DEFAULT_SERVER_PORT, method, params, self._link.deadline, False
                )
            except exceptions.UiObjectNotFoundError:
                return None

    @contextmanager
    def _translated(self) -> Iterator[None]:
        serial = self._link.serial
        try:
            with self._link.faults():
                yield
        except exceptions.AccessibilityServiceAlreadyRegisteredError as error:
            raise problems.another_client(serial) from error
        except exceptions.LaunchUiAutomationError as error:
            if "already registered" in str(error.args[-1]):
                raise problems.another_client(serial) from error
            raise problems.server_did_not_start(serial, str(error.args[-1])) from error
        except (exceptions.BaseException, HTTPException, JSONDecodeError) as error:
            if "INJECT_EVENTS" in str(error.args):
                raise problems.input_refused(serial) from error
            raise problems.lost(serial, error.args[0] if error.args else type(error).__name__) from error
