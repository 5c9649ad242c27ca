"""Finds a phone through the adb server and runs shell commands on it, each within a deadline."""

import os
import shutil
import socket
import struct
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import adbutils

from device.android import problems
from schemas.errors import InputError

DEADLINE = 30.0  # seconds of silence; a heavy page's dump has been seen to take 15
_END = b":tapatlas-end:"


class AdbLink(adbutils.AdbDevice):  # type: ignore[misc]
    """The adb connection to one phone. Each call opens its own socket, so several threads can use it.

    Every socket gets our deadline in place of the libraries' ten minutes.
    """

    serial: str
    deadline = DEADLINE

    def open_transport(self, command: str | None = None, timeout: float | None = None) -> Any:
        if command:
            return super().open_transport(command, self.deadline)
        # The library would first ask the server for its version, on a second socket, at every call.
        connection = self._client.make_connection(timeout=self.deadline)
        try:
            connection.conn.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.send_command(f"host:transport:{self.serial}")
            connection.check_okay()
        except BaseException:
            connection.conn.close()
            raise
        return connection

    def open_shell(self, cmdargs: Any) -> Any:
        connection = super().open_shell(cmdargs)
        connection.conn.settimeout(None)  # the automation server's shell is silent for as long as it lives
        return connection

    def shell(self, cmdargs: Any, stream: bool = False, **options: Any) -> Any:
        return super().shell(cmdargs, stream, **{"timeout": self.deadline, **options})

    @contextmanager
    def faults(self) -> Iterator[None]:
        """Turns whatever a broken connection raises into a `DeviceFault`."""
        try:
            yield
        except TimeoutError as error:
            raise problems.timed_out(self.serial) from error
        except (adbutils.AdbError, OSError, EOFError, struct.error, subprocess.SubprocessError) as error:
            raise problems.lost(self.serial, error) from error

    def run(self, line: str, seconds: float | None = None) -> str:
        """The output of a shell line, whose values the caller has quoted."""
        output = self.read(f"shell:{line}; echo {_END.decode()}", seconds).rstrip()
        if not output.endswith(_END):  # a pulled cable looks like the end of the output
            raise problems.lost(self.serial, "its answer was cut short")
        return output.removesuffix(_END).decode("utf-8", "replace").replace("\r\n", "\n")

    def read(self, service: str, seconds: float | None = None) -> bytes:
        with self.faults():
            connection = self.open_transport()
            with connection.conn as channel:  # the library's own close sleeps
                connection.send_command(service)
                connection.check_okay()
                channel.settimeout(seconds or self.deadline)
                return b"".join(iter(lambda: channel.recv(1 << 16), b""))

    def file_size(self, path: str) -> int:
        """Return 0 for a file that is missing or that the shell may not see."""
        with self.faults():
            return int(self.sync.stat(path).size)

    def file_chunks(self, path: str) -> Iterator[bytes]:
        with self.faults():
            yield from self.sync.iter_content(path)

    def redial(self) -> None:
        """Connect again to a phone on Wi-Fi, which adb does not always do by itself."""
        host, _, port = self.serial.rpartition(":")
        if host and port.isdigit():
            with self.faults():
                self._client.connect(self.serial, timeout=self.deadline)


def device_states(adb_path: str | None = None) -> dict[str, str]:
    """Each attached phone's state, the unauthorised and the offline included."""
    if adb_path:
        if (program := shutil.which(adb_path)) is None:
            raise InputError(f"There is no program at {adb_path}.", "Give --adb-path the path of adb itself.")
        os.environ["ADBUTILS_ADB_PATH"] = program  # the library's only way to be told
    client = _client()
    try:
        with client.make_connection() as connection:  # the library's `list` would split a serial at its spaces
            connection.send_command("host:devices")
            connection.check_okay()
            return dict(line.split("\t", 1) for line in connection.read_string_block().splitlines() if "\t" in line)
    except (adbutils.AdbError, OSError, ValueError, subprocess.SubprocessError) as error:
        if isinstance(error, FileNotFoundError) or "No adb exe" in str(error):
            raise problems.no_adb() from error
        raise problems.no_adb_server(f"{client.host}:{client.port}") from error


def online_serials(adb_path: str | None = None) -> list[str]:
    """Return the serials of the phones that can be used; if there is none, raise an error that says why."""
    return _online(device_states(adb_path))


def open_link(serial: str | None = None, adb_path: str | None = None) -> AdbLink:
    """Connect to the phone of that serial, else that of ANDROID_SERIAL, else the only one."""
    return AdbLink(_client(), choose_serial(device_states(adb_path), serial))


def choose_serial(states: dict[str, str], serial: str | None) -> str:
    serial = serial or os.environ.get("ANDROID_SERIAL")
    if not serial:
        if len(online := _online(states)) > 1:
            raise problems.several_devices(online)
        return online[0]
    if serial not in states:
        raise problems.unknown_device(serial, states)
    if states[serial] != "device":
        raise problems.not_online(serial, states[serial])
    return serial


def _online(states: dict[str, str]) -> list[str]:
    online = [serial for serial, state in states.items() if state == "device"]
    if not online:
        raise problems.not_online(*next(iter(states.items()))) if states else problems.no_device()
    return online


def _client() -> Any:
    try:
        client = adbutils.AdbClient(socket_timeout=DEADLINE)
        if not 0 < client.port < 1 << 16:
            raise ValueError(client.port)
    except ValueError as error:
        raise InputError("ANDROID_ADB_SERVER_PORT is not a port number.", "Correct it or unset it.") from error
    return client
